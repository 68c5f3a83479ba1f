#[derive(Clone, Debug)]
pub(crate) struct HoardDef;
#[derive(Clone)]
pub(crate) struct Hoard;
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Happening {}
impl Happening {
    pub const NAMES: &[&str] = &[];
    pub fn name(&self) -> &'static str {
        match *self {}
    }
}
