//! Nodes read as plain data, by a dialect's rules.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use saphyr_parser::ScalarStyle;

use super::oddity::Oddity;
use super::{Document, Node, NodeId, Shape, Typing, scalar};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, message};
use crate::base::sort;
use crate::base::source::Span;
use crate::base::value::integer::MOST_DIGITS;
use crate::base::value::{Entries, Text, Value, python};

/// YAML's own tags, which PyYAML's safe loader reads too.
const KNOWN_TAGS: &[&str] = &[
    "!",
    "!!str",
    "!!int",
    "!!float",
    "!!bool",
    "!!null",
    "!!timestamp",
    "!!binary",
    "!!seq",
    "!!map",
    "!!set",
    "!!omap",
    "!!pairs",
];

impl Node<'_> {
    pub fn is_null(self) -> bool {
        match self.tag() {
            None => self.is_plain() && self.text().is_some_and(|text| scalar::is_null(text)),
            Some(_) => self.scalar(Typing::Tosca).is_null(),
        }
    }

    /// A scalar's value; `Invalid` for a list or a map. A tag that forces no type is passed over.
    pub fn scalar(self, typing: Typing) -> Value {
        let Some(text) = self.text() else { return Value::Invalid };
        let typed = match self.tag().map(Text::as_str) {
            Some("!!binary") if typing == Typing::Heat => decoded(text),
            Some("!") if typing == Typing::Heat => self.resolved(text, typing),
            Some("!" | "!!str" | "!!timestamp" | "!!binary") => None,
            Some(tag @ ("!!int" | "!!float" | "!!bool" | "!!null")) => self.forced(tag, text, typing),
            _ if self.record().style == ScalarStyle::Plain => self.resolved(text, typing),
            _ => None,
        };
        typed.unwrap_or_else(|| text.into())
    }

    /// The value as a map's key. In Heat that is text, or `Invalid` for a list or a map: see [`Document::faults`].
    pub fn key(self, typing: Typing) -> Value {
        match typing {
            Typing::Tosca => self.to_value(typing),
            Typing::Heat if self.shape() == Shape::Scalar => python::json_key(&self.scalar(typing)).into(),
            Typing::Heat => Value::Invalid,
        }
    }

    /// The whole subtree as data, in which no map is a call. What the file shares by an alias, the values share too.
    pub fn to_value(self, typing: Typing) -> Value {
        if self.shape() == Shape::Scalar {
            return self.scalar(typing);
        }
        match self.document.shared.get(&self.id()) {
            Some(values) => values[typing as usize].get_or_init(|| self.collection(typing)).clone(),
            None => self.collection(typing),
        }
    }

    fn collection(self, typing: Typing) -> Value {
        if self.shape() == Shape::List {
            return Value::list(self.items().map(|item| item.to_value(typing)));
        }
        let entries: Entries = self.entries().map(|(key, value)| (key.key(typing), value.to_value(typing))).collect();
        if entries.keys().all(Value::is_known) { entries.into() } else { Value::Invalid }
    }

    fn resolved(self, text: &str, typing: Typing) -> Option<Value> {
        match typing {
            Typing::Heat if self.document.is_json => scalar::json(text),
            Typing::Heat => scalar::pyyaml(text),
            Typing::Tosca => scalar::core(text),
        }
    }

    /// Nothing if the text does not fit the tag.
    fn forced(self, tag: &str, text: &str, typing: Typing) -> Option<Value> {
        match (tag, self.resolved(text, typing)) {
            ("!!null", _) => Some(Value::Null),
            ("!!bool", value @ Some(Value::Bool(_))) | ("!!int", value @ Some(Value::Int(_) | Value::BigInt(_))) => {
                value
            }
            ("!!bool", _) if typing == Typing::Heat => {
                scalar::pyyaml(&text.to_lowercase()).filter(|value| matches!(value, Value::Bool(_)))
            }
            ("!!float", _) => Some(scalar::core(text).or_else(|| scalar::pyyaml(text))?.as_number()?.as_f64().into()),
            _ => None,
        }
    }

    fn tag_fault(self, typing: Typing) -> Option<Diagnostic> {
        let tag = self.tag()?;
        let is_known = KNOWN_TAGS.contains(&tag.as_str());
        if !is_known && typing == Typing::Heat {
            let fault =
                Diagnostic::error(Code::YamlSyntax, self.span(), message!("Heat does not read the tag {}", tag));
            return Some(fault.help("write a function as a map, and put text that starts with `!` in quotes"));
        }
        if !is_known {
            // The tag is not quoted, as it may be the start of a secret.
            let fault = Diagnostic::lenient(Leniency::UnknownTag, self.span(), "this tag means nothing in TOSCA");
            return Some(fault.help("remove it, or put text that starts with `!` in quotes"));
        }
        let fits = match tag.as_str() {
            "!!int" | "!!float" | "!!bool" => self.text().and_then(|text| self.forced(tag, text, typing)).is_some(),
            "!!binary" if typing == Typing::Heat => self.text().and_then(|text| decoded(text)).is_some(),
            "!!set" | "!!omap" | "!!pairs" if typing == Typing::Heat => self.shape() == Shape::List,
            _ => true,
        };
        (!fits).then(|| {
            Diagnostic::error(Code::YamlSyntax, self.span(), message!("this value does not fit its tag {}", tag))
        })
    }
}

