//! Tells a file that fails for want of an orchestrator's catalogue of types so, once.

use crate::base::diag::{Code, Diagnostic, message};
use crate::front::tosca::dialects::{self, Catalogue};
use crate::session::Session;

/// Follows a run without `--import` that has failed. The first unknown type whose name gives a catalogue away names the
/// flag, and stands for the other unknown types that resemble no known one.
pub(super) fn advise(session: &mut Session<'_>) {
    let is_foreign = |error: &Diagnostic| error.code == Code::UnknownType && !super::dialect::is_slip(error);
    let mut unknown = session.sink.take_errors(is_foreign);
    unknown.sort_by_key(|error| error.span);
    let catalogues = dialects::ALL.iter().flat_map(|dialect| dialect.catalogues.iter().map(move |it| (dialect, it)));
    let telling = unknown.iter().find_map(|error| {
        let is_named = |it: &Catalogue| it.signs.iter().any(|sign| error.message.as_str().contains(sign));
        Some((error, catalogues.clone().find(|(_, it)| is_named(it))?))
    });
    let Some((first, (dialect, Catalogue { owner, folder, .. }))) = telling else {
        return session.sink.extend(unknown);
    };
    let flag = if session.dialect.is_some() { String::new() } else { format!("--dialect {} ", dialect.name) };
    let others = match unknown.len() - 1 {
        0 => String::new(),
        1 => "; one more unknown type is not shown".to_owned(),
        count => format!("; {count} more unknown types are not shown"),
    };
    let help = message!("if it comes with {owner}, give `{flag}--import DIR` with its folder `{folder}`{others}");
    session.sink.push(first.clone().help(help));
}
