pub(super) fn dressing(sim: &crate::sim::Simulation) -> Box<dyn super::Dressing> {
    Box::new(super::free::Room::new(sim))
}
