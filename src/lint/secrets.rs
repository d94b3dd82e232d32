//! The outputs of the entry that show a secret. Those of a nested unit are how its parent gets one.

use rustc_hash::FxHashMap;

use super::tree::{MOST_HOPS, Place};
use crate::base::diag::{Code, Diagnostic};
use crate::base::value::Text;
use crate::ir::{Call, Expr, Op, Unit};
use crate::session::Session;

pub fn check_outputs(session: &mut Session<'_>, unit: &Unit) {
    let mut seen = Seen::default();
    for (name, output) in &unit.outputs {
        let Some(input) = secret_in(&Place::top(unit), &output.value.expr, 0, &mut seen) else { continue };
        let secret = input.map_or("a secret".to_owned(), |input| format!("the secret `{input}`"));
        let warning = Diagnostic::warning(Code::SecretInOutput, output.at, format!("output `{name}` shows {secret}"));
        session.sink.push(warning.help("whoever may read the outputs can read it: leave it out"));
    }
}

/// Within, the input that it comes from, if that can still be told.
type Secret = Option<Option<Text>>;

/// What each expression was found to show in each unit. One that is being looked through shows nothing to itself.
type Seen = FxHashMap<(*const Unit, *const Expr), Secret>;

fn secret_in(place: &Place<'_>, expr: &Expr, hops: u32, seen: &mut Seen) -> Secret {
    if hops > MOST_HOPS {
        return None;
    }
    let key = (std::ptr::from_ref(place.unit), std::ptr::from_ref(expr));
    if let Some(found) = seen.get(&key) {
        return found.clone();
    }
    seen.insert(key, None);
    let found = match expr {
        Expr::Secret(_) => Some(None),
        Expr::Call(call) => secret_in_call(place, call, hops, seen),
        _ => expr.parts().find_map(|part| secret_in(place, part, hops, seen)),
    };
    seen.insert(key, found.clone());
    found
}

fn secret_in_call(place: &Place<'_>, call: &Call, hops: u32, seen: &mut Seen) -> Secret {
    let name = call.args.first().and_then(|name| name.as_known()?.as_text());
    match call.op {
        Op::Withheld => Some(None),
        Op::GetParam | Op::GetInput
            if name.and_then(|name| place.unit.inputs.get(name)).is_some_and(|it| it.hidden) =>
        {
            Some(name.cloned())
        }
        // What a secret only chooses does not show it.
        Op::If => call.args.iter().skip(1).find_map(|branch| secret_in(place, branch, hops, seen)),
        _ if call.op.pure().is_some() => call.args.iter().find_map(|arg| secret_in(place, arg, hops, seen)),
        _ => place.follow(call, &mut |place, read| secret_in(place, read, hops + 1, seen)),
    }
}
