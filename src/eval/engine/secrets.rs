//! Finds the secrets that only evaluation can tell: a literal that is passed to a hidden parameter, and a default from
//! an environment that one template hides and another does not.
//!
//! Either may have been folded into other values by the time it is found. So a run that finds any starts again, and
//! knows them from the start.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evaluator;
use super::passed::rewrite_passed;
use super::scope::{InstanceId, NodeId, NodeIndex, Owner};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::ir::{Behaviour, Call, Expr, Input, Node, Op, Properties, Unit};
use crate::syntax::yaml;

#[derive(Default)]
pub struct Secrets {
    /// By an earlier try.
    known: Findings,
    found: Findings,
}

#[derive(Default)]
struct Findings {
    /// The keys of `parameter_defaults` that some template declares `hidden`.
    keys: FxHashSet<Text>,
    /// By the names that lead to a unit.
    literals: FxHashMap<Vec<Text>, FxHashSet<Passing>>,
}

impl Secrets {
    /// For the next try.
    pub fn learnt(self) -> Self {
        Self { known: self.found, found: Findings::default() }
    }

    /// Whether every input of this name is a secret.
    pub fn hides(&self, name: &Text) -> bool {
        self.known.keys.contains(name)
    }
}

/// Where a node passes a secret.
#[derive(PartialEq, Eq, Hash)]
struct Passing {
    node: Text,
    /// Into its properties.
    steps: Vec<Text>,
}

/// Notes how a secret input gets its value, and warns if that is from an input that is none.
pub fn note_source(ev: &mut Evaluator, instance: InstanceId, name: &Text, input: &Input) {
    if input.hidden && ev.setting.bindings.defaults.contains_key(name) {
        ev.secrets.found.keys.insert(name.clone());
    }
    let Some(parent) = ev[instance].parent else { return };
    // In an IR, a literal cannot be told from what was folded.
    if ev.is_resolving() || !ev.setting.request.is_secret(name, input.hidden) {
        return;
    }
    let (node, steps) = ev.semantics.written_at(ev, parent, ev[instance].unit.property_for(name));
    let sources = note_literals(ev, node, steps);
    let unit = ev.unit(node.instance);
    for (outer, at) in sources {
        let Some(declared) = unit.inputs.get(&outer).filter(|it| !it.pseudo && !ev.is_hidden(&outer, it)) else {
            continue;
        };
        let message = message!("`{outer}` is passed to the secret `{name}`, but is no secret itself");
        let help = if input.hidden { "declare it `hidden: true`" } else { "name it in `--secret` too" };
        let warning = Diagnostic::warning(Code::ExposedSecret, at, message).help(help);
        ev.report(node.instance.scope(Owner::Unit), warning.label(declared.at, "it is declared here"));
    }
}

/// Notes that the literals at `steps` in a node's properties are secrets. Gives the inputs that are read beside them.
pub fn note_literals(ev: &mut Evaluator, node: NodeId, steps: Vec<Text>) -> Vec<(Text, Span)> {
    let unit = ev.unit(node.instance);
    let (mut pending, mut seen, mut inputs) = (vec![(node.index, steps)], FxHashSet::default(), Vec::new());
    while let Some((index, steps)) = pending.pop() {
        let mut has_literal = false;
        rewrite_passed(&mut index.of(&unit).properties.clone(), &steps, &mut |part, _| {
            has_literal |= part.as_const().is_some();
            inputs.extend(part.as_call().and_then(input_read_by));
            let holder = part.as_call().and_then(|call| value_read_by(call, &unit)).filter(|it| seen.insert(*it));
            pending.extend(holder.map(|holder| (holder, vec!["value".into()])));
            part.clone()
        });
        if has_literal {
            let way = ev.instances.address_of_unit(node.instance).names();
            ev.secrets.found.literals.entry(way).or_default().insert(Passing { node: index.name(&unit), steps });
        }
    }
    inputs
}

