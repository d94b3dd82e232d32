//! Holds a node to a filter, and finds the parts of a filter that an index can answer.
//!
//! A filter is an expression like any other, but for what TOSCA 1.x tests of a capability: a type stands for any
//! capability of that type (1.3 §3.6.5.2), and an operating system is named in any letter case (§5.5.12.3).

use crate::base::value::{Kind, Text, Value};
use crate::eval::engine::scope::{NodeId, Scope};
use crate::eval::engine::{Evaluator, compute};
use crate::functions::ToscaFn;
use crate::ir::{Call, Expr, Op};

const OPERATING_SYSTEM: &str = "tosca.capabilities.OperatingSystem";

const CASELESS: [&str; 3] = ["architecture", "type", "distribution"];

/// A part of a filter that holds only if a property of the target is equal to a value, or to one of a list.
pub struct Comparison<'e> {
    pub function: &'e ToscaFn,
    pub subject: &'e Expr,
    /// The arguments of `subject`.
    pub path: Vec<Value>,
    /// The same for every target.
    pub operand: &'e Expr,
}

pub fn comparisons(filter: &Expr) -> Vec<Comparison<'_>> {
    let Some(call) = filter.as_call() else { return Vec::new() };
    match (&call.op, &call.args[..]) {
        (Op::And, parts) => parts.iter().flat_map(comparisons).collect(),
        (Op::Tosca(function @ ToscaFn::Equal), [a, b]) => {
            Vec::from_iter(comparison(function, a, b).or_else(|| comparison(function, b, a)))
        }
        (Op::Tosca(function @ ToscaFn::ValidValues), [a, b]) => Vec::from_iter(comparison(function, a, b)),
        _ => Vec::new(),
    }
}

fn comparison<'e>(function: &'e ToscaFn, subject: &'e Expr, operand: &'e Expr) -> Option<Comparison<'e>> {
    let call = subject.as_call()?;
    let path = call.args.iter().map(|arg| arg.as_const().cloned()).collect::<Option<_>>()?;
    let is_property = matches!(call.op, Op::GetProperty | Op::GetPropertyByPath);
    let is_comparison = is_property && may_read_target(call) && !has_call(operand, &may_read_target);
    is_comparison.then_some(Comparison { function, subject, path, operand })
}

fn may_read_target(call: &Call) -> bool {
    let may_be = |index: usize, word: &str| {
        call.args.get(index).is_some_and(|arg| arg.as_const().is_none_or(|it| it.as_str() == Some(word)))
    };
    !matches!(call.op, Op::Tosca(_) | Op::And | Op::Or | Op::GetInput)
        && (may_be(0, "TARGET") || may_be(0, "SELF") && (may_be(1, "TARGET") || may_be(1, "CAPABILITY")))
}

/// Whether a filter reads the capability at which its relationship ends.
pub fn reads_chosen_capability(filter: &Expr) -> bool {
    has_call(filter, &|call| call.args.iter().take(2).map(word).eq([Some("SELF"), Some("CAPABILITY")]))
}

/// Whether a filter of 1.x tests a capability, so that only [`passes`] can judge it.
pub fn tests_capabilities(filter: &Expr) -> bool {
    has_call(filter, &|call| capability_path(call).is_some())
}

fn has_call(expr: &Expr, test: &dyn Fn(&Call) -> bool) -> bool {
    match expr {
        Expr::Const(_) | Expr::Secret(_) => false,
        Expr::List(items) => items.iter().any(|item| has_call(item, test)),
        Expr::Map(entries) => entries.iter().any(|(key, value)| has_call(key, test) || has_call(value, test)),
        Expr::Call(call) => test(call) || call.args.iter().any(|arg| has_call(arg, test)),
    }
}

fn word(expr: &Expr) -> Option<&str> {
    expr.as_const()?.as_str()
}

/// The node, the capability and the property that a call of 1.x reads.
fn capability_path(call: &Call) -> Option<[&str; 3]> {
    match (&call.op, &call.args[..]) {
        (Op::GetProperty, [node, capability, name]) => Some([word(node)?, word(capability)?, word(name)?]),
        _ => None,
    }
}

/// Which argument of a constraint is tested, or measured.
fn subject_position(constraint: &Call) -> usize {
    usize::from(constraint.op == Op::Tosca(ToscaFn::HasAllEntries))
}

