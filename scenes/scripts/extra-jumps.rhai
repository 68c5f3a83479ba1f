// Gives the player an air jump and a wall jump while they are in this zone.

fn touched(other) {
    if other == player() {
        other.tune("air_jumps", 1);
        other.tune("wall_jump", true);
    }
}

fn left(other) {
    if other == player() {
        other.tune("air_jumps", ());
        other.tune("wall_jump", ());
    }
}
