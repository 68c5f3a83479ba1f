//! What scripts have printed, and how they have failed. It is not part of the hash, and a death does not clear it.

use std::collections::VecDeque;
use std::sync::Arc;

use surefoot_schema::SceneError;
use surefoot_time::Tick;

/// The most printed lines that are remembered.
pub(super) const MAX_LINES: usize = 200;
/// The most failures that are remembered.
const MAX_FAILURES: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct ScriptLog {
    lines: Arc<VecDeque<(Tick, Arc<str>)>>,
    failures: Arc<Vec<(Tick, SceneError)>>,
}

impl ScriptLog {
    pub(super) fn print(&mut self, tick: Tick, line: Arc<str>) {
        let lines = Arc::make_mut(&mut self.lines);
        lines.push_back((tick, line));
        lines.drain(..lines.len().saturating_sub(MAX_LINES));
    }

    /// Records a failure, unless the same line has failed before.
    pub(crate) fn fail(&mut self, tick: Tick, error: SceneError) {
        let key = |error: &SceneError| error.place().unwrap_or_else(|| error.message().into());
        if self.failures.len() < MAX_FAILURES && self.failures.iter().all(|(_, known)| key(known) != key(&error)) {
            Arc::make_mut(&mut self.failures).push((tick, error));
        }
    }

    /// The latest printed lines, oldest first, each with its tick.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = (Tick, &str)> {
        self.lines.iter().map(|(tick, line)| (*tick, &**line))
    }

    pub fn failures(&self) -> &[(Tick, SceneError)] {
        &self.failures
    }
}
