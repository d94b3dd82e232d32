//! Walks from a call to the entities that it names: the keywords of TOSCA 1.x, and the paths of 2.0 §10.3.

use super::entity::requirements_named;
use super::relationship::Relationships;
use super::{entity, find, relationship};
use crate::base::diag::{Code, Problem, did_you_mean, message};
use crate::base::limits::Limit;
use crate::base::value::{Kind, Text, Value};
use crate::eval::engine::names::name_at;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::{Evaluator, names, waits};
use crate::eval::tosca::matching::arrivals;
use crate::eval::tosca::{count, pairing};
use crate::ir::Directive;

pub const SELF: &str = "SELF";

pub const HOST: &str = "HOST";

const SOURCE: &str = "SOURCE";

const TARGET: &str = "TARGET";

const CAPABILITY: &str = "CAPABILITY";

const RELATIONSHIP: &str = "RELATIONSHIP";

/// What a path leads to.
pub struct Reached {
    pub entities: Vec<Scope>,
    /// Whether the path says `ALL`, so that the result is a list.
    pub many: bool,
    /// The first argument after the path.
    pub next: usize,
    /// Whether it is open which relationships there are, so that the entities are only those that it may lead to.
    pub is_open: bool,
    /// Whether it takes a relationship that shares its assignment with others, and so has no place in the state.
    pub is_repeated: bool,
    /// Whether it is open which instance it leads to, or how many, so that the entities only stand for those.
    pub is_any_of: bool,
    /// A node whose `count` is open, and the index of the instance that the path takes for granted.
    pub presumed: Option<(NodeId, usize)>,
}

#[derive(Clone, Copy)]
enum Pick {
    Index(usize),
    All,
}

/// Every step gives nothing if where it leads is not known yet.
pub type Step<T> = Result<Option<T>, Problem>;

/// The entity that the first argument names. `HOST` gives the node whose hosts are meant.
pub fn first_entity(ev: &mut Evaluator, scope: Scope, args: &[Value]) -> Step<Scope> {
    let Some(name) = name_at(args, 0, "a node")? else { return Ok(None) };
    let unit = ev.unit(scope.instance);
    let own_node = scope.node().map(|node| scope.with(Owner::Node(node.index)));
    match (name.as_str(), scope.owner) {
        (SELF, Owner::Capability(..)) | (HOST, Owner::Node(_) | Owner::Capability(..)) => return Ok(own_node),
        (SOURCE | HOST, Owner::Relationship(..) | Owner::Candidate(..)) => return Ok(own_node),
        (TARGET, Owner::Relationship(..) | Owner::Candidate(..)) => return Ok(target_node(ev, scope)),
        (SOURCE | TARGET | HOST, Owner::RelationshipTemplate(_)) | (HOST, Owner::Group(_) | Owner::Policy(_)) => {
            return Ok(None);
        }
        (SELF | SOURCE | TARGET | HOST, Owner::Trigger) => return Ok(None),
        (SELF, owner) if owner != Owner::Unit => return Ok(Some(scope)),
        _ => {}
    }
    let owner = NodeIndex::named(&unit, name)
        .map(Owner::Node)
        .or_else(|| {
            unit.relationship_templates.get_index_of(name).map(|index| Owner::RelationshipTemplate(index as u32))
        })
        .or_else(|| unit.groups.get_index_of(name).map(|index| Owner::Group(index as u32)))
        .or_else(|| unit.policies.get_index_of(name).map(|index| Owner::Policy(index as u32)));
    let problem = match (owner, name.as_str()) {
        (Some(owner), _) => return Ok(Some(scope.instance.scope(owner))),
        (None, SELF | HOST) => {
            Problem::argument(message!("{} means something only within a template", name)).help("name the node")
        }
        (None, SOURCE | TARGET) => Problem::argument(message!("{} means something only within a relationship", name)),
        _ => {
            let keywords = [SELF, HOST, SOURCE, TARGET].map(Text::new_static);
            let nearest_keyword = did_you_mean(name, keywords);
            let others = unit.relationship_templates.keys().chain(unit.groups.keys()).chain(unit.policies.keys());
            names::no_such(ev, Code::UnknownNode, "node template", name, unit.nodes.keys().chain(others))
                .help_if(nearest_keyword)
        }
    };
    Err(problem.at_index(0))
}

fn target_node(ev: &mut Evaluator, relationship: Scope) -> Option<Scope> {
    Some(relationship::end_of(ev, relationship)?.node)
}

