//! The outputs of the entry that show a secret. Those of a nested unit are how its parent gets one.

use rustc_hash::FxHashSet;

use super::tree::{MOST_HOPS, Place};
use crate::base::diag::{Code, Diagnostic};
use crate::base::value::Text;
use crate::ir::{Call, Expr, Op, Unit};
use crate::session::Session;

pub fn check_outputs(session: &mut Session<'_>, unit: &Unit) {
    let mut harmless = FxHashSet::default();
    for (name, output) in &unit.outputs {
        let Some(input) = secret_in(&Place::top(unit), &output.value.expr, 0, &mut harmless) else { continue };
        let secret = input.map_or("a secret".to_owned(), |input| format!("the secret `{input}`"));
        let warning = Diagnostic::warning(Code::SecretInOutput, output.at, format!("output `{name}` shows {secret}"));
        session.sink.push(warning.help("whoever may read the outputs can read it: leave it out"));
    }
}

/// Within, the input that it comes from, if that can still be told.
fn secret_in(place: &Place<'_>, expr: &Expr, hops: u32, harmless: &mut FxHashSet<*const Call>) -> Option<Option<Text>> {
    let Some(call) = expr.as_call() else {
        let is_revealed = matches!(expr, Expr::Secret(_));
        return is_revealed
            .then_some(None)
            .or_else(|| expr.parts().find_map(|it| secret_in(place, it, hops, harmless)));
    };
    if hops > MOST_HOPS || !harmless.insert(call) {
        return None;
    }
    let name = call.args.first().and_then(|name| name.as_known()?.as_text());
    let found = match call.op {
        Op::Withheld => Some(None),
        Op::GetParam | Op::GetInput
            if name.and_then(|name| place.unit.inputs.get(name)).is_some_and(|it| it.hidden) =>
        {
            Some(name.cloned())
        }
        // What a secret only chooses does not show it.
        Op::If => call.args.iter().skip(1).find_map(|branch| secret_in(place, branch, hops, harmless)),
        _ if call.op.pure().is_some() => call.args.iter().find_map(|arg| secret_in(place, arg, hops, harmless)),
        _ => place.follow(call, &mut |place, read| secret_in(place, read, hops + 1, harmless)),
    };
    if found.is_some() {
        harmless.remove(&std::ptr::from_ref(call));
    }
    found
}
