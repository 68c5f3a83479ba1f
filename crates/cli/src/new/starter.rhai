// `this` holds whatever the script has to remember.

fn start() {
    this.touches = 0;
}

fn touched(other) {
    if other == player() {
        this.touches += 1;
        say(`Touched ${this.touches} times`);
    }
}

fn tick() {
}
