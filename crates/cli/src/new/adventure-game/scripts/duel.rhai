// While the player is in this zone, a line at the top of the screen says how the fight is going.

const VARS = #{
    boss: "", // This is the name of the creature to watch.
};

fn start() {
    this.inside = false;
    this.line = "";
}

fn touched(other) {
    if other == player() { this.inside = true; }
}

fn left(other) {
    if other == player() { this.inside = false; }
}

fn tick() {
    let boss = thing(this.boss);
    let line = if !this.inside {
        ""
    } else if boss == () || boss.health == 0 {
        "The way is open. Take the bell!"
    } else {
        `Jump on the ${this.boss}! ${boss.health} to go.`
    };
    if line != this.line {
        this.line = line;
        show(line);
    }
}
