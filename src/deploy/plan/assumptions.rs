//! What a plan takes for granted of the inputs that are open.

use std::collections::BTreeSet;

use super::Planner;
use super::model::Place;
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::value::{Wait, python};
use crate::eval::engine::scope::InstanceId;
use crate::ir::{Binding, Input, Unit};

/// An input that both leave open counts as the same. But a deployment that is given no value takes the default.
pub fn warn(p: &mut Planner) {
    let (old, new) = (p.old.unit(InstanceId::ROOT), p.new.unit(InstanceId::ROOT));
    let default = |input: &Input| input.default.as_ref().and_then(|slot| slot.expr.as_known()).cloned();
    for (name, input) in new.inputs.iter().filter(|(_, input)| input.binding == Binding::Open) {
        let earlier = old.inputs.get(name).filter(|earlier| earlier.binding == Binding::Open).and_then(default);
        if earlier.zip(default(input)).is_some_and(|(before, after)| !python::equal(&before, &after)) {
            let message =
                message!("`{name}` is open in both IRs, so it counts as the same, but its default has changed");
            let warning = Diagnostic::warning(Code::UncertainPlan, input.at, message);
            p.warnings.push(warning.help("compile both with `--defaults`, or with the values that are deployed"));
        }
    }
}

/// A stack keeps its name, its id and its project. So what one IR is told of these holds for the other too.
pub fn share_pseudo_inputs([old, new]: [&mut Unit; 2]) {
    for (name, input) in new.inputs.iter_mut().filter(|(_, input)| input.pseudo) {
        match old.inputs.get_mut(name) {
            Some(earlier) if input.binding == Binding::Open => {
                (input.binding, input.value) = (earlier.binding, earlier.value.clone())
            }
            Some(earlier) if earlier.binding == Binding::Open => {
                (earlier.binding, earlier.value) = (input.binding, input.value.clone())
            }
            _ => {}
        }
    }
}

/// Those that both have read so far. Nothing tells whether they are the same.
pub fn unseen_secrets(p: &Planner) -> Vec<String> {
    let Some((old, new)) = p.old.terms.as_ref().zip(p.new.terms.as_ref()) else { return Vec::new() };
    let names = new.leaves_shared_with(old).filter_map(|wait| match wait {
        Wait::Secret { unit, name } => Some(unit.join(name).to_string()),
        _ => None,
    });
    let places = new.withheld.iter().filter(|_| !old.withheld.is_empty()).map(|at| Place::of(p.new, *at));
    Vec::from_iter(BTreeSet::from_iter(names.chain(places.map(|at| format!("{}:{}", at.file, at.line)))))
}