/// Follows a path of TOSCA 2.0.
pub fn walk(ev: &mut Evaluator, scope: Scope, args: &[Value]) -> Step<Reached> {
    let Some(first) = first_entity(ev, scope, args)? else { return Ok(None) };
    let (many, is_open, is_repeated, is_any_of, presumed) = Default::default();
    let mut reached = Reached { entities: vec![first], next: 1, many, is_open, is_repeated, is_any_of, presumed };
    let named = !matches!(args[0].as_str(), Some(SELF | SOURCE | TARGET));
    if let (true, Owner::Node(_), Some(node)) = (named, first.owner, first.node()) {
        let Some(copies) = copies(ev, node, args, &mut reached)? else { return Ok(None) };
        reached.entities = copies;
    }
    name_head(ev, scope, first, 1);
    // The last argument names what is read, whatever it is called.
    while let Some(keyword @ (SOURCE | TARGET | CAPABILITY | RELATIONSHIP)) =
        args[..args.len() - 1].get(reached.next).and_then(Value::as_str)
    {
        let at = reached.next;
        let mut entities = Vec::new();
        reached.next += 1;
        for entity in std::mem::take(&mut reached.entities) {
            reached.next = at + 1;
            let Some(found) = step(ev, entity, keyword, args, &mut reached)? else { return Ok(None) };
            entities.extend(found);
            ev.session.limits.check(Limit::GroupSize, entities.len() as u64)?;
        }
        if let (1, SOURCE | TARGET, [end]) = (at, keyword, &entities[..]) {
            name_head(ev, scope, *end, 2);
        }
        reached.entities = entities;
    }
    Ok(Some(reached))
}

/// Notes that the first `count` arguments stand for a node, unless its name would not tell which instance,
/// or means nothing in `scope`.
pub fn name_head(ev: &mut Evaluator, scope: Scope, entity: Scope, count: usize) {
    if let Some(node) = entity.as_node()
        && node.instance == scope.instance
        && ev[node].count.is_none()
    {
        ev.frame.note().head = Some((count, ev.instances.name(node)));
    }
}

fn step(ev: &mut Evaluator, entity: Scope, keyword: &str, args: &[Value], reached: &mut Reached) -> Step<Vec<Scope>> {
    let entity = relationship::sole_copy(ev, entity);
    let unit = ev.unit(entity.instance);
    let at = reached.next;
    let one = |entity: Option<Scope>| Ok(entity.map(|entity| vec![entity]));
    match (keyword, entity.owner) {
        (_, Owner::RelationshipTemplate(_)) => Ok(None),
        _ if entity::is_broken(ev, entity) => Ok(None),
        (SOURCE, Owner::Relationship(node, _) | Owner::Candidate(node, ..)) => {
            one(Some(entity.with(Owner::Node(node))))
        }
        (TARGET, Owner::Relationship(..) | Owner::Candidate(..)) => one(target_node(ev, entity)),
        (CAPABILITY, Owner::Relationship(..) | Owner::Candidate(..)) => {
            one(relationship::end_of(ev, entity).and_then(|end| end.capability()))
        }
        (CAPABILITY, Owner::Node(node)) => {
            let Some(name) = name_at(args, at, "a capability")? else { return Ok(None) };
            let capabilities = &node.of(&unit).capabilities;
            let missing =
                || names::no_such(ev, Code::UnknownCapability, "capability", name, capabilities.keys()).at_index(at);
            let index = capabilities.get_index_of(name).ok_or_else(missing)?;
            reached.next += 1;
            one(Some(entity.with(Owner::Capability(node, index as u32))))
        }
        (RELATIONSHIP, Owner::Node(node)) => {
            let Some(name) = name_at(args, at, "a requirement")? else { return Ok(None) };
            if requirements_named(&unit, node, name).next().is_none() && !find::declares_requirement(ev, entity, name) {
                let names = node.of(&unit).requirements.iter().map(|requirement| &requirement.name);
                return Err(names::no_such(ev, Code::UnknownRequirement, "requirement", name, names).at_index(at));
            }
            reached.next += 1;
            let all = relationship::relationships(ev, entity, node, name);
            pick(ev, all, args, reached)
        }
        (RELATIONSHIP, Owner::Capability(node, index)) => {
            match incoming(ev, entity.instance.node(node), entity.copy, index) {
                Some(all) => match take_pick(args, reached)? {
                    Some(Pick::Index(_)) if all.is_empty() => Ok(Some(all)),
                    Some(picked) => pick_from(all, picked, reached),
                    None => Ok(None),
                },
                None => {
                    waits::note_unreached(ev);
                    Ok(None)
                }
            }
        }
        _ => Err(Problem::new(Code::BadPath, message!("{} cannot follow here in a path", keyword)).at_index(at - 1)),
    }
}

/// The relationships of a requirement that a path means. One that is left out has none, and reads as null.
fn pick(ev: &Evaluator, all: Relationships, args: &[Value], reached: &mut Reached) -> Step<Vec<Scope>> {
    let Some(picked) = take_pick(args, reached)? else { return Ok(None) };
    let is_repeated = |position| all.first.get(position).is_some_and(|it| is_repeated(ev, *it, position));
    let (is_told, is_repeated) = match picked {
        Pick::Index(index) => (index < all.first.len(), is_repeated(index)),
        Pick::All => (false, (0..all.first.len()).any(is_repeated)),
    };
    reached.is_repeated |= is_repeated;
    match picked {
        _ if is_told || !all.is_open && !all.first.is_empty() => pick_from(all.first, picked, reached),
        _ if !all.is_open => Ok(Some(Vec::new())),
        Pick::Index(_) if all.possible.len() != 1 => Ok(None),
        Pick::Index(_) => {
            reached.is_open = true;
            Ok(Some(all.possible))
        }
        Pick::All => {
            reached.is_open = true;
            Ok(Some([all.first, all.possible].concat()))
        }
    }
}

