use super::game::{Rules, Stage};
use super::{Input, Simulation};
use crate::hoard::{Hoard, HoardDef};
pub(super) fn start(_: &HoardDef, _: &crate::scene::Scene, _: &mut crate::level::Level) -> Hoard {
    Hoard
}
impl Rules for Hoard {
    fn before_step(&mut self, _: Stage, _: &mut Input) {}
    fn after_step(&mut self, _: Stage) {}
    fn is_over(&self) -> bool {
        false
    }
    fn hash(&self, _: &mut dyn FnMut(f64)) {}
    fn summary(&self) -> String {
        String::new()
    }
}
#[derive(Clone, Default)]
pub(crate) struct Autoplayer;
impl Autoplayer {
    pub fn input(&mut self, _: &Simulation) -> Input {
        Input::default()
    }
}
