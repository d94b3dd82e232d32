//! Finds a property's or an attribute's name in an entity, or past one of its capabilities or requirements.

use super::entity::{Facet, parts_of, requirements_named};
use super::path::SELF;
use super::{entity, path, relationship};
use crate::base::diag::{Code, Problem, message};
use crate::base::value::Value;
use crate::eval::engine::names::name_at;
use crate::eval::engine::scope::{Owner, Scope};
use crate::eval::engine::{Evaluator, names};
use crate::ir::{Node, Op};

/// Where a name was found.
pub enum Found {
    /// In this entity; the name is this argument.
    At(Scope, usize),
    /// Past a requirement that has no target yet.
    Unknown,
    /// Past an optional requirement that is left out.
    Nowhere,
}

/// Finds the name at `first` in an entity, or the next name in the capability or requirement that it names.
pub fn find(
    ev: &mut Evaluator,
    scope: Scope,
    entity: Scope,
    op: &Op,
    args: &[Value],
    first: usize,
) -> Result<Found, Problem> {
    let facet = facet_of(op);
    let Some(name) = name_at(args, first, if facet == Facet::Property { "a property" } else { "an attribute" })? else {
        return Ok(Found::Unknown);
    };
    let own = entity::declaration(ev, entity, facet, name).is_some();
    // A path of 2.0 leaves a node only by a keyword. And what a name means must not depend on a match.
    let stays = own && (is_by_path(op) || has_matched_requirement(ev, entity, name));
    let through = match args.get(first + 1) {
        Some(_) if !stays => find_through(ev, entity, facet, name, args, first + 1),
        _ => None,
    };
    match through {
        Some(Ok(found @ Found::At(..))) => return Ok(found),
        _ if own => return Ok(Found::At(entity, first)),
        Some(result) => return result,
        None => {}
    }
    // `SELF` in a capability or a relationship is often meant as that, and often as its node.
    let other = match (entity.owner, scope.owner) {
        _ if first > 1 || args[0].as_str() != Some(SELF) => None,
        (Owner::Relationship(node, _) | Owner::Candidate(node, ..), _) => Some(entity.with(Owner::Node(node))),
        (Owner::Node(_), Owner::Capability(..)) => Some(scope),
        (Owner::RelationshipTemplate(_), _) => return Ok(Found::Unknown),
        _ => None,
    };
    if let Some(Ok(found)) = other.map(|other| find(ev, other, other, op, args, first)) {
        ev.frame.note().head = None;
        return Ok(found);
    }
    Err(undeclared(ev, entity, facet, name).at_index(first))
}

fn has_matched_requirement(ev: &Evaluator, entity: Scope, name: &str) -> bool {
    entity.node().is_some_and(|node| ev[node].requirements.iter().any(|it| it.matching && it.name == name))
}

/// Nothing if `part` is neither a capability nor a requirement of the entity.
fn find_through(
    ev: &mut Evaluator,
    entity: Scope,
    facet: Facet,
    part: &str,
    args: &[Value],
    at: usize,
) -> Option<Result<Found, Problem>> {
    let Owner::Node(node) = entity.owner else { return None };
    let unit = ev.unit(entity.instance);
    let capability = capability_named(ev, node.of(&unit), part);
    // Of several assignments of a requirement, an index may pick one.
    let rank = args[at].as_int().filter(|_| capability.is_none() && at + 1 < args.len());
    let rank = rank.and_then(|rank| usize::try_from(rank).ok());
    let at = at + usize::from(rank.is_some());
    let mut holders = Vec::from_iter(capability.map(|index| entity.with(Owner::Capability(node, index))));
    let mut open = false;
    if requirements_named(&unit, node, part).next().is_some()
        || holders.is_empty() && declares_requirement(ev, entity, part)
    {
        let (all, position) = (relationship::relationships(ev, entity, node, part), rank.unwrap_or(0));
        match all.first.get(position) {
            Some(&relationship) => {
                let end = relationship::end_of(ev, relationship);
                holders.extend(end.into_iter().flat_map(|end| end.capability().into_iter().chain([end.node])));
                let has_no_state = facet == Facet::Attribute && path::is_repeated(ev, relationship, position);
                if !has_no_state {
                    holders.push(relationship);
                }
                open = end.is_none() || has_no_state;
            }
            None if holders.is_empty() && !all.is_open => return Some(Ok(Found::Nowhere)),
            None => open = all.is_open,
        }
    }
    if holders.is_empty() && !open {
        return None;
    }
    let name = match name_at(args, at, "a property") {
        Ok(Some(name)) => name,
        Ok(None) => return Some(Ok(Found::Unknown)),
        Err(problem) => return Some(Err(problem)),
    };
    if let Some(holder) = holders.iter().find(|holder| entity::declaration(ev, **holder, facet, name).is_some()) {
        return Some(Ok(Found::At(*holder, at)));
    }
    if open || holders.iter().any(|holder| entity::is_broken(ev, *holder)) {
        return Some(Ok(Found::Unknown));
    }
    // The target of a requirement may be asked for one of its own capabilities.
    let target = holders.iter().find(|holder| matches!(holder.owner, Owner::Node(_))).filter(|_| at + 1 < args.len());
    let further = target.and_then(|target| find_through(ev, *target, facet, name, args, at + 1));
    further.or_else(|| {
        let names: Vec<_> = holders.iter().flat_map(|holder| entity::declared_names(ev, *holder, facet)).collect();
        Some(Err(names::advise(ev, undeclared(ev, holders[0], facet, name), name, names.iter()).at_index(at)))
    })
}

/// The position of the capability that has this name, or else a type of this name.
fn capability_named(ev: &Evaluator, node: &Node, name: &str) -> Option<u32> {
    let by_type = || node.capabilities.values().position(|it| ev.session.catalog.derives_from(&it.type_name, name));
    node.capabilities.get_index_of(name).or_else(by_type).map(|index| index as u32)
}

pub fn declares_requirement(ev: &Evaluator, entity: Scope, name: &str) -> bool {
    let (type_name, _) = parts_of(&ev[entity.instance].unit, entity.owner);
    type_name
        .and_then(|name| ev.session.catalog.types.get(name))
        .is_some_and(|info| info.requirements.iter().any(|other| other == name))
}

fn undeclared(ev: &Evaluator, entity: Scope, facet: Facet, name: &str) -> Problem {
    let code = if facet == Facet::Property { Code::UnknownProperty } else { Code::UnknownAttribute };
    let (owner, word) = (entity::described(ev, entity), facet.word());
    let problem = Problem::new(code, message!("{} has no {word} {}", owner, name));
    if entity::declaration(ev, entity, Facet::Attribute, name).is_some() {
        return problem.help("it is an attribute: read it with `get_attribute`");
    }
    let mut names = entity::declared_names(ev, entity, facet);
    if let (Owner::Node(_), Some(node)) = (entity.owner, entity.node()) {
        names.extend(ev[node].capabilities.keys().chain(ev[node].requirements.iter().map(|it| &it.name)).cloned());
    }
    names::advise(ev, problem, name, names.iter())
}

pub fn is_by_path(op: &Op) -> bool {
    !matches!(op, Op::GetProperty | Op::GetAttribute | Op::GetOperationOutput)
}

pub fn facet_of(op: &Op) -> Facet {
    if matches!(op, Op::GetAttribute | Op::GetAttributeByPath) { Facet::Attribute } else { Facet::Property }
}
