//! Tells the version of a file, among those of a dialect.

use super::VERSION_KEY;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, listed, nearest};
use crate::base::source::Span;
use crate::base::versions::tosca::Version;
use crate::front::tosca::dialects::{self, Dialect, STANDARD};
use crate::front::tosca::grammar::text;
use crate::syntax::yaml::{Node, Shape};

/// An import without a version takes that of the file `by` which it is imported.
pub(super) fn of(
    dialect: &Dialect,
    root: Node<'_>,
    by: Option<Version>,
    found: &mut Vec<Diagnostic>,
) -> Option<Version> {
    let is_misspelt = |(key, _): &(Node<'_>, Node<'_>)| nearest(&text(*key), [VERSION_KEY]).is_some();
    let Some((key, value)) = root.entry(VERSION_KEY).or_else(|| root.entries().find(is_misspelt)) else {
        let by = if root.shape() == Shape::Map { by } else { None };
        let severity = if by.is_some() { Severity::Lenient(Leniency::UnversionedImport) } else { Severity::Error };
        let message = format!("the file has no `{VERSION_KEY}`");
        let help = format!("start it with `{VERSION_KEY}: {}`", by.unwrap_or(Version::V1_3).name());
        found.push(
            Diagnostic::new(severity, Code::MissingKeyname, Span::start_of(root.span().file), message).help(help),
        );
        return by;
    };
    if root.entries().next().is_some_and(|(first, _)| first.id() != key.id()) {
        let late = Diagnostic::lenient(Leniency::LateVersion, key.span(), format!("`{VERSION_KEY}` must come first"));
        found.push(late.help("move it to the top of the file"));
    }
    let version = dialect.version(&text(value));
    if version.is_none() {
        let message = format!("no version of {} is named `{}`", dialect.orchestrator, text(value));
        let of_dialects = dialects::ALL.iter().filter(|it| !it.is_standard()).flat_map(|it| it.versions);
        let known = Version::ALL.map(Version::name).into_iter().chain(of_dialects.map(|(name, _)| *name));
        let (other, slip) = (Dialect::of(&text(value)), nearest(&text(value), known));
        let help = match slip.filter(|meant| STANDARD.version(meant).is_none()) {
            _ if !other.is_standard() => format!("it is one of `--dialect {}`", other.name),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the versions are {}", listed(Version::ALL.map(Version::name))),
        };
        found.push(Diagnostic::error(Code::UnknownVersion, value.span(), message).help(help));
    }
    version
}
