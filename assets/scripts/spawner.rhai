// Creates a thing every few seconds. Past its limit, it takes the oldest one away.

const VARS = #{
    template: "parcel", // The template to create.
    every: 2.0,         // The seconds between one thing and the next.
    limit: 5,           // The most things that it keeps in the level at once.
    vx: 0.0,            // The speed to the right that each starts with.
    vy: 0.0,            // The upward speed that each starts with.
};

fn start() {
    this.made = [];
    this.due = time();
}

fn tick() {
    if time() < this.due {
        return;
    }
    this.due = time() + this.every;
    this.made.retain(|it| it.exists);
    if this.made.len() >= max(this.limit, 1) {
        this.made.shift().remove();
    }
    let made = create(this.template, me().x, me().y - me().height / 2);
    if this.vx != 0 || this.vy != 0 {
        made.vx = this.vx;
        made.vy = this.vy;
    }
    this.made.push(made);
}
