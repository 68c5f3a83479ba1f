// A heart heals the player. It stays where it is until they need it.

const VARS = #{
    heals: 1, // This is the health that it gives back.
};

fn touched(other) {
    if other == player() && other.health < other.max_health {
        other.heal(this.heals);
        sound("checkpoint");
        emit("healed");
        me().remove();
    }
}
