//! Finds the function that a call names. The first overload that fits wins.

use crate::base::diag::{did_you_mean, message};
use crate::base::value::Value;
use crate::yaql::call::{Arguments, Named, Take};
use crate::yaql::machine::{Machine, Run, Stop, fail};
use crate::yaql::object::Object;
use crate::yaql::scope::Bindings;
use crate::yaql::syntax::OPERATOR_WORDS;

/// The steps that a call costs, beside its arguments. They cover a lazy sequence that it may make.
const CALL_STEPS: usize = 6;

impl Machine<'_> {
    pub fn call(&mut self, name: &str, mut arguments: Arguments) -> Run<Object> {
        self.spend(CALL_STEPS + arguments.count())?;
        if !arguments.as_method
            && let Some(defined) = arguments.scope.function(self, name)?
        {
            let (Some(positional), Some(Named(named))) =
                (Vec::take(self, &mut arguments, None)?, Named::take(self, &mut arguments, None)?)
            else {
                return fail(message!("an argument of {} is missing before a comma", Value::from(name)));
            };
            return defined.apply(self, Bindings { positional, named, function: None });
        }
        let overloads = super::overloads(name, arguments.as_method);
        if overloads.is_empty() {
            return fail(no_such_function(name, &arguments));
        }
        for function in overloads {
            if arguments.suit(function.parameters)
                && let Some(result) = (function.body)(self, &mut arguments)?
            {
                return Ok(result);
            }
        }
        Err(Stop::Misfit(arguments.complaint(name, overloads)?))
    }
}

fn no_such_function(name: &str, arguments: &Arguments) -> String {
    let as_method = arguments.as_method;
    let advice = if OPERATOR_WORDS.contains(&name) {
        Some("for the operator, put a blank before the `(`".into())
    } else if super::overloads(name, !as_method).is_empty() {
        let defined = arguments.scope.function_names().filter(|_| !as_method);
        did_you_mean(name, defined.chain(super::names(as_method).map(|name| name as &str)))
    } else if as_method {
        Some(format!("it is a function: `{name}(value)`"))
    } else {
        Some(format!("it is a method: `value.{name}()`"))
    };
    let (kind, name) = (if as_method { "method" } else { "function" }, Value::from(name).quoted());
    format!("yaql has no {kind} named {name}{}", advice.map(|advice| format!("; {advice}")).unwrap_or_default())
}
