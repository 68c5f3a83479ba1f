// Pours junk while the player is near. What goes down the drain is poured again, so it stops only when it is dammed.

const VARS = #{
    template: "", // The start of the names of six templates, which end in 0 to 5.
    every: 0.1,   // The seconds between one piece and the next.
    limit: 50,    // The most pieces that it has in the level at once.
    drain: 0.0,   // The height below which a piece has gone down the drain.
    vx: 0.0,      // The speed to the right that each piece starts with.
};

fn start() {
    this.made = [];
    this.count = 0;
}

fn tick() {
    if time() < (this.due ?? 0) {
        return;
    }
    this.due = time() + this.every;
    for it in this.made {
        if it.exists && it.y < this.drain {
            it.remove();
        }
    }
    this.made.retain(|it| it.exists);
    let ahead = me().x - player().x;
    if this.made.len() >= this.limit || ahead > 30 || ahead < -6 {
        return;
    }
    // Pieces leave by three lanes in turn, so that none starts inside the last.
    this.count += 1;
    let piece = create(this.template + to_int(random() * 6), me().x + 1.1 * (this.count % 3 - 1), me().y - 0.8);
    piece.vx = this.vx + random() - 0.5;
    piece.vy = -4;
    this.made.push(piece);
}
