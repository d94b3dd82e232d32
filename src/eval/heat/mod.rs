//! What a program means if it came from HOT. It knows nothing of TOSCA, nor the version of the template.

mod conditions;
mod derived;
pub mod group;
mod implicit;
mod index;
mod members;
pub mod membership;
mod misfit;
mod parameters;
pub mod plugin;
mod possible;
pub mod properties;
pub mod resource;
mod rules;
mod select;
mod template;
mod unread;

use self::resource::is_in_properties;
use super::engine::inputs::Source;
use super::engine::nested::Expansion;
use super::engine::scope::{InstanceId, NodeId, Scope};
use super::engine::semantics::{Offer, Semantics};
use super::engine::trace::Answer;
use super::engine::{Evaluator, nested};
use super::graph;
use crate::base::diag::{Code, Diagnostic, Leniency, Problem, Severity};
use crate::base::value::{SchemaId, Text, Value};
use crate::functions::HeatFn;
use crate::ir::{Behaviour, Binding, Call, Edge, Expr, Node, Op, Unit};

pub struct Heat;

impl Semantics for Heat {
    fn look_up(&self, ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
        match call.op {
            Op::Value => Ok(ev.frame.subject.clone().map_or(Value::UNKNOWN, |(subject, _)| ev.read(subject))),
            Op::GetParam => parameters::get_param(ev, scope, args),
            Op::ResourceFacade => resource::resource_facade(ev, scope, args),
            Op::MemberIndex => Ok(index::member_index(ev, scope, args)),
            _ => resource::get_from_resource(ev, scope, call, args),
        }
    }

    fn expand(&self, ev: &mut Evaluator, node: NodeId) -> Expansion {
        if ev[node].behaviour == Behaviour::Template {
            template::expand_template(ev, node)
        } else {
            group::expand_group(ev, node)
        }
    }

    fn pass(&self, ev: &mut Evaluator, parent: NodeId, nested: InstanceId, name: &Text) -> Option<Source> {
        let unit = ev.unit(nested);
        match unit.inputs.get(name) {
            Some(input) if input.pseudo => Some(parameters::nested_pseudo_source(ev, parent, name, input)),
            _ => Some((Binding::Passed, Some((parent.scope(), properties::passed_slot(ev, parent, name)?)))),
        }
    }

    fn admit(&self, ev: &mut Evaluator, scope: Scope, offer: Offer<'_>, raw: Answer) -> Answer {
        parameters::admit_parameter(ev, scope, offer, raw)
    }

    fn schema_of_default(&self, ev: &mut Evaluator, instance: InstanceId, default: Offer<'_>) -> Option<SchemaId> {
        parameters::schema_of_default(ev, instance, default)
    }

    fn check_node(&self, ev: &mut Evaluator, node: NodeId) -> bool {
        let nested = nested::expand_once(ev, node).instance;
        properties::check_properties(ev, node, nested)
    }

    fn never_fails(&self, call: &Call) -> bool {
        let attribute = call.args.get(1).and_then(|name| name.as_const()?.as_str());
        match call.op {
            Op::GetParam | Op::GetResource | Op::ResourceFacade => call.has_known_args(1),
            // A group may turn out to lack the member.
            Op::GetAttr | Op::GetAttrThenSelect => {
                call.has_known_args(2) && !attribute.is_some_and(|name| name.starts_with(resource::MEMBER_PREFIX))
            }
            _ => matches!(call.op, Op::MemberIndex | Op::Heat(HeatFn::Equals)),
        }
    }

    fn reads_property(&self, op: &Op, (_, node): (&str, &Node), property: &str) -> bool {
        matches!(op, Op::GetAttr | Op::GetAttrThenSelect) && node.behaviour == Behaviour::Value && property == "value"
    }

    fn binds_null(&self) -> bool {
        false
    }

    fn misspells_input(&self, ev: &Evaluator, node: NodeId, nested: InstanceId, name: &Text) -> bool {
        properties::misspells(ev, node, &ev[nested].unit, name)
    }

    fn advice_on_nested_inputs(&self) -> Option<&'static str> {
        Some("`-e` sets a nested one through `parameter_defaults`")
    }

    fn written_at(&self, ev: &Evaluator, node: NodeId, property: &Text) -> (NodeId, Vec<Text>) {
        group::written_at(ev, node, property)
    }

    fn truth_of(
        &self,
        ev: &mut Evaluator,
        scope: Scope,
        condition: &Expr,
        value: &Value,
    ) -> Result<Option<bool>, Problem> {
        conditions::truth_of_other(ev, scope, condition, value)
    }

    fn negates_conditions(&self) -> bool {
        true
    }

    /// Heat spares only the conditions that operands name.
    fn is_eager(&self, operand: &Expr) -> bool {
        operand.as_call().is_some_and(|call| call.op != Op::Condition)
    }

    /// Heat evaluates no property of `OS::Heat::None`, and looks only at the resources that they name. Nor does it
    /// evaluate an output that nothing reads.
    fn weigh(&self, ev: &Evaluator, scope: Scope, call: &Call, fault: &mut Diagnostic) {
        let is_unread = |node: NodeId| ev[node].behaviour == Behaviour::None && is_in_properties(&ev[node], call);
        let counts_anyway = matches!(fault.code, Code::UnknownNode | Code::DisabledNode | Code::LimitExceeded);
        if scope.node().is_some_and(is_unread) && !counts_anyway {
            fault.severity = fault.severity.min(Severity::Lenient(Leniency::FaultInUnusedProperty));
        }
        let is_error = fault.severity > Severity::Warning && fault.code != Code::LimitExceeded;
        if is_error && unread::is_in_unread_output(ev, scope, call) {
            (fault.severity, fault.is_tentative) = (Severity::Warning, true);
            fault.labels.push((fault.span, "only a warning while nothing reads this output".to_owned()));
        }
    }
}

impl graph::Rules for Heat {
    fn allows_cycles(&self) -> bool {
        false
    }

    fn implicit_edges(&self, unit: &Unit, room: u64) -> Vec<Edge> {
        implicit::edges(unit, room)
    }
}
