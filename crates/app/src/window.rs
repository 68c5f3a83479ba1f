//! Opens the window and runs its frames.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use macroquad::miniquad::conf::{LinuxBackend, Platform, WaylandDecorations};
use macroquad::prelude as quad;
use surefoot_draw::{Canvas, Picture};
use surefoot_engine::game::{Game, Look};
use surefoot_physics::Vector;
use surefoot_schema::SceneError;
use surefoot_time::Seconds;

use super::controls::{Action, Controls, physical_keys};
use super::focus::{Address, Focus};
use super::painter::Painter;
use super::{Context, Gui, Launch, Owner, Saves, Sound, menu, platform};

/// Seconds for which a notice is shown. Raising it delays the notices behind it.
const NOTICE_DURATION: f32 = 6.0;

/// How long a browser has to enter or leave full screen before the setting reverts. Lowering it reverts slow
/// transitions.
const FULL_SCREEN_TIMEOUT: Seconds = Seconds(1.0);

/// The window's width and height when it opens, in pixels.
const SIZE: [u16; 2] = [1280, 720];

static IS_OPEN: AtomicBool = AtomicBool::new(false);

fn no_window(cause: &str) -> SceneError {
    SceneError::plain(format!("cannot open a window: {cause}"))
        .help("use `surefoot run SCENE` to simulate a scene without a display")
}

/// Opens the window, and runs `game` until the player quits. In a browser it returns at once.
pub fn open(launch: Launch, mut game: Game) -> Result<(), SceneError> {
    // A level that is opened by itself still looks and sounds like its game.
    if let Some(look) = launch.scene.as_ref().map(|scene| Look::around(&scene.source.location)).transpose()?.flatten() {
        game.look = look;
    }
    let mut saves = Saves::open((launch.owner != Owner::Surefoot).then_some(&game.id));
    // A page may enter full screen only in response to a press.
    if platform::IS_BROWSER && saves.settings.full_screen {
        saves.settings.change(|settings| settings.full_screen = false);
    }
    let title = game.translation(saves.settings.language.as_deref()).language.get(&game.title);
    show(title, game.icon(&surefoot_modes::LOADER), saves.settings.full_screen, run(launch, game, saves))
}

/// Opens the window, and keeps it until `frames` has ended.
pub(super) fn show(
    window_title: String,
    icon: Option<Picture>,
    fullscreen: bool,
    frames: impl Future<Output = ()> + 'static,
) -> Result<(), SceneError> {
    let is_set = |variable: &str| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(no_window("there is no display"));
    }
    let config = quad::Conf {
        window_title,
        window_width: SIZE[0].into(),
        window_height: SIZE[1].into(),
        high_dpi: true,
        fullscreen,
        icon: icon.as_ref().and_then(super::painter::icon),
        platform: Platform {
            linux_backend: if physical_keys::is_x11() { LinuxBackend::X11Only } else { LinuxBackend::WaylandOnly },
            // miniquad panics if it draws the window's frame with libdecor 0.1.
            wayland_decorations: WaylandDecorations::ServerOnly,
            ..Default::default()
        },
        ..Default::default()
    };
    if platform::IS_BROWSER {
        // This only hands the frames to the page.
        macroquad::Window::from_config(config, frames);
        return Ok(());
    }
    // miniquad panics if the display does not answer. That is not a bug, so the panic message is suppressed.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if IS_OPEN.load(Ordering::Relaxed) {
            report(panic);
        }
    }));
    let frames = async {
        IS_OPEN.store(true, Ordering::Relaxed);
        frames.await;
    };
    match panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(config, frames))) {
        Err(bug) if IS_OPEN.load(Ordering::Relaxed) => panic::resume_unwind(bug),
        _ if IS_OPEN.load(Ordering::Relaxed) => Ok(()),
        _ => Err(no_window("the display does not answer, or has no OpenGL")),
    }
}

pub(super) fn blank_canvas() -> Canvas {
    Canvas::of_screen(Vector::new(quad::screen_width(), quad::screen_height()), quad::screen_dpi_scale())
}

async fn run(launch: Launch, game: Game, saves: Saves) {
    quad::prevent_quit();
    let opened = platform::now();
    let mut painter = Painter::new();
    let mut is_full_screen = saves.settings.full_screen;
    let sound = Sound::open(&game.look.effects);
    let mut context = Context::new(launch, game, saves, Controls::new(), sound);
    context.begin_frame(Seconds(0.0), blank_canvas());
    let mut touch_labels = None;
    let (mut focus, mut gui) = (Focus::first(&mut context), Gui::new());
    let (mut address, mut notice_age, mut full_screen_requested) = (Address::default(), 0.0, Seconds(0.0));
    loop {
        let now = platform::now() - opened;
        context.begin_frame(now, blank_canvas());
        if touch_labels.replace(context.saves.settings.language.clone())
            != Some(context.saves.settings.language.clone())
        {
            platform::label_touch_buttons(&super::controls::touch::labels(context.language()));
        }
        context.controls.poll(&context.saves.settings.keys, 1.0 / context.canvas.scale);

        gui.poll(&context.canvas);
        let Some(next) = focus.frame(&mut context, &mut gui, quad::is_quit_requested()) else { break };
        focus = next;
        focus.autosave(&mut context, &gui);
        address.follow(focus.draft(), &context.library);
        context.launch.overlay ^= context.controls.pressed(Action::Overlay) && context.launch.owner != Owner::Player;
        context.sound.set_volumes(
            context.saves.settings.music_volume.max(std::mem::take(&mut context.min_music_volume)),
            context.saves.settings.effects_volume,
        );

        context.music_sync.stop_unless_followed();
        context.sound.update();
        context.notices.extend(context.sound.take_notice().into_iter().chain(platform::take_notice()));
        context.notices.extend(context.saves.take_notices().chain(context.library.notices.drain(..)));
        if let Some(notice) = context.notices.first().filter(|_| !focus.shows_notices()) {
            menu::draw_notice(&mut context.canvas, notice);
            notice_age += context.dt.min(0.1);
            if notice_age > NOTICE_DURATION {
                context.notices.remove(0);
                notice_age = 0.0;
            }
        }
        if is_full_screen != context.saves.settings.full_screen {
            is_full_screen = !is_full_screen;
            quad::set_fullscreen(is_full_screen);
            // On Windows, miniquad leaves the window as large as the screen.
            if cfg!(windows) && !is_full_screen {
                macroquad::miniquad::window::set_window_size(SIZE[0].into(), SIZE[1].into());
            }
            full_screen_requested = now;
        } else if now - full_screen_requested > FULL_SCREEN_TIMEOUT
            && platform::is_full_screen() == Some(!is_full_screen)
        {
            is_full_screen = !is_full_screen;
            context.saves.settings.change(|settings| settings.full_screen = is_full_screen);
        }
        painter.paint(&context.canvas);
        gui.take_panels().into_iter().for_each(|panels| painter.paint_panels(panels, context.canvas.scale));
        quad::next_frame().await;
    }
}
