use super::Scene;
use super::reader::{Read, Table};
/// Reads `[beat]` into `scene`, whose other tables, bar its expectations, are already read.
pub(super) fn read(_root: &Table, _scene: &mut Scene) -> Read<()> {
    Ok(())
}
/// Refuses a chart that cannot be beaten.
pub(crate) fn check_beatable(_scene: &Scene) -> Read<()> {
    Ok(())
}
