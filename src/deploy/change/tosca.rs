//! The tasks of a change in TOSCA: OLD's `undeploy` and then NEW's `deploy`, on just the nodes that change (2.0 §4.4).
//!
//! A node goes before anything can tell whether what it reads will differ. So what may happen is made to happen.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Errors, NEW, OLD, Sieves, inherit};
use crate::base::address::Address;
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::deploy::id::{Deed, Fingerprint, Series};
use crate::deploy::job::Job;
use crate::deploy::plan::model::{Action, Plan, Relationship};
use crate::deploy::plan::{Both, Past};
use crate::deploy::run::Run;
use crate::deploy::{DEPLOY, UNDEPLOY, standing};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, Owner, Scope};
use crate::eval::live::{self, Service};
use crate::eval::tosca::lookup::relationship;
use crate::ir::{Language, Unit};

/// How much of a node is undeployed, and deployed again.
enum Extent {
    Relationships(Vec<Relationship>),
    AllButItself,
    All,
}

struct Extents {
    by_node: FxHashMap<Address, (Extent, bool)>,
    unasked: Rc<FxHashSet<Address>>,
}

/// Also tells how many tasks there are at least.
pub fn sieves(
    services: &Both<Rc<RefCell<Service>>>,
    plan: &Plan,
    past: &Past,
    unasked: Rc<FxHashSet<Address>>,
) -> Result<(Sieves, usize), Errors> {
    let by_node = plan.changes.iter().map(|change| {
        let extent = match (change.action, &change.only_relationships) {
            (Action::Update, Some(relationships)) => Extent::Relationships(relationships.clone()),
            (Action::Update, None) => Extent::AllButItself,
            _ => Extent::All,
        };
        (change.node.clone(), (extent, change.certain))
    });
    let extents = Rc::new(Extents { by_node: by_node.collect(), unasked });
    let mut tasks = 0;
    for side in [OLD, NEW].into_iter().filter(|_| !plan.changes.is_empty()) {
        tasks += count(&mut services[side].borrow_mut(), side, &extents, past).map_err(|error| (side, vec![*error]))?;
    }
    let new = services[NEW].clone();
    let sieves: Sieves = Box::new(move |side| {
        if side == NEW {
            new.borrow_mut().ask(|ev| extents.forget_removed(ev));
        }
        let extents = extents.clone();
        Box::new(move |ev, job| Ok(extents.gives_task(ev, job, side)))
    });
    Ok((sieves, tasks))
}

impl Extents {
    fn forget_removed(&self, ev: &mut Evaluator) {
        for (address, _) in self.by_node.iter().filter(|(_, (extent, _))| matches!(extent, Extent::All)) {
            live::find(ev, address).into_iter().for_each(|node| standing::remove(ev, node));
        }
    }

    /// What belongs to no node goes with the one around its unit.
    fn of(&self, ev: &Evaluator, scope: Scope) -> Option<&(Extent, bool)> {
        self.by_node.get(&ev.instances.address(scope.node().or(ev[scope.instance].parent)?))
    }

    fn gives_task(&self, ev: &mut Evaluator, job: &mut Job, side: usize) -> bool {
        let (node, own) = (job.scope.node(), if side == OLD { "delete" } else { "create" });
        if side == OLD && node.is_some_and(|node| !standing::is_begun(ev, node)) {
            return false;
        }
        let is_provided = matches!(job.deed, Deed::Create | Deed::Select);
        let is_of_the_node = job.scope.as_node().is_some();
        match self.of(ev, job.scope).map(|(extent, _)| extent) {
            Some(Extent::All) => true,
            Some(Extent::AllButItself) => match &job.deed {
                _ if node.is_none() => false,
                Deed::Run { operation, .. } => !is_of_the_node || operation != own,
                Deed::Create => {
                    job.deed = Deed::Update;
                    true
                }
                _ => false,
            },
            Some(Extent::Relationships(changed)) if !is_of_the_node => {
                key_of(ev, job.scope).is_some_and(|key| is_among(&key, changed))
            }
            _ if is_provided && node.is_some_and(|node| self.unasked.contains(&ev.instances.address(node))) => {
                job.deed = Deed::Select;
                true
            }
            // An instance that only a new fact has brought.
            None => side == NEW && node.is_some_and(|node| self.is_further(ev, node)),
            Some(_) => false,
        }
    }

    /// Whether a plan that did not know a node's `count` has passed over this instance, or over one around it.
    fn is_further(&self, ev: &Evaluator, node: NodeId) -> bool {
        let mut way = std::iter::once(node).chain(ev.instances.parents(node.instance));
        way.any(|node| {
            let is_planned = |node| self.by_node.contains_key(&ev.instances.address(node));
            node.copy.is_some() && !is_planned(node) && is_planned(node.template())
        })
    }
}

fn key_of(ev: &mut Evaluator, scope: Scope) -> Option<Relationship> {
    let (Owner::Relationship(_, index), Some(node)) = (scope.owner, scope.node()) else { return None };
    let target = relationship::end_of(ev, scope).and_then(|end| end.node.node()).map(|it| ev.instances.address(it));
    Some(Relationship { requirement: ev[node].requirements[index as usize].name.clone(), target })
}

/// A plan that does not know the instances of a target names the node as a whole.
fn is_among(key: &Relationship, changed: &[Relationship]) -> bool {
    let whole = Relationship { target: key.target.as_ref().map(|it| it.without_last_index()), ..key.clone() };
    changed.binary_search(key).is_ok() || changed.binary_search(&whole).is_ok()
}

/// Runs a workflow dry. A written one may go another way when it really runs, so nothing is sure of its tasks.
fn count(service: &mut Service, side: usize, extents: &Rc<Extents>, past: &Past) -> Result<usize, Box<Diagnostic>> {
    let (name, unit) = ([UNDEPLOY, DEPLOY][side], service.ask(|ev| ev.unit(InstanceId::ROOT)));
    if unit.workflows.get(name).is_some_and(|workflow| workflow.implementation.is_some()) {
        let message = format!("the workflow `{name}` is one script, which cannot run on just the nodes that change");
        return Err(Diagnostic::error(Code::RefusedChange, Span::default(), message)
            .help("write it as `steps`")
            .into());
    }
    if has_written_workflows(&unit) {
        return Ok(0);
    }
    let mut trial = service.anew();
    inherit(&mut trial, past);
    let (found, extents) = (Rc::new(RefCell::new(FxHashSet::default())), extents.clone());
    let series = Series { ir: Fingerprint::of(&[]), from: None, workflow: name.into(), round: 1 };
    let (jobs, gone) = (found.clone(), extents.clone());
    let sieve = move |ev: &mut Evaluator, job: &mut Job| {
        if extents.of(ev, job.scope).is_some_and(|(_, certain)| *certain) && extents.gives_task(ev, job, side) {
            jobs.borrow_mut().insert((job.scope, job.deed.clone()));
        }
        Ok(false)
    };
    trial.ask(|ev| {
        if side == NEW {
            gone.forget_removed(ev);
        }
        Run::start(ev, Language::Tosca, series, Box::new(sieve), true)
    });
    Ok(found.take().len())
}

fn has_written_workflows(unit: &Unit) -> bool {
    let is_mapped = unit.substitution_mappings.as_ref().is_some_and(|mappings| !mappings.interfaces.is_empty());
    is_mapped
        || [DEPLOY, UNDEPLOY].iter().any(|name| unit.workflows.get(*name).is_some_and(|it| !it.generated))
        || unit.nodes.values().filter_map(|node| node.nested.as_deref()).any(has_written_workflows)
}
