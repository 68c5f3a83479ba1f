// Sends the characters and the junk that enter it to another thing, which may be another teleporter.

const VARS = #{
    to: "", // The name of the thing to arrive at. With none, this is only a place to arrive.
};

fn happened(event) {
    // What has just arrived must not be sent straight back.
    if event.name == "teleported" {
        this.resting_until = time() + 0.05;
    }
}

fn touched(other) {
    let exit = thing(this.to);
    if exit == () || other.kind == "moving" || time() < (this.resting_until ?? 0) {
        return;
    }
    let floor = exit.y - exit.height / 2;
    other.move_to(exit.x, if other.kind == "junk" { exit.y } else { floor });
    burst(exit.x, exit.y, 0.6);
    sound("super_jump");
    emit("teleported");
}
