//! What TOSCA's lookups read of the entity that they reach.

use super::entity::{Facet, parts_of, requirements_named};
use super::host::Host;
use super::path::{HOST, Reached, SELF};
use super::reference::literal_part;
use super::{entity, host, path, reference, relationship, runtime, select};
use crate::base::diag::Code;
use crate::base::source::Span;
use crate::base::value::{Kind, SchemaId, Value};
use crate::eval::engine::names::name_at;
use crate::eval::engine::scope::{NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, names, slot, work};
use crate::eval::problem::Problem;
use crate::ir::{Call, Directive, Expr, Node, Op, Slot};

/// The call that reads a property by a path from `SELF`, and what it gives: null if the path leads nowhere.
pub fn property_by_path(ev: &mut Evaluator, scope: Scope, path: &[Value], at: Span) -> (Expr, Value) {
    let args = [&[SELF.into()], path].concat();
    let expr = Expr::call(Op::GetPropertyByPath, args.iter().cloned().map(Expr::Const).collect(), at);
    let value = expr.as_call().and_then(|call| ev.afresh(|ev| get_from_entity(ev, scope, call, &args).ok()));
    (expr, value.unwrap_or_default())
}

/// Where a name was found.
pub enum Found {
    /// In this entity; the name is this argument.
    At(Scope, usize),
    /// Past a requirement that has no target yet.
    Unknown,
    /// Past an optional requirement that is left out.
    Nowhere,
}

pub fn get_from_entity(ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
    if args.first().and_then(Value::as_str) == Some(HOST) || !is_by_path(&call.op) {
        let Some(entity) = path::first_entity(ev, scope, args)? else { return Ok(Value::UNKNOWN) };
        return read_by_keyword(ev, scope, entity, call, args);
    }
    let Some(reached) = path::walk(ev, scope, args)? else { return Ok(Value::UNKNOWN) };
    ev.budget.owe(work::SLOT * reached.entities.len() as u64);
    let reads_state = facet_of(&call.op) == Facet::Attribute
        && reached.entities.iter().any(|entity| matches!(entity.owner, Owner::Relationship(..)));
    if reached.is_open || reached.is_repeated && reads_state {
        return check_reached(ev, scope, call, args, &reached).map(|()| Value::UNKNOWN);
    }
    let values = reached.entities.iter().map(|entity| read_from(ev, scope, *entity, call, args, reached.next));
    let mut values = values.collect::<Result<Vec<_>, _>>()?;
    if !reached.many {
        return Ok(values.pop().unwrap_or_default());
    }
    reference::note_listing(ev, scope, call);
    Ok(values.into())
}

/// Refuses a name that none of the entities has, at which a path may end.
fn check_reached(
    ev: &mut Evaluator,
    scope: Scope,
    call: &Call,
    args: &[Value],
    reached: &Reached,
) -> Result<(), Problem> {
    let mut outcome = Ok(());
    for &entity in &reached.entities {
        if call.op == Op::GetArtifact || entity::is_broken(ev, entity) {
            return Ok(());
        }
        match find(ev, scope, entity, &call.op, args, reached.next) {
            Ok(_) => return Ok(()),
            Err(problem) => outcome = Err(problem),
        }
    }
    outcome
}

/// `HOST` means the first node in the chain of hosts that has what is asked for, and has it set.
fn read_by_keyword(
    ev: &mut Evaluator,
    scope: Scope,
    entity: Scope,
    call: &Call,
    args: &[Value],
) -> Result<Value, Problem> {
    let (Some(HOST), Some(mut node)) = (args[0].as_str(), entity.node()) else {
        path::name_head(ev, scope, entity, 1);
        return read_from(ev, scope, entity, call, args, 1);
    };
    let mut refusal = Problem::new(Code::BadPath, format!("`{}` has no host", ev.instances.name(node))).at_index(0);
    let mut is_declared = false;
    let around = ev.instances.parents(scope.instance).map(|parent| parent.instance).chain([scope.instance]);
    let longest_chain: usize = around.map(|instance| ev[instance].unit.nodes.len()).sum();
    for _ in 0..longest_chain {
        node = match host::host_of(ev, node) {
            Host::Node(host) if ev.spend(work::HOST, call.at) => host,
            Host::None => break,
            _ => return Ok(Value::UNKNOWN),
        };
        match read_from(ev, scope, node.scope(), call, args, 1) {
            Ok(Value::Null) if is_unset(ev, node.scope(), call, args) => is_declared = true,
            Ok(value) => {
                path::name_head(ev, scope, node.scope(), 1);
                return Ok(value);
            }
            Err(problem) => refusal = problem,
        }
    }
    if is_declared { Ok(Value::Null) } else { Err(refusal) }
}

/// Whether a call reads a property of a host that neither the template nor its type gives a value.
fn is_unset(ev: &mut Evaluator, host: Scope, call: &Call, args: &[Value]) -> bool {
    let Ok(Found::At(holder, at)) = find(ev, host, host, &call.op, args, 1) else { return false };
    let slots = parts_of(&ev[holder.instance].unit, holder.owner).1;
    matches!(call.op, Op::GetProperty | Op::GetPropertyByPath)
        && slots.zip(args[at].as_str()).is_some_and(|(slots, name)| !slots.contains_key(name))
}

