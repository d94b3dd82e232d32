//! What evaluation costs.
//!
//! A step of the limit `work` stands for a few nanoseconds and for less than a byte that stays allocated, so one count
//! bounds both, and bounds them alike on every machine. `benches/runaways.py` checks the prices.

use super::limits::{Exceeded, Limit, Limits};

/// Running any call.
pub const CALL: u64 = 64;

/// Remembering a call's value, and copying the call to the IR.
pub const MEMO: u64 = 512;

/// One item or entry that is built or compared.
pub const PART: u64 = 48;

/// One slot, or one edge, of the IR.
pub const SLOT: u64 = 128;

/// In a nested unit: copying a node, an input, a step or the like, and each field or name in it.
pub const RECORD: u64 = 640;
pub const FIELD: u64 = 24;

/// Asking one host for what it may not have.
pub const HOST: u64 = 1024;

/// In a deployment: listing one instance of a node, or one of its relationships, and scheduling that.
pub const INSTANCE: u64 = 512;

/// One step of yaql or of a pattern.
pub const STEP: u64 = 32;

/// Each byte of a value that is new through and through, whose small lists and maps take far more than their size.
pub const DEEP_COPY: u64 = 16;

/// One line of a journal, and each map and each other part in it.
pub const LINE: u64 = 512;
pub const JSON_MAP: u64 = 384;
pub const JSON_PART: u64 = 128;

/// One vertex of a schedule, one strand, or one requirement that is followed for their order.
pub const VERTEX: u64 = 256;

/// One task whose turn has come, and each byte of its id.
pub const JOB: u64 = 256;
pub const ID_BYTE: u64 = 2;

/// Handing out one task, beside its values.
pub const TASK: u64 = 1024;

/// In a plan: comparing one of the many nodes or relationships that a `count` or a nested unit makes of one.
pub const COMPARISON: u64 = 6144;

/// Each byte of a plan, which is spelt out several times before it is printed.
pub const PRINTED_BYTE: u64 = 4;

/// Each byte of YAML that is read again.
pub const PARSED_BYTE: u64 = 16;

/// Counts the work of a pass that has no evaluator.
pub struct Meter {
    spent: u64,
    most: u64,
}

impl Meter {
    pub fn new(limits: &Limits) -> Self {
        Self { spent: 0, most: limits.get(Limit::Work) }
    }

    /// Once this has failed, it always does.
    pub fn spend(&mut self, work: u64) -> Result<(), Exceeded> {
        self.spent = self.spent.saturating_add(work);
        if self.spent <= self.most { Ok(()) } else { Err(Exceeded { limit: Limit::Work, bound: self.most }) }
    }
}
