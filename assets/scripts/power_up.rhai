// Changes one of the player's tuning keys, in this level and in every later one.

const VARS = #{
    key: "air_jumps",     // The tuning key to change, or `health`.
    value: 1,             // Its new value.
    text: "Double jump!", // What is shown when it is taken.
};

fn start() {
    if kept("player." + this.key) == this.value {
        me().remove();
    }
}

fn touched(other) {
    if other == player() {
        keep("player." + this.key, this.value);
        burst(me().x, me().y, 1);
        sound("trophy");
        say(this.text);
        emit("powered_up");
        me().remove();
    }
}
