//! What TOSCA's lookups read of the entity that they reach.

use super::entity::{Facet, parts_of, requirements_named};
use super::name_at;
use super::path::{HOST, Reached, SELF};
use super::reference::literal_part;
use crate::base::diag::Code;
use crate::base::value::{Kind, SchemaId, Value};
use crate::eval::matching::Host;
use crate::eval::problem::Problem;
use crate::eval::scope::{NodeIndex, Owner, Scope};
use crate::eval::slot::Subject;
use crate::eval::{Evaluator, work};
use crate::ir::{Call, Directive, Node, Op, Slot};

/// Where a name was found.
enum Found {
    /// In this entity; the name is this argument.
    At(Scope, usize),
    /// Past a requirement that has no target yet.
    Unknown,
    /// Past an optional requirement that is left out.
    Nowhere,
}

impl Evaluator<'_, '_> {
    pub(super) fn get_from_entity(&mut self, scope: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
        if args.first().and_then(Value::as_str) == Some(HOST) || !is_by_path(&call.op) {
            let Some(entity) = self.first_entity(scope, args)? else { return Ok(Value::UNKNOWN) };
            return self.read_by_keyword(scope, entity, call, args);
        }
        let Some(reached) = self.walk(scope, args)? else { return Ok(Value::UNKNOWN) };
        self.owe(work::SLOT * reached.entities.len() as u64);
        let reads_state = facet_of(&call.op) == Facet::Attribute
            && reached.entities.iter().any(|entity| matches!(entity.owner, Owner::Relationship(..)));
        if reached.is_open || reached.is_repeated && reads_state {
            return self.check_reached(scope, call, args, &reached).map(|()| Value::UNKNOWN);
        }
        let values = reached.entities.iter().map(|entity| self.read_from(scope, *entity, call, args, reached.next));
        let mut values = values.collect::<Result<Vec<_>, _>>()?;
        if !reached.many {
            return Ok(values.pop().unwrap_or_default());
        }
        self.note_listing(scope, call);
        Ok(values.into())
    }

    /// Refuses a name that none of the entities has, at which a path may end.
    fn check_reached(&mut self, scope: Scope, call: &Call, args: &[Value], reached: &Reached) -> Result<(), Problem> {
        let mut outcome = Ok(());
        for &entity in &reached.entities {
            if call.op == Op::GetArtifact || self.is_broken(entity) {
                return Ok(());
            }
            match self.find(scope, entity, &call.op, args, reached.next) {
                Ok(_) => return Ok(()),
                Err(problem) => outcome = Err(problem),
            }
        }
        outcome
    }

    /// `HOST` means the first node in the chain of hosts that has what is asked for, and has it set.
    fn read_by_keyword(&mut self, scope: Scope, entity: Scope, call: &Call, args: &[Value]) -> Result<Value, Problem> {
        let (Some(HOST), Some(mut node)) = (args[0].as_str(), entity.node()) else {
            self.name_head(scope, entity, 1);
            return self.read_from(scope, entity, call, args, 1);
        };
        let mut refusal = Problem::new(Code::BadPath, format!("`{}` has no host", self.node_name(node))).at_index(0);
        let mut is_declared = false;
        let around = self.parents(scope.instance).map(|parent| parent.instance).chain([scope.instance]);
        let longest_chain: usize = around.map(|instance| self[instance].unit.nodes.len()).sum();
        for _ in 0..longest_chain {
            node = match self.host(node) {
                Host::Node(host) if self.spend(work::HOST, call.at) => host,
                Host::None => break,
                _ => return Ok(Value::UNKNOWN),
            };
            match self.read_from(scope, node.scope(), call, args, 1) {
                Ok(Value::Null) if self.is_unset(node.scope(), call, args) => is_declared = true,
                Ok(value) => {
                    self.name_head(scope, node.scope(), 1);
                    return Ok(value);
                }
                Err(problem) => refusal = problem,
            }
        }
        if is_declared { Ok(Value::Null) } else { Err(refusal) }
    }

    /// Whether a call reads a property of a host that neither the template nor its type gives a value.
    fn is_unset(&mut self, host: Scope, call: &Call, args: &[Value]) -> bool {
        let Ok(Found::At(holder, at)) = self.find(host, host, &call.op, args, 1) else { return false };
        let slots = parts_of(&self[holder.instance].unit, holder.owner).1;
        matches!(call.op, Op::GetProperty | Op::GetPropertyByPath)
            && slots.zip(args[at].as_str()).is_some_and(|(slots, name)| !slots.contains_key(name))
    }

