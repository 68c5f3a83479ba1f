// Takes the player into or out of a drum. Unlike a teleporter, it leaves the junk alone.

const VARS = #{
    x: 0.0, // Where the player's feet arrive.
    y: 0.0,
};

fn touched(other) {
    if other == player() {
        other.move_to(this.x, this.y);
        burst(this.x, this.y + 0.8, 0.6);
        sound("super_jump");
    }
}
