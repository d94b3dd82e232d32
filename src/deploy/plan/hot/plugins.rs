//! The plugins that have rules of their own, in `needs_replace` and its relatives or in `handle_update`.

use rustc_hash::FxHashMap;

use super::as_plugin_gets;
use crate::base::address::Address;
use crate::base::value::{Value, WaitId, python};
use crate::deploy::plan::Planner;
use crate::deploy::plan::fates::Odds;
use crate::deploy::plan::model::{Action, Reason};
use crate::deploy::plan::walk::Pair;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::NodeId;
use crate::eval::heat::{properties, resource};
use crate::ir::Behaviour;

/// Those that manage a stack of their own, which Heat always enters.
const STACKS: &[&str] = &[
    "AWS::AutoScaling::AutoScalingGroup",
    "AWS::CloudFormation::Stack",
    "AWS::ElasticLoadBalancing::LoadBalancer",
    "OS::Heat::InstanceGroup",
    "OS::Heat::SoftwareDeploymentGroup",
    "OS::Heat::SoftwareDeployments",
    "OS::Heat::Stack",
    "OS::Heat::StructuredDeploymentGroup",
    "OS::Heat::StructuredDeployments",
];

const CONFIGS: &[&str] = &["OS::Heat::SoftwareConfig", "OS::Heat::StructuredConfig", "OS::Heat::SoftwareComponent"];

/// The properties of a resource in both, as its plugin gets them.
struct Case {
    node: Address,
    before: Value,
    after: Value,
}

/// Corrects what the general rule has found for a resource.
pub fn amend(p: &mut Planner, pair: Pair, reasons: &mut Vec<Reason>) {
    let plugin = p.new[pair.new].provider_or_type().clone();
    match plugin.as_str() {
        "OS::Heat::UpdateWaitConditionHandle" => {
            reasons.push(Reason::new(&["type"], Action::Replace).noted("Heat replaces it on every update"));
        }
        "OS::Neutron::Port" => {
            let odds = odds_of(Some(&properties::property(p.new, pair.new, "replacement_policy")), "REPLACE_ALWAYS");
            let reason = Reason::new(&["properties", "replacement_policy"], Action::Replace);
            let reason =
                Reason { certain: odds == Odds::Sure, ..reason }.noted("`REPLACE_ALWAYS` replaces it on every update");
            reasons.extend((odds != Odds::No).then_some(reason));
        }
        _ if reasons.is_empty() => {}
        _ => {
            let [before, after] = as_plugin_gets(p, pair).map(|seen| seen.value);
            amend_changed(p, &plugin, &Case { node: p.new.instances.address(pair.new), before, after }, reasons);
        }
    }
}

fn amend_changed(p: &mut Planner, plugin: &str, case @ Case { before, after, .. }: &Case, reasons: &mut [Reason]) {
    match plugin {
        "OS::Nova::Server" => {
            for name in ["flavor", "image", "user_data"] {
                let policy = format!("{name}_update_policy");
                let odds = odds_of(after.field(&policy), "REPLACE");
                replace(reasons, &["properties", name], odds, &format!("its `{policy}` is `REPLACE`"));
            }
        }
        "OS::Heat::TestResource" => {
            replace(
                reasons,
                &["properties", "value"],
                odds_of(after.field("update_replace"), true),
                "`update_replace` is true",
            );
        }
        "OS::Heat::Delay" => replace_late(reasons, &["properties"], Odds::Sure, "its plugin cannot update"),
        "AWS::AutoScaling::LaunchConfiguration" => {
            replace(reasons, &["metadata"], Odds::Sure, "its plugin cannot update")
        }
        "OS::Heat::Stack" => {
            let odds = differs(p, case, &["context", "region_name"]);
            replace(reasons, &["properties", "context"], odds, "a stack cannot move to another region");
        }
        "OS::Mistral::ExternalResource" => {
            let odds = match after.field("replace_on_change_inputs") {
                Some(names) if !names.is_known() => Odds::Maybe,
                names => most(
                    names.into_iter().flat_map(Value::parts).map(|it| differs(p, case, &["input", &it.to_string()])),
                ),
            };
            replace(reasons, &["properties", "input"], odds, "an input in `replace_on_change_inputs` changes");
        }
        "AWS::EC2::EIPAssociation" => {
            let targets = ["InstanceId", "NetworkInterfaceId"].into_iter().filter(|name| is_set(after.field(name)));
            let odds = most(targets.map(|name| differs(p, case, &[name])));
            for name in ["AllocationId", "EIP"] {
                replace(reasons, &["properties", name], odds, "both its address and its target change");
            }
        }
        "OS::Heat::SoftwareDeployment" | "OS::Heat::StructuredDeployment" => {
            let odds = marked_inputs_differ(p, case);
            let is_by_values = reasons.iter().any(|reason| lies_in(reason, &["properties", "input_values"]));
            let name = if is_by_values { "input_values" } else { "config" };
            replace_late(reasons, &["properties", name], odds, "an input that is marked `replace_on_change` changes");
        }
        "OS::Cinder::Volume" => {
            let size = |side: &Value| side.field("size")?.as_int();
            if size(before).zip(size(after)).is_some_and(|(before, after)| after < before) {
                refuse(reasons, "size", "a volume cannot shrink");
            }
        }
        "OS::Neutron::Subnet" => {
            if before.field("segment").is_some() && is_set(after.field("segment")) {
                refuse(reasons, "segment", "a subnet cannot leave its segment");
            }
            if odds_of(after.field("gateway_ip"), "auto") == Odds::Sure {
                refuse(reasons, "gateway_ip", "only a new subnet takes `auto`");
            }
        }
        _ => {}
    }
}

