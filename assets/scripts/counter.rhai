// A gate that opens once the player has collected enough pickups in this level.

const VARS = #{
    needs: 3,  // The number of pickups that opens it.
    opens: "", // The name of a switch to turn on. With none, the counter's own thing is taken away.
};

fn touched(other) {
    if other == player() && pickups() < this.needs {
        say(`${pickups()} of ${this.needs}`);
    }
}

fn tick() {
    if this.is_open == true || pickups() < this.needs {
        return;
    }
    this.is_open = true;
    sound("checkpoint");
    emit("counted");
    if this.opens == "" {
        burst(me().x, me().y, 1);
        me().remove();
    } else {
        set_switch(this.opens, true);
    }
}
