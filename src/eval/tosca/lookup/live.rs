//! What TOSCA's lookups read while a deployment is under way, and the attributes that a report may set.

use super::entity::{Facet, parts_of};
use super::find::{Found, find};
use super::path::SELF;
use super::{entity, path, relationship, select};
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::engine::ledger::Item;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, ledger, nested, slot, state, waits};
use crate::eval::tosca::substitute;
use crate::ir::{Directive, Named, Op, Slot, Unit};

/// The attributes that toscac itself gives a value (TOSCA 1.3 §5.9.1.2).
pub const DERIVED: [&str; 3] = ["state", "tosca_name", "tosca_id"];

/// The value reported last; else the initial one; else the property of that name.
pub fn attribute(ev: &mut Evaluator, holder: Scope, name: &Text, schema: Option<SchemaId>) -> Value {
    if let Some(reported) = ledger::fact(ev, holder, Item::Attribute(name.clone())) {
        return reported;
    }
    let mapped = substitute::mapped_attribute(ev, holder, name, schema).or_else(|| {
        let inner = mapped_capability(ev, holder)?;
        let schema = entity::declaration(ev, inner, Facet::Attribute, name)?;
        Some(attribute(ev, inner, name, schema))
    });
    let circles = |ev: &Evaluator| ev.ledger.as_ref().map(|ledger| ledger.circles);
    let before = circles(ev);
    let is_own = mapped.is_none();
    let found = mapped.or_else(|| unreported(ev, holder, name)).filter(|it| it.is_known() || circles(ev) == before);
    // A comparison may lack reports, so what the attribute starts as is only one thing that it depends on.
    if ev.terms.is_some() && is_own && name != "tosca_name" && is_declared_attribute(ev, holder, name) {
        return waits::labelled(ev, None, |ev| {
            let reported = awaited(ev, holder, ["attributes".into(), name.clone()], schema);
            let Some(initial) = found.filter(|_| !reported.is_known()) else { return reported };
            [initial, reported].iter().for_each(|part| waits::note_operand(ev, part));
            slot::unknown_of(ev, schema)
        });
    }
    match (found, schema) {
        // An IR keeps no schema with a constant, which gets its units again here.
        (Some(value), Some(schema)) if !value.is_null() => slot::convert(ev, holder, &value, schema).unwrap_or(value),
        (Some(value), _) => value,
        (None, _) => awaited(ev, holder, ["attributes".into(), name.clone()], schema),
    }
}

/// The capability in a substituting service that stands for one of its node's.
fn mapped_capability(ev: &mut Evaluator, holder: Scope) -> Option<Scope> {
    let (Owner::Capability(_, index), Some(node)) = (holder.owner, holder.node()) else { return None };
    let service = nested::expand_once(ev, node).instance?;
    let unit = ev.unit(service);
    let name = ev[node].capabilities.get_index(index as usize)?.0;
    let target = unit.substitution_mappings.as_ref()?.capability_targets.get(name)?;
    let inner = NodeIndex::named(&unit, &target.node)?;
    let capability = inner.of(&unit).capabilities.get_index_of(&target.capability)? as u32;
    Some(first_instance(ev, service.node(inner)).scope().with(Owner::Capability(inner, capability)))
}

fn unreported(ev: &mut Evaluator, holder: Scope, name: &Text) -> Option<Value> {
    if ledger::is_surveying(ev) && is_declared_attribute(ev, holder, name) {
        return None;
    }
    if holder.node().is_some_and(|node| ev[node].state.is_some())
        && let Some((node, place)) = entity::place_in_state(ev, holder)
        && let Some(recorded) = state::fact(ev, node, &[place, vec!["attributes".into(), name.clone()]].concat())
    {
        return Some(recorded);
    }
    if name == "state"
        && let Some(progress) = ledger::fact(ev, holder, Item::Progress)
    {
        return Some(progress);
    }
    let unit = ev.unit(holder.instance);
    if let Some(initial) = attributes_of(&unit, holder.owner).and_then(|slots| slots.get(name)) {
        return Some(ev.force(holder, initial, Subject("attribute", name)));
    }
    if let Some(reported) = ledger::fact(ev, holder, Item::Property(name.clone())) {
        return Some(reported);
    }
    if let Some(property) = parts_of(&unit, holder.owner).1.and_then(|slots| slots.get(name)) {
        return Some(ev.force(holder, property, Subject("property", name)));
    }
    if is_declared_attribute(ev, holder, name) {
        return derived(ev, holder, name);
    }
    (!is_selected(ev, holder)).then_some(Value::Null)
}

/// Whether it is more than the reflection of a property.
pub fn is_declared_attribute(ev: &Evaluator, holder: Scope, name: &str) -> bool {
    let type_name = parts_of(&ev[holder.instance].unit, holder.owner).0;
    type_name.and_then(|it| ev.session.catalog.types.get(it)).is_some_and(|info| info.attributes.contains_key(name))
}

pub fn is_selected(ev: &Evaluator, holder: Scope) -> bool {
    let is_part = matches!(holder.owner, Owner::Node(_) | Owner::Capability(..));
    is_part && holder.node().is_some_and(|node| ev[node].has_directive(Directive::Select))
}