pub fn is_always_updated(p: &mut Planner, pair: Pair) -> bool {
    let node = &p.new[pair.new];
    match node.provider_or_type().as_str() {
        "OS::Mistral::ExternalResource" => {
            python::read_bool(&properties::property(p.old, pair.old, "always_update")) == Some(true)
        }
        plugin => STACKS.contains(&plugin) || !matches!(node.behaviour, Behaviour::Runtime | Behaviour::Value),
    }
}

fn odds_of(value: Option<&Value>, wanted: impl Into<Value>) -> Odds {
    match value {
        Some(value) if value.is_opaque() => Odds::Maybe,
        Some(value) if *value == wanted.into() => Odds::Sure,
        _ => Odds::No,
    }
}

fn is_set(value: Option<&Value>) -> bool {
    value.is_some_and(|value| value.is_opaque() || python::truthy(value))
}

fn most(odds: impl Iterator<Item = Odds>) -> Odds {
    odds.max().unwrap_or_default()
}

/// A part of an unknown is that unknown.
fn part<'v>(whole: &'v Value, path: &[&str]) -> Option<&'v Value> {
    path.iter().try_fold(whole, |value, key| if value.is_opaque() { Some(value) } else { value.field(key) })
}

fn differs(p: &mut Planner, case: &Case, path: &[&str]) -> Odds {
    let odds = p.verdict(part(&case.before, path), part(&case.after, path)).odds;
    let around = &path[..path.len() - 1];
    let is_hidden = [&case.before, &case.after].iter().any(|side| part(side, around).is_some_and(Value::is_opaque));
    if is_hidden { odds.min(Odds::Maybe) } else { odds }
}

fn lies_in(reason: &Reason, path: &[&str]) -> bool {
    reason.steps.len() >= path.len() && reason.steps.iter().zip(path).all(|(step, key)| step.as_str() == Some(key))
}

/// Lets the differences at `path` replace the resource, if a condition with these odds holds.
fn replace(reasons: &mut [Reason], path: &[&str], odds: Odds, why: &str) {
    for reason in reasons.iter_mut().filter(|it| odds != Odds::No && it.effect == Action::Update && lies_in(it, path)) {
        (reason.effect, reason.note) = (Action::Replace, Some(why.into()));
        reason.certain &= odds == Odds::Sure;
    }
}

/// The same, where a handler decides that after Heat has begun an update.
fn replace_late(reasons: &mut [Reason], path: &[&str], odds: Odds, why: &str) {
    reasons.iter_mut().for_each(|reason| reason.is_late = reason.effect == Action::Update);
    replace(reasons, path, odds, why);
}

/// A handler refuses only what is not replaced before it runs.
fn refuse(reasons: &mut [Reason], property: &str, why: &str) {
    let replacing = reasons.iter().filter(|reason| reason.effect == Action::Replace);
    let replaced = most(replacing.map(|reason| if reason.certain { Odds::Sure } else { Odds::Maybe }));
    for reason in reasons.iter_mut().filter(|it| replaced != Odds::Sure && lies_in(it, &["properties", property])) {
        (reason.effect, reason.note) = (Action::Refuse, Some(why.into()));
        reason.certain &= replaced == Odds::No;
    }
}

/// The `inputs` of the software configs of OLD and of NEW, by their ids.
pub type Configs = [FxHashMap<Id, Value>; 2];

/// A known id, or the name of an unknown one.
#[derive(PartialEq, Eq, Hash)]
pub enum Id {
    Known(Value),
    Unknown(Option<WaitId>),
}

impl Id {
    fn of(id: &Value) -> Self {
        if id.is_known() { Self::Known(id.clone()) } else { Self::Unknown(id.waits()) }
    }
}

/// Remembers a software config's inputs, for the deployments that refer to it.
pub fn note_config(ev: &mut Evaluator, node: NodeId, configs: &mut FxHashMap<Id, Value>) {
    if CONFIGS.contains(&ev[node].provider_or_type().as_str()) {
        configs.insert(Id::of(&resource::resource_id(ev, node)), properties::property(ev, node, "inputs"));
    }
}

/// Only an input that the old deployment had counts.
fn marked_inputs_differ(p: &mut Planner, case: &Case) -> Odds {
    let declared = |configs: &FxHashMap<Id, Value>, side: &Value| {
        side.field("config").and_then(|id| configs.get(&Id::of(id))).cloned().unwrap_or_default()
    };
    let found = [declared(&p.configs[0], &case.before), declared(&p.configs[1], &case.after)];
    let [old, new] = p.guide.declared_inputs.entry(case.node.clone()).or_insert(found).clone();
    if new.is_opaque() {
        return differs(p, case, &["input_values"]).min(Odds::Maybe);
    }
    most(new.parts().map(|input| {
        let marked = match part(input, &["replace_on_change"]) {
            Some(mark) if mark.is_opaque() => Odds::Maybe,
            mark => odds_of(mark.and_then(python::read_bool).map(Value::from).as_ref(), true),
        };
        let Some(name) = input.field("name").and_then(Value::as_str) else { return Odds::No };
        let earlier = old.parts().find(|other| other.field("name") == input.field("name"));
        let given = |side| part(side, &["input_values", name]);
        let before = given(&case.before).or_else(|| earlier?.field("default"));
        let after = given(&case.after).or_else(|| input.field("default"));
        if before.is_none() && earlier.is_none() { Odds::No } else { marked.min(p.verdict(before, after).odds) }
    }))
}