    fn read_from(
        &mut self,
        scope: Scope,
        entity: Scope,
        call: &Call,
        args: &[Value],
        first: usize,
    ) -> Result<Value, Problem> {
        let reads_state = call.op == Op::GetOperationOutput || facet_of(&call.op) == Facet::Attribute;
        let entity = if reads_state { self.sole_copy(entity) } else { entity };
        let facet = match call.op {
            _ if self.is_broken(entity) => return Ok(Value::Invalid),
            Op::GetOperationOutput => return self.operation_output(scope, entity, call, args),
            Op::GetArtifact => return self.artifact(entity, args, first),
            _ => facet_of(&call.op),
        };
        let (holder, at) = match self.find(scope, entity, &call.op, args, first)? {
            Found::At(holder, at) => (holder, at),
            Found::Unknown => return Ok(Value::UNKNOWN),
            Found::Nowhere => return Ok(Value::Null),
        };
        if facet == Facet::Attribute && args[at].as_text().is_some() {
            self.refer_across(scope, holder, call);
        }
        let (Some(name), Some(selected)) = (args[at].as_text(), self.selected(holder)) else {
            return Ok(Value::UNKNOWN);
        };
        let holder = if self.declaration(selected, facet, name).is_some() { selected } else { holder };
        let schema = self.declaration(holder, facet, name).flatten();
        match facet {
            // What is left of a capability depends on relationships that only an orchestrator knows.
            _ if call.op == Op::AvailableAllocation => Ok(self.unknown_of(schema)),
            Facet::Property => self.read_property((scope, call), holder, name, schema, args, at + 1),
            Facet::Attribute => {
                let value = self.read_attribute(holder, name, schema).map_err(|problem| problem.at_index(at))?;
                self.select(value, schema, args, at + 1)
            }
        }
    }

