// A creature that is beaten by stomps or thrown junk. It paces at first, then leaps too, and at the last it also fires.

const VARS = #{
    range: 4.0,       // How far it paces to each side of its start, in metres.
    template: "shot", // The template that it fires in its last phase.
    opens: "",        // The name of a switch to turn on when it is beaten.
};

fn start() {
    this.home = me().x;
    this.heading = -1.0;
    this.phase = 1;
    this.due = 0.0;
}

fn happened(event) {
    if event.thing != me() {
        return;
    }
    if event.type == "hurt" && event.health > 0 {
        this.phase = 1 + 3 * (me().max_health - event.health) / me().max_health;
        this.due = time() + 1.5;
        emit(`phase_${this.phase}`);
    } else if event.type == "died" {
        burst(event.x, event.y + 0.5, 3);
        sound("blast");
        emit("boss_beaten");
        if this.opens != "" {
            set_switch(this.opens, true);
        }
    }
}

fn tick() {
    let boss = me();
    let is_blocked = boss.grounded && abs(boss.vx) < 0.01 && time() % 0.5 < dt();
    if (boss.x - this.home) * this.heading > this.range || is_blocked {
        this.heading = -this.heading;
    }
    boss.run(this.heading * (0.2 + 0.2 * this.phase));
    if this.phase == 1 || time() < this.due || player() == () {
        return;
    }
    this.due = time() + 2.5;
    boss.jump();
    if this.phase == 3 {
        let shot = create(this.template, boss.x, boss.y + 0.6);
        shot.vx = if player().x < boss.x { -6 } else { 6 };
        sound("throw");
    }
}
