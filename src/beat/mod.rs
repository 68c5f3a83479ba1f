#[derive(Clone, Debug)]
pub(crate) struct BeatDef;
#[derive(Clone)]
pub(crate) struct Runner;
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Happening {}
impl Happening {
    pub const NAMES: &[&str] = &[];
    pub fn name(&self) -> &'static str {
        match *self {}
    }
}
impl BeatDef {
    /// The height of the lowest ground.
    pub fn bottom(&self) -> f32 {
        0.0
    }
}
