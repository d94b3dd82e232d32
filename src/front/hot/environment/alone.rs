//! The environments that a run is not given: checking one alone, and naming those that an entry lacks.

use super::Environment;
use crate::base::diag::{Code, Leniency, Message, Severity, joined, message};
use crate::base::source::{FileId, Location, Span};
use crate::front::hot::providers::Providers;
use crate::front::hot::reading;
use crate::front::hot::resource_types::ResourceTypes;
use crate::session::Session;

/// Reports what is wrong with its keys, and each file of its registry that is not there.
pub fn check_environment(session: &mut Session<'_>, at: &Location) {
    let Some((_, document)) = session.open_environment(at, Span::default()) else { return };
    let (mut environment, mut found) = (Environment::default(), reading::yaml_faults(&document));
    environment.add(&session.sources, document.root(), &mut found);
    // A file that may not be read or downloaded can still be there for Heat's client.
    for fault in found.iter_mut().filter(|fault| fault.code == Code::UnreadableFile) {
        if fault.severity == Severity::Lenient(Leniency::UnusedRegistryFile) {
            fault.severity = Severity::Error;
        }
    }
    session.sink.extend(found);
    // No template tells which of them are secrets.
    environment.names().for_each(|name| environment.conceal(&mut session.sources, name));
    if let Some(mut index) = session.index.take() {
        Providers::new(environment, ResourceTypes::read(session, &[])).index_types(&mut index);
        session.index = Some(index);
    }
}

/// The advice for an unknown type, if environments in the tree around the entry map it.
pub fn mapped_elsewhere(session: &Session<'_>, type_name: &str) -> Option<Message> {
    let files = session.surroundings.as_ref()?.mapping(type_name, &session.sources.display_name(FileId::ENTRY));
    let (verb, which) = if files.len() == 1 { ("maps", "that file") } else { ("map", "one of them") };
    let names = Some(joined(&files)).filter(|names| !names.is_empty())?;
    Some(message!("{names} {verb} it; give {which} with `-e`, or under `environments` in `toscac.toml`"))
}
