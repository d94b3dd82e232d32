//! `repeat`. Placeholders are replaced in the order of `for_each`, each in the result of the one before.

use super::{Argument, Form, Function, Keys, SOME_LIST, Spelling, spelling};
use crate::base::diag::{Problem, message};
use crate::base::limits::{Limit, Limits};
use crate::base::value::{Entries, Kind, Text, Unknown, Value};
use crate::base::versions::hot::Version::{Kilo, Mitaka, Newton, Ocata, Pike};
use crate::functions::{Cost, Outcome};

pub const REPEAT_LISTS: Function = Function::new("repeat", |args, context| repeat(args, Loops::Lists, context.limits))
    .variant("lists")
    .spelt(&[with_keys(&[]).since(Kilo).until(Mitaka)])
    .costs(Cost::Copies);
pub const REPEAT_MAPS: Function =
    Function::new("repeat", |args, context| repeat(args, Loops::ListsAndMaps, context.limits))
        .variant("maps")
        .spelt(&[with_keys(&[]).since(Newton).until(Ocata)])
        .costs(Cost::Copies);
pub const REPEAT: Function = Function::new("repeat", |args, context| repeat(args, Loops::Chosen, context.limits))
    .spelt(&[with_keys(&["permutations"]).since(Pike)])
    .costs(Cost::Copies);

const fn with_keys(optional: &'static [&'static str]) -> Spelling {
    let keys = Keys { required: &["for_each", "template"], optional, closed: false };
    spelling("repeat", Form::Map(keys), "{for_each: {PLACEHOLDER: LIST}, template: VALUE}")
}

/// What a version of `repeat` can loop over.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Loops {
    Lists,
    ListsAndMaps,
    /// Lists and maps, or with `permutations: false` lists in step.
    Chosen,
}

/// One entry of `for_each`.
struct Loop<'a> {
    placeholder: &'a Value,
    source: Argument<'a>,
    items: Vec<&'a Value>,
}

fn repeat(args: &Argument, loops: Loops, limits: &Limits) -> Outcome {
    let argument = args.only()?;
    if argument.map("its argument")?.is_none() {
        return Ok(SOME_LIST);
    }
    let (for_each, template) = (argument.required("for_each")?, argument.required("template")?);
    let nested = match argument.field("permutations") {
        Some(flag) if loops == Loops::Chosen => {
            flag.expect(&[Kind::Boolean], "`permutations`").map(|()| flag.value.as_bool())?
        }
        _ => Some(true),
    };
    let takes_maps = loops != Loops::Lists && nested != Some(false);
    let (Some(loops), Some(nested)) = (read_loops(&for_each, takes_maps)?, nested) else { return Ok(SOME_LIST) };
    let rounds = count_rounds(&loops, nested)?;
    let mut filler = Filler { loops: &loops, positions: vec![0; loops.len()], limits, size: 0 };
    filler.spend(rounds.saturating_mul(template.value.size()))?;
    let mut results = Vec::new();
    for _ in 0..rounds {
        results.push(filler.fill(template.value)?.unwrap_or_else(|| template.value.clone()));
        filler.advance(nested);
    }
    // An unknown item may yet fail the call by not being a string, even if its placeholder is never used.
    let is_pending = loops.iter().flat_map(|each| &each.items).any(|item| item.kind() == Kind::Any);
    let results = Value::from(results);
    Ok(if is_pending && results.is_known() && rounds > 0 { SOME_LIST } else { results })
}

/// `None` while the number of rounds is unknown.
fn read_loops<'a>(for_each: &'a Argument, takes_maps: bool) -> Result<Option<Vec<Loop<'a>>>, Problem> {
    let Some(entries) = for_each.map("`for_each`")? else { return Ok(None) };
    if entries.is_empty() {
        return Err(for_each.fault("needs at least one placeholder in `for_each`"));
    }
    let kinds: &[Kind] = if takes_maps { &[Kind::List, Kind::Null, Kind::Map] } else { &[Kind::List, Kind::Null] };
    let mut loops = Vec::new();
    for (placeholder, source) in for_each.entries() {
        source.expect(kinds, "what it loops over")?;
        let items = match source.value {
            Value::Map(map) => map.keys().collect(),
            other => other.as_list().unwrap_or_default().iter().collect(),
        };
        loops.push(Loop { placeholder, source, items });
    }
    Ok((!entries.values().any(Value::is_opaque)).then_some(loops))
}

