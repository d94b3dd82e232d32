//! The members that an IR holds of a group, which are those that a new stack would have.
//!
//! One that it lacks is copied from another. That is exact, unless they are templates that were folded with their indexes.

use std::sync::Arc;

use crate::base::value::{Text, Value};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::NodeId;
use crate::eval::heat::{group, properties};
use crate::ir::{Behaviour, Expr, Op, Unit};

pub struct Stock {
    unit: Arc<Unit>,
    /// Whether they differ in more than their properties.
    are_distinct: bool,
}

impl Stock {
    pub fn of(ev: &mut Evaluator, group: NodeId) -> Self {
        let unit = ev[group].nested.clone().unwrap_or_default();
        let placeholder = properties::property(ev, group, "index_var");
        let placeholder = placeholder.as_str().unwrap_or("%index%");
        let are_distinct = unit.nodes.values().any(|member| member.nested.is_some())
            && mentions(&properties::property(ev, group, "resource_def"), placeholder);
        Self { unit, are_distinct }
    }

    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.unit.nodes.keys()
    }

    pub fn holds(&self, name: &str) -> bool {
        self.unit.nodes.contains_key(name) || group::member_to_copy(&self.unit, name).is_some()
    }

    /// The member of which `name` is an exact copy.
    pub fn model(&self, name: &Text) -> Option<Text> {
        if self.holds(name) { Some(name.clone()) } else { (!self.are_distinct).then(|| self.any(name)) }
    }

    pub fn any(&self, name: &Text) -> Text {
        self.names().next().unwrap_or(name).clone()
    }

    /// Whether they have the same resources, and outputs that only hand on what a cloud tells of these. Then one is as
    /// good as another, as long as none of its resources is created or updated.
    pub fn look_alike(&self) -> bool {
        let mut units = self.unit.nodes.values().filter_map(|member| member.nested.as_deref());
        let Some(first) = units.clone().next() else { return true };
        units.all(|unit| {
            let is_plain = |name: &Text| unit.nodes.get(name).is_some_and(|node| node.behaviour == Behaviour::Runtime);
            unit.nodes.keys().eq(first.nodes.keys())
                && unit.nodes.values().all(|node| node.nested.is_none())
                && unit.outputs.values().all(|output| resource_read_by(&output.value.expr).is_some_and(is_plain))
        })
    }
}

fn resource_read_by(expr: &Expr) -> Option<&Text> {
    let is_lookup = |op: &Op| matches!(op, Op::GetResource | Op::GetAttr | Op::GetAttrThenSelect);
    expr.as_call().filter(|call| is_lookup(&call.op))?.args.first()?.as_const()?.as_text()
}

fn mentions(value: &Value, text: &str) -> bool {
    value.as_str().is_some_and(|own| own.contains(text)) || value.parts().any(|part| mentions(part, text))
}
