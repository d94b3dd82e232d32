//! Takes values of the expected types out of a TOML file, and notes each fault at its place. It knows no key.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::base::diag::{Code, Diagnostic};
use crate::base::sort;
use crate::base::source::{FileId, LineIndex, Span};
use crate::syntax::yaml::first_impostor;

pub type Key<'t> = Spanned<DeString<'t>>;
pub type Value<'t> = Spanned<DeValue<'t>>;

pub struct Toml<'s> {
    file: FileId,
    text: &'s str,
    lines: LineIndex<&'s str>,
    faults: Vec<Diagnostic>,
}

impl<'s> Toml<'s> {
    pub fn new(file: FileId, text: &'s str) -> Self {
        Self { file, text, lines: LineIndex::new(text), faults: Vec::new() }
    }

    /// The top table, which is empty after a syntax error.
    pub fn parse(&mut self) -> DeTable<'s> {
        DeTable::parse(self.text).map(Spanned::into_inner).unwrap_or_else(|error| {
            // The text at fault may be a secret that lacks its quotes, so none of it is marked.
            let start = error.span().map_or(0, |range| range.start);
            let advice = self.text.get(start..).and_then(|rest| first_impostor(rest.lines().next()?));
            self.fault(start..start, format!("this is not valid TOML: {}", error.message()), advice.map(str::to_owned));
            DeTable::new()
        })
    }

    pub fn fault_count(&self) -> usize {
        self.faults.len()
    }

    /// Fails with all faults in their order, if there are any.
    pub fn finish(mut self) -> Result<(), Vec<Diagnostic>> {
        sort::by_key(&mut self.faults, |fault| fault.span);
        if self.faults.is_empty() { Ok(()) } else { Err(self.faults) }
    }

    pub fn items<'v, 't>(&mut self, value: &'v Value<'t>, of: &str) -> &'v [Value<'t>] {
        self.expect(value, &format!("an array of {of}"), DeValue::as_array).map_or(&[], |items| items)
    }

    pub fn entries<'v, 't>(&mut self, value: &'v Value<'t>) -> Vec<(&'v Key<'t>, &'v Value<'t>)> {
        self.expect(value, "a table", DeValue::as_table).into_iter().flatten().collect()
    }

    pub fn string<'v>(&mut self, value: &'v Value<'_>) -> Option<&'v str> {
        self.expect(value, "a string", DeValue::as_str)
    }

    pub fn boolean(&mut self, value: &Value<'_>) -> bool {
        self.expect(value, "`true` or `false`", DeValue::as_bool).unwrap_or_default()
    }

    pub fn expect<'v, 't, T>(
        &mut self,
        value: &'v Value<'t>,
        what: &str,
        read: impl FnOnce(&'v DeValue<'t>) -> Option<T>,
    ) -> Option<T> {
        read(value.get_ref()).or_else(|| {
            let start = value.span().start;
            self.fault(start..start, format!("this setting must be {what}"), None);
            None
        })
    }

    pub fn fault(&mut self, at: Range<usize>, message: String, help: Option<String>) {
        self.faults.push(Diagnostic::error(Code::BadConfig, self.span(at), message).help_if(help));
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        self.lines.span(self.file, bytes)
    }
}
