pub(super) fn open(scene: std::sync::Arc<crate::scene::Scene>, context: &mut crate::app::Context) -> super::Opened {
    super::free::open(scene, context)
}
