//! What a task has reported may repeat a secret that it was given. A call that lacks this secret cannot search for it,
//! so it takes each text of that report for a secret.

use super::job::Job;
use super::journal::Report;
use super::{secrets, task};
use crate::base::value::{Text, Value, Wait};
use crate::eval::engine::ledger::{self, Item};
use crate::eval::engine::{Evaluator, waits};
use crate::eval::live;
use crate::ir::{Language, Op};

/// Whether a secret could stand in this value.
pub fn has_room(item: &Item, value: &Value) -> bool {
    *item != Item::Id
        && (value.as_str().is_some() || value.as_map().is_some() || value.parts().any(|part| has_room(item, part)))
}

/// Whether a job's task may have held a secret that this call lacks, or a report that may repeat one. Another open input
/// may stand before that.
pub fn is_possible(ev: &mut Evaluator, language: Language, job: &Job) -> bool {
    if !secrets::is_any_lacking(ev) {
        return false;
    }
    let task = task::of(ev, language, job, Text::default());
    if !live::take_errors(ev).is_empty() {
        // A task that reads the same value must meet its fault too.
        ledger::forget_all(ev);
    }
    let lacking = match task {
        Ok(task) if task.secret.is_some() => return true,
        Ok(task) => task.left_out,
        Err(stall) => vec![stall.value],
    };
    lacking.iter().any(|value| {
        waits::of(ev, value).iter().any(|wait| match wait {
            Wait::Function(name) => name == Op::Withheld.name(),
            other => matches!(other, Wait::Secret { .. } | Wait::Input { .. }),
        })
    })
}

/// The same for the task of a report, whichever IR it came from.
pub fn is_possible_in(ev: &mut Evaluator, language: Language, report: &Report) -> bool {
    secrets::is_any_lacking(ev) && Job::of_id(ev, &report.id).is_some_and(|job| is_possible(ev, language, &job))
}
