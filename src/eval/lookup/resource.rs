//! HOT's `get_attr` and `get_resource`, which see through nested templates, groups and `OS::Heat::Value`.

use super::{name_at, select_attribute};
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::value::{Entries, Kind, Text, Value};
use crate::eval::Evaluator;
use crate::eval::control::negation;
use crate::eval::problem::Problem;
use crate::eval::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::eval::slot::Subject;
use crate::ir::{Assertion, Behaviour, Call, Expr, Op};

/// The output by which a nested template says what `get_resource` gives for it.
const STACK_ID: &str = "OS::stack_id";
/// Starts an attribute that names a node of the nested unit.
pub(super) const MEMBER_PREFIX: &str = "resource.";
/// The attribute of a group that maps each member's name to the attribute named after it.
pub(super) const BY_MEMBER: &str = "attributes";
/// The attribute that every built-in type has, and that "all attributes" leaves out.
const SHOW: &str = "show";

impl Evaluator<'_, '_> {
    pub(super) fn get_from_resource(&mut self, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
        let Some(name) = name_at(args, 0, "a resource")? else { return Ok(Value::UNKNOWN) };
        let node = self.resource_named(scope.instance, name).map_err(|problem| problem.at_index(0))?;
        self.refer(scope, node, call.at);
        if self.enabled(node).is_none() {
            self.assert_enabled(scope, node, call.at);
        }
        let steps = &args[1..];
        let found = match call.op {
            Op::GetResource => return Ok(self.resource_id(node)),
            Op::GetAttrThenSelect if !steps.is_empty() => {
                self.attribute(node, &steps[..1]).map(|value| select_attribute(value, &steps[1..]))
            }
            _ => self.attribute(node, steps),
        };
        found.map_err(|problem| problem.at_index(1))
    }

    fn resource_named(&mut self, instance: InstanceId, name: &str) -> Result<NodeId, Problem> {
        let unit = self.unit(instance);
        let index = NodeIndex::named(&unit, name);
        if index.is_none() && unit.left_out.iter().any(|other| other == name) {
            return Err(left_out(name, Span::default()).into());
        }
        let node =
            instance.node(index.ok_or_else(|| self.no_such(Code::UnknownNode, "resource", name, unit.nodes.keys()))?);
        match self.enabled(node) {
            Some(false) => Err(self.disabled(node, Span::default()).into()),
            _ => Ok(node),
        }
    }

    fn disabled(&self, node: NodeId, at: Span) -> Diagnostic {
        left_out(&self.node_name(node), at).label(
            self[node].condition.as_ref().map_or(self[node].at, |condition| condition.at),
            "this is the condition",
        )
    }

    /// Folding may erase a reference to an undecided node, which must still be a fault if that node is left out.
    fn assert_enabled(&mut self, scope: Scope, node: NodeId, at: Span) {
        let mut condition_of = |node: NodeId| {
            let condition = self[node].condition.clone()?;
            Some(self.afresh(|this| this.residual(node.instance.scope(Owner::Unit), &condition.expr)))
        };
        let (enabled, used) = (condition_of(node), scope.node().and_then(condition_of));
        let ways = used.into_iter().chain(self.frame.guards.iter().cloned()).map(negation).chain(enabled).collect();
        let assertion =
            Assertion { test: Expr::typed_call(Op::Or, ways, at, Kind::Boolean), error: self.disabled(node, at) };
        self[node.instance].assertions.push(assertion);
    }

    /// Nothing for an ordinary resource, which is also one whose `external_id` comes to null.
    pub(in crate::eval) fn external_id(&mut self, node: NodeId) -> Option<Value> {
        let id = self[node].external_id.clone()?;
        Some(self.afresh(|this| this.eval(node.scope(), &id.expr))).filter(|id| !id.is_null())
    }

    pub(super) fn resource_id(&mut self, node: NodeId) -> Value {
        if let Some(id) = self.external_id(node) {
            return id;
        }
        let nested = (self[node].behaviour == Behaviour::Template).then(|| self.expansion(node).instance).flatten();
        let declared = nested.and_then(|nested| self.output(nested, STACK_ID));
        declared.unwrap_or_else(|| self.fact_or_unknown(node, vec!["id".into()], Kind::String))
    }

    pub(super) fn attribute(&mut self, node: NodeId, steps: &[Value]) -> Result<Value, Problem> {
        let behaviour = self[node].behaviour;
        let [first, path @ ..] = steps else { return self.all_attributes(node) };
        let Some(name) = name_at(std::slice::from_ref(first), 0, "an attribute")? else { return Ok(Value::UNKNOWN) };
        match behaviour {
            Behaviour::None => Ok(Value::Null),
            Behaviour::Value if name == "value" => Ok(select_attribute(self.property(node, "value"), path)),
            Behaviour::Template | Behaviour::Group | Behaviour::Chain => match self.expansion(node).instance {
                Some(nested) if !self[nested].unit.broken => self.nested_attribute(node, nested, name, path),
                _ => Ok(self.reported_attribute(node, name, path)),
            },
            Behaviour::ScalingGroup => {
                self.check_scaling_attribute(node, name, path)?;
                Ok(self.reported_attribute(node, name, path))
            }
            _ => {
                self.check_attribute_name(node, name)?;
                Ok(self.reported_attribute(node, name, path))
            }
        }
    }

