//! Finds the calls that Heat never evaluates, as they stand in an output of a nested template that nothing reads.

use super::resource::{MEMBER_PREFIX, STACK_ID};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{NodeId, Owner, Scope};
use crate::functions::HeatFn;
use crate::ir::{Call, Expr, Op, Properties, Unit};

/// It searches the templates, and so is only for a call that has failed.
pub fn is_in_unread_output(ev: &Evaluator, scope: Scope, call: &Call) -> bool {
    let instance = &ev[scope.instance];
    // Heat's validation finds what is wrong with these by itself.
    let is_validated = matches!(call.op, Op::GetAttr | Op::GetAttrThenSelect | Op::Fault | Op::Heat(HeatFn::MakeUrl));
    let Some(parent) = instance.parent.filter(|_| scope.owner == Owner::Unit && !is_validated) else { return false };
    let mut outputs = instance.unit.outputs.iter();
    let holder = outputs.find(|(_, output)| is_among_values(&output.value.expr, call));
    holder.is_some_and(|(name, _)| name != STACK_ID && !may_be_read(ev, parent, name))
}

/// Heat decides the condition of an `if` as it parses the template.
fn is_among_values(expr: &Expr, call: &Call) -> bool {
    let conditions = usize::from(expr.as_call().is_some_and(|it| it.op == Op::If));
    expr.as_call().is_some_and(|it| std::ptr::eq(it, call))
        || expr.parts().skip(conditions).any(|part| is_among_values(part, call))
}

/// The template around a node reads its outputs by their names, and those further out through groups and `resource.`.
fn may_be_read(ev: &Evaluator, node: NodeId, output: &str) -> bool {
    let mut is_next = true;
    std::iter::once(node).chain(ev.instances.parents(node.instance)).any(|node| {
        let around = &ev[node.instance];
        if around.file.is_none() {
            return false;
        }
        let read = Read { resource: &ev.instances.name(node), output, is_next: std::mem::take(&mut is_next) };
        expressions(&around.unit).any(|expr| read.is_in(expr))
    })
}

struct Read<'a> {
    resource: &'a str,
    output: &'a str,
    /// Whether only groups lie between the two.
    is_next: bool,
}

impl Read<'_> {
    fn is_in(&self, expr: &Expr) -> bool {
        let call = expr.as_call().filter(|call| matches!(call.op, Op::GetAttr | Op::GetAttrThenSelect));
        call.is_some_and(|call| self.is_made_by(&call.args)) || expr.parts().any(|part| self.is_in(part))
    }

    /// A step that is computed may be any.
    fn is_made_by(&self, args: &[Expr]) -> bool {
        let may_be = |arg: &Expr, test: &dyn Fn(&str) -> bool| {
            arg.as_known().is_none_or(|value| value.as_str().is_some_and(test))
        };
        let Some((resource, steps)) = args.split_first() else { return false };
        let is_output =
            |step: &str| step.strip_suffix(self.output).is_some_and(|it| it.is_empty() || it.ends_with('.'));
        may_be(resource, &|name| name == self.resource)
            && (self.is_next || steps.iter().any(|step| may_be(step, &|step| step.starts_with(MEMBER_PREFIX))))
            && (steps.is_empty() || steps.iter().any(|step| may_be(step, &is_output)))
    }
}

/// All that may hold a `get_attr`.
fn expressions(unit: &Unit) -> impl Iterator<Item = &Expr> {
    let of_nodes = unit.nodes.values().flat_map(|node| {
        let whole = if let Properties::Whole(slot) = &node.properties { Some(slot) } else { None };
        let others = [&node.metadata, &node.update_policy, &node.deletion_policy, &node.external_id];
        let others = others.into_iter().flatten().chain(whole).map(AsRef::as_ref);
        node.properties.named().into_iter().flat_map(|slots| slots.values()).chain(others)
    });
    let slots = of_nodes.chain(unit.outputs.values().map(|output| &output.value)).map(|slot| &slot.expr);
    slots.chain(unit.dropped.iter().map(|dropped| &dropped.call))
}
