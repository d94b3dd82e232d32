//! Sets the attributes to which the reported outputs of operations are mapped, so that no deployer has to.

use super::form::{INSTANCES, NODE, NODES};
use crate::base::value::{Entries, Text, Value};
use crate::ir::{Interface, Named, Node, Unit};

/// The state of a unit's nodes, with those attributes added. An attribute that is itself reported wins.
pub fn with_mapped_attributes(unit: &Unit, reported: &Value) -> Value {
    let mut mapper = Mapper { unit, derived: Entries::default() };
    for (name, facts) in entries(Some(reported)) {
        let Some(node) = unit.nodes.get(name) else { continue };
        mapper.map_node(name, node, facts, &[]);
        for (index, facts) in entries(facts.field(INSTANCES)) {
            mapper.map_node(name, node, facts, &[INSTANCES.into(), index.into()]);
        }
    }
    let mut merged = mapper.derived;
    for (name, facts) in entries(Some(reported)) {
        let merged = merged.get_or_default(name.into());
        *merged = NODE.merge(merged, facts);
        let Some(nested) = unit.nodes.get(name).and_then(|node| node.nested.as_ref()) else { continue };
        let of_instances =
            entries(facts.field(INSTANCES)).map(|(index, own)| (vec![INSTANCES.into(), index.into()], own));
        for (mut place, facts) in of_instances.chain([(Vec::new(), facts)]) {
            if let Some(inner) = facts.field(NODES) {
                place.push(NODES.into());
                *merged = with(merged, &place, with_mapped_attributes(nested, inner));
            }
        }
    }
    merged.into()
}

struct Mapper<'u> {
    unit: &'u Unit,
    /// By node.
    derived: Entries,
}

/// Whose operation it is.
struct Performer<'a> {
    node: &'a Text,
    /// The way from the node's state to that of one of its instances.
    instance: &'a [Value],
    /// The way on from there to a relationship.
    relationship: &'a [Value],
}

impl Mapper<'_> {
    fn map_node(&mut self, name: &Text, node: &Node, facts: &Value, instance: &[Value]) {
        self.map_operations(&node.interfaces, facts, &Performer { node: name, instance, relationship: &[] });
        for (requirement, all) in entries(facts.field("relationships")) {
            let named = node.requirements.iter().filter(|other| other.name == *requirement);
            for (rank, found) in named.enumerate().map(|(rank, found)| (rank.to_string(), found)) {
                let Some(facts) = all.field(&rank) else { continue };
                let relationship = &["relationships".into(), requirement.into(), rank.into()];
                let performer = Performer { node: name, instance, relationship };
                self.map_operations(&found.relationship.interfaces, facts, &performer);
            }
        }
    }

    fn map_operations(&mut self, interfaces: &Named<Interface>, facts: &Value, performer: &Performer<'_>) {
        for (interface, operations) in entries(facts.field("operations")) {
            let Some(interface) = interfaces.get(interface) else { continue };
            for (name, outputs) in entries(Some(operations)) {
                let Some(operation) = interface.operations.get(name).or(interface.notifications.get(name)) else {
                    continue;
                };
                for (path, value) in
                    operation.outputs.iter().filter_map(|(name, path)| Some((path, outputs.field(name)?)))
                {
                    self.assign(path, value, performer);
                }
            }
        }
    }

    fn assign(&mut self, path: &[Value], value: &Value, performer: &Performer<'_>) -> Option<()> {
        let (head, rest) = path.split_first()?;
        let is_own = head.as_str() == Some("SELF");
        let (name, node) = self.unit.nodes.get_key_value(if is_own { performer.node } else { head.as_text()? })?;
        let mut place = match &node.count {
            _ if name == performer.node => performer.instance.to_vec(),
            Some(_) => vec![INSTANCES.into(), "0".into()],
            None => Vec::new(),
        };
        let is_capability = |name: &Value| name.as_str().is_some_and(|name| node.capabilities.contains_key(name));
        let (holder, rest) = match rest {
            _ if is_own => (performer.relationship.to_vec(), rest),
            [first, rest @ ..] if is_capability(first) && !rest.is_empty() => {
                (vec!["capabilities".into(), first.clone()], rest)
            }
            _ => (Vec::new(), rest),
        };
        let (attribute, steps) = rest.split_first()?;
        place.extend(holder.into_iter().chain(["attributes".into(), attribute.clone()]));

        // An output that sets a part of an attribute leaves the rest as it was.
        let derived = self.derived.get_or_default(name.into());
        let recorded = node.state.as_ref().and_then(|slot| slot.expr.as_known());
        let before = [Some(&*derived), recorded].into_iter().flatten().find_map(|facts| follow(facts, &place));
        *derived = with(derived, &place, with(before.unwrap_or(&Value::Null), steps, value.clone()));
        Some(())
    }
}

pub fn entries(map: Option<&Value>) -> impl Iterator<Item = (&Text, &Value)> {
    let entries = map.and_then(Value::as_map).into_iter().flat_map(|map| map.iter());
    entries.filter_map(|(key, value)| Some((key.as_text()?, value)))
}

pub fn follow<'v>(facts: &'v Value, path: &[Value]) -> Option<&'v Value> {
    path.iter().try_fold(facts, |value, step| value.as_map()?.get(step))
}

/// `whole` with `part` at `path`. An index just past the end of a list adds to it.
pub fn with(whole: &Value, path: &[Value], part: Value) -> Value {
    let Some((step, rest)) = path.split_first() else { return part };
    let items = whole.as_list().unwrap_or_default();
    let index = step.as_int().and_then(|index| usize::try_from(index).ok());
    if let Some(index) = index.filter(|index| *index <= items.len() && whole.as_map().is_none()) {
        let item = with(items.get(index).unwrap_or(&Value::Null), rest, part);
        return Value::list(items[..index].iter().chain([&item]).chain(items.iter().skip(index + 1)).cloned());
    }
    let mut map = whole.as_map().map(|map| Entries::clone(map)).unwrap_or_default();
    let entry = map.get_or_default(step.clone());
    *entry = with(entry, rest, part);
    map.into()
}