    fn reported_attribute(&mut self, node: NodeId, name: &Text, path: &[Value]) -> Value {
        select_attribute(self.fact_or_unknown(node, vec!["attributes".into(), name.clone()], Kind::Any), path)
    }

    fn check_attribute_name(&self, node: NodeId, name: &Text) -> Result<(), Problem> {
        let type_name = self[node].provider_or_type();
        match self.session.catalog.types.get(type_name) {
            Some(info) if !(info.any_attribute || name == SHOW || info.attributes.contains_key(name)) => {
                let problem = Problem::new(Code::UnknownAttribute, format!("`{type_name}` has no attribute `{name}`"));
                Err(self.advise(problem, name, info.attributes.keys()))
            }
            _ => Ok(()),
        }
    }

    fn all_attributes(&mut self, node: NodeId) -> Result<Value, Problem> {
        let names: Option<Vec<Text>> = match self[node].behaviour {
            Behaviour::None => Some(Vec::new()),
            Behaviour::Template => {
                let nested = self.expansion(node).instance.map(|nested| self.unit(nested));
                nested.filter(|unit| !unit.broken).map(|unit| unit.outputs.keys().cloned().collect())
            }
            _ => self
                .session
                .catalog
                .types
                .get(self[node].provider_or_type())
                .map(|info| info.attributes.keys().cloned().collect()),
        };
        let Some(names) = names else { return Ok(Value::unknown(Kind::Map)) };
        let is_group = matches!(self[node].behaviour, Behaviour::Group | Behaviour::Chain);
        let is_listed = |name: &Text| name != SHOW && !(is_group && name == BY_MEMBER);
        let entry = |name: Text| Ok((Value::from(&name), self.attribute(node, &[name.into()])?));
        names.into_iter().filter(is_listed).map(entry).collect::<Result<Entries, _>>().map(Value::from)
    }

    fn nested_attribute(
        &mut self,
        node: NodeId,
        nested: InstanceId,
        name: &Text,
        path: &[Value],
    ) -> Result<Value, Problem> {
        let unit = self.unit(nested);
        if self[node].behaviour != Behaviour::Template && self.expansion(node).size_is_open {
            self.note_open_members(node);
            return Ok(Value::UNKNOWN);
        }
        if let Some(rest) = name.strip_prefix(MEMBER_PREFIX) {
            let (member, attribute) =
                rest.split_once('.').map_or((rest, None), |(member, rest)| (member, Some(rest.into())));
            let steps: Vec<_> = attribute.into_iter().chain(path.iter().cloned()).collect();
            // Heat takes a stack without resources for one that does not exist yet.
            if unit.nodes.is_empty() && !steps.is_empty() && self[node].behaviour != Behaviour::Chain {
                return Ok(Value::Null);
            }
            let member = self.resource_named(nested, member)?;
            return if steps.is_empty() { Ok(self.resource_id(member)) } else { self.attribute(member, &steps) };
        }
        if self[node].behaviour != Behaviour::Template {
            return self.group_attribute(node, nested, name, path);
        }
        self.output(nested, name).map(|value| select_attribute(value, path)).ok_or_else(|| {
            let message = format!("`{}` has no output `{name}`", self[node].provider_or_type());
            self.advise(Problem::new(Code::UnknownAttribute, message), name, unit.outputs.keys())
        })
    }

    /// Nothing if the unit has no such output.
    pub(in crate::eval) fn output(&mut self, instance: InstanceId, name: &str) -> Option<Value> {
        let unit = self.unit(instance);
        let output = unit.outputs.get(name)?;
        let scope = instance.scope(Owner::Unit);
        Some(match output.condition.as_ref().map_or(Some(true), |condition| self.decide(instance, condition)) {
            Some(true) => self.force(scope, &output.value, Subject("output", name)),
            Some(false) => Value::Null,
            None => Value::UNKNOWN,
        })
    }

    pub(super) fn resource_facade(&mut self, scope: Scope, args: &[Value]) -> Result<Value, Problem> {
        let Some(part) = name_at(args, 0, "a part of the parent resource")? else { return Ok(Value::UNKNOWN) };
        // A template that is compiled alone may still be meant for nesting.
        let Some(parent) = self[scope.instance].parent else { return Ok(Value::UNKNOWN) };
        let (slot, otherwise) = match part.as_str() {
            "metadata" => (&self[parent].metadata, Entries::default().into()),
            "update_policy" => (&self[parent].update_policy, Entries::default().into()),
            "deletion_policy" => (&self[parent].deletion_policy, "Delete".into()),
            _ => {
                return Err(Problem::argument(
                    "`resource_facade` takes `metadata`, `update_policy` or `deletion_policy`",
                ));
            }
        };
        let value = slot.clone().map_or(otherwise, |slot| self.afresh(|this| this.eval(parent.scope(), &slot.expr)));
        // Only a deletion policy is text, and Heat gives it with a capital however it is written.
        Ok(match value.as_str().and_then(|policy| policy.split_at_checked(1)) {
            Some((first, rest)) => (first.to_uppercase() + rest).into(),
            None => value,
        })
    }
}

fn left_out(name: &str, at: Span) -> Diagnostic {
    Diagnostic::error(Code::DisabledNode, at, format!("the resource `{name}` is left out, as its condition is false"))
        .help("put this reference under the same condition")
}
