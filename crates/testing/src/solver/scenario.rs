//! Writes a route as the text of a scenario.

use surefoot_engine::PLAYER;
use surefoot_engine::scene::setting_line;
use surefoot_engine::sim::recorded_input_text;
use surefoot_schema::edit::set;
use surefoot_schema::{SceneError, edit};
use surefoot_time::Tick;
use toml_edit::{DocumentMut, Value};

use super::buttons::ButtonSet;
use super::windows::GRACE_TICKS;
use super::{Problem, Trajectory};

/// The first line of a written scenario, which marks the file as safe to overwrite.
pub const HEADING: &str = "# Written by `surefoot solve`, which replaces this file while this line is here.\n";

/// The scene file and the tuning settings that a scenario needs in order to reproduce the searched scene.
pub struct ScenarioBase<'a> {
    pub extends: String,
    pub settings: &'a [String],
}

impl Problem {
    /// The text of a scenario that replays `trajectory`. It expects the level to be finished if `wins` is true, and
    /// otherwise expects the position where the trajectory ends.
    pub fn scenario(
        &self,
        base: &ScenarioBase,
        trajectory: &Trajectory,
        wins: bool,
        [title, about]: [&str; 2],
    ) -> Result<String, SceneError> {
        let (scene, mut document, mut route) = (&self.start.scene, DocumentMut::new(), trajectory.buttons.clone());
        route.extend(vec![route.last().copied().unwrap_or_default(); if wins { GRACE_TICKS } else { 0 }]);
        let root = document.as_table_mut();
        set(root, "extends", &base.extends);
        set(root, "name", format!("{}, {title}", scene.name));
        set(root, "about", about);
        set(root, "duration", (route.len().max(1) * 25 / 3) as f64 / 1e3);
        scene.arrival.write(root);
        if scene.autoplay {
            set(root, "autoplay", false);
        }
        if !scene.without.names.is_empty() {
            set(root, "without", edit::list(scene.without.names.iter().map(Value::from)));
        }
        // If a key is set twice, the last setting counts.
        let lines: std::collections::BTreeMap<_, _> =
            base.settings.iter().map(|it| setting_line(it)).collect::<Result<_, _>>()?;
        let player: String = lines.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        let player = if player.is_empty() { player } else { format!("\n[{PLAYER}]\n{player}") };
        let befores = [ButtonSet::default()].into_iter().chain(route.iter().copied());
        let inputs: Vec<_> =
            route.iter().zip(befores).zip(0..).map(|((now, before), tick)| now.after(before, Tick(tick))).collect();
        let mut text = format!("{HEADING}{document}{player}{}\n[[expect]]\n", recorded_input_text(&inputs));
        let (end, pickups) =
            (trajectory.samples[trajectory.ticks()].at, scene.parts.zones.pickups(&self.start.progress).1);
        if wins {
            text += "event = \"finished\"\n";
            text.extend(
                (self.all_pickups && pickups > 0)
                    .then(|| format!("\n[[expect]]\nevent = \"pickup\"\ncount = {pickups}\n")),
            );
        } else {
            let [x, y] = [end.x, end.y].map(|middle| format!("[{:.2}, {:.2}]", middle - 0.3, middle + 0.3));
            text += &format!("at = {:.3}\nx = {x}\ny = {y}\n", (route.len() * 25 / 3) as f64 / 1e3);
        }
        Ok(text)
    }
}
