// Rolls after the player, and chews through the junk. It hurries when it is far behind, so that it stays on screen.

const VARS = #{
    speed: 4.2,   // Its speed when it is close, which a player who keeps moving can beat.
    height: 3.0,  // The height of its middle.
    stop: 240.0,  // The x at which it bursts.
};

fn touched(other) {
    if other.kind == "junk" {
        burst(other.x, other.y, 0.8);
        sound("crack");
        other.remove();
    }
}

fn tick() {
    let boiler = me();
    if boiler.x > this.stop {
        burst(boiler.x, boiler.y, 5);
        sound("blast");
        boiler.remove();
        return;
    }
    boiler.vx = this.speed + max(player().x - boiler.x - 10.5, 0);
    boiler.vy = max(3 * (this.height - boiler.y), -8);
}
