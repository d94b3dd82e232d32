//! Narrows the search for a target to the nodes that may fit, by their types and by the values that a filter asks for.
//!
//! An index only rules nodes out. Those that it lets through are still held to the whole requirement.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::filter::{Comparison, comparisons};
use super::search::Matcher;
use super::{filter, search};
use crate::base::sort;
use crate::base::value::{Kind, Text, Units, Value, timestamp};
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::{InstanceId, NodeId, NodeIndex, Owner, Target};
use crate::functions::ToscaFn;
use crate::ir::{Call, Catalog, Expr, Op, Requirement, Unit};

/// Through how many other properties a value may be read and still be indexed.
const MOST_HOPS: u32 = 3;

#[derive(Default)]
pub struct Indexes {
    types: Option<Rc<TypeIndex>>,
    pools: FxHashMap<Wanted, Rc<[NodeIndex]>>,
    /// For a pool, and the path by which a filter reads its nodes.
    values: FxHashMap<(Wanted, Vec<Value>), Rc<ValueIndex>>,
}

/// What a requirement asks of the types of its target.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Wanted {
    node_type: Option<Text>,
    capability_type: Option<Text>,
    capability: Option<Text>,
    valid_node_types: Vec<Text>,
    valid_capability_types: Vec<Text>,
}

impl Wanted {
    fn of(requirement: &Requirement) -> Self {
        Self {
            node_type: requirement.node_type.clone(),
            capability_type: requirement.capability_type.clone(),
            capability: requirement.capability.clone(),
            valid_node_types: requirement.valid_target_node_types.to_vec(),
            valid_capability_types: requirement.valid_capability_types.to_vec(),
        }
    }
}

/// The nodes of a unit, in sets of one type.
#[derive(Default)]
struct TypeIndex {
    /// Positions in the unit's `nodes`.
    sets: Vec<Vec<usize>>,
    /// The sets whose nodes, or one of whose capabilities, derive from a type or have a capability of this name.
    by_name: FxHashMap<Text, Holders>,
}

#[derive(Default)]
struct Holders {
    sets: Vec<usize>,
    nodes: usize,
}

impl TypeIndex {
    fn new(unit: &Unit, catalog: &Catalog) -> Self {
        let mut index = Self::default();
        let mut set_of = FxHashMap::default();
        for (position, node) in unit.nodes.values().enumerate() {
            let set = *set_of.entry(&node.type_name).or_insert_with(|| {
                index.sets.push(Vec::new());
                index.sets.len() - 1
            });
            index.sets[set].push(position);
        }
        for (set, nodes) in index.sets.iter().enumerate() {
            let node = &unit.nodes[nodes[0]];
            let types = node.capabilities.values().map(|it| &it.type_name).chain([&node.type_name]);
            let ancestors = types.clone().filter_map(|name| catalog.types.get(name)).flat_map(|info| &info.ancestors);
            for name in types.chain(ancestors).chain(node.capabilities.keys()) {
                let holders = index.by_name.entry(name.clone()).or_default();
                if holders.sets.last() != Some(&set) {
                    holders.sets.push(set);
                    holders.nodes += nodes.len();
                }
            }
        }
        index
    }

    /// The sets that meet the rarest of the demands.
    fn sets_for(&self, wanted: &Wanted) -> Vec<usize> {
        let demands = [
            wanted.node_type.as_slice(),
            wanted.capability_type.as_slice(),
            wanted.capability.as_slice(),
            &wanted.valid_node_types,
            &wanted.valid_capability_types,
        ];
        let holders = |names: &[Text]| Vec::from_iter(names.iter().filter_map(|name| self.by_name.get(name)));
        let met = demands.into_iter().filter(|names| !names.is_empty()).map(holders);
        let Some(rarest) = met.min_by_key(|holders| holders.iter().map(|it| it.nodes).sum::<usize>()) else {
            return (0..self.sets.len()).collect();
        };
        let mut sets: Vec<_> = rarest.iter().flat_map(|it| &it.sets).copied().collect();
        sort::ascending(&mut sets);
        sets.dedup();
        sets
    }
}

/// Two values of one kind that are equal have the same key.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Null,
    Bool(bool),
    Number(u64),
    Text(String),
    Version([u64; 3]),
    Instant(jiff::SignedDuration),
}

impl Key {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Null => Some(Self::Null),
            Value::Bool(truth) => Some(Self::Bool(*truth)),
            Value::Str(_) | Value::Bytes(_) => Some(Self::Text(value.as_str()?.to_lowercase())),
            Value::Version(text) => Self::version(text),
            Value::Timestamp(text) => timestamp::instant(text).map(Self::Instant),
            Value::Quantity(quantity) => Some(Self::number(quantity.magnitude.as_f64())),
            _ => value.as_number().map(|number| Self::number(number.as_f64())),
        }
    }

    /// Adding zero takes the sign from a negative one.
    fn number(number: f64) -> Self {
        Self::Number((number + 0.0).to_bits())
    }

    fn version(text: &str) -> Option<Self> {
        let mut numbers = [0; 3];
        for (number, part) in numbers.iter_mut().zip(text.split('.')) {
            *number = part.parse().ok()?;
        }
        Some(Self::Version(numbers))
    }
}