fn attributes_of(unit: &Unit, owner: Owner) -> Option<&Named<Slot>> {
    Some(match owner {
        Owner::Node(node) => &node.of(unit).attributes,
        Owner::Capability(node, index) => &node.of(unit).capabilities[index as usize].attributes,
        Owner::Relationship(node, index) => &node.of(unit).requirements[index as usize].relationship.attributes,
        Owner::RelationshipTemplate(index) => &unit.relationship_templates[index as usize].attributes,
        Owner::Group(index) => &unit.groups[index as usize].attributes,
        _ => return None,
    })
}

fn derived(ev: &Evaluator, holder: Scope, name: &str) -> Option<Value> {
    let node = holder.node()?;
    let (own_name, id) = match holder.owner {
        Owner::Node(_) => (ev.instances.name(node), ev.instances.address(node).to_string()),
        Owner::Relationship(_, index) => {
            let requirement = &ev[node].requirements[index as usize];
            let (source, name, rank) = (ev.instances.address(node), &requirement.name, entity::rank(ev, node, index));
            let own_name = requirement.relationship.template.as_ref().unwrap_or(name);
            (own_name.clone(), format!("{source}.{name}.{rank}.{}", holder.repeat))
        }
        _ => return None,
    };
    let values = ["initial".into(), own_name.into(), id.into()];
    DERIVED.iter().zip(values).find_map(|(derived, value)| (*derived == name).then_some(value))
}

/// The unknown that waits for a fact of an entity.
pub fn awaited(
    ev: &mut Evaluator,
    holder: Scope,
    fact: impl IntoIterator<Item = Text>,
    schema: Option<SchemaId>,
) -> Value {
    waits::labelled(ev, None, |ev| {
        let place = entity::place_in_state(ev, holder);
        let recorded =
            place.and_then(|(node, place)| state::await_fact(ev, node, place.into_iter().chain(fact).collect()));
        recorded.unwrap_or_else(|| slot::unknown_of(ev, schema))
    })
}

/// Where a path gives no index, it means the first instance.
pub fn first_instance(ev: &Evaluator, node: NodeId) -> NodeId {
    NodeId { copy: node.copy.or(ev[node].count.as_ref().map(|_| 0)), ..node }
}

/// The instance that a keyword of 1.x means, which has no index: the reader's own, or else the first.
pub fn instance_meant(ev: &Evaluator, reader: Scope, entity: Scope) -> Scope {
    let Some(node) = entity.as_node().filter(|node| node.copy.is_none()) else { return entity };
    reader.node().filter(|own| own.template() == node).unwrap_or_else(|| first_instance(ev, node)).scope()
}

/// An attribute, or a part of one, that takes an output.
pub struct Destination {
    pub holder: Scope,
    pub attribute: Text,
    pub steps: Vec<Value>,
    /// Of that part.
    pub schema: Option<SchemaId>,
}

impl Destination {
    /// Nothing if the entity has no such attribute.
    pub fn of(ev: &Evaluator, holder: Scope, attribute: &Text) -> Option<Self> {
        let schema = entity::declaration(ev, holder, Facet::Attribute, attribute)?;
        Some(Self { holder, attribute: attribute.clone(), steps: Vec::new(), schema })
    }
}

/// Where an entry of the `outputs` of an operation in `scope` leads.
pub fn destinations(ev: &mut Evaluator, scope: Scope, mapping: &[Value]) -> Vec<Destination> {
    let mut args = mapping.to_vec();
    // The IR names the node, which does not tell the instance.
    let target = relationship::end_of(ev, scope).map(|end| end.node).filter(|end| end.instance == scope.instance);
    let name_of = |end: Option<Scope>| Some(Value::from(ev.instances.name(end?.node()?)));
    let is_indexed = args.get(1).is_some_and(|step| step.as_int().is_some() || step.as_str() == Some("ALL"));
    match args.first_mut().filter(|_| !is_indexed) {
        Some(head) if Some(&*head) == name_of(Some(scope)).as_ref() => {
            *head = if scope.as_node().is_some() { SELF } else { "SOURCE" }.into();
        }
        Some(head) if Some(&*head) == name_of(target).as_ref() => *head = "TARGET".into(),
        _ => {}
    }
    let Ok(Some(reached)) = path::walk(ev, scope, &args) else { return Vec::new() };
    let destination = |entity: Scope| {
        let entity = relationship::sole_copy(ev, entity);
        let Found::At(holder, at) = find(ev, scope, entity, &Op::GetAttribute, &args, reached.next).ok()? else {
            return None;
        };
        let holder = relationship::selected(ev, holder)?;
        let mut found = Destination::of(ev, holder, args[at].as_text()?)?;
        found.steps = args[at + 1..].to_vec();
        for step in &found.steps {
            found.schema = select::schema_of_part(ev, found.schema, step).ok()?.schema;
        }
        Some(found)
    };
    reached.entities.iter().copied().filter_map(destination).collect()
}
