//! A value as a plan may print it: without its secrets, and with words for what is not known.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::base::value::{Text, Value, Wait};
use crate::eval::engine::Evaluator;
use crate::eval::engine::trace::Answer;
use crate::eval::engine::waits::for_result_of;
use crate::eval::terms::{Term, Terms};

/// How many of the things that an unknown waits for are named.
const MOST_WAITS: usize = 5;
/// How many values are looked at to find them.
const MOST_STEPS: usize = 200;
/// The word for a secret that has no name.
const SECRET: &str = "secret";

/// A value, and the same with another unknown for each part that derives from a secret.
#[derive(Clone)]
pub struct Seen {
    pub value: Value,
    public: Value,
}

impl Seen {
    pub fn plain(value: impl Into<Value>) -> Self {
        let value = value.into();
        Self { public: value.clone(), value }
    }

    pub fn of(answer: &Answer) -> Self {
        Self { value: answer.value.clone(), public: answer.public().clone() }
    }

    pub fn asked(ev: &mut Evaluator, work: impl FnMut(&mut Evaluator) -> Value) -> Self {
        Self::of(&ev.answer(work))
    }

    /// Nothing for null.
    pub fn if_set(self) -> Option<Self> {
        (!self.value.is_null()).then_some(self)
    }

    /// `convert` must keep unknowns as they are.
    pub fn converted(&self, convert: impl Fn(&Value) -> Value) -> Self {
        let value = convert(&self.value);
        Self { public: if self.value == self.public { value.clone() } else { convert(&self.public) }, value }
    }

    /// An entry of a map, or an item of a list.
    pub fn part(&self, step: &Value) -> Option<Self> {
        let part = |whole: &Value| match whole {
            Value::Map(map) => map.get(step).cloned(),
            _ => whole.as_list()?.get(usize::try_from(step.as_int()?).ok()?).cloned(),
        };
        Some(Self { value: part(&self.value)?, public: part(&self.public).unwrap_or(Value::UNKNOWN) })
    }

    /// Whether it is a list or a map whose length and keys are no secret.
    pub fn has_public_shape(&self) -> bool {
        match (&self.value, &self.public) {
            (Value::List(items), Value::List(public)) => items.len() == public.len(),
            (Value::Map(map), Value::Map(public)) => map.keys().all(|key| public.contains_key(key)),
            _ => false,
        }
    }

    pub fn show(&self, terms: Option<&Terms>) -> Shown {
        let part = |step: &Value| self.part(step).map_or(Shown::Secret { text: None }, |part| part.show(terms));
        match &self.value {
            value if value.is_known() && *value == self.public => Shown::Known(value.clone()),
            value if value.is_opaque() => Shown::Unknown { waits: waits(terms, value), text: self.public_text(terms) },
            _ if !self.has_public_shape() => Shown::Secret { text: self.public_text(terms) },
            Value::Map(map) => Shown::Map(map.keys().map(|key| (key.clone(), part(key))).collect()),
            value => Shown::List((0..).zip(value.parts()).map(|(index, _)| part(&Value::Int(index))).collect()),
        }
    }

    /// What is known of a text without its secrets, with `${…}` for each other piece.
    fn public_text(&self, terms: Option<&Terms>) -> Option<Text> {
        let Term::Text(pieces) = terms?.term(&self.public)? else { return None };
        let spell = |piece: &Value| match piece.as_str() {
            Some(text) => text.to_owned(),
            None => match waits(terms, piece) {
                // What stands in for a secret is named after all that was computed along with it.
                waits if waits.iter().any(|wait| wait == SECRET) => format!("${{{SECRET}}}"),
                waits => format!("${{{}}}", waits.join(", ")),
            },
        };
        Some(String::from_iter(pieces.iter().map(spell)).into())
    }
}

#[derive(Clone)]
pub enum Shown {
    Known(Value),
    List(Vec<Shown>),
    Map(Vec<(Value, Shown)>),
    Unknown {
        waits: Vec<String>,
        /// If it is text of which pieces are known: that, with `${…}` for each other piece.
        text: Option<Text>,
    },
    Secret {
        text: Option<Text>,
    },
}