/// The name or the type of the capability that a constraint tests, or that each of several does.
fn capability_tested(test: &Expr) -> Option<&str> {
    let call = test.as_call()?;
    match call.op {
        Op::And => {
            let first = capability_tested(call.args.first()?)?;
            let is_alike = |part: &Expr| {
                part.as_call().is_some_and(|it| it.op != Op::And) && capability_tested(part) == Some(first)
            };
            call.args.iter().all(is_alike).then_some(first)
        }
        Op::Tosca(_) => capability_tested(call.args.get(subject_position(call))?),
        _ => Some(capability_path(call)?[1]),
    }
}

/// What `and` gives if `decisive` is false, and `or` if it is true.
fn combined(verdicts: Vec<Value>, decisive: bool) -> Value {
    if verdicts.contains(&Value::Bool(decisive)) {
        return decisive.into();
    }
    let is_invalid = verdicts.contains(&Value::Invalid);
    let is_open = verdicts.iter().any(|it| matches!(it, Value::Unknown(_)));
    match (is_invalid, is_open) {
        (true, true) if decisive => Value::unknown(Kind::Boolean),
        (true, _) => Value::Invalid,
        (false, true) => Value::unknown(Kind::Boolean),
        (false, false) => (!decisive).into(),
    }
}

fn in_lower_case(value: &Value) -> Value {
    match value {
        Value::Str(text) => text.to_lowercase().into(),
        Value::List(items) => Value::list(items.iter().map(in_lower_case)),
        other => other.clone(),
    }
}

/// One of the capabilities that a filter may mean.
struct Meant {
    name: Text,
    is_operating_system: bool,
}

/// What a filter, which belongs to `scope`, says of `node`.
pub fn passes(ev: &mut Evaluator, scope: Scope, node: NodeId, filter: &Expr) -> Value {
    let meant = capability_tested(filter).map(|name| capabilities_meant(ev, node, name)).unwrap_or_default();
    if meant.len() > 1 || meant.iter().any(|it| it.is_operating_system) {
        return combined(meant.iter().map(|it| eval_for(ev, scope, filter, it)).collect(), true);
    }
    match filter.as_call() {
        Some(call) if call.op == Op::And && tests_capabilities(filter) => {
            combined(call.args.iter().map(|part| passes(ev, scope, node, part)).collect(), false)
        }
        _ => ev.eval(scope, filter),
    }
}

/// What a lookup in a filter reads of `node`: a value for each capability that it may mean.
pub fn values_tested(ev: &mut Evaluator, scope: Scope, node: NodeId, lookup: &Expr) -> Vec<Value> {
    let meant = capability_tested(lookup).map(|name| capabilities_meant(ev, node, name)).unwrap_or_default();
    if meant.is_empty() {
        return vec![ev.eval(scope, lookup)];
    }
    meant.iter().map(|it| eval_for(ev, scope, lookup, it)).collect()
}

/// The capability of this name, or else all of this type.
fn capabilities_meant(ev: &Evaluator, node: NodeId, name: &str) -> Vec<Meant> {
    let (capabilities, catalog) = (&ev[node].capabilities, &ev.session.catalog);
    let is_name = capabilities.contains_key(name);
    let meant = capabilities
        .iter()
        .filter(|(own, it)| if is_name { *own == name } else { catalog.derives_from(&it.type_name, name) });
    meant
        .map(|(own, it)| Meant {
            name: own.clone(),
            is_operating_system: catalog.derives_from(&it.type_name, OPERATING_SYSTEM),
        })
        .collect()
}

/// Evaluates what [`capability_tested`] has found a capability in, for one that it may mean.
fn eval_for(ev: &mut Evaluator, scope: Scope, test: &Expr, capability: &Meant) -> Value {
    let Some(call) = test.as_call() else { return ev.eval(scope, test) };
    if let Some([node, _, name]) = capability_path(call) {
        let args = [node, &capability.name, name].map(Value::from);
        return ev.afresh(|ev| ev.semantics.look_up(ev, scope, call, &args)).unwrap_or(Value::Invalid);
    }
    if call.op == Op::And {
        return combined(call.args.iter().map(|part| eval_for(ev, scope, part, capability)).collect(), false);
    }
    let mut args = Vec::new();
    for (position, arg) in call.args.iter().enumerate() {
        let is_subject = position == subject_position(call);
        args.push(if is_subject { eval_for(ev, scope, arg, capability) } else { ev.eval(scope, arg) });
    }
    let property = call.args.first().and_then(Expr::as_call).and_then(capability_path).map(|[.., name]| name);
    if capability.is_operating_system
        && property.is_some_and(|name| CASELESS.contains(&name))
        && matches!(call.op, Op::Tosca(ToscaFn::Equal | ToscaFn::ValidValues))
    {
        args = args.iter().map(in_lower_case).collect();
    }
    compute::compute(ev, call, &args).unwrap_or(Value::Invalid)
}
