// Counts down on the screen. On a level it starts at once, and on a thing it starts when the player touches that.

const VARS = #{
    seconds: 10.0, // How long it lasts.
    holds: "",     // The name of a switch that is on while it counts. With none, the player dies at the end.
};

fn start() {
    if me().kind == "level" {
        this.begin();
    }
}

fn touched(other) {
    if other == player() && this.ends == () {
        this.begin();
    }
}

fn begin() {
    this.ends = time() + this.seconds;
    if this.holds != "" {
        set_switch(this.holds, true);
    }
}

fn tick() {
    if this.ends == () {
        return;
    }
    let left = ceiling(this.ends - time());
    if left > 0 {
        if left != this.shown {
            show(left.to_int());
            sound("countdown");
        }
        this.shown = left;
        return;
    }
    show("");
    emit("time_up");
    this.ends = ();
    if this.holds == "" {
        player().kill();
    } else {
        set_switch(this.holds, false);
    }
}
