// Burns the junk at the bottom of a silo, a piece at a time, so that the heap sinks at a steady rate.

const VARS = #{
    lit_by: "", // The switch that lights it.
    every: 0.1, // The seconds between one piece and the next.
};

fn tick() {
    if !is_on(this.lit_by) || time() < (this.due ?? 0) {
        return;
    }
    this.due = time() + this.every;
    // The golden ratio spreads the bites evenly across the floor.
    this.across = ((this.across ?? 0) + 0.618) % 1;
    let x = me().x + (this.across - 0.5) * me().width;
    for it in near(x, me().y - 0.4, 0.8) {
        if it.kind == "junk" {
            burst(it.x, it.y, 0.4);
            it.remove();
            return;
        }
    }
}
