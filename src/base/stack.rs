//! Room for the recursion over deep values and nested units.

/// Far more than the limits on depth and nesting let a run use. Only the pages that are touched cost anything.
const STACK_SIZE: usize = 256 << 20;

/// Runs `work` so that it does not matter how small the caller's stack is.
pub fn with_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_SIZE / 2, STACK_SIZE, work)
}
