//! The generated workflows of TOSCA, for each instance.
//!
//! It follows the recipes and the order of the IR's own, which has one step for all instances of a node, and none
//! where the deployer provides the thing.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lifecycle::{Call, STANDARD};
use super::precedence::{Member, Part, Precedence, fixed_members, members};
use super::{Progress, Schedule, StrandId, VertexId, Work, lifecycle, precedence};
use crate::base::sort;
use crate::base::value::Text;
use crate::deploy::id::Deed;
use crate::deploy::job::Stall;
use crate::deploy::standing;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner, Scope};
use crate::eval::tosca::lookup::entity;
use crate::eval::tosca::lookup::live::{is_declared_attribute, is_selected};
use crate::eval::tosca::pairing::Link;
use crate::eval::tosca::workflow::{Phase, Recipe, implemented};
use crate::eval::tosca::{count, operations};

const CONFIGURE: &str = "Configure";

/// The relationships with operations that end in a unit, as far as they are known from the start.
#[derive(Default)]
pub(super) struct Arrivals {
    by_target: FxHashMap<NodeId, Vec<Link>>,
    /// The nodes whose relationships these are.
    sources: FxHashSet<NodeIndex>,
}

fn arrivals(ev: &mut Evaluator, schedule: &mut Schedule, instance: InstanceId) -> Rc<Arrivals> {
    let all = schedule.arrivals.entry(instance).or_insert_with(|| {
        let (unit, mut all) = (ev.unit(instance), Arrivals::default());
        let has_operations =
            |source: &NodeIndex| source.of(&unit).requirements.iter().any(|it| !it.relationship.interfaces.is_empty());
        for source in NodeIndex::all(&unit).filter(has_operations) {
            let Some(members) = fixed_members(ev, instance.node(source)) else { continue };
            all.sources.insert(source);
            for link in members.into_iter().flat_map(|member| member.links) {
                all.by_target.entry(link.target).or_default().push(link);
            }
        }
        Rc::new(all)
    });
    all.clone()
}

/// Adds a unit's workflow, and gives the vertices with which it ends.
pub(super) fn unit(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    strand: StrandId,
    instance: InstanceId,
    recipe: &'static Recipe,
) -> Vec<VertexId> {
    let Precedence { parts, earlier } = precedence::of(ev, instance, recipe.is_reversed);
    let mut weaver = Weaver::new(ev, schedule, strand, instance, recipe);
    let mut ends = FxHashMap::<NodeId, VertexId>::default();
    let mut all = Vec::new();
    for Part { nodes, members } in parts {
        let before = |node: &NodeId| {
            Vec::from_iter(earlier.get(node).into_iter().flatten().filter_map(|first| ends.get(first).copied()))
        };
        let start = weaver.schedule.join(strand, nodes.iter().flat_map(before).collect());
        let end = match members {
            None => Some(weaver.schedule.add(strand, Work::Nodes(nodes[..].into(), recipe), start)),
            Some(mut members) if nodes.len() > 1 => weaver.together(&mut members, start),
            Some(mut members) => {
                for member in &mut members[0] {
                    let own = if member.node.copy.is_some() { before(&member.node) } else { Vec::new() };
                    member.cursor = weaver.schedule.join(strand, start.into_iter().chain(own).collect());
                }
                let end = weaver.apart(&mut members[0]);
                ends.extend(members[0].iter().filter_map(|member| Some((member.node, member.cursor?))));
                end.or(start)
            }
        };
        ends.extend(nodes.iter().filter_map(|node| Some((*node, end?))));
        all.extend(end);
    }
    all
}

/// Adds the part of some nodes, or of one instance, in the place of `vertex`.
pub(super) fn late(
    ev: &mut Evaluator,
    schedule: &mut Schedule,
    (vertex, strand): (VertexId, StrandId),
    nodes: &[NodeId],
    recipe: &'static Recipe,
) -> Result<Progress, Stall> {
    let (mut all, mut has_grown) = (Vec::new(), false);
    for &node in nodes {
        if !schedule.removes || standing::is_begun(ev, node) {
            has_grown |= count::settle(ev, node);
            all.push(members(ev, node)?);
        }
    }
    let mut weaver = Weaver::new(ev, schedule, strand, nodes[0].instance, recipe);
    let end = if let [only] = &mut all[..] { weaver.apart(only) } else { weaver.together(&mut all, None) };
    schedule.turn_into(vertex, Work::Join, end);
    Ok(if has_grown { Progress::Grown } else { Progress::Made })
}

