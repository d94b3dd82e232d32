//! A service's outputs at this moment, as `show` prints values.

use serde::{Serialize, Serializer};

use super::secrets;
use crate::base::address::Address;
use crate::base::diag::{Diagnostic, Severity};
use crate::base::source::Span;
use crate::base::value::{Text, Value, Wait};
use crate::base::work;
use crate::eval::engine::scope::InstanceId;
use crate::eval::engine::{Evaluator, ledger, nested, waits};
use crate::eval::live;
use crate::ir::Named;

/// A value as far as it is known, and may be shown.
#[derive(Clone)]
pub enum Shown {
    Known(Value),
    /// With the names of what it waits for.
    Unknown(Vec<String>),
    List(Vec<Shown>),
    Map(Vec<(Value, Shown)>),
}

/// An output that fails keeps no deployment from going on, so its faults are given as warnings.
pub fn all(ev: &mut Evaluator, reveal: bool) -> (Named<Shown>, Vec<Diagnostic>) {
    let unit = ev.unit(InstanceId::ROOT);
    let output = |name: &Text| {
        let answer = ev.answer(|ev| {
            waits::labelled(ev, None, |ev| nested::output(ev, InstanceId::ROOT, name).unwrap_or_default())
        });
        (name.clone(), shown(ev, &answer.value, if reveal { &answer.value } else { answer.public() }))
    };
    let outputs = unit.outputs.keys().map(output).collect();
    let faults = live::take_errors(ev);
    if !faults.is_empty() {
        // A task that reads the same value must meet its fault too.
        ledger::forget_all(ev);
    }
    (outputs, faults.into_iter().map(|fault| Diagnostic { severity: Severity::Warning, ..fault }).collect())
}

/// `public` has an unknown for each part of `value` that is withheld.
fn shown(ev: &mut Evaluator, value: &Value, public: &Value) -> Shown {
    if !ev.spend(work::PART, Span::default()) {
        return Shown::Unknown(Vec::new());
    }
    let mut parts = || Vec::from_iter(value.parts().zip(public.parts()).map(|(part, public)| shown(ev, part, public)));
    match (value, public) {
        _ if value.is_known() && public.is_known() => Shown::Known(value.clone()),
        (Value::List(items), Value::List(others)) if items.len() == others.len() => Shown::List(parts()),
        (Value::Map(map), Value::Map(other)) if map.keys().eq(other.keys()) => {
            Shown::Map(map.keys().cloned().zip(parts()).collect())
        }
        _ if value.is_known() => Shown::Unknown(vec![match secrets::held_by(ev, value) {
            Some(name) => Wait::Secret { unit: Address::default(), name }.to_string(),
            None => "a secret".to_owned(),
        }]),
        _ => {
            let all = Some(waits::of(ev, value)).filter(|all| !all.is_empty());
            Shown::Unknown(
                all.unwrap_or(vec![Wait::Fault]).iter().map(|wait| secrets::scrubbed(ev, &wait.to_string())).collect(),
            )
        }
    }
}

impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_plain = |(key, _): &(Value, Self)| key.as_str().is_some_and(|name| !name.starts_with('$'));
        match self {
            Self::Known(value) => value.serialize(serializer),
            Self::Unknown(names) => serializer.collect_map([("$unknown", names)]),
            Self::List(items) => items.serialize(serializer),
            Self::Map(entries) if entries.iter().all(is_plain) => {
                serializer.collect_map(entries.iter().map(|(key, part)| (key, part)))
            }
            Self::Map(entries) => serializer.collect_map([("$map", entries)]),
        }
    }
}
