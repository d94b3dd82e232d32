//! `yaql`, which hands its data to the language of that name.

use super::{Argument, Form, Function, Keys, spelling};
use crate::base::diag::{Code, Problem, message};
use crate::base::value::{Entries, Value};
use crate::base::versions::hot::Version::{Newton, Pike};
use crate::functions::{Context, Cost, Outcome};
use crate::yaql;

pub const YAQL: Function = Function::new("yaql", query)
    .spelt(&[spelling("yaql", FORM, "{expression: TEXT, data: VALUE}").since(Newton).in_conditions(Pike)])
    .costs(Cost::Steps);

const FORM: Form = Form::Map(Keys { required: &["expression"], optional: &["data"], closed: true });

fn query(args: &Argument, context: &mut Context) -> Outcome {
    evaluate(args.item(0).value, context).map_err(|problem| problem.under("expression").at_index(0))
}

fn evaluate(argument: &Value, context: &mut Context) -> Outcome {
    let expression = argument.field("expression").unwrap_or(argument);
    if expression.is_opaque() {
        return Ok(Value::UNKNOWN);
    }
    let text = expression.as_text().ok_or_else(|| Problem::argument("`yaql` needs a string as its `expression`"))?;
    let data = argument.field("data").cloned().unwrap_or_else(|| Entries::default().into());
    match context.query(text)?.evaluate(&data, context.limits, context.waits.as_deref_mut(), &mut context.steps) {
        Ok(value) => Ok(value),
        Err(yaql::Error::Exceeded(exceeded)) => Err(exceeded.into()),
        Err(yaql::Error::Failed(why)) => {
            Err(Problem::new(Code::YaqlFailed, message!("the yaql expression fails: {}", why)))
        }
    }
}
