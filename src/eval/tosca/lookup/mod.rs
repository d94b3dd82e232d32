//! TOSCA's calls that read the program: inputs, properties, attributes and the like.

mod arguments;
pub mod entity;
mod find;
mod habit;
pub mod host;
pub mod live;
mod path;
pub mod reached;
pub mod read;
mod reference;
pub mod relationship;
mod runtime;
pub mod select;

use super::{count, custom};
use crate::base::diag::{Code, Diagnostic, Problem};
use crate::base::value::Value;
use crate::eval::engine::scope::{Owner, Scope};
use crate::eval::engine::{Evaluator, inputs, waits};
use crate::ir::{Call, Op};

pub fn look_up(ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
    match &call.op {
        Op::Value => tested_value(ev, scope, call, args),
        Op::Custom(name) => custom::custom(ev, scope, name, args),
        Op::GetInput => get_input(ev, scope, args),
        Op::GetWorkflowInput if ev.is_live() => arguments::workflow_input(ev, scope, args),
        Op::GetWorkflowInput => Ok(Value::UNKNOWN),
        Op::NodeIndex => Ok(count::node_index(ev, scope)),
        Op::RelationshipIndex => Ok(read::relationship_index(ev, scope)),
        Op::GetNodesOfType => read::nodes_of_type(ev, scope, args),
        _ => read::get_from_entity(ev, scope, call, args),
    }
}

fn tested_value(ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
    match ev.frame.subject.clone() {
        Some((subject, schema)) => {
            let value = ev.read(subject);
            select::select(ev, value, Some(schema), args, 0)
        }
        None if scope.owner == Owner::Trigger => {
            let message = "`$value` has no meaning outside a `validation` clause, so it is left to the orchestrator";
            ev.report(scope, Diagnostic::warning(Code::BadArgument, call.at, message).help("use `$get_attribute`"));
            Ok(Value::UNKNOWN)
        }
        None => Err(Problem::argument("`$value` means something only in a `validation` clause")),
    }
}

fn get_input(ev: &mut Evaluator, scope: Scope, args: &[Value]) -> Result<Value, Problem> {
    let args = if let [Value::List(items)] = args { items } else { args };
    let Some(index) = inputs::input_named(ev, scope.instance, args, "input")? else { return Ok(waits::unreached(ev)) };
    let value = inputs::input_value(ev, scope.instance, index);
    select::select(ev, value, ev[scope.instance].unit.inputs[index].schema, args, 1)
}
