//! What TOSCA's lookups read of the entity that they reach.

use super::entity::{Facet, parts_of};
use super::find::{Found, facet_of, find, is_by_path};
use super::host::Host;
use super::path::{HOST, Reached, SELF};
use super::reference::literal_part;
use super::{entity, habit, host, live, path, reference, relationship, runtime, select};
use crate::base::diag::{Code, Problem, message};
use crate::base::source::Span;
use crate::base::value::{Kind, SchemaId, Value};
use crate::base::work;
use crate::eval::engine::ledger::Item;
use crate::eval::engine::names::name_at;
use crate::eval::engine::scope::{NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{Evaluator, ledger, slot, waits};
use crate::eval::tosca::{allocation, count, pairing};
use crate::ir::{Call, Directive, Expr, Op, Slot};

/// The call that reads a property by a path from `SELF`, and what it gives: null if the path leads nowhere.
pub fn property_by_path(ev: &mut Evaluator, scope: Scope, path: &[Value], at: Span) -> (Expr, Value) {
    let args = [&[SELF.into()], path].concat();
    let expr = Expr::call(Op::GetPropertyByPath, args.iter().cloned().map(Expr::Const).collect(), at);
    let value = expr.as_call().and_then(|call| ev.afresh(|ev| get_from_entity(ev, scope, call, &args).ok()));
    (expr, value.unwrap_or_default())
}

pub fn get_from_entity(ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
    if args.first().and_then(Value::as_str) == Some(HOST) || !is_by_path(&call.op) {
        let own =
            habit::own_node(ev, scope, args).map_or_else(|| path::first_entity(ev, scope, args), |it| Ok(Some(it)));
        let Some(entity) = own? else { return Ok(short_of_its_end(ev, args)) };
        let entity = if ev.is_live() { live::instance_meant(ev, scope, entity) } else { entity };
        let value = read_by_keyword(ev, scope, entity, call, args);
        return value.or_else(|lack| habit::read_further(ev, scope, entity, call, args, lack));
    }
    let Some(reached) = path::walk(ev, scope, args)? else { return Ok(short_of_its_end(ev, args)) };
    ev.budget.owe(work::SLOT * reached.entities.len() as u64);
    if reached.is_any_of {
        return Ok(read_any_of(ev, scope, call, args, &reached));
    }
    let reads_state = facet_of(&call.op) == Facet::Attribute
        && reached.entities.iter().any(|entity| matches!(entity.owner, Owner::Relationship(..)));
    if reached.is_open || reached.is_repeated && reads_state {
        check_reached(ev, scope, call, args, &reached)?;
        return Ok(if reached.entities.is_empty() { Value::UNKNOWN } else { waits::unreached(ev) });
    }
    // An assertion would show the index and the count, but nothing of what is read.
    let is_secret_path = ev.is_handling_secret();
    let values = reached.entities.iter().map(|entity| read_from(ev, scope, *entity, call, args, reached.next));
    let mut values = values.collect::<Result<Vec<_>, _>>()?;
    if let Some((node, index)) = reached.presumed
        && values.iter().all(Value::is_known)
        && !count::presume_instance(ev, scope, (node, index), is_secret_path, call.at)
    {
        return Ok(Value::UNKNOWN);
    }
    if !reached.many {
        return Ok(values.pop().unwrap_or_default());
    }
    reference::note_listing(ev, scope, call);
    Ok(values.into())
}

/// Reads what stands for the instances that a path may lead to, for its edges and its term. It needs no fact of those.
fn read_any_of(ev: &mut Evaluator, scope: Scope, call: &Call, args: &[Value], reached: &Reached) -> Value {
    let note = ev.frame.note().clone();
    let read = |ev: &mut Evaluator, entity: &Scope| {
        waits::labelled(ev, None, |ev| read_from(ev, scope, *entity, call, args, reached.next).unwrap_or_default())
    };
    let possible = Value::list(reached.entities.iter().map(|entity| read(ev, entity)));
    waits::note_read(ev, &possible);
    *ev.frame.note() = note;
    Value::UNKNOWN
}

/// The value of a lookup that has stopped. With all its arguments known, it mostly reads what lies outside the service.
fn short_of_its_end(ev: &mut Evaluator, args: &[Value]) -> Value {
    if args.iter().any(Value::is_opaque) { waits::unreached(ev) } else { Value::UNKNOWN }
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
    let guest = ev.instances.name(node);
    let mut refusal = Problem::new(Code::BadPath, message!("`{guest}` has no host")).at_index(0);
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

pub(super) fn read_from(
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
        Found::Unknown => return Ok(short_of_its_end(ev, args)),
        Found::Nowhere => return Ok(Value::Null),
    };
    if facet == Facet::Attribute && args[at].as_text().is_some() {
        reference::refer_across(ev, scope, holder, call);
    }
    let (Some(name), Some(selected)) = (args[at].as_text(), relationship::selected(ev, holder)) else {
        return Ok(short_of_its_end(ev, args));
    };
    let holder = if entity::declaration(ev, selected, facet, name).is_some() { selected } else { holder };
    super::reached::note(ev, scope, call, holder, at);
    let schema = entity::declaration(ev, holder, facet, name).flatten();
    match facet {
        // What is left of a capability depends on relationships that only a deployment has.
        _ if call.op == Op::AvailableAllocation => {
            let left = if ev.is_live() { allocation::available(ev, holder, name) } else { None };
            Ok(left.unwrap_or_else(|| slot::unknown_of(ev, schema)))
        }
        Facet::Property => read_property(ev, (scope, call), holder, name, schema, args, at + 1),
        Facet::Attribute => {
            let value = runtime::read_attribute(ev, holder, name, schema).map_err(|problem| problem.at_index(at))?;
            select::select(ev, value, schema, args, at + 1)
        }
    }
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
    let is_reported = ev.is_live() && live::is_selected(ev, holder);
    if is_reported && let Some(reported) = ledger::fact(ev, holder, Item::Property(name.into())) {
        return select::select(ev, reported, schema, args, first);
    }
    let Some(slot) = parts_of(&unit, holder.owner).1.and_then(|slots| slots.get(name)) else {
        let to_select = holder.node().is_some_and(|node| ev[node].has_directive(Directive::Select));
        let unset = match (is_reported, to_select && !ev.is_live()) {
            (true, _) => live::awaited(ev, holder, ["properties".into(), name.into()], schema),
            (_, true) => slot::unknown_of(ev, schema),
            _ => Value::Null,
        };
        return select::select(ev, unset, schema, args, first);
    };
    // Stepping into a literal before forcing it lets one field read its sibling. For any other reader a computed step
    // counts as all that it might choose, so that edges do not depend on when it is known.
    let is_live = ev.is_live();
    let is_taken = |next: usize| is_live || !call.args.get(next).is_some_and(Expr::has_calls) || slot.expr.holds(call);
    let step_at = |next: usize| args.get(next).filter(|_| is_taken(next));
    let (mut part, mut next) = (Slot { schema: slot.schema.or(schema), ..slot.clone() }, first);
    while let Some(inner) = step_at(next).and_then(|step| literal_part(&part.expr, step)) {
        let declared =
            select::schema_of_part(ev, part.schema, &args[next]).map_err(|problem| problem.at_index(next))?;
        (part.expr, part.schema, next) = (inner.clone(), declared.schema, next + 1);
    }
    // An IR keeps no schema with a constant, which therefore gets its units again below.
    let value = if next == first && slot.schema == part.schema {
        ev.force(holder, slot, Subject("property", name))
    } else {
        // Its faults are reported with the whole property.
        let answer = ev.afresh(|ev| ev.answer(|ev| ev.eval(holder, &part.expr)));
        let raw = ev.read(answer);
        match part.schema {
            Some(schema) if !raw.is_null() && ev.frame.subject.is_none() => {
                slot::problems_of(ev, holder, &raw, schema).0
            }
            Some(_) => raw,
            None => slot::untyped(raw),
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

pub fn relationship_index(ev: &mut Evaluator, scope: Scope) -> Value {
    match (scope.owner, scope.node()) {
        (Owner::Relationship(_, index), Some(node)) if ev.is_live() => {
            let unit = ev.unit(node.instance);
            let name = &node.index.of(&unit).requirements[index as usize].name;
            let earlier = entity::requirements_named(&unit, node.index, name).take_while(|other| *other < index);
            let before: Option<u32> = earlier.map(|other| pairing::relationships(ev, node, other)).sum();
            before.map_or(Value::unknown(Kind::Integer), |before| i64::from(before + scope.repeat).into())
        }
        (Owner::Relationship(_, index), Some(node)) if ev[node].requirements.iter().all(|it| it.count.is_none()) => {
            Value::Int(entity::rank(ev, node, index) as i64)
        }
        _ => Value::unknown(Kind::Integer),
    }
}