fn read_from(
    ev: &mut Evaluator,
    scope: Scope,
    entity: Scope,
    call: &Call,
    args: &[Value],
    first: usize,
) -> Result<Value, Problem> {
    let reads_state = call.op == Op::GetOperationOutput || facet_of(&call.op) == Facet::Attribute;
    let entity = if reads_state { relationship::sole_copy(ev, entity) } else { entity };
    let facet = match call.op {
        _ if entity::is_broken(ev, entity) => return Ok(Value::Invalid),
        Op::GetOperationOutput => return runtime::operation_output(ev, scope, entity, call, args),
        Op::GetArtifact => return runtime::artifact(ev, entity, args, first),
        _ => facet_of(&call.op),
    };
    let (holder, at) = match find(ev, scope, entity, &call.op, args, first)? {
        Found::At(holder, at) => (holder, at),
        Found::Unknown => return Ok(Value::UNKNOWN),
        Found::Nowhere => return Ok(Value::Null),
    };
    if facet == Facet::Attribute && args[at].as_text().is_some() {
        reference::refer_across(ev, scope, holder, call);
    }
    let (Some(name), Some(selected)) = (args[at].as_text(), relationship::selected(ev, holder)) else {
        return Ok(Value::UNKNOWN);
    };
    let holder = if entity::declaration(ev, selected, facet, name).is_some() { selected } else { holder };
    let schema = entity::declaration(ev, holder, facet, name).flatten();
    match facet {
        // What is left of a capability depends on relationships that only an orchestrator knows.
        _ if call.op == Op::AvailableAllocation => Ok(slot::unknown_of(ev, schema)),
        Facet::Property => read_property(ev, (scope, call), holder, name, schema, args, at + 1),
        Facet::Attribute => {
            let value = runtime::read_attribute(ev, holder, name, schema).map_err(|problem| problem.at_index(at))?;
            select::select(ev, value, schema, args, at + 1)
        }
    }
}

/// Finds the name at `first` in an entity, or the next name in the capability or requirement that it names.
fn find(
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
        ev.frame.note.head = None;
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
    let problem = Problem::new(code, format!("{} has no {} `{name}`", entity::described(ev, entity), facet.word()));
    if entity::declaration(ev, entity, Facet::Attribute, name).is_some() {
        return problem.help("it is an attribute: read it with `get_attribute`");
    }
    let mut names = entity::declared_names(ev, entity, facet);
    if let (Owner::Node(_), Some(node)) = (entity.owner, entity.node()) {
        names.extend(ev[node].capabilities.keys().chain(ev[node].requirements.iter().map(|it| &it.name)).cloned());
    }
    names::advise(ev, problem, name, names.iter())
}

fn read_property(
    ev: &mut Evaluator,
    (scope, call): (Scope, &Call),
    holder: Scope,
    name: &str,
    schema: Option<SchemaId>,
    args: &[Value],
    first: usize,
) -> Result<Value, Problem> {
    let unit = ev.unit(holder.instance);
    let holder = match holder.owner {
        Owner::Candidate(node, index, _) => holder.with(Owner::Relationship(node, index)),
        _ => holder,
    };
    let Some(slot) = parts_of(&unit, holder.owner).1.and_then(|slots| slots.get(name)) else {
        let to_select = holder.node().is_some_and(|node| ev[node].has_directive(Directive::Select));
        let unset = if to_select { slot::unknown_of(ev, schema) } else { Value::Null };
        return select::select(ev, unset, schema, args, first);
    };
    // Stepping into a literal before forcing it lets one field read its sibling.
    let (mut part, mut next) = (Slot { schema: slot.schema.or(schema), ..slot.clone() }, first);
    while let Some(inner) = args.get(next).and_then(|step| literal_part(&part.expr, step)) {
        let declared =
            select::schema_of_part(ev, part.schema, &args[next]).map_err(|problem| problem.at_index(next))?;
        (part.expr, part.schema, next) = (inner.clone(), declared.schema, next + 1);
    }
    // An IR keeps no schema with a constant, which therefore gets its units again below.
    let value = if next == first && slot.schema == part.schema {
        ev.force(holder, slot, Subject("property", name))
    } else {
        // Its faults are reported with the whole property.
        let raw = ev.afresh(|ev| ev.eval(holder, &part.expr));
        match part.schema {
            Some(schema) if !raw.is_null() && ev.frame.subject.is_none() => {
                slot::problems_of(ev, holder, &raw, schema).0
            }
            _ => raw,
        }
    };
    reference::refer_through(ev, scope, call, (holder, &slot.expr), first);
    select::select(ev, value, part.schema, args, next)
}

pub fn nodes_of_type(ev: &Evaluator, scope: Scope, args: &[Value]) -> Result<Value, Problem> {
    let Some(wanted) = name_at(args, 0, "a node type")? else { return Ok(Value::unknown(Kind::List)) };
    let unit = &ev[scope.instance].unit;
    let fitting = NodeIndex::all(unit).filter(|node| ev.session.catalog.derives_from(&node.of(unit).type_name, wanted));
    Ok(Value::list(fitting.map(|node| node.name(unit).into())))
}

pub fn relationship_index(ev: &Evaluator, scope: Scope) -> Value {
    match (scope.owner, scope.node()) {
        (Owner::Relationship(_, index), Some(node)) if ev[node].requirements.iter().all(|it| it.count.is_none()) => {
            Value::Int(entity::rank(ev, node, index) as i64)
        }
        _ => Value::unknown(Kind::Integer),
    }
}

fn is_by_path(op: &Op) -> bool {
    !matches!(op, Op::GetProperty | Op::GetAttribute | Op::GetOperationOutput)
}

fn facet_of(op: &Op) -> Facet {
    if matches!(op, Op::GetAttribute | Op::GetAttributeByPath) { Facet::Attribute } else { Facet::Property }
}