/// The node that a call reads, if that only holds a value.
fn value_read_by(call: &Call, unit: &Unit) -> Option<NodeIndex> {
    let node = NodeIndex::named(unit, call.args.first()?.as_const()?.as_str()?)?;
    (call.op == Op::GetAttr && node.of(unit).behaviour == Behaviour::Value).then_some(node)
}

/// Whether this run has treated a secret as a plain value.
pub fn are_exposed(ev: &Evaluator) -> bool {
    let is_plain = |key: &Text| {
        let mut inputs = ev.instances.iter().filter_map(|instance| instance.unit.inputs.get(key));
        inputs.any(|input| !ev.is_hidden(key, input))
    };
    !ev.budget.is_exhausted() && (!ev.secrets.found.literals.is_empty() || ev.secrets.found.keys.iter().any(is_plain))
}

/// The unit for an instance under `parent`, with the literals that it passes to secrets marked or withheld.
pub fn with_secret_literals(ev: &mut Evaluator, parent: Option<NodeId>, mut unit: Arc<Unit>) -> Arc<Unit> {
    if ev.secrets.known.literals.is_empty() {
        return unit;
    }
    let path = parent.map(|node| ev.instances.address(node).names()).unwrap_or_default();
    let is_revealed = ev.setting.request.reveal;
    for Passing { node, steps } in ev.secrets.known.literals.get(&path).into_iter().flatten() {
        let Some(node) = Arc::make_mut(&mut unit).nodes.get_mut(node) else { continue };
        let mut places = Vec::new();
        rewrite_passed(&mut node.properties, steps, &mut |part, at| match part {
            Expr::Const(value) => {
                places.push(at);
                if is_revealed { Expr::secret(value.clone()) } else { Expr::call(Op::Withheld, Vec::new(), at) }
            }
            _ => part.clone(),
        });
        let name = &steps[steps.len() - 1];
        for at in places {
            let written = ev.session.document(at.file).and_then(|document| document.node_at(at));
            let mut spans = Vec::new();
            written.into_iter().for_each(|written| places_under(written, name, &mut spans));
            let spans = if spans.is_empty() { vec![at] } else { spans };
            spans.into_iter().for_each(|span| ev.session.sources.conceal(span));
        }
    }
    unit
}

/// The template of a node that is left out is not read, so any of its properties may be meant for a secret.
pub fn conceal_unread(ev: &mut Evaluator, node: &Node) {
    if !matches!(node.behaviour, Behaviour::Template | Behaviour::Group | Behaviour::Chain | Behaviour::ScalingGroup) {
        return;
    }
    match &node.properties {
        Properties::Named(slots) => slots.values().for_each(|slot| ev.session.sources.conceal(slot.at)),
        Properties::Whole(slot) => ev.session.sources.conceal(slot.at),
    }
}

/// A literal that `compile` has left out can be given in no other way.
pub fn withheld(ev: &mut Evaluator, instance: InstanceId, at: Span) -> Value {
    if ev.setting.request.reveal {
        let report = if ev.setting.request.complete { Diagnostic::error } else { Diagnostic::warning };
        let diagnostic = report(Code::SecretWithheld, at, "this secret was left out of the IR, so it stays unknown");
        ev.report(instance.scope(Owner::Unit), diagnostic.help("compile again with `--reveal`"));
    }
    Value::UNKNOWN
}

/// The places of the values under the key `name`, at any depth.
fn places_under(node: yaml::Node<'_>, name: &Text, found: &mut Vec<Span>) {
    for (key, value) in node.entries() {
        if key.text() == Some(name) { found.push(value.span()) } else { places_under(value, name, found) }
    }
    node.items().for_each(|item| places_under(item, name, found));
}

fn input_read_by(call: &Call) -> Option<(Text, Span)> {
    let name = call.args.first()?.as_const()?.as_text()?;
    matches!(call.op, Op::GetParam | Op::GetInput).then(|| (name.clone(), call.at))
}
