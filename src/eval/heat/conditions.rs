//! What Heat takes for a condition beside a boolean: the name of one, and null.

use crate::base::diag::{Code, Problem};
use crate::base::value::{Kind, Value};
use crate::eval::engine::control::no_boolean;
use crate::eval::engine::scope::{InstanceId, Scope};
use crate::eval::engine::{Evaluator, control};
use crate::ir::Expr;

/// Whether HOT uses a condition here, and does not define one. A string then names one, and null is true.
fn uses_condition(ev: &Evaluator, instance: InstanceId, expr: &Expr) -> bool {
    let mut definitions = ev[instance].unit.conditions.values();
    !definitions.any(|definition| std::ptr::eq(&definition.expr, expr))
}

pub fn truth_of_other(
    ev: &mut Evaluator,
    scope: Scope,
    condition: &Expr,
    value: &Value,
) -> Result<Option<bool>, Problem> {
    let is_use = uses_condition(ev, scope.instance, condition);
    match value {
        Value::Null if is_use => Ok(Some(true)),
        Value::Str(text) if text.is_empty() => {
            Err(Problem::new(Code::TypeMismatch, "a condition must be true or false, but this is empty text")
                .help("`get_param` gives that for a path that leads nowhere; compare it with `equals`"))
        }
        name if is_use && name.kind() == Kind::String && !ev[scope.instance].unit.conditions.is_empty() => {
            name.as_str().map_or(Ok(None), |name| Ok(control::condition(ev, scope, name)?.as_bool()))
        }
        other => Err(no_boolean(other)),
    }
}
