// Leads to another level, with no results screen between. A door there can lead back.

const VARS = #{
    level: "",       // The file of the level that it leads to.
    to: "",          // The name of the thing to arrive at there. With none, the player arrives at that level's start.
    on_touch: false, // Whether walking into it is enough. Otherwise the player presses grab.
};

fn used(by) {
    this.open();
}

fn touched(other) {
    if this.on_touch && other == player() {
        this.open();
    }
}

fn open() {
    if this.level == "" {
        say("This door has no `level` yet.");
    } else {
        go_to(this.level, this.to);
    }
}
