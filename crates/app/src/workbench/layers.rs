//! The Layers tab: a switch for each part of the overlay.

use egui::Ui;
use surefoot_engine::view::overlay::OverlayLayer;

use super::camera::WorkbenchCamera;
use super::style::{heading, help};
use crate::Context;
use crate::controls::Action;

const LAYERS: [(OverlayLayer, &str, &str); 11] = [
    (OverlayLayer::Bodies, "Bodies and chamfers", "Outlines as the physics has them."),
    (OverlayLayer::Sensors, "Sensors and counts", "Filled while they touch, with the verdict."),
    (OverlayLayer::Cards, "Feet card", "A close-up, the bodies counted, and the gate."),
    (OverlayLayer::Contacts, "Contacts and normals", "A character's are the large white ones."),
    (OverlayLayer::Support, "Support", "What is underfoot, and the chain that holds it up."),
    (OverlayLayer::Velocity, "Velocity", "An arrow for each thing that moves."),
    (OverlayLayer::Trail, "Trail of jumps", "The last six seconds, with each jump's height."),
    (OverlayLayer::Forecast, "Predicted jump", "Where a held jump would land, simulated."),
    (OverlayLayer::Rest, "Resting and awake", "Resting junk is filled, and awake junk outlined."),
    (OverlayLayer::Cost, "Tick cost", "Milliseconds for each of the last 240 ticks."),
    (OverlayLayer::Legend, "Legend", "What the colours, the counts and the gate mean."),
];

pub(super) fn panel(ui: &mut Ui, context: &mut Context, camera: &mut WorkbenchCamera) {
    let key = context.controls.label(Action::Overlay);
    ui.checkbox(&mut context.launch.overlay, format!("Show the overlay ({key})"));
    ui.spacing_mut().item_spacing.y = 0.0;
    for (layer, name, about) in LAYERS {
        let mut is_on = context.saves.settings.layers.has(layer);
        ui.add_space(5.0);
        if ui.add_enabled(context.launch.overlay, egui::Checkbox::new(&mut is_on, name)).changed() {
            context.saves.settings.change(|settings| settings.layers.set(layer, is_on));
        }
        ui.horizontal(|ui| {
            ui.add_space(19.0);
            ui.vertical(|ui| help(ui, about));
        });
    }
    ui.spacing_mut().item_spacing.y = 5.0;
    heading(ui, "Camera");
    ui.horizontal(|ui| {
        if ui.button("Zoom to the feet").clicked() {
            camera.show_feet();
        }
        if ui.button("Reset").clicked() {
            camera.reset();
        }
        ui.checkbox(&mut camera.follows, "Follow");
    });
}
