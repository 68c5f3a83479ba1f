use super::Scene;
use super::reader::{Read, Table};
/// Reads `[hoard]` into `scene`, whose other tables, bar its expectations, are already read.
pub(super) fn read(_root: &Table, _scene: &mut Scene) -> Read<()> {
    Ok(())
}
