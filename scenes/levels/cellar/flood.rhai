// Raises water while a valve is open, and drowns a player who stays under it.

const VARS = #{
    valve: "",   // The switch that lets the water in.
    speed: 1.0,  // How fast it rises.
    top: 10.0,   // The height at which its surface stops.
    breath: 2.5, // The seconds that the player can stay under.
};

fn tick() {
    let water = me();
    let surface = water.y + water.height / 2;
    let rise = if is_on(this.valve) && surface < this.top { this.speed } else { 0.0 };
    if water.vy != rise {
        water.vy = rise;
    }
    this.under = if player().y + player().height < surface { (this.under ?? 0.0) + dt() } else { 0.0 };
    if this.under > this.breath {
        player().kill();
    }
}