struct Weaver<'w, 'a, 'l> {
    ev: &'w mut Evaluator<'a, 'l>,
    schedule: &'w mut Schedule,
    strand: StrandId,
    recipe: &'static Recipe,
    arrivals: Rc<Arrivals>,
    /// Simple Profile 1.3 §7.2.3.1: a host runs one step at a time. This is the last that each has.
    last_on_host: FxHashMap<NodeId, VertexId>,
    /// What the step at hand has added to each host.
    on_host: Vec<(NodeId, VertexId)>,
}

impl<'w, 'a, 'l> Weaver<'w, 'a, 'l> {
    fn new(
        ev: &'w mut Evaluator<'a, 'l>,
        schedule: &'w mut Schedule,
        strand: StrandId,
        instance: InstanceId,
        recipe: &'static Recipe,
    ) -> Self {
        let arrivals = if recipe.is_reversed { Rc::default() } else { arrivals(ev, schedule, instance) };
        Self { ev, schedule, strand, recipe, arrivals, last_on_host: FxHashMap::default(), on_host: Vec::new() }
    }

    /// Takes each instance of a node through the phases on its own. Gives the end of them all.
    fn apart(&mut self, members: &mut [Member]) -> Option<VertexId> {
        self.missed_arrivals(members);
        self.recipe.phases.iter().for_each(|phase| self.phase(members, *phase));
        self.end_of(members)
    }

    /// Takes the nodes of a cycle through each phase together.
    fn together(&mut self, nodes: &mut [Vec<Member>], mut cursor: Option<VertexId>) -> Option<VertexId> {
        for phase in std::iter::once(None).chain(self.recipe.phases.iter().map(Some)) {
            for members in nodes.iter_mut() {
                members.iter_mut().for_each(|member| member.cursor = cursor);
                match phase {
                    Some(phase) => self.phase(members, *phase),
                    None => self.missed_arrivals(members),
                }
                cursor = self.end_of(members).or(cursor);
            }
        }
        cursor
    }

    fn end_of(&mut self, members: &[Member]) -> Option<VertexId> {
        self.schedule.join(self.strand, members.iter().filter_map(|member| member.cursor).collect())
    }

    fn phase(&mut self, members: &mut [Member], phase: Phase) {
        match phase {
            _ if !self.schedule.pay(self.ev) => {}
            Phase::Lifecycle(operation) => {
                members.iter_mut().for_each(|member| self.lifecycle(member, operation));
                self.end_step();
            }
            Phase::Outgoing(operation) => self.relationships(members, operation, |member| member.links.clone()),
            Phase::Incoming(operation) => {
                let arrivals = self.arrivals.clone();
                self.relationships(members, operation, |it| {
                    arrivals.by_target.get(&it.node).cloned().unwrap_or_default()
                });
            }
        }
    }

    /// A target that lies outside, or that was deployed before its source's instances were known, has not done its
    /// side of a relationship. That is made up for before the source is created.
    fn missed_arrivals(&mut self, members: &mut [Member]) {
        let arrivals = self.arrivals.clone();
        for phase in self.recipe.phases {
            let Phase::Incoming(operation) = phase else { continue };
            self.relationships(members, operation, |Member { node, links, .. }| {
                let is_missed =
                    |link: &Link| link.target.instance != node.instance || !arrivals.sources.contains(&node.index);
                links.iter().copied().filter(is_missed).collect()
            });
        }
    }

