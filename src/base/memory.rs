//! Hands freed memory back to the system. It matters only in the command, whose allocator is mimalloc.

use mimalloc::sys::mi_option_arena_purge_min_size as LEAST_HANDED_BACK;

/// In KiB.
const SLICE: std::ffi::c_long = 64;

/// The allocator would keep it for a second, and mostly take new pages beside it. It would also hand back only whole
/// huge pages, of which a dropped tree leaves few.
pub fn hand_back() {
    let before = mimalloc::option_get(LEAST_HANDED_BACK);
    mimalloc::option_set(LEAST_HANDED_BACK, SLICE);
    mimalloc::collect(true);
    mimalloc::option_set(LEAST_HANDED_BACK, before);
}
