//! In a deployment: the inputs of the workflows that are running.

use std::rc::Rc;

use super::Evaluator;
use super::scope::{InstanceId, Scope};
use super::slot::Subject;
use super::trace::Answer;
use crate::base::value::Text;
use crate::ir::{Expr, Named, Op, Slot};

/// One call of a workflow. What it passes is evaluated when an operation reads it.
pub struct Arguments {
    pub instance: InstanceId,
    pub workflow: Text,
    pub passed: Named<Slot>,
    /// Where that is written.
    pub scope: Scope,
    pub caller: Option<Rc<Arguments>>,
}

/// What a slot comes to within a workflow. A call that may read the workflow's inputs is not remembered.
pub fn slot_in(
    ev: &mut Evaluator,
    arguments: Option<&Rc<Arguments>>,
    scope: Scope,
    slot: &Slot,
    subject: Subject<'_>,
) -> Answer {
    ev.afresh(|ev| {
        ev.frame.arguments = arguments.filter(|_| reads_arguments(&slot.expr)).cloned();
        ev.slot(scope, slot, subject)
    })
}

fn reads_arguments(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|call| call.op == Op::GetWorkflowInput) || expr.parts().any(reads_arguments)
}
