//! Finds the service's secrets again in what a deployer reports, as a script may well repeat what it was given.

use std::rc::Rc;

use indexmap::IndexMap;

use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::base::work;
use crate::eval::engine::Evaluator;
use crate::eval::engine::scope::InstanceId;
use crate::ir::{Binding, Expr, Input, Unit};

/// A shorter text turns up anywhere by chance.
const SHORTEST: usize = 4;

/// The texts in the values of secret inputs, longest first, each with its input's name.
type Texts = IndexMap<Text, Text>;

#[derive(Default)]
struct Found {
    texts: Texts,
    is_any_lacking: bool,
}

fn found(ev: &mut Evaluator) -> Rc<Found> {
    let unit = ev.unit(InstanceId::ROOT);
    ev[InstanceId::ROOT].notes::<Option<Rc<Found>>>().get_or_insert_with(|| Rc::new(found_in(&unit))).clone()
}

fn found_in(top: &Unit) -> Found {
    let (mut units, mut found) = (vec![top], Found::default());
    while let Some(unit) = units.pop() {
        let parameters = unit.workflows.values().flat_map(|workflow| &workflow.parameters);
        for (name, input) in unit.inputs.iter().chain(parameters).filter(|(_, input)| input.hidden) {
            found.is_any_lacking |= input.binding != Binding::Passed && known_texts(input).next().is_none();
            for text in known_texts(input).filter(|text| text.len() >= SHORTEST) {
                found.texts.entry(text).or_insert_with(|| name.clone());
            }
        }
        units.extend(unit.nodes.values().filter_map(|node| node.nested.as_deref()));
    }
    found.texts.sort_by(|text, _, other, _| other.len().cmp(&text.len()));
    found
}

fn known_texts(input: &Input) -> impl Iterator<Item = Text> {
    let mut pending = Vec::from_iter(input.value.as_ref().or(input.default.as_ref()).map(|slot| slot.expr.clone()));
    std::iter::from_fn(move || {
        loop {
            let expr = pending.pop()?;
            match (&expr, expr.as_known()) {
                (_, Some(value)) if value.depth() > 0 => pending.extend(value.parts().cloned().map(Expr::Const)),
                (_, Some(Value::Null | Value::Bool(_))) | (Expr::Call(_), _) => {}
                (_, Some(value)) => return Some(value.to_string().into()),
                (Expr::Map(entries), _) => pending.extend(entries.iter().map(|(_, part)| part.clone())),
                _ => pending.extend(expr.parts().cloned()),
            }
        }
    })
}

/// Whether there is a secret input whose value this call does not have.
pub fn is_any_lacking(ev: &mut Evaluator) -> bool {
    found(ev).is_any_lacking
}

/// The name of a secret input whose value stands somewhere in `value`.
pub fn held_by(ev: &mut Evaluator, value: &Value) -> Option<Text> {
    fn search(ev: &mut Evaluator, texts: &Texts, value: &Value) -> Option<Text> {
        let cost = value.as_str().map_or(work::PART, |whole| texts.len() as u64 * cost_of_search(whole));
        match value {
            // What cannot be searched may hold any.
            _ if !ev.spend(cost, Span::default()) => texts.values().next().cloned(),
            Value::Map(map) => map.iter().flat_map(<[&Value; 2]>::from).find_map(|part| search(ev, texts, part)),
            Value::List(items) => items.iter().find_map(|item| search(ev, texts, item)),
            Value::Str(whole) => texts.iter().find(|(text, _)| whole.contains(text.as_str())).map(|(_, it)| it.clone()),
            scalar => texts.get(scalar.to_string().as_str()).cloned(),
        }
    }
    Some(&found(ev).texts).filter(|texts| !texts.is_empty()).and_then(|texts| search(ev, texts, value))
}

/// For one text in `whole`, of which many bytes are compared at once.
fn cost_of_search(whole: &str) -> u64 {
    8 + whole.len() as u64 / 16
}

/// `text` with each secret masked.
pub fn scrubbed(ev: &mut Evaluator, text: &str) -> String {
    found(ev).texts.keys().fold(text.to_owned(), |text, secret| text.replace(secret.as_str(), "***"))
}
