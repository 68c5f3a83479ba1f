//! Calls scripts, within one tick's allowance of operations.

use std::sync::Arc;

use rhai::{Caches, Dynamic, EvalContext, GlobalRuntimeState, Scope};

use crate::limits::{self, MAX_CALL_OPERATIONS, MAX_TICK_OPERATIONS};
use crate::{Failure, Program, State};

/// Makes the calls of one tick.
#[derive(Default)]
pub struct Runner {
    operations: u64,
    /// Rhai's working state for each program. Reusing it saves looking up every function again in each call.
    machines: Vec<(Arc<Program>, GlobalRuntimeState, Caches)>,
}

impl Runner {
    /// Whether the tick's operations have been used up, so that any further call would fail.
    pub fn is_spent(&self) -> bool {
        self.operations >= MAX_TICK_OPERATIONS
    }

    /// Calls a callback that `program` defines, with `state` as its `this`.
    pub fn call(
        &mut self,
        program: &Arc<Program>,
        callback: usize,
        state: &mut State,
        mut argument: Option<Dynamic>,
    ) -> Result<(), Failure> {
        let index = self.machines.iter().position(|(known, ..)| Arc::ptr_eq(known, program)).unwrap_or_else(|| {
            let mut global = program.engine.new_global_runtime_state();
            global.lib.push(program.ast.shared_lib().clone());
            self.machines.push((program.clone(), global, Caches::new()));
            self.machines.len() - 1
        });
        let ((_, global, caches), name) = (&mut self.machines[index], program.api.callbacks[callback].0);
        let (allowed, mut scope) = ((MAX_TICK_OPERATIONS - self.operations).min(MAX_CALL_OPERATIONS), Scope::new());
        let mut context = EvalContext::new(&program.engine, global, caches, &mut scope, None);
        let this = Arc::make_mut(&mut state.value);
        let (result, used) = limits::metered(allowed, || match &mut argument {
            Some(argument) => context.call_fn_raw(name, true, true, &mut [this, argument]),
            None => context.call_fn_raw(name, true, true, &mut [this]),
        });
        self.operations += used;
        let size = state.measure();
        if let Err(error) = result {
            self.machines.swap_remove(index);
            return Err(program.failure(*error, program.position_of(name), allowed < MAX_CALL_OPERATIONS));
        }
        size.map_err(|clause| Failure {
            error: program.error_in(callback, format!("`this` {clause}")),
            is_runaway: false,
        })
    }
}
