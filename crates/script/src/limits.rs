//! What a script may use. A script may come from a stranger, so passing a limit is an error and never a hang or a crash.

use std::cell::Cell;

use rhai::{Dynamic, Engine};

/// The most bytes in a script's text.
pub const MAX_SOURCE_BYTES: u64 = 1 << 20;
/// The most operations in one call. A line of a script is about ten.
pub const MAX_CALL_OPERATIONS: u64 = 250_000;
/// The most operations in all the calls of one tick.
pub const MAX_TICK_OPERATIONS: u64 = 1_000_000;
/// The most functions that may be running inside one another.
pub const MAX_CALL_DEPTH: usize = 48;
/// The most bytes of text in one value.
pub const MAX_TEXT_BYTES: usize = 32_768;
/// The most items in an array, including those of the arrays within it.
pub const MAX_ARRAY_ITEMS: usize = 4_096;
/// The most entries in a map, including those of the maps within it.
pub const MAX_MAP_ENTRIES: usize = 1_024;
/// The deepest nesting of arrays and maps in a value that is stored.
pub const MAX_NESTING: usize = 32;

/// The deepest nesting of blocks and expressions. The parser recurses, so each level costs stack space.
const MAX_SYNTAX_DEPTH: usize = 128;
/// The most variables in scope at once. With the limits on values, it bounds the memory of a call.
const MAX_VARIABLES: usize = 256;
/// The bytes of stack that a call may use. A browser gives a program 1 MiB in all.
const MAX_STACK_BYTES: usize = 384 << 10;

/// Why a call was cut off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Overrun {
    Operations,
    Stack,
}

thread_local! {
    static OPERATIONS_LEFT: Cell<u64> = const { Cell::new(0) };
    static STACK_BASE: Cell<usize> = const { Cell::new(0) };
}

fn stack_position() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// Runs `work` with `allowed` operations. Also returns how many it used.
pub(crate) fn metered<T>(allowed: u64, work: impl FnOnce() -> T) -> (T, u64) {
    OPERATIONS_LEFT.set(allowed);
    STACK_BASE.set(stack_position());
    (work(), allowed - OPERATIONS_LEFT.get())
}

/// Counts a function whose time grows with its input as that many operations.
pub fn charge(operations: usize) {
    OPERATIONS_LEFT.set(OPERATIONS_LEFT.get().saturating_sub(operations as u64));
}

/// Rhai's own limits do not cover its native functions, which recurse into nested values, so the stack is measured.
fn on_operation(_: u64) -> Option<Dynamic> {
    let Some(left) = OPERATIONS_LEFT.get().checked_sub(1) else { return Some(Dynamic::from(Overrun::Operations)) };
    OPERATIONS_LEFT.set(left);
    (STACK_BASE.get().abs_diff(stack_position()) > MAX_STACK_BYTES).then(|| Dynamic::from(Overrun::Stack))
}

pub(crate) fn impose(engine: &mut Engine) {
    engine
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_SYNTAX_DEPTH, MAX_SYNTAX_DEPTH)
        .set_max_variables(MAX_VARIABLES)
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_ARRAY_ITEMS)
        .set_max_map_size(MAX_MAP_ENTRIES)
        .on_progress(on_operation);
}
