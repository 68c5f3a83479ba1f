// Flies through creatures, and vanishes when it hits anything else or has flown for long enough.

const VARS = #{
    lasts: 5.0, // The seconds for which it flies.
};

fn start() {
    this.ends = time() + this.lasts;
}

fn touched(other) {
    if other.kind != "creature" {
        burst(me().x, me().y, 0.2);
        me().remove();
    }
}

fn tick() {
    if time() >= this.ends {
        me().remove();
    }
}
