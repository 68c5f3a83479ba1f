// A bomb that destroys the junk that is nearest, and throws the rest. The player lights it.

const VARS = #{
    fuse: 3.0,      // The seconds from lighting to the blast.
    radius: 3.2,    // How far it destroys junk and hurts the player, in metres.
    returns: true,  // Whether a new one appears where this one started. If not, another blast also lights it.
};

fn start() {
    this.home = [me().x, me().y];
    this.lit = false;
}

fn touched(other) {
    this.lit = this.lit || other == player();
}

fn used(by) {
    this.lit = true;
}

fn happened(event) {
    if !this.returns && event.name == "blast" && hypot(event.x - me().x, event.y - me().y) < 2.2 * this.radius {
        this.lit = true;
        this.fuse = min(this.fuse, 0.25);
    }
}

fn tick() {
    if !this.lit {
        return;
    }
    let bomb = me();
    this.fuse -= dt();
    if this.fuse % 0.25 < dt() {
        burst(bomb.x, bomb.y + bomb.height / 2, 0);
    }
    if this.fuse > 0 {
        return;
    }
    for it in near(bomb.x, bomb.y, this.radius + 1) {
        let dx = it.x - bomb.x;
        let dy = it.y - bomb.y;
        let distance = max(hypot(dx, dy), 0.1);
        if it.kind == "junk" && it.name == () && distance < this.radius {
            it.remove();
        } else if it.kind == "junk" && it.name == () {
            it.push(it.mass * 12 * dx / distance, it.mass * (6 + 12 * dy / distance));
        } else if it == player() && distance < this.radius {
            it.hurt(1);
        }
    }
    burst(bomb.x, bomb.y, this.radius);
    sound("blast");
    emit("blast");
    bomb.remove();
    if this.returns {
        create("charge", this.home[0], this.home[1]);
    }
}
