//! The faults that lie in no one slot, and that both languages share.

pub mod bindings;
pub mod faults;
pub mod state;
