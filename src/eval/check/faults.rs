//! Reports what a front end or an earlier run has left for evaluation to weigh.

use crate::base::diag::{Diagnostic, Severity};
use crate::eval::engine::scope::{InstanceId, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, fold};
use crate::ir::Assertion;

/// Reports a front end's diagnostics, and gives the errors among them, which remain only if they do not count yet.
pub fn report_faults<'d>(
    ev: &mut Evaluator,
    scope: Scope,
    faults: impl IntoIterator<Item = &'d Diagnostic>,
) -> Vec<Diagnostic> {
    let reported = faults.into_iter().inspect(|fault| ev.report(scope, (*fault).clone()));
    reported.filter(|fault| fault.severity == Severity::Error).cloned().collect()
}

/// Checks the values that stand in types, and tells the session which have passed.
pub fn check_definitions(ev: &mut Evaluator, instance: InstanceId) {
    for check in &ev.unit(instance).checks {
        let before = ev.session.sink.pushed();
        ev.slot(instance.scope(Owner::Definition), &check.slot, Subject(&check.subject, ""));
        ev.session.passed_checks.push(!ev.budget.is_exhausted() && ev.session.sink.pushed() == before);
    }
}

/// Reports the assertions that have turned out false, and gives what remains of all that are not true.
pub fn check_assertions(ev: &mut Evaluator, scope: Scope, assertions: &[Assertion]) -> Vec<Assertion> {
    let mut remaining = Vec::new();
    ev.frame.is_assertion = true;
    for Assertion { test, error } in assertions {
        match ev.eval(scope, test).as_bool() {
            Some(true) => continue,
            Some(false) => ev.report(scope, error.clone()),
            None => {}
        }
        remaining.push(Assertion { test: fold::remainder(ev, scope, test), error: error.clone() });
    }
    ev.frame.is_assertion = false;
    remaining
}
