// Greets the player on touch, and says its next line each time that they press grab.

const VARS = #{
    lines: ["Hello!"], // What it says, in order.
    opens: "",         // The name of a switch to turn on at its last line.
};

fn start() {
    this.line = 0;
}

fn touched(other) {
    if other == player() && this.line == 0 {
        this.speak();
    }
}

fn used(by) {
    this.speak();
}

fn speak() {
    say(this.lines.get(this.line) ?? "");
    this.line += 1;
    if this.line >= this.lines.len() {
        this.line = 0;
        if this.opens != "" {
            set_switch(this.opens, true);
        }
    }
}
