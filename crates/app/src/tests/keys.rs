//! The default keys, played through the window's own input.

use macroquad::miniquad::{EventHandler, KeyCode, KeyMods};
use surefoot_engine::scene::{Button, Scene};
use surefoot_engine::sim::{InputSource, PlayStatus};
use surefoot_modes::LOADER;

use super::Window;
use crate::session::Session;

const KEYS: [(Button, KeyCode); 7] = [
    (Button::Left, KeyCode::Left),
    (Button::Right, KeyCode::Right),
    (Button::Down, KeyCode::Down),
    (Button::Up, KeyCode::Up),
    (Button::Jump, KeyCode::Space),
    (Button::Grab, KeyCode::E),
    (Button::Dash, KeyCode::C),
];

#[test]
#[ignore = "slow; .ci/run runs it"]
fn every_recorded_route_of_the_campaign_finishes_on_the_default_keys() {
    let Window { mut context, .. } = Window::new();
    for location in context.game.levels.clone() {
        let level = LOADER.load(location).unwrap();
        let Some(mut route) = Session::new(level.clone().into()).unwrap().input_source else { continue };
        if !matches!(route, InputSource::RecordedInput(_)) {
            continue;
        }
        let (mut session, mut down) =
            (Session::new(Scene { inputs: Vec::new(), ..level.clone() }.into()).unwrap(), [false; 7]);
        context.controls = crate::controls::Controls::without_window();
        session.listen(&mut context);
        while !session.sim.is_over() && session.sim.tick().end() < level.duration {
            let input = route.input(&session.sim);
            context.controls.receive(&Default::default(), 1.0, |events| {
                for ((button, key), is_down) in KEYS.into_iter().zip(&mut down) {
                    let is_pressed = button == Button::Jump && input.press.is_some();
                    if *is_down && (is_pressed || !input.holds(button)) {
                        *is_down = false;
                        events.key_up_event(key, KeyMods::default());
                    }
                    if (is_pressed || input.holds(button)) && !std::mem::replace(is_down, true) {
                        events.key_down_event(key, KeyMods::default(), false);
                    }
                }
            });
            session.listen(&mut context);
            session.run_tick(&mut context);
        }
        let progress = &session.sim.progress;
        assert!(matches!(progress.status, PlayStatus::Finished { .. }) && progress.deaths == 0, "{}", level.name);
    }
}

#[test]
fn up_jumps_only_where_it_has_no_other_use() {
    let mut window = Window::new();
    for (moves, jumps) in [("", true), ("grab = true", false)] {
        window.play(&format!("player = {{ {moves} }}\nbody = [{{ at = [0, -0.5], size = [20, 1] }}]"));
        window.wait(0.3);
        window.press(KeyCode::W);
        assert_eq!(window.session().sim.player().unwrap().character.feet().y > 0.2, jumps, "{moves}");
    }
}
