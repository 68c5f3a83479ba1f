//! The overlay's layers, and which of them are on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum OverlayLayer {
    Bodies,
    Sensors,
    Cards,
    Legend,
    Contacts,
    Support,
    Velocity,
    Trail,
    Forecast,
    Rest,
    Cost,
}

/// The layers that the user has switched on or off. The others keep their defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct OverlayLayers(BTreeMap<OverlayLayer, bool>);

impl OverlayLayers {
    pub fn none() -> Self {
        Self(<OverlayLayer as strum::VariantArray>::VARIANTS.iter().map(|layer| (*layer, false)).collect())
    }

    pub fn has(&self, layer: OverlayLayer) -> bool {
        let is_default = matches!(
            layer,
            OverlayLayer::Bodies
                | OverlayLayer::Sensors
                | OverlayLayer::Cards
                | OverlayLayer::Legend
                | OverlayLayer::Support
                | OverlayLayer::Trail
        );
        self.0.get(&layer).copied().unwrap_or(is_default)
    }

    pub fn set(&mut self, layer: OverlayLayer, is_on: bool) {
        self.0.insert(layer, is_on);
    }
}
