//! Finds the secrets that only evaluation can tell: a literal that is passed to a hidden parameter, and a default from
//! an environment that one template hides and another does not.
//!
//! Either may have been folded into other values by the time it is found. So a run that finds any starts again, and
//! knows them from the start.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evaluator;
use super::scope::{InstanceId, NodeId, Owner};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::{Text, Value, python};
use crate::ir::{Call, Expr, Input, Op, Properties, Slot, Unit};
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
pub fn trace_secret(ev: &mut Evaluator, instance: InstanceId, name: &Text, input: &Input) {
    if input.hidden && ev.setting.bindings.defaults.contains_key(name) {
        ev.secrets.found.keys.insert(name.clone());
    }
    let Some(parent) = ev[instance].parent else { return };
    // In an IR, a literal cannot be told from what was folded.
    if ev.is_resolving() || !ev.setting.request.is_secret(name, input.hidden) {
        return;
    }
    let (node, steps) = ev.semantics.written_at(ev, parent, ev[instance].unit.property_for(name));
    let (mut has_literal, mut sources) = (false, Vec::new());
    rewrite_passed(&mut ev[node].properties.clone(), &steps, &mut |part, _| {
        has_literal |= part.as_const().is_some();
        sources.extend(part.as_call().and_then(input_read_by));
        part.clone()
    });
    if has_literal {
        let passing = Passing { node: ev.instances.name(node), steps };
        ev.secrets
            .found
            .literals
            .entry(ev.instances.address_of_unit(node.instance).names())
            .or_default()
            .insert(passing);
    }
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
                if is_revealed { Expr::Secret(value.clone()) } else { Expr::call(Op::Withheld, Vec::new(), at) }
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

/// Sees a literal or a lookup, with the place of the slot or call around it, and gives what takes its place.
type Change<'c> = dyn FnMut(&Expr, Span) -> Expr + 'c;

/// Lets `change` replace each literal and each lookup that goes into the value at `steps`.
fn rewrite_passed(properties: &mut Properties, steps: &[Text], change: &mut Change<'_>) {
    let (slot, steps): (Option<&mut Slot>, _) = match properties {
        Properties::Named(slots) => (slots.get_mut(&steps[0]), &steps[1..]),
        Properties::Whole(slot) => (Some(slot), steps),
    };
    if let Some(slot) = slot {
        slot.expr = rewrite_at(&slot.expr, steps, slot.at, change);
    }
}

fn rewrite_at(expr: &Expr, steps: &[Text], at: Span, change: &mut Change<'_>) -> Expr {
    let [step, rest @ ..] = steps else { return rewrite_sources(expr, at, change) };
    match expr.opened() {
        Expr::Map(entries) => Expr::map(Vec::from_iter(entries.iter().map(|(key, part)| {
            let is_on_path = key.as_const().and_then(Value::as_text) == Some(step);
            (key.clone(), if is_on_path { rewrite_at(part, rest, at, change) } else { part.clone() })
        }))),
        // Where a call builds the map, the last key may stand anywhere in its arguments.
        Expr::Call(_) => rewrite_under(expr, &steps[steps.len() - 1], at, change),
        _ => expr.clone(),
    }
}

fn rewrite_under(expr: &Expr, name: &Text, at: Span, change: &mut Change<'_>) -> Expr {
    let at = expr.as_call().map_or(at, |call| call.at);
    expr.opened().map_parts(|key, part| match key.and_then(Expr::as_const).and_then(Value::as_text) {
        Some(key) if key == name => rewrite_sources(part, at, change),
        _ => rewrite_under(part, name, at, change),
    })
}

fn rewrite_sources(expr: &Expr, at: Span, change: &mut Change<'_>) -> Expr {
    match expr {
        // What is empty or a boolean tells nothing.
        Expr::Const(value) if !python::truthy(value) || value.as_bool().is_some() || !value.is_known() => expr.clone(),
        Expr::Const(_) | Expr::Secret(_) => change(expr, at),
        Expr::List(_) | Expr::Map(_) => expr.map_parts(|key, part| {
            let is_query = key.and_then(Expr::as_const).and_then(Value::as_str) == Some("expression");
            if is_query { part.clone() } else { rewrite_sources(part, at, change) }
        }),
        Expr::Call(call) if matches!(call.op, Op::If | Op::Heat(_) | Op::Tosca(_) | Op::Custom(_)) => {
            let mut positions = 0..;
            expr.map_parts(|_, part| match positions.next() {
                Some(position) if only_steers(&call.op, position) => part.clone(),
                _ => rewrite_sources(part, call.at, change),
            })
        }
        Expr::Call(_) => change(expr, at),
    }
}

/// Whether an argument says how a function works, and is no part of what it works on.
fn only_steers(op: &Op, position: usize) -> bool {
    match op.pure() {
        Some(function) => !function.material().includes(position),
        None => *op == Op::If && position == 0,
    }
}
