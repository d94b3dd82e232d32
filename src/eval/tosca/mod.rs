//! What a program means if it came from TOSCA. It knows nothing of Heat and no dialect. Of a version it sees
//! only a call's variant and a schema's conversion.

mod allocation;
pub mod count;
mod custom;
pub mod lookup;
pub mod matching;
pub mod operations;
pub mod pairing;
pub mod substitute;
pub mod targets;
pub mod workflow;

use super::engine::inputs::Source;
use super::engine::nested::Expansion;
use super::engine::scope::{InstanceId, NodeId, Scope};
use super::engine::semantics::{Offer, Semantics};
use super::engine::trace::Answer;
use super::engine::{Evaluator, slot};
use super::graph;
use super::graph::topology::Topology;
use crate::base::diag::Problem;
use crate::base::limits::Exceeded;
use crate::base::value::{SchemaId, Text, Value};
use crate::ir::{Binding, Call, Catalog, Node, Op, Tally, Unit};

pub struct Tosca;

impl Semantics for Tosca {
    fn look_up(&self, ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
        lookup::look_up(ev, scope, call, args)
    }

    fn expand(&self, ev: &mut Evaluator, node: NodeId) -> Expansion {
        substitute::substitute(ev, node)
    }

    fn pass(&self, ev: &mut Evaluator, parent: NodeId, nested: InstanceId, name: &Text) -> Option<Source> {
        let slot = substitute::passed_to_service(ev, parent, &ev.unit(nested), name)?;
        Some((Binding::Passed, Some((parent.scope(), slot))))
    }

    fn admit(&self, ev: &mut Evaluator, scope: Scope, offer: Offer<'_>, raw: Answer) -> Answer {
        if raw.value.is_null() && offer.input.optional {
            return raw;
        }
        slot::checked(ev, scope, raw, offer.input.schema, offer.source, offer.subject())
    }

    fn schema_of_default(&self, ev: &mut Evaluator, _instance: InstanceId, default: Offer<'_>) -> Option<SchemaId> {
        let is_checked_already = ev.is_resolving() && matches!(default.binding, Binding::Passed | Binding::Given);
        if is_checked_already { None } else { default.input.schema }
    }

    /// A path may lead nowhere.
    fn never_fails(&self, call: &Call) -> bool {
        match call.op {
            Op::GetInput => call.args.len() == 1 && call.has_known_args(1),
            Op::GetProperty | Op::GetPropertyByPath | Op::GetAttribute | Op::GetAttributeByPath => {
                call.args.len() == 2 && call.has_known_args(2)
            }
            _ => matches!(call.op, Op::NodeIndex | Op::RelationshipIndex),
        }
    }

    fn reads_property(&self, op: &Op, (name, node): (&str, &Node), _property: &str) -> bool {
        let may_be_keyword = name.bytes().all(|byte| byte.is_ascii_uppercase());
        matches!(op, Op::GetProperty | Op::GetPropertyByPath) && !may_be_keyword && node.directives.is_empty()
    }

    fn check_node(&self, ev: &mut Evaluator, node: NodeId) -> bool {
        targets::check_requirements(ev, node);
        count::check_each_instance(ev, node);
        false
    }
}

impl graph::Rules for Tosca {
    fn allows_cycles(&self) -> bool {
        true
    }

    fn generate_workflows(
        &self,
        unit: &mut Unit,
        topology: &Topology,
        catalog: &Catalog,
        output: &mut Tally,
    ) -> Result<(), Exceeded> {
        workflow::generate(unit, topology, catalog, output)
    }
}
