// Cartons give way when the player stands still on them, leans on them, or is buried by them.

fn start() {
    this.pressure = 0.0;
}

// Crushes the cartons that reach into a circle, and says whether there were any.
fn crush(x, y, radius) {
    let cartons = near(x, y, radius).filter(|it| it.name == "carton");
    for carton in cartons {
        burst(carton.x, carton.y, 0.4);
        carton.remove();
    }
    cartons.len() > 0
}

fn tick() {
    let hoarder = player();
    this.pressure = if hoarder.grounded && abs(hoarder.vx) < 2 { this.pressure + dt() } else { 0.0 };
    if this.pressure < 0.12 {
        return;
    }
    this.pressure = 0.0;
    let x = hoarder.x;
    let y = hoarder.y;
    let was_buried = crush(x, y + 1.5, 0.42);
    // The floor holds while there is something to lean on, so that a tunnel stays level.
    let toe = x + 0.2 * hoarder.facing;
    let has_leant = crush(toe, y + 0.42, 0.26) | crush(toe, y + 0.85, 0.26) | crush(toe, y + 1.3, 0.26);
    let has_sunk = !has_leant && crush(x, y - 0.1, 0.6);
    if was_buried || has_leant || has_sunk {
        sound("crack");
    }
}
