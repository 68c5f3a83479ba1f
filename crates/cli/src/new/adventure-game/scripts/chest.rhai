// A chest opens when the player presses grab, and its prize appears above it.

const VARS = #{
    prize: "heart", // This is the template of the thing inside.
};

// A script cannot change a picture, so the chest swaps itself for an open one.
fn used(by) {
    let chest = me();
    create("open_chest", chest.x, chest.y);
    create(this.prize, chest.x, chest.y + 2);
    burst(chest.x, chest.y + 2, 0.8);
    sound("spring");
    emit("opened");
    chest.remove();
}
