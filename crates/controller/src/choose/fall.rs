//! Free fall, integrated exactly so that it is the same at any tick rate.

use crate::moves::{MoveContext, Speeds};

pub fn freely(context: &MoveContext) -> Speeds {
    with_hang(context.velocity.y, [0.0; 2], context)
}

/// The upward speeds of a step that starts at `speed`. `apex_gravity` applies between the two speeds in `hang`.
pub fn with_hang(speed: f32, hang: [f32; 2], context: &MoveContext) -> Speeds {
    let (calm, wind) = (in_calm(speed, hang, context), context.medium.wind.y);
    if wind == 0.0 {
        return calm;
    }
    // Wind has a terminal speed too, in both directions.
    let limit = context.tuning.max_fall_speed;
    let end = (calm.end + wind * context.dt).clamp(calm.end.min(-limit), calm.end.max(limit));
    Speeds { mean: calm.mean + (end - calm.end) / 2.0, end }
}

fn in_calm(mut speed: f32, hang: [f32; 2], &MoveContext { tuning, gravity, dt, .. }: &MoveContext) -> Speeds {
    let terminal = -tuning.max_fall_speed;
    if speed < terminal {
        let end = (speed + gravity * dt).min(terminal);
        return Speeds { mean: (speed + end) / 2.0, end };
    }
    let stages = [(hang[1], gravity), (hang[0], gravity * tuning.apex_gravity), (terminal, gravity)];
    let (mut rise, mut time_left) = (0.0, dt);
    for (until, acceleration) in stages {
        let time = ((speed - until.max(terminal)) / acceleration).clamp(0.0, time_left);
        rise += (speed - acceleration * time / 2.0) * time;
        speed -= acceleration * time;
        time_left -= time;
    }
    Speeds { mean: (rise + speed * time_left) / dt, end: speed }
}
