//! Numbers of instances, and indexes among them (TOSCA 2.0 §8.5.4 and §14).

use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::front::tosca::types::count_range::CountRange;
use crate::front::tosca::types::schema::Ty;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, values};
use crate::functions::ToscaFn;
use crate::ir::{Expr, Op, Rule, Slot};
use crate::syntax::yaml::Node;

/// A computed count must come out within `range`. Whether a constant one does is the caller's to say.
pub(super) fn lower<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    node: Node<'d>,
    range: CountRange,
) -> Box<Slot> {
    let integer = Ty::primitive("integer", types.reader.version(node));
    let mut slot = values::slot(types, scope, node, &integer);
    match slot.expr.as_const() {
        None => {
            slot.schema = Some(types.schema(&integer.with_rules(rules(range, node.span()))));
        }
        Some(count) if count.is_null() || count.as_int().is_some_and(i64::is_negative) => {
            let message = "an integer of at least 0 is expected here";
            types.reader.report(Diagnostic::error(Code::TypeMismatch, node.span(), message));
            slot.expr = Expr::INVALID;
        }
        Some(_) => {}
    }
    Box::new(slot)
}

fn rules(range: CountRange, at: Span) -> Vec<Rule> {
    let bounds = [(ToscaFn::GreaterOrEqual, "least", range.lower), (ToscaFn::LessOrEqual, "most", range.upper)];
    let rule = |(function, side, bound): (ToscaFn, &str, u64)| {
        let args = vec![Expr::call(Op::Value, Vec::new(), at), Expr::constant(i64::try_from(bound).ok()?)];
        let demand = format!("be at {side} `{bound}`").into();
        Some(Rule { test: Expr::call(function, args, at), demand, description: None, at: None })
    };
    bounds.into_iter().filter_map(rule).collect()
}
