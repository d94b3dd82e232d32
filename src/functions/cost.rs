//! What a function spends of the limit `work`, at the prices of [`work`].

use crate::base::value::Value;
use crate::base::work;

#[derive(Clone, Copy)]
pub enum Cost {
    /// It reads all of its arguments, and builds the outermost part of its result.
    Reads,
    /// It only moves or counts the parts of its arguments.
    Moves,
    /// Each byte that it reads may become an item, also where an index then drops all but one.
    Splits,
    /// Its result is new through and through.
    Copies,
    /// It counts its own steps.
    Steps,
}

impl Cost {
    /// What is due before the call.
    pub fn of_reading(self, args: &[Value]) -> u64 {
        let size = || args.iter().map(Value::size).fold(0, u64::saturating_add);
        match self {
            Self::Moves | Self::Steps => 0,
            Self::Splits => size().saturating_mul(2 * work::DEEP_COPY),
            Self::Reads | Self::Copies => size(),
        }
    }

    /// What is due after it.
    pub fn of_building(self, result: &Value) -> u64 {
        match (self, result) {
            (Self::Copies, _) => result.size().saturating_mul(work::DEEP_COPY),
            (Self::Steps, _) => 0,
            (_, Value::List(items)) => work::PART * items.len() as u64,
            (_, Value::Map(entries)) => 2 * work::PART * entries.len() as u64,
            _ => result.size(),
        }
    }
}