/// Whether a `count` has moved a relationship past the position of its assignment.
pub fn is_repeated(ev: &Evaluator, relationship: Scope, position: usize) -> bool {
    let (Owner::Relationship(_, index), Some(node)) = (relationship.owner, relationship.node()) else {
        return false;
    };
    position > 0
        && !ev.is_live()
        && ev[node].requirements[..=index as usize].iter().any(|it| it.count.is_some())
        && position > entity::rank(ev, node, index)
}

/// The relationships that end at a capability; nothing while one more may come to, also from the outside, if one
/// has a `count`, or if one does not say at which instance of a counted node it ends.
fn incoming(ev: &mut Evaluator, node: NodeId, copy: Option<u32>, capability: u32) -> Option<Vec<Scope>> {
    if ev.is_live() {
        return pairing::arrivals(ev, NodeId { copy, ..node }, capability);
    }
    let unit = ev.unit(node.instance);
    let name = ev[node].capabilities.get_index(capability as usize)?.0;
    let is_exposed = unit.substitution_mappings.as_ref().is_some_and(|it| it.exposes(&ev.instances.name(node), name));
    if is_exposed || ev[node].has_directive(Directive::Select) {
        return None;
    }
    let mut found = Vec::new();
    for (source, index) in arrivals::arriving_at(ev, node, capability)? {
        let template = source.of(&unit);
        if template.count.is_some() || template.requirements[index as usize].count.is_some() {
            return None;
        }
        let relationship = node.instance.scope(Owner::Relationship(source, index));
        if ev[node].count.is_none() || target_node(ev, relationship)?.copy? == copy? {
            found.push(relationship);
        }
    }
    Some(found)
}

/// The instances of a named node that a path means.
fn copies(ev: &mut Evaluator, node: NodeId, args: &[Value], reached: &mut Reached) -> Step<Vec<Scope>> {
    let is_compared = ev.terms.is_some();
    let picked = match take_pick(args, reached)? {
        Some(picked) => picked,
        // Whichever it is, its edges are the same. A view has no use for those, and a comparison wants each value.
        None if ev[node].count.is_some() && args[reached.next].kind() == Kind::Integer && !ev.is_viewing() => {
            (reached.next, reached.is_any_of) = (reached.next + 1, true);
            if !is_compared {
                return Ok(Some(vec![node.scope()]));
            }
            Pick::All
        }
        None => return Ok(None),
    };
    if ev[node].count.is_none() {
        return pick_from(vec![node.scope()], picked, reached);
    }
    let count = count::instances_of(ev, node).as_int();
    let copy = |index: usize| Scope { copy: Some(index as u32), ..node.scope() };
    match (picked, count.and_then(|count| usize::try_from(count).ok())) {
        (Pick::All, Some(count)) => {
            ev.session.limits.check(Limit::GroupSize, count as u64)?;
            Ok(Some((0..count).map(copy).collect()))
        }
        (Pick::All, None) => {
            reached.is_any_of = is_compared;
            Ok(is_compared.then(|| vec![node.scope()]))
        }
        (Pick::Index(index), Some(count)) if index >= count => Err(beyond(index, count, reached)),
        (Pick::Index(index), count) => {
            reached.presumed = count.is_none().then_some((node, index));
            Ok(Some(vec![copy(index)]))
        }
    }
}

/// Reads the optional index of a step, which is 0 if left out. Nothing while it is not known.
fn take_pick(args: &[Value], reached: &mut Reached) -> Step<Pick> {
    let picked = match args[..args.len() - 1].get(reached.next) {
        Some(Value::Int(index)) => {
            let negative = |_| Problem::new(Code::BadPath, "an index cannot be negative").at_index(reached.next);
            Pick::Index(usize::try_from(*index).map_err(negative)?)
        }
        Some(Value::Str(all)) if all == "ALL" => Pick::All,
        Some(opaque) if opaque.is_opaque() => return Ok(None),
        _ => return Ok(Some(Pick::Index(0))),
    };
    reached.next += 1;
    reached.many |= matches!(picked, Pick::All);
    Ok(Some(picked))
}

fn pick_from(all: Vec<Scope>, picked: Pick, reached: &Reached) -> Step<Vec<Scope>> {
    match picked {
        Pick::All => Ok(Some(all)),
        Pick::Index(index) => {
            all.get(index).map(|one| Some(vec![*one])).ok_or_else(|| beyond(index, all.len(), reached))
        }
    }
}

fn beyond(index: usize, count: usize, reached: &Reached) -> Problem {
    Problem::new(Code::BadPath, message!("the index {} is past the end", index))
        .help(message!("indexes count from 0, and must stay below {count}"))
        .at_index(reached.next - 1)
}
