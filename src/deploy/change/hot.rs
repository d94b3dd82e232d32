//! The tasks of a change in HOT. NEW's resources are created or updated in its order, and what is not kept goes last.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{NEW, OLD, Sieves, refusal};
use crate::base::address::Address;
use crate::base::value::Value;
use crate::deploy::id::Deed;
use crate::deploy::job::{Job, Stall};
use crate::deploy::plan::model::{Action, Plan};
use crate::deploy::plan::{Both, Guide, settle};
use crate::deploy::standing;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::NodeId;
use crate::eval::heat::{plugin, properties, resource};
use crate::eval::live::{self, Service};

struct Update {
    services: Both<Rc<RefCell<Service>>>,
    /// Nothing where the plan is not certain.
    planned: FxHashMap<Address, Option<Action>>,
    guide: Guide,
    unasked: Rc<FxHashSet<Address>>,
    /// The resources of OLD that NEW goes on with.
    kept: FxHashSet<Address>,
}

/// Also tells how many tasks there are at least.
pub fn sieves(
    services: &Both<Rc<RefCell<Service>>>,
    plan: &Plan,
    guide: Guide,
    unasked: Rc<FxHashSet<Address>>,
) -> (Sieves, usize) {
    let planned = plan.listed().map(|change| (change.node.clone(), Some(change.action).filter(|_| change.certain)));
    let update =
        Update { services: services.clone(), planned: planned.collect(), guide, unasked, kept: FxHashSet::default() };
    let update = Rc::new(RefCell::new(update));
    let sieves: Sieves = Box::new(move |side| {
        let update = update.clone();
        match side {
            NEW => Box::new(move |ev, job| update.borrow_mut().builds(ev, job)),
            _ => Box::new(move |ev, job| Ok(update.borrow().deletes(ev, job))),
        }
    });
    let tasks = plan.listed().filter(|change| change.certain).map(|change| {
        let deletes = !change.is_retained && plugin::id_property(&change.type_name).is_none();
        usize::from(change.action != Action::Delete) + usize::from(change.action >= Action::Delete && deletes)
    });
    (sieves, tasks.sum())
}

impl Update {
    fn builds(&mut self, ev: &mut Evaluator, job: &mut Job) -> Result<bool, Stall> {
        let Some(node) = job.scope.as_node() else { return Ok(false) };
        let address = ev.instances.address(node);
        let is_in_old = || self.services[OLD].borrow_mut().ask(|old| live::find(old, &address).is_some());
        let action = match self.planned.get(&address) {
            Some(Some(action)) => Some(*action),
            None if is_in_old() => None,
            _ => self.settled(ev, node)?,
        };
        match action {
            Some(Action::Update) => job.deed = Deed::Update,
            Some(_) => standing::remove(ev, node),
            None => job.deed = Deed::Select,
        }
        let gives_task = action.is_some() || self.unasked.contains(&address);
        self.kept.extend(action.is_none_or(|action| action == Action::Update).then_some(address));
        Ok(gives_task)
    }

    fn settled(&mut self, ev: &mut Evaluator, node: NodeId) -> Result<Option<Action>, Stall> {
        let metadata = ev[node].metadata.clone().map(|slot| ev.eval(node.scope(), &slot.expr)).unwrap_or_default();
        let parts = [("the properties", properties::all_properties(ev, node)), ("the `metadata`", metadata)];
        if let Some((part, value)) = parts.into_iter().find(|(_, value)| !value.is_known()) {
            return Err(Stall::of(ev, node, part, value));
        }
        let settled = self.services[OLD].borrow_mut().ask(|old| settle::resource(old, ev, node, &mut self.guide));
        settled.map_err(|refused| {
            ev.report(node.scope(), refusal(&refused.node, &refused.because, ev[node].at));
            Stall::of(ev, node, "the change", Value::Invalid)
        })
    }

    /// A resource whose id is its name may be replaced under that name. To delete it then would delete the new one.
    fn deletes(&self, ev: &mut Evaluator, job: &Job) -> bool {
        let Some(node) = job.scope.as_node() else { return false };
        let (address, plugin) = (ev.instances.address(node), ev[node].provider_or_type().clone());
        let is_overwritten = |ev: &mut Evaluator| {
            let id = Some(resource::resource_id(ev, node)).filter(Value::is_known);
            self.services[NEW].borrow_mut().ask(|new| {
                let heir = live::find(new, &address).filter(|heir| *new[*heir].provider_or_type() == plugin);
                heir.is_some_and(|heir| Some(resource::resource_id(new, heir)) == id)
            })
        };
        let stays = self.kept.contains(&address) || plugin::id_property(&plugin).is_some() && is_overwritten(ev);
        !stays
    }
}
