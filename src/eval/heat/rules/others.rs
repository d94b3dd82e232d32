//! The rules that look at another resource of the same template.

use super::demand::Judge;
use super::part::Part;
use super::seen;
use crate::base::diag::{Code, Problem, message};
use crate::base::value::{Value, python};
use crate::eval::engine::scope::{NodeId, NodeIndex};
use crate::eval::engine::{control, names};
use crate::eval::heat::plugin::schema_of;
use crate::eval::heat::properties;
use crate::eval::heat::resource::resource_id;
use crate::ir::{Behaviour, Edge};

impl Judge<'_, '_, '_, '_> {
    /// The resource of a name, unless it is left out. Within, nothing while that is undecided.
    fn named(&mut self, name: &str) -> Option<Option<NodeId>> {
        let node = self.node.instance.node(NodeIndex::named(&self.ev[self.node.instance].unit, name)?);
        let is_enabled = control::enabled(self.ev, node);
        self.is_open |= is_enabled.is_none();
        (is_enabled != Some(false)).then_some(is_enabled.map(|_| node))
    }

    /// The resource that a value names. Nothing while that cannot be told.
    pub(super) fn resource_at(&mut self, part: &Part<'_>) -> Result<Option<NodeId>, Problem> {
        if !part.value.is_known() {
            return Ok(None);
        }
        let (name, instance) = (python::str(part.value), self.node.instance);
        if let Some(found) = self.named(&name) {
            return Ok(found);
        }
        // In an IR, a reference may have been folded to an id.
        let (unit, ev) = (self.ev.unit(instance), &mut *self.ev);
        let mut nodes = NodeIndex::all(&unit).map(|index| instance.node(index));
        if ev.is_resolving() && nodes.any(|node| ev.afresh(|ev| resource_id(ev, node)) == *part.value) {
            return Ok(None);
        }
        Err(part.blame(names::no_such(ev, Code::UnknownNode, "resource", &name, unit.nodes.keys())))
    }

    pub(super) fn misreferred(&mut self, part: &Part<'_>, types: &[&str]) -> Option<Problem> {
        let target = match self.resource_at(part) {
            Ok(target) => target?,
            Err(problem) => return Some(problem),
        };
        let (ev, instance) = (&*self.ev, self.node.instance);
        let (from, to, wanted) = (ev.instances.name(self.node), ev.instances.name(target), types.first()?);
        let is_link = |edge: &Edge| edge.from == from && edge.to == to;
        let problem = if !types.contains(&ev[target].provider_or_type().as_str()) {
            Problem::new(Code::TypeMismatch, message!("`{to}` is no `{wanted}`"))
        } else if !ev[instance].unit.edges.iter().chain(&ev[instance].references).any(is_link) {
            Problem::new(Code::ConstraintViolated, "a resource's name will not do here")
                .help(message!("write `{{get_resource: {to}}}`"))
        } else {
            return None;
        };
        Some(part.blame(problem))
    }

    pub(super) fn unfit_target(&mut self, part: &Part<'_>, property: &str, wanted: &str) -> Option<Problem> {
        let target = self.named(part.value.as_str()?)??;
        let value = self.property_of(target, property)?;
        self.is_open |= !value.is_known();
        if !value.is_known() || !python::truthy(&value) || value.as_str() == Some(wanted) {
            return None;
        }
        let name = self.ev.instances.name(target);
        let message = message!("`{name}` must have `{property}: {wanted}`");
        let mut problem = Problem::new(Code::ConflictingProperties, message);
        problem.diagnostic.labels.push((self.ev[target].at, "it is declared here".to_owned()));
        Some(part.blame(problem))
    }

    /// With its type's default, but not that of a template's parameter. Nothing if it has no value.
    fn property_of(&mut self, node: NodeId, name: &str) -> Option<Value> {
        let ev = &mut *self.ev;
        let default = if ev[node].behaviour == Behaviour::Template {
            None
        } else {
            let schema = ev.session.catalog.schema(schema_of(&ev.session.catalog, &ev[node])?);
            schema.fields.as_ref()?.get(name)?.default.as_ref().and_then(|it| it.as_known().cloned())
        };
        let value = properties::property(ev, node, name);
        match ev[node].properties.get(name).cloned() {
            _ if value.is_null() => default,
            Some(slot) => Some(seen::property(ev, node.scope(), &slot.expr, &value)),
            None => Some(value),
        }
    }
}
