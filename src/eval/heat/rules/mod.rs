//! Holds a resource to the rules of its type, which look at several of its properties at once.
//!
//! A rule is broken only if it would be whatever the unknowns turn out to be. Until then it waits.

mod demand;
mod others;
mod part;
mod seen;
mod words;

use self::demand::Judge;
use self::part::Part;
use crate::base::diag::Problem;
use crate::base::value::Value;
use crate::eval::engine::scope::NodeId;
use crate::eval::engine::{Evaluator, report};

#[derive(Default)]
pub struct Verdict {
    /// With paths into the properties.
    pub problems: Vec<Problem>,
    /// Whether it must be asked again, even if the properties are all known.
    pub is_open: bool,
}

/// `converted` are the node's properties after the check of its schema, which has left each fault invalid.
pub fn check(ev: &mut Evaluator, node: NodeId, converted: &Value) -> Verdict {
    let rules = ev.session.catalog.types.get(ev[node].provider_or_type()).map_or(&[][..], |info| info.rules);
    if rules.is_empty() || converted.as_map().is_none() || ev.is_viewing() {
        return Verdict::default();
    }
    // No message shows a value from elsewhere than the properties, so what else is read may be a secret.
    ev.choosing(|ev| {
        let resource = seen::resource(ev, node, converted);
        let mut judge = Judge { ev, node, resource: Part::whole(&resource), is_open: false };
        let problems = Vec::from_iter(rules.iter().flat_map(|rule| judge.apply(rule)));
        let mut verdict = Verdict { problems: Vec::new(), is_open: judge.is_open };
        for mut problem in problems {
            let section = problem.path.pop();
            match ev[node].update_policy.clone().filter(|_| section == Some(seen::UPDATE_POLICY.into())) {
                Some(policy) => {
                    report::report_in_value(ev, node.scope(), &policy, "`update_policy`", problem, false);
                    verdict.is_open = true;
                }
                None => verdict.problems.push(problem),
            }
        }
        verdict
    })
}
