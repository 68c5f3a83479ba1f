// Fires at the player whenever they are in range.

const VARS = #{
    template: "shot", // The template to fire.
    every: 2.0,       // The seconds between shots.
    speed: 6.0,       // The speed of a shot.
    range: 10.0,      // How near the player must be, in metres.
    aims: true,       // Whether it aims at the player.
    angle: 180.0,     // If it does not, the way that it fires, in degrees counter-clockwise from the right.
};

fn start() {
    this.due = time() + this.every;
}

fn tick() {
    let target = player();
    if time() < this.due || target == () {
        return;
    }
    let dx = target.x - me().x;
    let dy = target.y + target.height / 2 - me().y;
    let distance = max(hypot(dx, dy), 0.01);
    if distance > this.range {
        return;
    }
    if !this.aims {
        dx = distance * cos(this.angle.to_radians());
        dy = distance * sin(this.angle.to_radians());
    }
    // The shot starts outside the shooter, or it would hit that first.
    let clear = hypot(me().width, me().height) / 2 + 0.3;
    let shot = create(this.template, me().x + dx / distance * clear, me().y + dy / distance * clear);
    shot.vx = dx / distance * this.speed;
    shot.vy = dy / distance * this.speed;
    sound("throw");
    this.due = time() + this.every;
}
