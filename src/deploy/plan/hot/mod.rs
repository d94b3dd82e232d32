//! What Heat 27 does to a resource that both templates have (`resource.py`).

pub mod groups;
mod plugins;
pub mod resizing;
mod stock;

use rustc_hash::FxHashMap;

use super::Planner;
use super::fates::Odds;
use super::model::{Action, Place, Reason};
use super::shown::{Seen, Shown};
use super::walk::{Findings, Pair};
use crate::base::sort;
use crate::base::source::Span;
use crate::base::value::{SchemaId, Text, Value};
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::NodeId;
use crate::eval::heat::{plugin, properties, resource};
use crate::functions::HeatFn;
use crate::ir::{Behaviour, Catalog, EdgeKind, Expr, Node, Op, Slot};
pub use plugins::{Configs, note_config};

/// `restricted` are the actions that the environment forbids for the resource.
pub fn compare(p: &mut Planner, pair: Pair, restricted: &[Action]) -> Findings {
    let mut reasons = reasons(p, pair);
    let is_adopted = resource::external_id(p.new, pair.new).is_some();
    if restricted.contains(&Action::Update) && !is_adopted && p.new[pair.new].behaviour != Behaviour::None {
        reasons
            .extend(touches(p, pair).into_iter().filter(|_| !reasons.iter().any(|it| it.certain)).collect::<Vec<_>>());
    }
    Findings { reasons, only_relationships: None }
}

/// All nested templates are one plugin.
fn plugin_of(node: &Node) -> Option<&Text> {
    (node.behaviour != Behaviour::Template).then(|| node.provider_or_type())
}

fn reasons(p: &mut Planner, pair @ Pair { old, new }: Pair) -> Vec<Reason> {
    if plugin_of(&p.old[old]) != plugin_of(&p.new[new]) {
        let (before, after) = (p.old[old].provider_or_type().clone(), p.new[new].provider_or_type().clone());
        return p.differences(&["type"], Some(Seen::plain(before)), Some(Seen::plain(after)), Action::Replace);
    }
    let id = |ev: &mut Evaluator, node| Seen::asked(ev, |ev| resource::external_id(ev, node).unwrap_or_default());
    let (before, after) = (id(p.old, old).if_set(), id(p.new, new).if_set());
    if before.is_some() || after.is_some() {
        let refusals = p.differences(&["external_id"], before, after, Action::Refuse);
        return refusals.into_iter().map(|reason| reason.noted("Heat cannot change an `external_id`")).collect();
    }
    match p.new[new].behaviour {
        Behaviour::Value | Behaviour::None => Vec::new(),
        Behaviour::Template if p.new[new].nested.is_some() => Vec::new(),
        Behaviour::Runtime => {
            let mut reasons = property_reasons(p, pair);
            let metadata = |ev: &mut Evaluator, node| setting(ev, node, |node| &node.metadata);
            let (before, after) = (metadata(p.old, old), metadata(p.new, new));
            reasons.extend(p.differences(&["metadata"], before, after, Action::Update));
            plugins::amend(p, pair, &mut reasons);
            reasons
        }
        _ => property_reasons(p, pair),
    }
}

fn setting(ev: &mut Evaluator, node: NodeId, keyname: fn(&Node) -> &Option<Box<Slot>>) -> Option<Seen> {
    let unit = ev.unit(node.instance);
    let slot = keyname(node.index.of(&unit)).as_ref()?;
    Seen::asked(ev, |ev| ev.eval(node.scope(), &slot.expr)).if_set()
}

pub fn written(ev: &mut Evaluator, node: NodeId) -> Seen {
    Seen::asked(ev, |ev| properties::all_properties(ev, node))
}

/// The properties of both, as the plugin gets them. An IR of the first release may lack the schema that the other has.
fn as_plugin_gets(p: &mut Planner, pair: Pair) -> [Seen; 2] {
    let written = [written(p.old, pair.old), written(p.new, pair.new)];
    let sides = [(&p.old.session.catalog, &p.old[pair.old]), (&p.new.session.catalog, &p.new[pair.new])];
    [0, 1].map(|side| {
        let (catalog, node) = sides[side];
        let (catalog, node) = if plugin::schema_of(catalog, node).is_some() { sides[side] } else { sides[1 - side] };
        written[side].converted(|value| plugin::as_plugin_gets(catalog, node, value))
    })
}

/// What is known of how a property may change.
#[derive(Clone, Copy)]
struct Flags {
    effect: Action,
    is_looked_up: bool,
}

/// Nothing if neither IR tells.
fn flags(p: &Planner, pair: Pair, name: &str) -> Option<Flags> {
    let sides = [(&p.new.session.catalog, &p.new[pair.new]), (&p.old.session.catalog, &p.old[pair.old])];
    sides.into_iter().find_map(|(catalog, node)| {
        let schema = catalog.schema(catalog.types.get(node.provider_or_type())?.schema?);
        let field = schema.fields.as_ref()?.get(name)?;
        let effect = match (field.immutable, field.update_allowed) {
            (true, _) => Action::Refuse,
            (_, true) => Action::Update,
            _ => Action::Replace,
        };
        Some(Flags { effect, is_looked_up: is_looked_up(catalog, field.schema, 4) })
    })
}

/// Whether Heat asks the cloud about a value of this schema, or about a part down to that depth.
fn is_looked_up(catalog: &Catalog, schema: SchemaId, depth: u32) -> bool {
    let schema = catalog.schema(schema);
    let mut tests = schema.rules.iter().filter_map(|rule| rule.test.as_call());
    let mut parts =
        schema.fields.iter().flat_map(|fields| fields.values()).map(|field| field.schema).chain(schema.entry);
    tests.any(|test| test.op == Op::Heat(HeatFn::CustomConstraint))
        || depth > 0 && parts.any(|part| is_looked_up(catalog, part, depth - 1))
}

