//! What is known of the deployment of OLD, and how much of that still holds for NEW.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fates::{Fate, Odds};
use super::{Group, Planner};
use crate::base::address::{Address, Step};
use crate::base::value::{Text, Value};
use crate::deploy::journal::Report;
use crate::eval::engine::ledger::Item;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::trace::Answer;
use crate::eval::engine::{Evaluator, ledger, nested};
use crate::eval::facts::{INSTANCES, NODE, NODES};
use crate::eval::tosca::pairing;
use crate::ir::Unit;

/// The facts that a cloud makes up to be kept secret. Nothing stands for the id.
const SECRETS: &[(&str, &[Option<&str>])] = &[
    ("AWS::IAM::AccessKey", &[Some("SecretAccessKey")]),
    ("OS::Barbican::Order", &[Some("private_key")]),
    ("OS::Barbican::Secret", &[Some("decrypted_payload")]),
    ("OS::Heat::RandomString", &[None, Some("value")]),
    ("OS::Heat::UpdateWaitConditionHandle", &[None]),
    ("OS::Heat::WaitConditionHandle", &[None, Some("curl_cli"), Some("token"), Some("signal")]),
    ("OS::Nova::KeyPair", &[Some("private_key")]),
];

/// By their paths, and so outermost first.
pub type Groups = BTreeMap<Address, Group>;

/// What has become of OLD since it was compiled.
#[derive(Default)]
pub struct Past {
    pub reports: Vec<Report>,
    /// Those whose members an earlier change has settled.
    pub(super) groups: Groups,
    /// In the form of a file of state.
    state: FxHashMap<Address, Value>,
}

impl Past {
    pub fn add_journal(&mut self, reports: Vec<Report>, groups: Vec<Group>) {
        self.reports = reports;
        self.groups = groups.into_iter().map(|group| (group.address(), group)).collect();
    }

    /// Takes in the state that an IR records.
    pub fn add_state(&mut self, unit: &Unit) {
        self.gather(unit, &Address::default(), &Value::Null);
    }

    /// What is told of one instance, in `over`, lies over what the unit has of all.
    fn gather(&mut self, unit: &Unit, around: &Address, over: &Value) {
        for (name, node) in &unit.nodes {
            let recorded = node.state.as_ref().and_then(|slot| slot.expr.as_known());
            let facts = match (recorded, over.field(NODES).and_then(|nodes| nodes.field(name))) {
                (Some(recorded), Some(own)) => NODE.merge(recorded, own),
                (None, None) if node.nested.is_none() => continue,
                (recorded, own) => own.or(recorded).cloned().unwrap_or_default(),
            };
            let instances = facts.field(INSTANCES).and_then(Value::as_map).into_iter().flat_map(|all| all.iter());
            let instances = instances.map(|(index, own)| (index.to_string().parse().ok(), NODE.merge(&facts, own)));
            for (index, facts) in Vec::from_iter(instances.chain([(None, facts.clone())])) {
                let address: Address =
                    around.steps().iter().cloned().chain([Step { node: name.clone(), index }]).collect();
                node.nested.iter().for_each(|nested| self.gather(nested, &address, &facts));
                self.state.extend((!facts.is_null()).then_some((address, facts)));
            }
        }
    }

    pub fn state_of(&self, node: &Address) -> Option<&Value> {
        let of_all = || node.steps().iter().map(|step| Step { index: None, ..step.clone() }).collect::<Address>();
        self.state.get(node).or_else(|| self.state.get(&of_all()))
    }
}

/// Gives a node of OLD its state, and its namesake in NEW too, until that turns out to change.
pub fn recall(p: &mut Planner, old: NodeId, new: Option<NodeId>) {
    let facts = (!p.past.state.is_empty()).then(|| p.past.state_of(&p.old.instances.address(old))).flatten();
    let tell = |ev: &mut Evaluator, node: NodeId| {
        facts.into_iter().for_each(|facts| set_all(ev, node, facts));
        conceal(ev, node);
    };
    tell(p.old, old);
    new.into_iter().for_each(|new| tell(p.new, new));
}

