//! Flags that override a scene's own values, and the value parsers that commands share.

use clap::Args;
use surefoot_controller::Tuning;
use surefoot_engine::scene::{Scene, apply_setting};
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;
use surefoot_schema::limits::TIME;

#[derive(Args, Clone)]
pub(super) struct SceneOverrides {
    /// The random seed for the simulation [default: the scene's `seed`].
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    tuning: TuningFlags,
    /// Let the built-in bot play. It plays Hoard and Beat, and any scene that has waypoints.
    #[arg(long)]
    autoplay: bool,
}

impl SceneOverrides {
    pub fn load(&self, location: Location) -> Result<Scene, SceneError> {
        let mut scene = LOADER.load(location)?.reject_if_blank()?;
        scene.unplayed_input().into_iter().for_each(super::warn);
        self.apply(&mut scene)?;
        scene.art.warnings.iter().for_each(super::warn);
        if scene.player.is_none() && (self.tuning.grounding.is_some() || !self.tuning.settings.is_empty()) {
            super::warn(format_args!("--set and --grounding have no effect, because {} has no [player]", scene.name));
        }
        Ok(scene)
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<(), SceneError> {
        scene.seed = self.seed.unwrap_or(scene.seed);
        scene.autoplay |= self.autoplay;
        // The flags are validated even if the scene has no player.
        let mut tuning = scene.player.as_ref().map(|player| player.tuning.clone()).unwrap_or_default();
        self.tuning.apply(&mut tuning)?;
        if let Some(player) = &mut scene.player {
            player.tuning = tuning;
        }
        Ok(())
    }
}

#[derive(Args, Clone)]
pub(super) struct TuningFlags {
    /// The rule for when the player may jump: touch, speed, one-wide, one-narrow, two-sensors, classic or surefoot.
    #[arg(long, value_name = "RULE")]
    grounding: Option<String>,
    /// Override one of the player's movement settings, such as jump_height=3. May be repeated.
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
}

impl TuningFlags {
    /// Every override as `KEY=VALUE`, including the grounding rule.
    pub fn settings(&self) -> Vec<String> {
        self.settings.iter().cloned().chain(self.grounding.iter().map(|rule| format!("grounding={rule}"))).collect()
    }

    pub fn apply(&self, tuning: &mut Tuning) -> Result<(), SceneError> {
        for setting in &self.settings {
            apply_setting(setting, tuning).map_err(|error| error.about(&format!("--set {setting}")))?;
        }
        if let Some(rule) = &self.grounding {
            apply_setting(&format!("grounding={rule}"), tuning).map_err(|error| error.about("--grounding"))?;
        }
        Ok(())
    }
}

/// Parses a time in seconds from the start of a run, which may be 0.
pub(super) fn parse_time(text: &str) -> Result<f64, String> {
    let time = text.parse().ok().filter(|time| TIME.contains(time));
    time.ok_or(format!("give a number of seconds from 0 to {}", TIME.end()))
}

/// Parses a duration in seconds, which must be above 0.
pub(super) fn parse_duration(text: &str) -> Result<f64, String> {
    let length = parse_time(text).ok().filter(|length| *length > 0.0);
    length.ok_or(format!("give a number of seconds above 0 and up to {}", TIME.end()))
}