/// The places in a pool, in their order, by the value that one path reads of each node.
#[derive(Default)]
struct ValueIndex {
    by_key: FxHashMap<Key, Rc<[usize]>>,
    /// Those whose value has no key, or is not known.
    others: Rc<[usize]>,
    kinds: Vec<Kind>,
    units: Vec<Arc<Units>>,
}

impl ValueIndex {
    fn new(values: Vec<(usize, Value)>) -> Self {
        let (mut by_key, mut others) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        let (mut kinds, mut units) = (Vec::new(), Vec::new());
        for (place, value) in values {
            let Some(key) = Key::of(&value) else {
                others.push(place);
                continue;
            };
            by_key.entry(key).or_default().push(place);
            if !value.is_null() && !kinds.contains(&value.kind()) {
                kinds.push(value.kind());
            }
            if let Value::Quantity(quantity) = &value
                && let Some(own) = &quantity.units
                && !units.contains(own)
            {
                units.push(own.clone());
            }
        }
        let by_key = by_key.into_iter().map(|(key, places)| (key, places.into())).collect();
        Self { by_key, others: others.into(), kinds, units }
    }

    /// The keys of all that `wanted` may be equal to. Nothing if keys cannot tell.
    fn keys_for(&self, wanted: &Value) -> Option<Vec<Key>> {
        let mut keys = vec![Key::of(wanted)?];
        match wanted {
            // Beside a version, a timestamp or a quantity, text is read as one.
            Value::Str(_) | Value::Bytes(_) => {
                let text = wanted.as_str()?;
                keys.extend(Key::version(text));
                if self.kinds.contains(&Kind::Timestamp) {
                    keys.extend(timestamp::instant(text).map(Key::Instant));
                }
                let quantities = self.units.iter().filter_map(|units| units.read(text).ok());
                keys.extend(quantities.filter_map(|(quantity, _)| Key::of(&quantity.into())));
            }
            Value::Version(_) | Value::Timestamp(_) | Value::Quantity(_) => {
                if self.kinds.iter().any(|kind| *kind != wanted.kind()) {
                    return None;
                }
            }
            _ => keys.extend(Key::version(&wanted.to_string())),
        }
        Some(keys)
    }

    fn sieve_for(&self, choices: &[Value]) -> Option<Sieve> {
        let mut lists = vec![self.others.clone()];
        for choice in choices {
            lists.extend(self.keys_for(choice)?.iter().filter_map(|key| self.by_key.get(key)).cloned());
        }
        Some(Sieve(lists))
    }
}

/// Lets through the places that are in any of its ordered lists.
struct Sieve(Vec<Rc<[usize]>>);

impl Sieve {
    fn first_from(&self, place: usize) -> Option<usize> {
        self.0.iter().filter_map(|list| list.get(list.partition_point(|it| *it < place))).min().copied()
    }
}

/// The nodes that may fit a requirement, in their order.
pub struct Prospects {
    pool: Rc<[NodeIndex]>,
    sieves: Vec<Sieve>,
    next: usize,
}

impl Iterator for Prospects {
    type Item = NodeIndex;

    fn next(&mut self) -> Option<NodeIndex> {
        loop {
            let start = self.next;
            self.next = self.sieves.iter().try_fold(start, |place, sieve| sieve.first_from(place))?;
            if self.next == start {
                self.next += 1;
                return self.pool.get(start).copied();
            }
        }
    }
}

pub fn prospects(ev: &mut Evaluator, source: NodeId, index: u32, requirement: &Requirement) -> Prospects {
    let pool = pool_for(ev, source.instance, requirement);
    let mut sieves = Vec::new();
    // An index picks an instance of the target, whose values may be its own.
    if let (Some(filter), Some(&node), None) = (&requirement.filter, pool.first(), &requirement.node_index) {
        let scope = source.scope().with(Owner::Candidate(source.index, index, Target { node, capability: None }));
        for comparison in comparisons(&filter.expr) {
            let values = value_index(ev, source, index, requirement, &comparison);
            let operand = ev.eval(scope, comparison.operand);
            let choices = match comparison.function {
                ToscaFn::ValidValues => operand.as_list(),
                _ => Some(std::slice::from_ref(&operand)),
            };
            sieves.extend(choices.and_then(|choices| values.sieve_for(choices)));
        }
    }
    Prospects { pool, sieves, next: 0 }
}