fn property_reasons(p: &mut Planner, pair: Pair) -> Vec<Reason> {
    let is_unit = p.new[pair.new].nested.is_some();
    if !is_unit && p.old[pair.old].description == p.new[pair.new].description {
        let (before, after) = (written(p.old, pair.old), written(p.new, pair.new));
        if p.verdict(Some(&before.value), Some(&after.value)).odds == Odds::No {
            return Vec::new();
        }
    }
    let [before, after] = as_plugin_gets(p, pair);
    let (Some(old), Some(new)) = (before.value.as_map(), after.value.as_map()) else {
        let reasons = p.differences(&["properties"], Some(before), Some(after), Action::Replace);
        return reasons.into_iter().map(|reason| Reason { certain: false, ..reason }).collect();
    };
    let mut reasons = Vec::new();
    for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
        let name = key.to_string();
        let flags = flags(p, pair, &name);
        // The members of a group decide for themselves.
        if is_unit && flags.is_some_and(|flags| flags.effect == Action::Update) {
            continue;
        }
        for reason in p.differences(&["properties", &name], before.part(key), after.part(key), Action::Replace) {
            let at = p.new[pair.new].properties.get(&name).and_then(|slot| first_call(&slot.expr));
            let reason = Reason { at: at.map(|at| Place::of(p.new, at)), ..reason };
            reasons.push(weighed(reason, flags, p.new[pair.new].behaviour));
        }
    }
    reasons
}

fn weighed(reason: Reason, flags: Option<Flags>, behaviour: Behaviour) -> Reason {
    let is_uuid = |side: &Option<Shown>| Some(is_uuid(side.as_ref()?.as_text()?));
    let is_name_and_id = is_uuid(&reason.before).zip(is_uuid(&reason.after)).is_some_and(|(old, new)| old != new);
    match flags {
        _ if behaviour != Behaviour::Runtime && flags.is_none_or(|flags| flags.effect == Action::Update) => {
            Reason { certain: false, ..reason }.noted("what is nested in it is not known")
        }
        None => Reason { certain: false, ..reason }.noted("the IRs do not tell whether it can change in place"),
        Some(Flags { effect, is_looked_up: true }) if is_name_and_id && reason.follows.is_none() => {
            Reason { effect, certain: false, ..reason }.noted("only the cloud can tell a name from an id")
        }
        Some(Flags { effect: Action::Refuse, .. }) => {
            Reason { effect: Action::Refuse, ..reason }.noted("the property is immutable")
        }
        Some(Flags { effect, .. }) => Reason { effect, ..reason },
    }
}

fn is_uuid(text: &str) -> bool {
    let digits = text.chars().filter(|letter| *letter != '-');
    matches!(text.len(), 32 | 36) && digits.clone().count() == 32 && digits.clone().all(|it| it.is_ascii_hexdigit())
}

fn first_call(expr: &Expr) -> Option<Span> {
    expr.as_call().map(|call| call.at).or_else(|| expr.parts().find_map(first_call))
}

type Part = fn(&mut Evaluator, NodeId) -> Option<Seen>;

/// The `depends_on` of each resource in a unit.
#[derive(Default)]
struct Awaited(Option<FxHashMap<Text, Vec<Text>>>);

fn depends_on(ev: &mut Evaluator, node: NodeId) -> Option<Seen> {
    let (name, unit) = (ev.instances.name(node), ev.unit(node.instance));
    let all = ev[node.instance].notes::<Awaited>().0.get_or_insert_with(|| {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for edge in unit.edges.iter().filter(|edge| edge.kind == EdgeKind::DependsOn) {
            all.entry(edge.from.clone()).or_default().push(edge.to.clone());
        }
        all.values_mut().for_each(|names| sort::ascending(names));
        all
    });
    Some(Seen::plain(Value::list(all.get(&name)?.iter().map(Value::from))))
}

/// Why Heat counts a resource as updated though its plugin sees no change. Only a restriction makes that matter.
fn touches(p: &mut Planner, pair: Pair) -> Vec<Reason> {
    if plugins::is_always_updated(p, pair) {
        return vec![Reason::new(&[], Action::Update).noted("Heat updates it whenever it updates its stack")];
    }
    let parts: [(&str, Part); 5] = [
        ("type", |ev, node| Some(Seen::plain(&ev[node].type_name))),
        ("properties", |ev, node| Some(written(ev, node))),
        ("deletion_policy", |ev, node| setting(ev, node, |node| &node.deletion_policy)),
        ("update_policy", |ev, node| setting(ev, node, |node| &node.update_policy)),
        ("depends_on", depends_on),
    ];
    let differences = parts.into_iter().flat_map(|(keyname, part)| {
        let (before, after) = (part(p.old, pair.old), part(p.new, pair.new));
        p.differences(&[keyname], before, after, Action::Update)
    });
    differences.map(|reason| reason.noted("Heat counts this as an update")).collect()
}

/// Whether a resource that is deleted stays in the cloud.
pub fn is_retained(ev: &mut Evaluator, node: NodeId) -> bool {
    let policy = setting(ev, node, |node| &node.deletion_policy);
    policy.is_some_and(|policy| policy.value.as_str().is_some_and(|it| it.eq_ignore_ascii_case("retain")))
        || resource::external_id(ev, node).is_some()
}
