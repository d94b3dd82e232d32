//! The layout of run-time state, by which a file of it is both checked and merged.

use crate::base::diag::{Code, Diagnostic, Sink, did_you_mean, joined, message};
use crate::base::value::{Entries, Text, Value};
use crate::syntax::yaml::{self, Shape, Typing};

pub const NODES: &str = "nodes";
pub const INSTANCES: &str = "instances";

pub enum Form {
    /// Any value. A later one replaces it as a whole.
    Fact,
    Keys(&'static [(&'static str, &'static Form)]),
    ByName(&'static Form),
    /// A list or, to name only some items, a map from their positions. It is kept as the latter.
    ByIndex(&'static Form),
}

pub static STATE: Form = Form::Keys(&[(NODES, &Form::ByName(&NODE))]);
pub static NODE: Form = Form::Keys(&[
    ("id", &Form::Fact),
    ("attributes", &FACTS),
    ("capabilities", &CAPABILITIES),
    ("relationships", &RELATIONSHIPS),
    ("operations", &OPERATIONS),
    ("artifacts", &FACTS),
    ("inputs", &FACTS),
    (INSTANCES, &Form::ByIndex(&INSTANCE)),
    (NODES, &Form::ByName(&NODE)),
]);
static INSTANCE: Form = Form::Keys(&[
    ("attributes", &FACTS),
    ("capabilities", &CAPABILITIES),
    ("relationships", &RELATIONSHIPS),
    ("operations", &OPERATIONS),
    (NODES, &Form::ByName(&NODE)),
]);
static FACTS: Form = Form::ByName(&Form::Fact);
static CAPABILITIES: Form = Form::ByName(&Form::Keys(&[("attributes", &FACTS)]));
static RELATIONSHIPS: Form =
    Form::ByName(&Form::ByIndex(&Form::Keys(&[("attributes", &FACTS), ("operations", &OPERATIONS)])));
/// By interface, operation and output.
static OPERATIONS: Form = Form::ByName(&Form::ByName(&FACTS));

impl Form {
    fn part(&self, key: &str) -> Option<&'static Self> {
        match self {
            Self::Fact => None,
            Self::Keys(keys) => keys.iter().find(|(name, _)| *name == key).map(|(_, form)| *form),
            Self::ByName(form) => Some(form),
            Self::ByIndex(form) => key.parse::<u32>().is_ok_and(|index| index.to_string() == key).then_some(form),
        }
    }

    fn described(&self) -> String {
        match self {
            Self::Keys(keys) => format!("a map that may have {}", joined(keys.iter().map(|(name, _)| name))),
            Self::ByIndex(_) => "a list, or a map from positions such as `0`".to_owned(),
            _ => "a map".to_owned(),
        }
    }

    /// Reports and leaves out what does not fit.
    pub fn read(&self, node: yaml::Node<'_>, sink: &mut Sink) -> Value {
        match (self, node.shape()) {
            (Self::Fact, _) => node.to_value(Typing::Tosca),
            (Self::ByIndex(form), Shape::List) => {
                Value::map(node.items().enumerate().map(|(index, item)| (index.to_string(), form.read(item, sink))))
            }
            (_, Shape::Map) => Value::map(node.entries().filter_map(|(key, part)| self.read_entry(key, part, sink))),
            _ => {
                let found = node.described();
                let message = message!("this part of the state cannot be {found}");
                let wanted = self.described();
                let help = message!("write {wanted}");
                sink.push(Diagnostic::error(Code::BadState, node.span(), message).help(help));
                Entries::default().into()
            }
        }
    }

    fn read_entry(&self, key: yaml::Node<'_>, part: yaml::Node<'_>, sink: &mut Sink) -> Option<(Text, Value)> {
        let name = key.text().cloned().unwrap_or_default();
        if let Some(form) = self.part(&name) {
            return Some((name, form.read(part, sink)));
        }
        let keys = if let Self::Keys(keys) = self { *keys } else { &[] };
        let error = Diagnostic::error(Code::BadState, key.span(), message!("state has no {} here", name));
        let nearest = did_you_mean(&name, keys.iter().map(|(name, _)| name));
        let wanted = self.described();
        sink.push(error.help(message!("it takes {wanted}")).help_if(nearest));
        None
    }

    /// The paths to the facts of `new` that have another value in `old`, innermost step first.
    pub fn changes(&self, new: &Value, old: &Value) -> Vec<Vec<Value>> {
        if let Self::Fact = self {
            return if new == old { Vec::new() } else { vec![Vec::new()] };
        }
        let mut found = Vec::new();
        for (key, part) in new.as_map().into_iter().flat_map(|map| map.iter()) {
            let Some((form, old)) = key.as_str().and_then(|key| self.part(key).zip(old.field(key))) else { continue };
            found.extend(form.changes(part, old).into_iter().map(|path| [path, vec![key.clone()]].concat()));
        }
        found
    }

    /// The facts of both, where those of `new` win.
    pub fn merge(&self, old: &Value, new: &Value) -> Value {
        let (Self::Keys(_) | Self::ByName(_) | Self::ByIndex(_), Some(old), Some(new)) =
            (self, old.as_map(), new.as_map())
        else {
            return new.clone();
        };
        let mut merged = Entries::clone(old);
        for (key, later) in new.iter() {
            let earlier = merged.get(key).zip(key.as_str().and_then(|key| self.part(key)));
            let value = earlier.map_or_else(|| later.clone(), |(earlier, form)| form.merge(earlier, later));
            merged.insert(key.clone(), value);
        }
        merged.into()
    }
}