    /// Finds the name at `first` in an entity, or the next name in the capability or requirement that it names.
    fn find(&mut self, scope: Scope, entity: Scope, op: &Op, args: &[Value], first: usize) -> Result<Found, Problem> {
        let facet = facet_of(op);
        let Some(name) = name_at(args, first, if facet == Facet::Property { "a property" } else { "an attribute" })?
        else {
            return Ok(Found::Unknown);
        };
        let own = self.declaration(entity, facet, name).is_some();
        // A path of 2.0 leaves a node only by a keyword. And what a name means must not depend on a match.
        let stays = own && (is_by_path(op) || self.has_matched_requirement(entity, name));
        let through = match args.get(first + 1) {
            Some(_) if !stays => self.find_through(entity, facet, name, args, first + 1),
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
        if let Some(Ok(found)) = other.map(|other| self.find(other, other, op, args, first)) {
            self.note.head = None;
            return Ok(found);
        }
        Err(self.undeclared(entity, facet, name).at_index(first))
    }

    fn has_matched_requirement(&self, entity: Scope, name: &str) -> bool {
        entity.node().is_some_and(|node| self[node].requirements.iter().any(|it| it.matching && it.name == name))
    }

    /// Nothing if `part` is neither a capability nor a requirement of the entity.
    fn find_through(
        &mut self,
        entity: Scope,
        facet: Facet,
        part: &str,
        args: &[Value],
        at: usize,
    ) -> Option<Result<Found, Problem>> {
        let Owner::Node(node) = entity.owner else { return None };
        let unit = self.unit(entity.instance);
        let capability = self.capability_named(node.of(&unit), part);
        // Of several assignments of a requirement, an index may pick one.
        let rank = args[at].as_int().filter(|_| capability.is_none() && at + 1 < args.len());
        let rank = rank.and_then(|rank| usize::try_from(rank).ok());
        let at = at + usize::from(rank.is_some());
        let mut holders = Vec::from_iter(capability.map(|index| entity.with(Owner::Capability(node, index))));
        let mut open = false;
        if requirements_named(&unit, node, part).next().is_some()
            || holders.is_empty() && self.declares_requirement(entity, part)
        {
            let (all, position) = (self.relationships(entity, node, part), rank.unwrap_or(0));
            match all.first.get(position) {
                Some(&relationship) => {
                    let end = self.end_of(relationship);
                    holders.extend(end.into_iter().flat_map(|end| end.capability().into_iter().chain([end.node])));
                    let has_no_state = facet == Facet::Attribute && self.is_repeated(relationship, position);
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
        if let Some(holder) = holders.iter().find(|holder| self.declaration(**holder, facet, name).is_some()) {
            return Some(Ok(Found::At(*holder, at)));
        }
        if open || holders.iter().any(|holder| self.is_broken(*holder)) {
            return Some(Ok(Found::Unknown));
        }
        // The target of a requirement may be asked for one of its own capabilities.
        let target =
            holders.iter().find(|holder| matches!(holder.owner, Owner::Node(_))).filter(|_| at + 1 < args.len());
        let further = target.and_then(|target| self.find_through(*target, facet, name, args, at + 1));
        further.or_else(|| {
            let names: Vec<_> = holders.iter().flat_map(|holder| self.declared_names(*holder, facet)).collect();
            Some(Err(self.advise(self.undeclared(holders[0], facet, name), name, names.iter()).at_index(at)))
        })
    }

    /// The position of the capability that has this name, or else a type of this name.
    fn capability_named(&self, node: &Node, name: &str) -> Option<u32> {
        let by_type =
            || node.capabilities.values().position(|it| self.session.catalog.derives_from(&it.type_name, name));
        node.capabilities.get_index_of(name).or_else(by_type).map(|index| index as u32)
    }

    pub(super) fn declares_requirement(&self, entity: Scope, name: &str) -> bool {
        let (type_name, _) = parts_of(&self[entity.instance].unit, entity.owner);
        type_name
            .and_then(|name| self.session.catalog.types.get(name))
            .is_some_and(|info| info.requirements.iter().any(|other| other == name))
    }

    fn undeclared(&self, entity: Scope, facet: Facet, name: &str) -> Problem {
        let code = if facet == Facet::Property { Code::UnknownProperty } else { Code::UnknownAttribute };
        let problem = Problem::new(code, format!("{} has no {} `{name}`", self.described(entity), facet.word()));
        if self.declaration(entity, Facet::Attribute, name).is_some() {
            return problem.help("it is an attribute: read it with `get_attribute`");
        }
        let mut names = self.declared_names(entity, facet);
        if let (Owner::Node(_), Some(node)) = (entity.owner, entity.node()) {
            names.extend(
                self[node].capabilities.keys().chain(self[node].requirements.iter().map(|it| &it.name)).cloned(),
            );
        }
        self.advise(problem, name, names.iter())
    }

    fn read_property(
        &mut self,
        (scope, call): (Scope, &Call),
        holder: Scope,
        name: &str,
        schema: Option<SchemaId>,
        args: &[Value],
        first: usize,
    ) -> Result<Value, Problem> {
        let unit = self.unit(holder.instance);
        let holder = match holder.owner {
            Owner::Candidate(node, index, _) => holder.with(Owner::Relationship(node, index)),
            _ => holder,
        };
        let Some(slot) = parts_of(&unit, holder.owner).1.and_then(|slots| slots.get(name)) else {
            let to_select = holder.node().is_some_and(|node| self[node].has_directive(Directive::Select));
            let unset = if to_select { self.unknown_of(schema) } else { Value::Null };
            return self.select(unset, schema, args, first);
        };
        // Stepping into a literal before forcing it lets one field read its sibling.
        let (mut part, mut next) = (Slot { schema: slot.schema.or(schema), ..slot.clone() }, first);
        while let Some(inner) = args.get(next).and_then(|step| literal_part(&part.expr, step)) {
            let declared = self.schema_of_part(part.schema, &args[next]).map_err(|problem| problem.at_index(next))?;
            (part.expr, part.schema, next) = (inner.clone(), declared.schema, next + 1);
        }
        // An IR keeps no schema with a constant, which therefore gets its units again below.
        let value = if next == first && slot.schema == part.schema {
            self.force(holder, slot, Subject("property", name))
        } else {
            // Its faults are reported with the whole property.
            let raw = self.afresh(|this| this.eval(holder, &part.expr));
            match part.schema {
                Some(schema) if !raw.is_null() && self.frame.subject.is_none() => {
                    self.problems_of(holder, &raw, schema).0
                }
                _ => raw,
            }
        };
        self.refer_through(scope, call, (holder, &slot.expr), first);
        self.select(value, part.schema, args, next)
    }

    pub(super) fn nodes_of_type(&self, scope: Scope, args: &[Value]) -> Result<Value, Problem> {
        let Some(wanted) = name_at(args, 0, "a node type")? else { return Ok(Value::unknown(Kind::List)) };
        let unit = &self[scope.instance].unit;
        let fitting =
            NodeIndex::all(unit).filter(|node| self.session.catalog.derives_from(&node.of(unit).type_name, wanted));
        Ok(Value::list(fitting.map(|node| node.name(unit).into())))
    }

    pub(super) fn node_index(&self, scope: Scope) -> Value {
        match (scope.copy, scope.node()) {
            (Some(copy), _) => i64::from(copy).into(),
            (None, Some(node)) if self[node].count.is_none() => Value::Int(0),
            _ => Value::unknown(Kind::Integer),
        }
    }

    pub(super) fn relationship_index(&self, scope: Scope) -> Value {
        match (scope.owner, scope.node()) {
            (Owner::Relationship(_, index), Some(node))
                if self[node].requirements.iter().all(|it| it.count.is_none()) =>
            {
                Value::Int(self.rank(node, index) as i64)
            }
            _ => Value::unknown(Kind::Integer),
        }
    }
}

fn is_by_path(op: &Op) -> bool {
    !matches!(op, Op::GetProperty | Op::GetAttribute | Op::GetOperationOutput)
}

fn facet_of(op: &Op) -> Facet {
    if matches!(op, Op::GetAttribute | Op::GetAttributeByPath) { Facet::Attribute } else { Facet::Property }
}