    fn lifecycle(&mut self, member: &mut Member, operation: &'static str) {
        let (scope, unit) = (member.node.scope(), self.ev.unit(member.node.instance));
        let found = implemented(&self.ev.session.catalog, &member.node.index.of(&unit).interfaces, STANDARD, operation);
        let interface = &found.map_or(Text::new_static(STANDARD), |(name, _)| name.clone());
        let call = Call { scope, interface, operation, passed: None, is_generated: true };
        let stays =
            self.recipe.is_reversed && (is_selected(self.ev, scope) || !standing::is_begun(self.ev, member.node));
        let has_state = !stays && is_declared_attribute(self.ev, scope, "state");
        let [during, after] = lifecycle::states(operation).map(|state| {
            has_state.then(|| Work::State { of: scope, state: Text::new_static(state), is_written: false })
        });
        if let Some((strand, work)) = lifecycle::work(self.ev, self.schedule, self.strand, call) {
            let host = self.host_of(&work);
            let mut before = Vec::from_iter(
                member.cursor.into_iter().chain(host.and_then(|it| self.last_on_host.get(&it).copied())),
            );
            if let Some(during) = during {
                before = vec![self.schedule.add(self.strand, during, before)];
            }
            let vertex = self.schedule.add(strand, work, before);
            self.on_host.extend(host.map(|host| (host, vertex)));
            member.cursor = Some(vertex);
        }
        if let Some(after) = after {
            member.cursor = Some(self.schedule.add(self.strand, after, member.cursor));
        }
    }

    /// Each requirement is a step. In it the sources go side by side, and the relationships of one take turns.
    fn relationships(
        &mut self,
        members: &mut [Member],
        operation: &'static str,
        links_of: impl Fn(&Member) -> Vec<Link>,
    ) {
        let mut all = Vec::new();
        for (position, member) in members.iter().enumerate() {
            for Link { scope, .. } in links_of(member) {
                all.extend(self.relationship_job(scope, operation).map(|work| (scope, position, work)));
            }
        }
        let step =
            |scope: &Scope| if let Owner::Relationship(node, index) = scope.owner { Some((node, index)) } else { None };
        sort::by_key(&mut all, |(scope, ..)| (step(scope), scope.copy, scope.repeat));
        for jobs in all.chunk_by(|a, b| a.0.owner == b.0.owner) {
            let (mut added, mut last) = (Vec::new(), None);
            for (scope, position, work) in jobs {
                let host = self.host_of(work);
                let turn = last.filter(|(copy, _)| *copy == scope.copy).map(|(_, vertex)| vertex);
                let before =
                    [members[*position].cursor, turn, host.and_then(|host| self.last_on_host.get(&host).copied())];
                let vertex = self.schedule.add(self.strand, work.clone(), before.into_iter().flatten());
                self.on_host.extend(host.map(|host| (host, vertex)));
                added.push((*position, vertex));
                last = Some((scope.copy, vertex));
            }
            sort::ascending(&mut added);
            for own in added.chunk_by(|a, b| a.0 == b.0) {
                members[own[0].0].cursor = self.schedule.join(self.strand, own.iter().map(|(_, it)| *it).collect());
            }
            self.end_step();
        }
    }

    fn relationship_job(&self, scope: Scope, operation: &'static str) -> Option<Work> {
        let interfaces = entity::interfaces_of(&self.ev[scope.instance].unit, scope.owner)?;
        let (interface, _) = implemented(&self.ev.session.catalog, interfaces, CONFIGURE, operation)?;
        Some(Work::Job(scope, Deed::Run { interface: interface.clone(), operation: Text::new_static(operation) }, None))
    }

    fn host_of(&mut self, work: &Work) -> Option<NodeId> {
        let Work::Job(scope, Deed::Run { interface, operation }, _) = work else { return None };
        let unit = self.ev.unit(scope.instance);
        let found = entity::interfaces_of(&unit, scope.owner)?.get(interface)?.operations.get(operation)?;
        let implementation = found.implementation.as_ref().filter(|it| it.host.is_some())?;
        operations::host_instance(self.ev, *scope, operation, implementation)
    }

    fn end_step(&mut self) {
        let mut by_host = IndexMap::<_, Vec<_>>::new();
        self.on_host.drain(..).for_each(|(host, vertex)| by_host.entry(host).or_default().push(vertex));
        for (host, vertices) in by_host {
            self.last_on_host.extend(self.schedule.join(self.strand, vertices).map(|end| (host, end)));
        }
    }
}
