pub(super) fn open(context: &mut crate::app::Context) -> Box<dyn super::Screen> {
    super::title(context)
}