/// The same for OLD alone, and for all that is nested in the node.
pub fn recall_within(p: &mut Planner, old: NodeId) {
    recall(p, old, None);
    let Some(instance) = nested::expand_once(p.old, old).instance else { return };
    NodeIndex::all(&p.old[instance].unit).for_each(|index| recall_within(p, instance.node(index)));
}

fn entries<'v>(facts: &'v Value, key: &str) -> impl Iterator<Item = (&'v Text, &'v Value)> {
    facts.field(key).into_iter().flat_map(named)
}

fn named(map: &Value) -> impl Iterator<Item = (&Text, &Value)> {
    map.as_map().into_iter().flat_map(|map| map.iter()).filter_map(|(key, part)| Some((key.as_text()?, part)))
}

fn set_all(ev: &mut Evaluator, node: NodeId, facts: &Value) {
    set_of_entity(ev, node.scope(), facts);
    for (name, facts) in entries(facts, "capabilities") {
        let Some(index) = ev[node].capabilities.get_index_of(name) else { continue };
        set_of_entity(ev, node.scope().with(Owner::Capability(node.index, index as u32)), facts);
    }
    for (name, facts) in entries(facts, "relationships") {
        let requirements = (0..).zip(&ev[node].requirements).filter(|(_, requirement)| requirement.name == *name);
        let indexes = Vec::from_iter(requirements.map(|(index, _)| index));
        let links = Vec::from_iter(indexes.into_iter().flat_map(|index| pairing::links(ev, node, index)).flatten());
        for (position, link) in links.iter().enumerate() {
            facts.field(&position.to_string()).into_iter().for_each(|facts| set_of_entity(ev, link.scope, facts));
        }
    }
}

fn set_of_entity(ev: &mut Evaluator, holder: Scope, facts: &Value) {
    let outputs = entries(facts, "operations").flat_map(|(interface, operations)| {
        named(operations).flat_map(move |(operation, outputs)| {
            named(outputs).map(move |(name, value)| (Item::output(interface, operation, name), value))
        })
    });
    let attributes = entries(facts, "attributes").map(|(name, value)| (Item::Attribute(name.clone()), value));
    for (item, value) in facts.field("id").map(|id| (Item::Id, id)).into_iter().chain(attributes).chain(outputs) {
        ledger::set(ev, holder, item, Answer::plain(value.clone()));
    }
}

fn conceal(ev: &mut Evaluator, node: NodeId) {
    let Some((_, names)) = SECRETS.iter().find(|(plugin, _)| ev[node].provider_or_type() == plugin) else { return };
    for item in names.iter().map(|name| name.map_or(Item::Id, |name| Item::Attribute(name.into()))) {
        if let Some(value) = ev.choosing(|ev| ledger::fact(ev, node.scope(), item.clone())) {
            ledger::set(ev, node.scope(), item, Answer::plain(value).into_secret());
        }
    }
}

/// Takes back the facts that a node of NEW may not keep.
pub fn forget(p: &mut Planner, new: NodeId, fate: Fate) {
    match fate {
        Fate { renewed: Odds::No, is_altered: false } => forget_touched(p, new),
        Fate { renewed: Odds::No, .. } => ledger::retain(p.new, new, |item| *item == Item::Id),
        _ => ledger::retain(p.new, new, |_| false),
    }
}

pub fn forget_touched(p: &mut Planner, new: NodeId) {
    if p.is_hot {
        return;
    }
    let (fates, address) = (&p.fates, p.new.instances.address(new));
    ledger::retain(p.new, new, |item| match item {
        Item::Attribute(name) => !fates.is_touched(&address, name),
        Item::Output(path) => !path.split('\0').any(|name| fates.is_touched(&address, &name.into())),
        _ => true,
    });
}