/// The nodes whose types fit. Requirements that want the same share them.
fn pool_for(ev: &mut Evaluator, instance: InstanceId, requirement: &Requirement) -> Rc<[NodeIndex]> {
    let wanted = Wanted::of(requirement);
    if let Some(pool) = ev[instance].notes::<Matcher>().indexes.pools.get(&wanted) {
        return pool.clone();
    }
    let (unit, types) = (ev.unit(instance), type_index(ev, instance));
    let sets = types.sets_for(&wanted);
    let mut pool: Vec<usize> = Vec::new();
    for nodes in sets.iter().map(|set| &types.sets[*set]) {
        if !search::capabilities_for(ev, &unit.nodes[nodes[0]], requirement).is_empty() {
            pool.extend(nodes);
        }
    }
    ev.spend(work::PART * (sets.len() + pool.len()) as u64, requirement.at);
    pool.sort_unstable();
    let pool: Rc<[NodeIndex]> = pool.into_iter().map(NodeIndex::new).collect();
    ev[instance].notes::<Matcher>().indexes.pools.insert(wanted, pool.clone());
    pool
}

fn type_index(ev: &mut Evaluator, instance: InstanceId) -> Rc<TypeIndex> {
    let built = ev[instance].notes::<Matcher>().indexes.types.clone();
    let types = built.unwrap_or_else(|| Rc::new(TypeIndex::new(&ev[instance].unit, &ev.session.catalog)));
    ev[instance].notes::<Matcher>().indexes.types = Some(types.clone());
    types
}

fn value_index(
    ev: &mut Evaluator,
    source: NodeId,
    index: u32,
    requirement: &Requirement,
    comparison: &Comparison<'_>,
) -> Rc<ValueIndex> {
    let (instance, unit) = (source.instance, ev.unit(source.instance));
    let key = (Wanted::of(requirement), comparison.path.clone());
    if let Some(values) = ev[instance].notes::<Matcher>().indexes.values.get(&key) {
        return values.clone();
    }
    let mut values = Vec::new();
    for (place, &node) in pool_for(ev, instance, requirement).iter().enumerate() {
        if !ev.spend(work::SLOT, requirement.at) || !needs_no_match(&unit, node, &comparison.path, MOST_HOPS) {
            values.push((place, Value::UNKNOWN));
            continue;
        }
        for capability in search::capabilities_for(ev, node.of(&unit), requirement) {
            let scope = instance.scope(Owner::Candidate(source.index, index, Target { node, capability }));
            let read = filter::values_tested(ev, scope, instance.node(node), comparison.subject);
            // What a node cannot answer rules it out.
            values.extend(read.into_iter().filter(|it| !matches!(it, Value::Invalid)).map(|it| (place, it)));
        }
    }
    let values = Rc::new(ValueIndex::new(values));
    ev[instance].notes::<Matcher>().indexes.values.insert(key, values.clone());
    values
}

/// Whether what a path reads of a node is sure to go through no requirement. One that does may wait for the very
/// match at hand, so it must not be read ahead.
fn needs_no_match(unit: &Unit, node: NodeIndex, path: &[Value], hops: u32) -> bool {
    let template = node.of(unit);
    path.iter().filter_map(Value::as_str).all(|name| {
        let of_capabilities = template.capabilities.values().filter_map(|it| it.properties.get(name));
        let mut slots = of_capabilities.chain(template.properties.get(name));
        let is_requirement = template.requirements.iter().any(|it| it.name == name);
        let is_shadowed = template.capabilities.contains_key(name) || template.properties.get(name).is_some();
        name != "RELATIONSHIP"
            && (is_shadowed || !is_requirement)
            && slots.all(|slot| is_self_contained(unit, node, &slot.expr, hops))
    })
}

fn is_self_contained(unit: &Unit, node: NodeIndex, expr: &Expr, hops: u32) -> bool {
    let holds = |part: &Expr| is_self_contained(unit, node, part, hops);
    let reads_plainly = |call: &Call| {
        let path: Vec<_> = call.args.iter().map(|arg| arg.as_const().cloned()).collect::<Option<_>>()?;
        let head = path.first()?.as_str()?;
        let other = if head == "SELF" { node } else { NodeIndex::named(unit, head)? };
        Some(needs_no_match(unit, other, &path[1..], hops.checked_sub(1)?))
    };
    match expr {
        Expr::Const(_) | Expr::Secret(_) => true,
        Expr::List(items) => items.iter().all(holds),
        Expr::Map(entries) => entries.iter().all(|(key, value)| holds(key) && holds(value)),
        Expr::Call(call) => match call.op {
            Op::Tosca(_) | Op::And | Op::Or | Op::GetInput | Op::NodeIndex => call.args.iter().all(holds),
            Op::GetProperty | Op::GetPropertyByPath => reads_plainly(call) == Some(true),
            _ => false,
        },
    }
}
