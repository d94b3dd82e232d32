//! Merges what several environments say of one parameter, by `parameter_merge_strategies`.

use super::Environment;
use crate::base::diag::{Code, Diagnostic, did_you_mean};
use crate::base::source::Span;
use crate::base::value::{Entries, Text, Value, python};
use crate::front::hot::reading;
use crate::ir::Named;
use crate::session::{Bindings, Given};
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    Overwrite,
    Merge,
    DeepMerge,
}

const STRATEGIES: [(&str, Strategy); 3] =
    [("overwrite", Strategy::Overwrite), ("merge", Strategy::Merge), ("deep_merge", Strategy::DeepMerge)];

impl Strategy {
    pub(super) fn read<'d>(
        entries: impl Iterator<Item = (Node<'d>, Node<'d>)>,
        out: &mut Vec<Diagnostic>,
    ) -> Named<Self> {
        let read = entries.filter_map(|(key, value)| {
            let written = reading::word(value);
            let strategy = STRATEGIES.iter().find(|(name, _)| *name == written);
            if strategy.is_none() {
                let message = format!("there is no merge strategy `{written}`, so Heat ignores this line");
                let warning = Diagnostic::warning(Code::BadMerge, value.span(), message)
                    .help("write `overwrite`, `merge` or `deep_merge`");
                out.push(warning.help_if(did_you_mean(written, STRATEGIES.map(|(name, _)| name))));
            }
            Some((reading::name(key), strategy?.1))
        });
        read.collect()
    }

    fn name(self) -> &'static str {
        STRATEGIES[self as usize].0
    }
}

impl Environment {
    /// The first file that sets a parameter, in either section, fixes its strategy. `in_file` is that file's table.
    pub(super) fn fix_strategy(&mut self, name: &Text, at: Span, in_file: &Named<Strategy>) -> Option<Diagnostic> {
        let named = in_file.get(name).copied();
        let asked = named.or(in_file.get("default").copied()).unwrap_or(Strategy::Overwrite);
        let (fixed, first_at) = *self.strategies.get_or_insert_with(name.clone(), || (asked, at));
        let (here, before) = (named.filter(|named| *named != fixed)?.name(), fixed.name());
        let message = format!("the strategy for `{name}` is `{here}` here, but was `{before}` before");
        let error = Diagnostic::error(Code::BadMerge, at, message).label(first_at, "it is first set here");
        Some(error.help("give the strategy in the first environment that sets the parameter"))
    }

    /// The merged values. `type_of` gives a parameter's declared type, and is asked only where the values do not tell.
    pub fn bindings(&self, type_of: &mut dyn FnMut(&str) -> Option<Text>, out: &mut Vec<Diagnostic>) -> Bindings {
        out.extend(self.conflicts.iter().filter(|(name, _)| type_of(name).is_some()).map(|(_, error)| error.clone()));
        let mut merge_all = |section: &Named<Vec<Given>>| {
            let merged = section.iter().filter_map(|(name, settings)| {
                let (strategy, _) = self.strategies[name];
                Some((name.clone(), merge_settings(name, settings, strategy, &mut || type_of(name), out)?))
            });
            merged.collect()
        };
        let repeated = |section: &Named<Vec<Given>>| {
            section.iter().filter(|(_, all)| all.len() > 1).map(|(name, all)| (name.clone(), all.clone())).collect()
        };
        let (replaced, replaced_defaults) = (repeated(&self.parameters), repeated(&self.defaults));
        Bindings {
            given: merge_all(&self.parameters),
            defaults: merge_all(&self.defaults),
            replaced,
            replaced_defaults,
        }
    }
}

fn merge_settings(
    name: &str,
    settings: &[Given],
    strategy: Strategy,
    declared_type: &mut dyn FnMut() -> Option<Text>,
    out: &mut Vec<Diagnostic>,
) -> Option<Given> {
    if strategy == Strategy::Overwrite {
        return settings.last().cloned();
    }
    let (first, later) = settings.split_first()?;
    let mut merged = first.clone();
    for given in later {
        let value = merge(&merged.value, &given.value, strategy, declared_type);
        if value.is_none() {
            let message = format!("the values of `{name}` cannot be merged");
            let error = Diagnostic::error(Code::BadMerge, given.name_at, message)
                .help("only two strings, lists or maps can be; use the strategy `overwrite`");
            out.push(error.label(first.name_at, "it is first set here"));
        }
        merged = Given { value: value.unwrap_or_else(|| given.value.clone()), ..given.clone() };
    }
    Some(merged)
}

fn merge(
    old: &Value,
    new: &Value,
    strategy: Strategy,
    declared_type: &mut dyn FnMut() -> Option<Text>,
) -> Option<Value> {
    match (old, new) {
        (Value::Map(old), Value::Map(new)) => return Some(merge_maps(old, new, strategy)),
        (Value::List(old), Value::List(new)) => return Some([&old[..], &new[..]].concat().into()),
        _ => {}
    }
    match (declared_type().as_deref(), old, new) {
        // No template declares it, so its value does not matter.
        (None, ..) => Some(new.clone()),
        (Some("json"), ..) => Some(merge_maps(parsed(old)?.as_map()?, parsed(new)?.as_map()?, strategy)),
        (Some("comma_delimited_list"), Value::Str(old), Value::Str(new)) if !old.is_empty() => {
            Some(format!("{old},{new}").into())
        }
        (Some("comma_delimited_list"), ..) => Some([items(old)?, items(new)?].concat().into()),
        (Some("string"), Value::Str(old), Value::Str(new)) => Some(format!("{old}{new}").into()),
        _ => None,
    }
}

/// A null entry is passed over, unless there is nothing to merge it with.
fn merge_maps(old: &Entries, new: &Entries, strategy: Strategy) -> Value {
    let mut merged = old.clone();
    for (key, value) in new.iter().filter(|(_, value)| old.is_empty() || !value.is_null()) {
        let earlier = if strategy == Strategy::DeepMerge { old.get(key) } else { None };
        let value = match (earlier, value) {
            (Some(Value::Map(old)), Value::Map(new)) => merge_maps(old, new, strategy),
            (Some(Value::List(old)), Value::List(new)) => [&old[..], &new[..]].concat().into(),
            (Some(Value::Str(old)), Value::Str(new)) => format!("{old}{new}").into(),
            _ => value.clone(),
        };
        merged.insert(key.clone(), value);
    }
    merged.into()
}

/// The value of a `json` parameter, which may be written as text.
fn parsed(value: &Value) -> Option<Value> {
    match value.as_str() {
        Some("") => Some(Entries::default().into()),
        Some(text) => python::from_json(text).ok(),
        None => Some(value.clone()),
    }
}

fn items(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::Str(text) if text.is_empty() => Some(Vec::new()),
        Value::Str(text) => Some(text.split(',').map(Value::from).collect()),
        _ => value.as_list().map(<[Value]>::to_vec),
    }
}
