//! Truth, branches and contexts. A branch under an undecided condition is not run, so it cannot fail.

use super::lists::memorized;
use crate::base::diag::message;
use crate::base::value::{Text, Value};
use crate::yaql::call::{Arguments, Collection, Named, Pairs, Truth, camel_case, functions};
use crate::yaql::machine::{Machine, Run, fail};
use crate::yaql::object::{Dict, Known, List, Object, Stream};
use crate::yaql::scope::{Bindings, Lambda, Scope};

functions! { |machine|
    Function "bool" (value: Truth) => value.0;
    Function "isBoolean" (value: Known) => matches!(value, Known::Bool(_));

    Function "switch" (cases: Pairs) => {
        let chosen = first_true(machine, cases.0.iter().map(|(condition, _)| condition))?;
        cases.0.get(chosen).map(|(_, result)| result.force(machine)).transpose()?
    };
    Function "selectCase" (args: Vec<Lambda>) => first_true(machine, args.iter())?;
    Function "selectAllCases" (args: Vec<Lambda>) => all_true(args);
    Function "examine" (args: Vec<Lambda>) => examine(args);
    Method "switchCase" (case: i64, args: Vec<Lambda>) =>
        args.get(super::at_most(case)).or(args.last()).map(|result| result.force(machine)).transpose()?;
    Function "coalesce" (args: Vec<Lambda>) => coalesce(machine, &args)?;
    Method "assert" (obj: Object, condition: Lambda, message: Text = "Assertion failed".into()) =>
        assert(machine, obj, &condition, &message)?;

    Function "let" (args: Vec<Object>, named: Named, scope: Scope) =>
        scope.with(machine, Bindings { positional: args, named: named.0, function: None })?;
    Function "with" (args: Vec<Object>, scope: Scope) => scope.with(machine, args.into())?;
    Method "unpack" (sequence: Collection, names: Vec<Text>, scope: Scope) =>
        unpack(machine, sequence, names).and_then(|bindings| scope.with(machine, bindings))?;
    Function "def" (name: Text, func: Lambda, scope: Scope) =>
        scope.with(machine, Bindings { function: Some((camel_case(&name).collect(), func)), ..Bindings::default() })?;
    Function "call" (name: Text, args: List, kwargs: Dict, receiver: Option<Object>, scope: Scope) => {
        let positional = args.iter().map(|value| Some(Lambda::Fixed(value)));
        let named = kwargs.iter().map(|(key, value)| (Lambda::Fixed(key.object().clone()), Lambda::Fixed(value)));
        machine.nested(|machine| machine.call(&name, Arguments::new(&scope, receiver, positional, named)))?
    };
}

/// The index of the first condition that holds, or the number of conditions.
fn first_true<'a>(machine: &mut Machine, conditions: impl Iterator<Item = &'a Lambda>) -> Run<usize> {
    let mut index = 0;
    for condition in conditions {
        if condition.force(machine)?.truth()? {
            break;
        }
        index += 1;
    }
    Ok(index)
}

fn all_true(conditions: Vec<Lambda>) -> Stream {
    Stream::of(0..conditions.len()).filter(move |machine, index| {
        let condition = index.look()?.integer().and_then(|index| conditions.get(index as usize));
        condition.map_or(Ok(false), |condition| condition.force(machine)?.truth())
    })
}

fn examine(conditions: Vec<Lambda>) -> Stream {
    let mut conditions = conditions.into_iter();
    Stream::new(move |machine| {
        let Some(condition) = conditions.next() else { return Ok(None) };
        let truth = condition.force(machine)?.truth().and_then(|truth| machine.make(truth));
        machine.settle(truth).map(Some)
    })
}

fn coalesce(machine: &mut Machine, candidates: &[Lambda]) -> Run<Object> {
    for candidate in candidates {
        let value = candidate.force(machine)?;
        if !value.is_null()? {
            return Ok(value);
        }
    }
    Ok(Object::NULL)
}

fn assert(machine: &mut Machine, object: Object, condition: &Lambda, message: &str) -> Run<Object> {
    let object = if object.is_lazy()? { memorized(machine, object.look()?.clone())? } else { object };
    if condition.test(machine, &object)? {
        return Ok(object);
    }
    fail(message!("an assertion does not hold: {}", Value::from(message)))
}

fn unpack(machine: &mut Machine, sequence: Collection, names: Vec<Text>) -> Run<Bindings> {
    let values = sequence.items.clone().take(names.len() + 1).collect(machine)?;
    if names.is_empty() {
        // yaql reads the sequence anew, so a lazy one has lost its first item.
        return Ok(sequence.whole.items().unwrap_or(sequence.items).collect(machine)?.into());
    }
    if values.len() != names.len() {
        let count = if values.len() > names.len() { "more" } else { "fewer" };
        return fail(format!("the collection has {count} items than `unpack` has names"));
    }
    Ok(Bindings { named: names.into_iter().zip(values).collect(), ..Bindings::default() })
}
