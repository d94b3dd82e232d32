//! Merges what several environments say of one parameter, by `parameter_merge_strategies`.

use super::{Environment, Setting};
use crate::diag::{Code, Diagnostic, did_you_mean};
use crate::hot::reading;
use crate::program::Named;
use crate::session::{Bindings, Given};
use crate::value::{Entries, Text, Value, python};
use crate::yaml::Node;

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
            let written = value.text().map_or("", |text| text.as_str());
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

/// What one file says of how to merge one parameter.
#[derive(Clone, Copy)]
pub(super) struct Strategies {
    named: Option<Strategy>,
    default: Option<Strategy>,
}

impl Strategies {
    pub(super) fn of(name: &str, in_file: &Named<Strategy>) -> Self {
        Self { named: in_file.get(name).copied(), default: in_file.get("default").copied() }
    }
}

impl Environment {
    /// The merged values. `type_of` gives a parameter's declared type, and is asked only where the values do not tell.
    pub fn bindings(&self, type_of: &mut dyn FnMut(&str) -> Option<Text>, out: &mut Vec<Diagnostic>) -> Bindings {
        let mut merge_all = |section: &Named<Vec<Setting>>| {
            let merged = section.iter().filter_map(|(name, settings)| {
                Some((name.clone(), merge_settings(name, settings, &mut || type_of(name), out)?))
            });
            merged.collect()
        };
        Bindings { given: merge_all(&self.parameters), defaults: merge_all(&self.defaults) }
    }
}

/// The first file that sets a parameter fixes its strategy.
fn merge_settings(
    name: &str,
    settings: &[Setting],
    declared_type: &mut dyn FnMut() -> Option<Text>,
    out: &mut Vec<Diagnostic>,
) -> Option<Given> {
    let (first, later) = settings.split_first()?;
    let strategy = first.strategy.named.or(first.strategy.default).unwrap_or(Strategy::Overwrite);
    let mut merged = first.given.clone();
    for Setting { given, strategy: asked } in later {
        let refusal = |message| {
            Diagnostic::error(Code::BadMerge, given.name_at, message).label(first.given.name_at, "it is first set here")
        };
        let value = match asked.named {
            Some(other) if other != strategy => {
                let (here, before) = (other.name(), strategy.name());
                let error = refusal(format!("the strategy for `{name}` is `{here}` here, but was `{before}` before"));
                out.push(error.help("give the strategy in the first environment that sets the parameter"));
                None
            }
            _ if strategy == Strategy::Overwrite => None,
            _ => merge(&merged.value, &given.value, strategy == Strategy::DeepMerge, declared_type).or_else(|| {
                let error = refusal(format!("the values of `{name}` cannot be merged"));
                out.push(error.help("only two strings, lists or maps can be; use the strategy `overwrite`"));
                None
            }),
        };
        merged = Given { value: value.unwrap_or_else(|| given.value.clone()), ..given.clone() };
    }
    Some(merged)
}

fn merge(old: &Value, new: &Value, deep: bool, declared_type: &mut dyn FnMut() -> Option<Text>) -> Option<Value> {
    match (old, new) {
        (Value::Map(old), Value::Map(new)) => return Some(merge_maps(old, new, deep)),
        (Value::List(old), Value::List(new)) => return Some([&old[..], &new[..]].concat().into()),
        _ => {}
    }
    match (declared_type().as_deref(), old, new) {
        // No template declares it, so its value does not matter.
        (None, ..) => Some(new.clone()),
        (Some("json"), ..) => Some(merge_maps(parsed(old)?.as_map()?, parsed(new)?.as_map()?, deep)),
        (Some("comma_delimited_list"), ..) => Some([items(old)?, items(new)?].concat().into()),
        (Some("string"), Value::Str(old), Value::Str(new)) => Some(format!("{old}{new}").into()),
        _ => None,
    }
}

fn merge_maps(old: &Entries, new: &Entries, deep: bool) -> Value {
    let mut merged = old.clone();
    for (key, value) in new.iter().filter(|(_, value)| !value.is_null()) {
        let value = match (old.get(key).filter(|old| deep && python::truthy(old)), value) {
            (Some(Value::Map(old)), Value::Map(new)) => merge_maps(old, new, deep),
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
