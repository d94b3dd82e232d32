//! The attributes that a group gathers from its members.

use std::rc::Rc;

use super::resource::{BY_MEMBER, MEMBER_PREFIX};
use super::select_attribute;
use crate::base::diag::{Code, Severity};
use crate::base::value::{Text, Value, python};
use crate::eval::Evaluator;
use crate::eval::problem::Problem;
use crate::eval::scope::{InstanceId, NodeId, NodeIndex};
use crate::eval::trace::Outcome;
use crate::ir::{Behaviour, NeededFact};

const REFS: &str = "refs";

/// An attribute that is made of all members. Its readers share it, as there may be one for each member.
#[derive(Clone)]
pub struct Gathered {
    outcome: Outcome,
    awaited: Rc<[NeededFact]>,
}

impl Evaluator<'_, '_> {
    /// An attribute of a `ResourceGroup` or `ResourceChain`, whose members are `nested`.
    pub(super) fn group_attribute(
        &mut self,
        group: NodeId,
        nested: InstanceId,
        name: &Text,
        path: &[Value],
    ) -> Result<Value, Problem> {
        match (name.as_str(), path) {
            (REFS, [Value::Int(index), rest @ ..]) => {
                let position = python::position(*index, self[nested].unit.nodes.len());
                let id = position.map(|position| self.resource_id(nested.node(NodeIndex::new(position))));
                Ok(select_attribute(id.unwrap_or_default(), rest))
            }
            (REFS, _) => Ok(select_attribute(self.gathered(group, nested, name, &[])?, path)),
            _ => self.gathered(group, nested, name, path),
        }
    }

    fn gathered(&mut self, group: NodeId, nested: InstanceId, name: &Text, path: &[Value]) -> Result<Value, Problem> {
        let steps = [&[name.into()], path].concat();
        let mut fault = None;
        let gathered = self[nested].gathered.get(&steps).cloned().unwrap_or_else(|| {
            self.afresh(|this| {
                let outcome = this.outcome(|this| {
                    this.gather(group, nested, &steps).unwrap_or_else(|problem| {
                        fault.get_or_insert(problem);
                        Value::Invalid
                    })
                });
                let of_inner_groups = this.note.shared.iter().flat_map(|facts| facts.iter());
                Gathered { outcome, awaited: this.note.awaited.iter().chain(of_inner_groups).cloned().collect() }
            })
        });
        let value = self.read(gathered.outcome.clone());
        if let Some(problem) = fault {
            return Err(problem);
        }
        self.note.shared.push(gathered.awaited.clone());
        self[nested].gathered.insert(steps, gathered);
        Ok(value)
    }

    fn gather(&mut self, group: NodeId, nested: InstanceId, steps: &[Value]) -> Result<Value, Problem> {
        let unit = self.unit(nested);
        let members = NodeIndex::all(&unit).map(|index| nested.node(index));
        let by_name = |values: Vec<Value>| Value::map(unit.nodes.keys().zip(values));
        let is_group = self[group].behaviour == Behaviour::Group;
        let path = &steps[1..];
        Ok(match steps[0].as_str().unwrap_or_default() {
            REFS => Value::list(members.map(|member| self.resource_id(member))),
            "refs_map" if is_group => by_name(members.map(|member| self.resource_id(member)).collect()),
            "removed_rsrc_list" if is_group => {
                Value::list(self.removed_members(group).unwrap_or_default().iter().map(Value::from))
            }
            BY_MEMBER if path.is_empty() => return Err(needs_attribute(BY_MEMBER)),
            BY_MEMBER => by_name(members.map(|member| self.attribute(member, path)).collect::<Result<_, _>>()?),
            _ => members.map(|member| self.attribute(member, steps)).collect::<Result<Vec<_>, _>>()?.into(),
        })
    }

    /// An `AutoScalingGroup` changes size, so its attributes are not folded. Its first member tells what each one has.
    pub(super) fn check_scaling_attribute(
        &mut self,
        group: NodeId,
        name: &Text,
        path: &[Value],
    ) -> Result<(), Problem> {
        let steps = match (name.as_str(), name.strip_prefix(MEMBER_PREFIX)) {
            (_, Some(rest)) => rest.split_once('.').map(|(_, it)| it.into()).into_iter().chain(path.to_vec()).collect(),
            ("outputs" | "outputs_list", _) if path.is_empty() => return Err(needs_attribute(name)),
            ("outputs" | "outputs_list", _) => path.to_vec(),
            (REFS | "refs_map" | "current_size", _) => return Ok(()),
            _ => {
                return Err(Problem::new(Code::UnknownAttribute, format!("a scaling group has no attribute `{name}`"))
                    .help(format!("for that of its members, write `outputs_list, {name}`")));
            }
        };
        // A view reports nothing, and would take what is read here for what the attribute waits for.
        if steps.is_empty() || self.viewing.is_some() {
            return Ok(());
        }
        let Some(nested) = self.expansion(group).instance else { return Ok(()) };
        let (member, severity) = match NodeIndex::all(&self[nested].unit).next() {
            Some(first) => (first, Severity::Error),
            None => (NodeIndex::PROTOTYPE, Severity::Warning),
        };
        let checked = self.choosing(|this| this.afresh(|this| this.attribute(nested.node(member), &steps)));
        checked.map(drop).map_err(|problem| problem.severity(severity))
    }
}

fn needs_attribute(name: &str) -> Problem {
    Problem::argument(format!("`{name}` needs the name of the members' attribute after it"))
}
