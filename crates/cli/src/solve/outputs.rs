//! The scenario files and the map image that `surefoot solve` writes.

use std::path::{Path, PathBuf};

use surefoot_engine::scene::Scene;
use surefoot_schema::SceneError;
use surefoot_testing::solver::scenario::{HEADING, ScenarioBase};
use surefoot_testing::solver::{Problem, Trajectory, draw};
use surefoot_testing::{CameraTarget, OffscreenRenderer, RenderOptions};

use super::Arguments;
use super::report::{SolveReport, describe_trap};
use crate::files;

/// The width of the map image, in pixels. Its height follows the level's aspect ratio.
const MAP_WIDTH: u16 = 1920;

/// The paths of the files that were written.
#[derive(Default)]
pub(super) struct WrittenFiles {
    pub route: Option<String>,
    pub map: Option<String>,
    pub traps: Vec<String>,
    pub undecided: Vec<String>,
}

fn was_written_by_solver(path: &Path) -> bool {
    surefoot_files::FileSystem::default().on_disk(path).text().is_ok_and(|text| text.starts_with(HEADING))
}

/// Checks the output paths before the search, so that a bad path does not waste a long search.
pub(super) fn check(arguments: &Arguments, scene: &Scene) -> Result<(), SceneError> {
    if let Some(map) = arguments.map.as_ref().filter(|map| files::extension(map) != "png") {
        return Err(SceneError::plain(format!("{} is not a valid name for the --map image", map.display()))
            .help("end it with .png"));
    }
    arguments
        .out
        .iter()
        .try_for_each(|out| files::check_scene_path(out, arguments.force || was_written_by_solver(out)))?;
    arguments.out.iter().try_for_each(|out| files::check_output_path(out, &scene.files_read()))?;
    arguments.map.iter().try_for_each(|map| files::check_image_path(map, scene, arguments.force))
}

pub(super) fn write(
    arguments: &Arguments,
    problem: &Problem,
    report: &SolveReport,
) -> Result<WrittenFiles, SceneError> {
    let (location, settings) = (&problem.start.scene.source.location, arguments.tuning.settings());
    let save = |path: &Path, trajectory: &Trajectory, wins, title_and_about: [&str; 2]| {
        let frame = ScenarioBase { extends: location.name_from(path), settings: &settings };
        files::write_scene(path, &problem.scenario(&frame, trajectory, wins, title_and_about)?, true)
            .map(|()| path.display().to_string())
    };
    // Picks a path beside the route's file that does not overwrite a file of the user's.
    let sibling_path = |suffix: &str| {
        let base = arguments.out.clone().unwrap_or_else(|| PathBuf::from(location.stem() + ".toml"));
        let name = |counter: String| {
            base.with_file_name(format!("{}-{suffix}{counter}.toml", base.file_stem().unwrap_or_default().display()))
        };
        let is_free = |path: &PathBuf| {
            !path.exists() || (was_written_by_solver(path) && !location.is_same_file(&location.files().on_disk(path)))
        };
        [String::new()]
            .into_iter()
            .chain((2..).map(|count| format!("-{count}")))
            .map(name)
            .find(is_free)
            .unwrap_or_default()
    };
    let (search_result, mut written) = (&report.search_result, WrittenFiles::default());
    if let Some(out) = &arguments.out {
        written.route = Some(match search_result.is_solved() {
            true => save(out, &report.trajectory, true, ["solved", "A route to the goal."])?,
            false => save(
                &sibling_path("nearest"),
                &report.trajectory,
                false,
                ["nearest try", "The attempt that came nearest to the goal."],
            )?,
        });
    }
    for (trap, number) in search_result.traps.iter().zip(1..) {
        written.traps.push(save(
            &sibling_path(&format!("trap-{number}")),
            &trap.trajectory,
            false,
            ["trapped", &format!("A trap: {}.", describe_trap(trap))],
        )?);
    }
    for (state, number) in search_result.undecided.iter().zip(1..) {
        let about = format!("Perhaps a trap: {}.", describe_trap(state));
        written.undecided.push(save(
            &sibling_path(&format!("undecided-{number}")),
            &state.trajectory,
            false,
            ["undecided", &about],
        )?);
    }
    if let Some(path) = &arguments.map {
        let corners = draw::bounds(&problem.start, search_result);
        let size = (corners[1] - corners[0]).add_scalar(4.0);
        let height = (f32::from(MAP_WIDTH) * size.y / size.x).clamp(540.0, 2_160.0) as u16;
        let mut renderer = OffscreenRenderer::new(
            problem.start.scene.clone(),
            RenderOptions { pixels: [MAP_WIDTH, height], overlay: false, camera: CameraTarget::Between(corners) },
        )?;
        let title = report.headline(problem);
        files::write(
            path,
            &renderer.png_with(|canvas, view| {
                draw::draw_map(canvas, view, &problem.start, search_result, &report.trajectory, &title)
            })?,
        )?;
        written.map = Some(path.display().to_string());
    }
    Ok(written)
}
