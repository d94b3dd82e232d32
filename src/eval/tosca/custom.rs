//! TOSCA 2.0's custom functions. They are never run, but some signature must take their arguments.

use crate::base::diag::{Problem, message};
use crate::base::value::{Text, Value};
use crate::eval::engine::scope::Scope;
use crate::eval::engine::{Evaluator, slot};
use crate::ir::Signature;

pub fn custom(ev: &mut Evaluator, scope: Scope, name: &Text, args: &[Value]) -> Result<Value, Problem> {
    let signatures = ev.session.catalog.functions.get(name).cloned().unwrap_or_default();
    let mut refusals = Vec::new();
    for signature in &signatures {
        match check_signature(ev, scope, name, signature, args) {
            Ok(()) => return Ok(slot::unknown_of(ev, signature.result)),
            Err(problem) => refusals.push(problem),
        }
    }
    match refusals.pop() {
        None => Ok(Value::UNKNOWN),
        Some(only) if refusals.is_empty() => Err(only),
        Some(_) => Err(Problem::argument(message!("no signature of `{name}` takes these arguments"))),
    }
}

fn check_signature(
    ev: &mut Evaluator,
    scope: Scope,
    name: &str,
    signature: &Signature,
    args: &[Value],
) -> Result<(), Problem> {
    let schemas: Vec<_> = signature.arguments.iter().chain(&signature.optional_arguments).copied().collect();
    let (least, most) = (signature.arguments.len(), schemas.len());
    if args.len() < least || (args.len() > most && !signature.variadic) {
        let arguments = |count| if count == 1 { "one argument".to_owned() } else { format!("{count} arguments") };
        let wanted = match signature.variadic {
            true => format!("at least {}", arguments(least)),
            false if least == most => arguments(least),
            false => format!("{least} to {most} arguments"),
        };
        let given = args.len();
        return Err(Problem::argument(message!("`{name}` takes {wanted}, but is given {given}")));
    }
    for (index, arg) in args.iter().enumerate() {
        let Some(schema) = schemas.get(index).or(schemas.last()) else { break };
        slot::convert(ev, scope, arg, *schema).map_err(|problem| problem.at_index(index))?;
    }
    Ok(())
}
