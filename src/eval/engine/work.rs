//! What evaluation costs.
//!
//! A step of the limit `work` stands for a few nanoseconds and for less than a byte that stays allocated, so one count
//! bounds both, and bounds them alike on every machine. `benches/runaways.py` checks the prices.

use crate::base::value::Value;
use crate::ir::{HeatFn, Op, ToscaFn};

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

/// One step of yaql or of a pattern.
pub const STEP: u64 = 32;

/// Each byte of a value that is new through and through, whose small lists and maps take far more than their size.
pub const DEEP_COPY: u64 = 16;

/// What a function spends on looking at its arguments.
pub fn of_reading(op: &Op, args: &[Value]) -> u64 {
    use HeatFn::{Length, ListConcat, ListConcatComputed, MapMerge, MapMergeComputed, MapReplace, Select};
    let size = args.iter().map(Value::size).fold(0, u64::saturating_add);
    match op {
        // These only move the parts of their arguments, or count their own steps.
        Op::Heat(MapMerge | MapMergeComputed | MapReplace | ListConcat | ListConcatComputed | Select | Length)
        | Op::Tosca(ToscaFn::Length)
        | Op::Yaql => 0,
        // Each byte may become an item, also where an index then drops all but one.
        Op::Heat(HeatFn::StrSplit | HeatFn::Split) => size.saturating_mul(2 * DEEP_COPY),
        _ => size,
    }
}

/// What a function has spent on building its result.
pub fn of_building(op: &Op, result: &Value) -> u64 {
    match (op, result) {
        (Op::Heat(HeatFn::Repeat | HeatFn::RepeatMaps | HeatFn::RepeatLists), _) => {
            result.size().saturating_mul(DEEP_COPY)
        }
        (Op::Yaql, _) => 0,
        (_, Value::List(items)) => PART * items.len() as u64,
        (_, Value::Map(entries)) => 2 * PART * entries.len() as u64,
        _ => result.size(),
    }
}
