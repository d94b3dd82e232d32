//! What evaluation costs.
//!
//! A step of the limit `work` stands for a few nanoseconds and for less than a byte that stays allocated, so one count
//! bounds both, and bounds them alike on every machine. `benches/runaways.py` checks the prices.

/// Running any call.
pub const CALL: u64 = 64;

/// Remembering a call's value, and copying the call to the IR.
pub const MEMO: u64 = 512;

/// One item or entry that is built or compared.
pub const PART: u64 = 48;

/// One slot, or one edge, of the IR.
pub const SLOT: u64 = 128;

/// Asking one host for what it may not have.
pub const HOST: u64 = 1024;

/// In a deployment: listing one instance of a node, or one of its relationships, and scheduling that.
pub const INSTANCE: u64 = 512;

/// One step of yaql or of a pattern.
pub const STEP: u64 = 32;

/// Each byte of a value that is new through and through, whose small lists and maps take far more than their size.
pub const DEEP_COPY: u64 = 16;