type Parts<'s> = Box<dyn Iterator<Item = (Option<&'s Value>, Cow<'s, Shown>)> + 's>;

impl Shown {
    /// Known text, or as much of it as is known.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Known(value) => value.as_str(),
            Self::Unknown { text, .. } | Self::Secret { text } => text.as_deref(),
            _ => None,
        }
    }

    /// The brackets of a list or a map, and its items or its entries.
    pub fn parts(&self) -> Option<([char; 2], Parts<'_>)> {
        let known = |part: &Value| Cow::Owned(Self::Known(part.clone()));
        Some(match self {
            Self::Known(Value::List(items)) => (['[', ']'], Box::new(items.iter().map(move |it| (None, known(it))))),
            Self::Known(Value::Map(map)) => {
                (['{', '}'], Box::new(map.iter().map(move |(key, it)| (Some(key), known(it)))))
            }
            Self::List(items) => (['[', ']'], Box::new(items.iter().map(|item| (None, Cow::Borrowed(item))))),
            Self::Map(map) => (['{', '}'], Box::new(map.iter().map(|(key, part)| (Some(key), Cow::Borrowed(part))))),
            _ => return None,
        })
    }

    /// About as many bytes as it takes to write it out.
    pub fn size(&self) -> u64 {
        match self {
            Self::Known(value) => value.size(),
            Self::List(items) => items.iter().map(Self::size).fold(0, u64::saturating_add),
            Self::Map(entries) => entries.iter().map(|(key, it)| key.size() + it.size()).fold(0, u64::saturating_add),
            Self::Unknown { waits, text } => (32 * waits.len() + text.as_ref().map_or(0, |text| text.len())) as u64,
            Self::Secret { text } => 16 + text.as_ref().map_or(0, |text| text.len()) as u64,
        }
    }
}

/// As the IR writes a value, and as `show` writes an unknown.
impl Serialize for Shown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_plain = |key: &Value| key.as_str().is_some_and(|text| !text.starts_with('$'));
        match self {
            Self::Known(value) => value.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Map(entries) if entries.iter().all(|(key, _)| is_plain(key)) => {
                serializer.collect_map(entries.iter().map(|(key, part)| (key, part)))
            }
            Self::Map(entries) => serializer.collect_map([("$map", entries)]),
            Self::Unknown { waits, text } => {
                let mut map = serializer.serialize_map(None)?;
                map.serialize_entry("$unknown", waits)?;
                text.iter().try_for_each(|text| map.serialize_entry("text", text))?;
                map.end()
            }
            Self::Secret { text } => {
                let mut map = serializer.serialize_map(None)?;
                map.serialize_entry("$secret", &true)?;
                text.iter().try_for_each(|text| map.serialize_entry("text", text))?;
                map.end()
            }
        }
    }
}

/// The first of the inputs and facts from which an unknown is computed, in words.
fn waits(terms: Option<&Terms>, unknown: &Value) -> Vec<String> {
    let (mut found, mut pending, mut function) = (BTreeSet::new(), vec![unknown], None);
    for _ in 0..MOST_STEPS {
        let Some(value) = pending.pop().filter(|_| found.len() <= MOST_WAITS) else { break };
        match terms.and_then(|terms| terms.term(value)) {
            Some(Term::Leaf(wait)) => drop(found.insert(wait.to_string())),
            Some(Term::Text(pieces)) => pending.extend(pieces.iter().filter(|it| !it.is_known()).take(MOST_STEPS)),
            Some(Term::Derived { op, from }) => {
                function = op.as_ref().map(for_result_of).or(function);
                pending.push(from);
            }
            // Only what stands in for a secret has no name.
            None if matches!(value, Value::Unknown(_)) => drop(found.insert(SECRET.to_owned())),
            None => pending.extend(value.parts().filter(|part| !part.is_known()).take(MOST_STEPS)),
        }
    }
    let last = match function {
        _ if found.len() > MOST_WAITS || !pending.is_empty() => Some(Wait::More),
        function => function.filter(|_| found.is_empty()),
    };
    found.into_iter().take(MOST_WAITS).chain(last.map(|wait| wait.to_string())).collect()
}
