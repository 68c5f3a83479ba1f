// Is lit by a touch or a grab from the player. Its blast throws junk, hurts characters and lights other bombs.

const VARS = #{
    fuse: 2.0,   // The seconds from lighting to the blast.
    radius: 3.5, // How far the blast reaches, in metres.
    speed: 16.0, // The speed that it gives to what is nearest.
    damage: 1,   // The health that it takes from characters.
    lit: false,  // Whether the fuse is burning from the start.
};

fn touched(other) {
    this.lit = this.lit || other == player();
}

fn used(by) {
    this.lit = true;
}

fn happened(event) {
    if event.name == "blast" && hypot(event.x - me().x, event.y - me().y) < this.radius {
        this.lit = true;
        this.fuse = min(this.fuse, 0.2);
    }
}

fn tick() {
    if !this.lit {
        return;
    }
    this.fuse -= dt();
    if this.fuse % 0.25 < dt() {
        burst(me().x, me().y + me().height / 2, 0);
    }
    if this.fuse > 0 {
        return;
    }
    for it in near(me().x, me().y, this.radius) {
        // Everything is thrown a little upward, so that it clears the floor.
        let dx = it.x - me().x;
        let dy = it.y - me().y + 0.8;
        let distance = max(hypot(dx, dy), 0.1);
        let impulse = it.mass * this.speed * max(1 - 0.7 * distance / this.radius, 0.3);
        it.push(impulse * dx / distance, impulse * dy / distance);
        it.hurt(this.damage);
    }
    burst(me().x, me().y, this.radius);
    sound("blast");
    emit("blast");
    me().remove();
}