/// Heat's client sends bytes as text, so they must be UTF-8.
fn decoded(base64: &str) -> Option<Value> {
    let bytes = BASE64_STANDARD.decode(String::from_iter(base64.split_ascii_whitespace())).ok()?;
    str::from_utf8(&bytes).ok().map(Value::from)
}

impl Document {
    /// One diagnostic for each key that a map repeats. The first is not quoted, as its lost value may be a secret.
    pub fn repeated_keys(&self, severity: Severity) -> impl Iterator<Item = Diagnostic> {
        self.duplicates.iter().map(move |(later, first, key)| {
            let message = message!("{} is written twice, and this one wins", key);
            let line = first.line;
            Diagnostic::new(severity, Code::DuplicateKey, *later, message)
                .help(message!("remove it here or on line {line}"))
        })
    }

    /// What YAML 1.2 allows and Heat's client refuses. It matters only in a file that the client reads.
    pub fn beyond_pyyaml(&self) -> impl Iterator<Item = Diagnostic> {
        self.beyond_pyyaml.iter().cloned()
    }

    pub(super) fn note_beyond_pyyaml(&mut self, span: Span, oddity: Oddity) {
        self.beyond_pyyaml.push(Diagnostic::lenient(Leniency::BeyondPyyaml, span, oddity.message).help(oddity.help));
    }

    /// The faults that show once the dialect is known, which each reader of a document reports: a value that does
    /// not fit its tag, an unknown tag, an overlong integer and, in Heat, a key that is no scalar or a bare sign.
    pub fn faults(&self, typing: Typing) -> Vec<Diagnostic> {
        let keys = self.collection_keys.iter().filter(|_| typing == Typing::Heat).map(|&id| {
            let key = self.node(id);
            let found = key.described();
            Diagnostic::error(Code::WrongShape, key.span(), message!("a key cannot be {found}"))
                .help("if this is meant as text, such as `{{ name }}`, put it in quotes")
        });
        let mut faults: Vec<_> =
            self.tags.keys().filter_map(|&id| self.node(id).tag_fault(typing)).chain(keys).collect();
        if typing == Typing::Heat {
            faults.extend(self.bare_signs());
        }
        faults.extend(self.overlong_integers(typing));
        sort::by_key(&mut faults, |fault| fault.span);
        faults
    }

    fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.records.len() as u32).map(|id| self.node(NodeId(id)))
    }

    fn overlong_integers(&self, typing: Typing) -> impl Iterator<Item = Diagnostic> {
        let long = self.nodes().filter(|node| node.text().is_some_and(|text| text.len() > MOST_DIGITS));
        long.filter(move |node| node.scalar(typing) == Value::Invalid).map(|node| {
            let message = message!("only a decimal integer can have more than {MOST_DIGITS} digits");
            Diagnostic::error(Code::YamlSyntax, node.span(), message).help("if this is meant as text, put it in quotes")
        })
    }

    /// YAML 1.1 gives a bare `=` or `<<` a type of its own, which PyYAML reads only in a key.
    fn bare_signs(&self) -> Vec<Diagnostic> {
        let is_sign = |node: &Node<'_>| {
            node.text().is_some_and(|text| text == "=" || text == "<<") && node.is_plain() && node.tag().is_none()
        };
        if !self.texts.iter().any(|text| text == "=" || text == "<<") {
            return Vec::new();
        }
        let values = self.nodes().flat_map(|node| node.items().chain(node.entries().map(|(_, value)| value)));
        let fault = |sign: Node<'_>| {
            Diagnostic::error(Code::YamlSyntax, sign.span(), "Heat does not read this sign as text")
                .help("put it in quotes")
        };
        values.filter(is_sign).map(fault).collect()
    }
}
