// Sets the boiler rolling, a little way behind the player.

fn touched(other) {
    if other == player() {
        create("boiler", me().x - 24, 14);
        sound("warning");
        say("Run!");
        me().remove();
    }
}
