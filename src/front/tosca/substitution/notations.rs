//! Spells out the mappings that a unit holds as written, so that no reader of the IR needs TOSCA's notations.
//!
//! Sees only the unit and the catalog, never a source, and so serves an earlier IR as well. What is ill-formed has been
//! reported, and is passed over.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::value::{Text, Value};
use crate::ir::{Catalog, Expr, MappedCapability, Named, Node, Program, Share, Slot, Taker, Unit};

pub fn spell_out(unit: &mut Unit, catalog: &Catalog) {
    if let Some(mappings) = &mut unit.substitution_mappings {
        mappings.capability_targets = mapped(&mappings.capabilities, |written| {
            let (node, capability) = two_names(written)?;
            Some(MappedCapability { node: node.clone(), capability: capability.clone() })
        });
        mappings.requirement_shares = shares(&mappings.requirements, &unit.nodes, catalog);
    }
    for workflow in unit.workflows.values_mut() {
        workflow.mapped_outputs = mapped(&workflow.outputs, attribute_path);
    }
}

/// Fills in what an earlier IR lacks. The clauses of 1.x get no `test`, as their values were not read by their types.
pub fn migrate(program: &mut Program) {
    let mut units = vec![&mut program.unit];
    while let Some(unit) = units.pop() {
        spell_out(unit, &program.catalog);
        for workflow in unit.workflows.values_mut() {
            workflow.preconditions.iter_mut().for_each(|it| fill_test(&mut it.test, it.condition.as_ref()));
            workflow.steps.values_mut().for_each(|it| fill_test(&mut it.test, it.filter.as_ref()));
        }
        for trigger in unit.policies.values_mut().flat_map(|policy| policy.triggers.values_mut()) {
            fill_test(&mut trigger.test, trigger.condition.as_ref());
        }
        units.extend(unit.nodes.values_mut().filter_map(|node| node.nested.as_mut()).map(Arc::make_mut));
    }
}

/// A condition of 2.0 is its own test.
fn fill_test(test: &mut Option<Slot>, condition: Option<&Slot>) {
    if test.is_none() && condition.is_some_and(|it| matches!(it.expr, Expr::Call(_) | Expr::Const(Value::Bool(_)))) {
        *test = condition.cloned();
    }
}

fn mapped<T>(written: &Named<Value>, read: impl Fn(&Value) -> Option<T>) -> Named<T> {
    written.iter().filter_map(|(name, body)| Some((name.clone(), read(body)?))).collect()
}

fn two_names(written: &Value) -> Option<(&Text, &Text)> {
    let [first, second] = written.as_list()? else { return None };
    first.as_text().zip(second.as_text())
}

/// An output is a path, or a definition that may have one. 2.0 puts a keyword before the name of a capability.
fn attribute_path(output: &Value) -> Option<Vec<Value>> {
    let mut path = output.field("mapping").unwrap_or(output).as_list()?.to_vec();
    if path.len() > 3 && path[1].as_str() == Some("CAPABILITY") {
        path.remove(1);
    }
    Some(path)
}

/// TOSCA 2.0 §15.5: the mappings of one requirement take its relationships in turn, and a lone one takes them all.
fn shares(written: &[(Value, Value)], nodes: &Named<Node>, catalog: &Catalog) -> Vec<Share> {
    let entries = Vec::from_iter(written.iter().filter_map(|(key, body)| Some((name_and_count(key)?, body))));
    let mut mentions = FxHashMap::<&Text, usize>::default();
    entries.iter().for_each(|((name, _), _)| *mentions.entry(name).or_default() += 1);
    // Where the next share of each requirement starts; nothing once all is taken.
    let mut next = FxHashMap::<&Text, Option<usize>>::default();
    let mut shares = Vec::new();
    for ((name, count), body) in entries {
        let count = match count {
            Some(count) => count.as_int().and_then(|count| count.try_into().ok()),
            None if mentions[name] == 1 => None,
            None => Some(1),
        };
        let next = next.entry(name).or_insert(Some(0));
        let (first, count) = next.map_or((0, Some(0)), |first| (first, count));
        *next = next.zip(count).map(|(first, count)| first.saturating_add(count));
        shares.push(Share { requirement: name.clone(), first, count, takers: takers(body, nodes, catalog) });
    }
    shares
}

/// A key is a name, or `[name, count]` where the count may be `UNBOUNDED`.
fn name_and_count(key: &Value) -> Option<(&Text, Option<&Value>)> {
    match key.as_list() {
        Some([name, count]) => Some((name.as_text()?, Some(count))),
        _ => Some((key.as_text()?, None)),
    }
}

/// One taker, or a list of them. Two names are a node and its requirement, unless they can only be two nodes.
fn takers(body: &Value, nodes: &Named<Node>, catalog: &Catalog) -> Vec<Taker> {
    let has_requirement = |node: &Text, name: &Text| {
        let info = nodes.get(node).and_then(|node| catalog.types.get(&node.type_name));
        info.is_some_and(|info| info.requirements.contains(name))
    };
    let is_one = two_names(body).is_some_and(|(node, name)| !nodes.contains_key(name) || has_requirement(node, name));
    let all = match body.as_list() {
        Some(items) if !is_one => items,
        _ => std::slice::from_ref(body),
    };
    all.iter().filter_map(taker).filter(|taker| nodes.contains_key(&taker.node)).collect()
}

fn taker(written: &Value) -> Option<Taker> {
    match two_names(written) {
        Some((node, requirement)) => Some(Taker { node: node.clone(), requirement: Some(requirement.clone()) }),
        None => Some(Taker { node: written.as_text()?.clone(), requirement: None }),
    }
}
