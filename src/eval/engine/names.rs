//! Names among the arguments of a lookup, and advice on those that name nothing.

use super::Evaluator;
use crate::base::diag::{Code, Problem, choices, did_you_mean, message, nearest};
use crate::base::value::{Text, Value};

pub fn no_such<'n>(
    ev: &Evaluator,
    code: Code,
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'n Text> + Clone,
) -> Problem {
    advise(ev, Problem::new(code, message!("no {what} is named {}", name)), name, names)
}

/// Offers the nearest name, or else the choices.
pub fn advise<'n>(
    ev: &Evaluator,
    problem: Problem,
    name: &str,
    names: impl Iterator<Item = &'n Text> + Clone,
) -> Problem {
    if !ev.session.sink.may_search(names.size_hint().1.unwrap_or_default()) {
        return problem;
    }
    problem.help_if(did_you_mean(name, names.clone()).or_else(|| choices(names)))
}

/// The argument that names `what`; nothing while it is not known.
pub fn name_at<'v>(args: &'v [Value], index: usize, what: &str) -> Result<Option<&'v Text>, Problem> {
    match args.get(index) {
        Some(Value::Str(name)) => Ok(Some(name)),
        Some(opaque) if opaque.is_opaque() => Ok(None),
        Some(other) => {
            let kind = other.kind().described();
            let message = message!("this must be the name of {what}, but is {kind}");
            Err(Problem::argument(message).at_index(index))
        }
        None => Err(Problem::argument(message!("the name of {what} is missing here"))),
    }
}

/// Whether one of the `written` keys, among which `name` is not, is probably a slip for it.
pub fn is_misspelt<'a>(name: &str, written: impl Iterator<Item = &'a Text>) -> bool {
    nearest(name, written).is_some()
}
