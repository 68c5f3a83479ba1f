//! `surefoot render`: draws a run to a PNG or a GIF.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use indicatif::ProgressBar;
use surefoot_draw::animation::{ColourHistogram, GifWriter};
use surefoot_engine::scene::Scene;
use surefoot_files::FileSystem;
use surefoot_schema::SceneError;
use surefoot_testing::{CameraTarget, OffscreenRenderer, RenderOptions};
use surefoot_time::Seconds;

use super::scene_args::{SceneOverrides, parse_duration, parse_time};
use super::{CommandResult, ExitStatus, files};

/// The default width and height of a PNG, in pixels.
const DEFAULT_PNG_SIZE: [u16; 2] = [1280, 720];
/// The default width and height of a GIF, in pixels.
const DEFAULT_GIF_SIZE: [u16; 2] = [640, 360];

/// The most frames in a GIF. Raising it costs memory, since the whole file is built before it is written.
const MAX_FRAMES: usize = 10_000;

/// The most frames sampled to choose a GIF's palette. More take longer to render, and fewer can miss a brief colour.
const PALETTE_FRAMES: usize = 12;

const HELP_FOOTER: &str = "\
Examples:
  surefoot render level.toml --at 1.5 --out jump.png
  surefoot render level.toml --from 1 --to 3 --out jump.gif";

#[derive(Args)]
#[command(after_help = HELP_FOOTER)]
pub(super) struct Arguments {
    /// A scene file, or the name of a built-in scene such as `yard`.
    scene: PathBuf,
    /// The image to write. Its extension, .png or .gif, chooses the format.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace --out even if it is an image that the scene or its game uses.
    #[arg(long)]
    force: bool,
    /// Draw the debug overlay, which shows the foot sensors.
    #[arg(long)]
    overlay: bool,
    /// Show the whole level instead of following the player.
    #[arg(long)]
    whole: bool,
    /// For a PNG: the time to show [default: the end of the run].
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_negative_numbers = true, conflicts_with = "from")]
    at: Option<f64>,
    /// For a GIF: the time to start at [default: 0].
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_negative_numbers = true)]
    from: Option<f64>,
    /// The time at which the run ends, and a GIF with it [default: the scene's `duration`].
    #[arg(long, visible_alias = "to", value_name = "SECONDS", value_parser = parse_duration, allow_negative_numbers = true)]
    duration: Option<f64>,
    /// The image's size in pixels [default: 1280x720 for a PNG, 640x360 for a GIF].
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<[u16; 2]>,
    /// For a GIF: the number of frames per second, from 1 to 50.
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=50))]
    fps: u16,
    #[command(flatten)]
    overrides: SceneOverrides,
}

fn parse_size(text: &str) -> Result<[u16; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=8192).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("give a width and a height from 16 to 8192, like 640x360")
}

pub(super) fn render(files: &FileSystem, arguments: &Arguments) -> CommandResult {
    let mut scene = arguments.overrides.load(files.find(&arguments.scene))?;
    if let Some((at, end)) = arguments.at.zip(arguments.duration).filter(|(at, end)| at > end) {
        return Err(SceneError::plain(format!("--at is {at} s, but --duration ends the run at {end} s"))
            .help("give an earlier time")
            .into());
    }
    files::check_image_path(&arguments.out, &scene, arguments.force)?;
    scene.duration = arguments.at.or(arguments.duration).map_or(scene.duration, Seconds);
    let render_options = |default_size| RenderOptions {
        pixels: arguments.size.unwrap_or(default_size),
        overlay: arguments.overlay,
        camera: if arguments.whole { CameraTarget::WholeLevel } else { CameraTarget::Follow },
    };
    let out = arguments.out.display();
    let (bytes, description) = match files::extension(&arguments.out).as_str() {
        "png" if arguments.from.is_none() => render_png(scene.into(), render_options(DEFAULT_PNG_SIZE), arguments)?,
        "gif" if arguments.at.is_none() => render_gif(scene.into(), render_options(DEFAULT_GIF_SIZE), arguments)?,
        "png" | "gif" => {
            return Err(SceneError::plain("a PNG does not take --from, and a GIF does not take --at")
                .help("use --at for a PNG, and --from and --to for a GIF")
                .into());
        }
        _ => {
            return Err(SceneError::plain(format!("cannot tell the image format of {out}"))
                .help("end its name with .png or .gif")
                .into());
        }
    };
    files::write(&arguments.out, &bytes)?;
    writeln!(io::stdout(), "wrote {out}: {description}, {} kB", bytes.len().div_ceil(1000))?;
    Ok(ExitStatus::Success)
}

/// The bytes of an image file, and a description of the ticks or frames in it.
type RenderResult = Result<(Vec<u8>, String), SceneError>;

fn ended_early_error(renderer: &OffscreenRenderer, flag: &str) -> SceneError {
    SceneError::plain(format!(
        "the run is over at {:.3} s, before the time given to {flag}",
        renderer.sim().tick().end().0
    ))
    .help("give an earlier time")
}

fn render_png(scene: Arc<Scene>, render_options: RenderOptions, arguments: &Arguments) -> RenderResult {
    let mut renderer = OffscreenRenderer::new(scene.clone(), render_options)?;
    let is_reached = renderer.seek(scene.duration);
    if !is_reached && arguments.at.is_some() {
        return Err(ended_early_error(&renderer, "--at"));
    }
    Ok((renderer.png()?, format!("tick {}, at {:.3} s", renderer.sim().tick().0, renderer.sim().tick().end().0)))
}

fn render_gif(scene: Arc<Scene>, render_options: RenderOptions, arguments: &Arguments) -> RenderResult {
    let (from, fps) = (arguments.from.unwrap_or(0.0), f64::from(arguments.fps));
    if from >= scene.duration.0 {
        return Err(SceneError::plain(format!("--from is {from} s, but the run ends at {} s", scene.duration.0))
            .help("give a later --to"));
    }
    let count = ((scene.duration.0 - from) * fps - 1e-6).ceil().max(1.0) as usize;
    if count > MAX_FRAMES {
        return Err(SceneError::plain(format!("the GIF would have {count} frames, and the limit is {MAX_FRAMES}"))
            .help("choose a shorter time range with --from and --to, or lower --fps"));
    }
    // A GIF's frame delays are whole hundredths of a second, so frame times are rounded to match.
    let centiseconds = |frame: usize| (frame as f64 * 100.0 / fps).round();
    let time = |frame: usize| Seconds(from + centiseconds(frame) / 100.0);

    let mut renderer = OffscreenRenderer::new(scene.clone(), render_options)?;
    if !renderer.seek(time(0)) {
        return Err(ended_early_error(&renderer, "--from"));
    }
    let mut histogram = ColourHistogram::default();
    for frame in (0..count).step_by(count.div_ceil(PALETTE_FRAMES)) {
        renderer.seek(time(frame));
        histogram.count(&renderer.frame()?);
    }

    let failed = |error| SceneError::plain(format!("cannot make the GIF: {error}"));
    let mut gif = GifWriter::new(Vec::new(), render_options.pixels, &histogram).map_err(failed)?;
    let (mut renderer, bar, mut frames) =
        (OffscreenRenderer::new(scene, render_options)?, ProgressBar::new(count as u64), 0);
    while frames < count && renderer.seek(time(frames)) {
        gif.add(&renderer.frame()?, (centiseconds(frames + 1) - centiseconds(frames)) as u16).map_err(failed)?;
        frames += 1;
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok((gif.finish().map_err(failed)?, format!("{frames} frames from {from:.2} to {:.2} s", time(frames).0)))
}
