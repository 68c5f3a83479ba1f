//! Tests of the game's screens, which are driven by key and pointer events and need no window.

mod keys;
mod layouts;
mod runs;

use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use surefoot_draw::{Area, Canvas, DrawCommand};
use surefoot_engine::game::Game;
use surefoot_physics::{Point, Vector};
use surefoot_time::Seconds;

use crate::controls::{Controls, InputState};
use crate::saves::Saves;
use crate::screens::{self, Next, Screen};
use crate::session::Session;
use crate::{Context, Launch, Owner, Sound, test_files};

const DESKTOP: Vector = Vector::new(1280.0, 720.0);

/// A game in a window that is never shown.
struct Window {
    context: Context,
    screen: Box<dyn Screen>,
    /// Its size, in points.
    size: Vector,
    /// Seconds in each frame.
    frame_time: f64,
    saves: tempfile::TempDir,
}

impl Window {
    fn new() -> Self {
        Self::of(Owner::Surefoot, Game::built_in(&test_files()).unwrap())
    }

    fn of(owner: Owner, game: Game) -> Self {
        let launch = Launch {
            files: test_files(),
            build: "test",
            owner,
            scene: None,
            dropped: Vec::new(),
            adjust: Box::new(|_| Ok(())),
            keeps_seed: true,
            overlay: false,
            pause_at: None,
            trace: None,
        };
        let saves = tempfile::tempdir().unwrap();
        let mut context =
            Context::new(launch, game, Self::saves_in(&saves), Controls::without_window(), Sound::silent());
        Self { screen: screens::title(&mut context), context, size: DESKTOP, frame_time: 0.1, saves }
    }

    fn saves_in(folder: &tempfile::TempDir) -> Saves {
        Saves::in_folders(Some([(); 2].map(|()| folder.path().into())))
    }

    /// Plays a scene from its text.
    fn play(&mut self, text: &str) {
        self.screen =
            screens::play(surefoot_modes::LOADER.parse_text(text).unwrap().into(), &mut self.context).unwrap();
        self.frame(|_| {});
    }

    fn session(&mut self) -> &mut Session {
        self.screen.session().unwrap()
    }

    fn frame(&mut self, send: impl FnOnce(&mut InputState)) {
        let context = &mut self.context;
        context.begin_frame(context.now + Seconds(self.frame_time), Canvas::of_screen(self.size, 1.0));
        context.controls.receive(&context.saves.settings.keys, 1.0 / context.canvas.scale, send);
        match self.screen.frame(context) {
            Next::Open(screen) => self.screen = screen,
            Next::Title => self.screen = screens::title(context),
            _ => {}
        }
    }

    fn wait(&mut self, seconds: f64) {
        (0..(seconds / self.frame_time).round() as usize).for_each(|_| self.frame(|_| {}));
    }

    fn wait_for(&mut self, text: &str) {
        for _ in 0..3_000 {
            if self.shows(text) {
                return;
            }
            self.frame(|_| {});
        }
        panic!("{text:?} is not among {:?}", self.texts());
    }

    fn hold(&mut self, key: KeyCode) {
        self.frame(|input| input.key_down_event(key, KeyMods::default(), false));
    }

    fn release(&mut self, key: KeyCode) {
        self.frame(|input| input.key_up_event(key, KeyMods::default()));
    }

    fn press(&mut self, key: KeyCode) {
        self.hold(key);
        self.release(key);
    }

    fn swipe(&mut self, from: Point, to: Point) {
        self.frame(|input| input.mouse_button_down_event(MouseButton::Left, from.x, from.y));
        self.frame(|input| input.mouse_button_up_event(MouseButton::Left, to.x, to.y));
        self.frame(|_| {});
    }

    /// Each text of the last frame, with its area in points.
    fn texts(&self) -> Vec<(String, Area)> {
        let canvas = &self.context.canvas;
        let texts =
            canvas.commands.iter().filter_map(|it| if let DrawCommand::Text(text) = it { Some(text) } else { None });
        let placed = texts.filter(|it| !it.text.is_empty() && it.colour.0[3] > 0).map(|it| {
            let size = Vector::new(canvas.font.width(&it.text, it.size), it.size);
            let centre = it.at + Vector::x() * (0.5 - it.align.fraction()) * size.x;
            (it.text.clone(), Area::around(centre * canvas.scale, size * canvas.scale))
        });
        placed.collect()
    }

    fn find(&self, text: &str) -> Option<Point> {
        let wanted = self.context.language().get(text);
        let is_wanted = |shown: &str| shown.contains(&wanted) || (shown.len() > 8 && wanted.starts_with(shown));
        self.texts().into_iter().rfind(|(shown, _)| is_wanted(shown)).map(|(_, area)| area.centre())
    }

    fn shows(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// Scrolls down to a row, and clicks it.
    fn choose(&mut self, label: &str) {
        self.wait(1.0);
        for _ in 0..60 {
            if let Some(at) = self.find(label) {
                return self.swipe(at, at);
            }
            self.frame(|input| input.mouse_wheel_event(0.0, -1.0));
        }
        panic!("{label:?} is not among {:?}", self.texts());
    }
}

/// A level whose goal is reached by standing still.
const SHORT_LEVEL: &str =
    "name = 'Short'\nmedals = [0.1, 9, 20]\nplayer = { at = [0, 3] }\nbody = [{ at = [0, -0.5], size = [20, 1] }]
    zone = [{ kind = 'goal', at = [0, 1] }, { kind = 'pickup', at = [0, 3] }, { kind = 'pickup', at = [5, 3] }]";

/// A Hoard that is soon lost, in which the player scores by walking right on to a ledge.
const SHORT_HOARD: &str =
    "name = 'House Hoard'\nplayer = { step_height = 0.7 }\nhoard = { pieces_per_second = 12, width = 5 }
    body = [{ at = [1.75, 0.2], size = [1.5, 0.4] }]";

const SHORT_SONG: &str = "name = 'Short'\n[beat]\nchart = '....'";
