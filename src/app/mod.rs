pub(crate) fn open(_: crate::scene::Scene) -> Result<(), crate::scene::SceneError> {
    Ok(())
}