fn count_rounds(loops: &[Loop], nested: bool) -> Result<u64, Problem> {
    let lengths = loops.iter().map(|each| each.items.len() as u64);
    if nested {
        return Ok(lengths.fold(1, u64::saturating_mul));
    }
    let mut given = loops.iter().filter(|each| !each.source.value.is_null());
    let first = given.next().map_or(0, |each| each.items.len());
    let Some(odd) = given.find(|each| each.items.len() != first) else { return Ok(lengths.min().unwrap_or(0)) };
    let other = odd.items.len();
    Err(odd.source.fault(message!(
        "needs lists of one length when `permutations` is false, but these have {first} and {other} items"
    )))
}

/// Makes the copies of the template.
struct Filler<'a> {
    loops: &'a [Loop<'a>],
    /// The item of each loop in this round.
    positions: Vec<usize>,
    limits: &'a Limits,
    size: u64,
}

impl Filler<'_> {
    fn spend(&mut self, size: u64) -> Result<(), Problem> {
        self.size = self.size.saturating_add(size);
        Ok(self.limits.check(Limit::ValueSize, self.size)?)
    }

    /// In nested loops, the last runs fastest.
    fn advance(&mut self, nested: bool) {
        for (position, each) in self.positions.iter_mut().zip(self.loops).rev() {
            *position = (*position + 1) % each.items.len();
            if nested && *position != 0 {
                break;
            }
        }
    }

    /// `None` if nothing changes, so that the template's own part can be shared.
    fn fill(&mut self, template: &Value) -> Result<Option<Value>, Problem> {
        Ok(match template {
            Value::Str(text) => self.fill_text(text)?,
            Value::List(list) => self.fill_each(list.iter())?.map(Value::from),
            Value::Map(map) => self.fill_each(map.iter().flat_map(|(key, value)| [key, value]))?.map(paired),
            Value::Unknown(unknown) => Some(Value::Unknown(Unknown { schema: None, cases: None, ..*unknown })),
            _ => None,
        })
    }

    fn fill_each<'v>(&mut self, parts: impl Iterator<Item = &'v Value> + Clone) -> Result<Option<Vec<Value>>, Problem> {
        let mut copy: Option<Vec<Value>> = None;
        for (index, part) in parts.clone().enumerate() {
            if let Some(filled) = self.fill(part)? {
                copy.get_or_insert_with(|| parts.clone().cloned().collect())[index] = filled;
            }
        }
        Ok(copy)
    }

    fn fill_text(&mut self, template: &Text) -> Result<Option<Value>, Problem> {
        let (mut changed, mut known) = (None::<String>, true);
        for (index, each) in self.loops.iter().enumerate() {
            let (placeholder, item) = each.replacement(self.positions[index])?;
            let text = changed.as_deref().unwrap_or(template);
            match item {
                _ if !text.contains(placeholder) => {}
                None => known = false,
                Some(item) => {
                    let growth = item.len().saturating_sub(placeholder.len()) as u64;
                    self.spend(growth.saturating_mul(text.matches(placeholder).count() as u64))?;
                    changed = Some(text.replace(placeholder, item));
                }
            }
        }
        Ok(if known { changed.map(Value::from) } else { Some(super::SOME_STRING) })
    }
}

impl Loop<'_> {
    /// The placeholder, and the text that takes its place if that is known.
    fn replacement(&self, position: usize) -> Result<(&str, Option<&str>), Problem> {
        let placeholder =
            self.placeholder.as_str().ok_or_else(|| self.source.key_fault("needs a string as a placeholder"))?;
        let item = self.items[position];
        if item.as_text().is_none() {
            let mut place = self.source.item(position);
            place.value = item;
            place.text("an item").map_err(|problem| problem.help("Heat puts only strings into the template"))?;
        }
        Ok((placeholder, item.as_str()))
    }
}

/// The map whose keys and values come by turns.
fn paired(parts: Vec<Value>) -> Value {
    if !parts.iter().step_by(2).all(Value::is_known) {
        return super::SOME_MAP;
    }
    let mut parts = parts.into_iter();
    std::iter::from_fn(|| parts.next().zip(parts.next())).collect::<Entries>().into()
}
