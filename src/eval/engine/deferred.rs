//! In a deployment: the calls that only the deployer can run, as they rest on a custom function.
//!
//! The unknown that such a call gives has a label of its own. Lookups move an unknown as it is, so wherever that label
//! turns up, the call can be put in its place. A new unknown never gets one of these labels.

use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::base::value::{Text, Value, Wait, WaitId};
use crate::ir::{Call, Expr, Op};

/// Parts a function's name from the number that makes its label unique.
const MARK: char = '\0';

#[derive(Default)]
pub struct Deferred(FxHashMap<WaitId, Entry>);

struct Entry {
    call: Expr,
    /// The custom function on which it rests.
    function: Text,
}

impl Deferred {
    /// `value` with the calls in the place of its unknowns. Nothing if one of them waits for more.
    pub fn spelt(&self, value: &Value) -> Option<Expr> {
        match value {
            _ if value.is_known() => Some(Expr::Const(value.clone())),
            Value::List(items) => items.iter().map(|item| self.spelt(item)).collect::<Option<_>>().map(Expr::list),
            Value::Map(map) => {
                let entries = map.iter().map(|(key, part)| Some((Expr::Const(key.clone()), self.spelt(part)?)));
                entries.collect::<Option<_>>().map(Expr::map)
            }
            _ => Some(self.0.get(&value.waits()?)?.call.clone()),
        }
    }

    /// The custom function behind a label that stands for a call.
    pub fn function(&self, label: WaitId) -> Option<&Text> {
        self.0.get(&label).map(|entry| &entry.function)
    }

    fn first_function(&self, value: &Value) -> Option<&Text> {
        let own = value.waits().and_then(|label| self.function(label));
        own.or_else(|| value.parts().filter(|part| !part.is_known()).find_map(|part| self.first_function(part)))
    }
}

/// Labels the `result` of a call, if only a custom function keeps that unknown.
pub fn defer(ev: &mut Evaluator, call: &Call, args: &[Value], result: Value) -> Value {
    let (Some(ledger), Some(viewing), Value::Unknown(_)) = (&mut ev.ledger, &mut ev.viewing, &result) else {
        return result;
    };
    let deferred = &mut ledger.deferred;
    let function = match &call.op {
        Op::Custom(name) => Some(name),
        Op::Tosca(_) => args.iter().find_map(|arg| deferred.first_function(arg)),
        _ => None,
    };
    let Some(function) = function.cloned() else { return result };
    let Some(args) = args.iter().map(|arg| deferred.spelt(arg)).collect() else { return result };
    let label = viewing.waits.only(Wait::Function(format!("{function}{MARK}{}", deferred.0.len()).into()));
    let call = Expr::typed_call(call.op.clone(), args, call.at, result.kind());
    deferred.0.insert(label, Entry { call, function });
    result.waiting_for(Some(label))
}

/// A wait as a view has it.
pub fn unmarked(wait: &Wait) -> Wait {
    match wait {
        Wait::Function(name) => Wait::Function(name.split(MARK).next().unwrap_or(name).into()),
        _ => wait.clone(),
    }
}
