//! Loads the services that are offered or demanded without an import.

use crate::base::source::{FileId, Role, Span};
use crate::front::tosca::files::Files;
use crate::ir::Named;
use crate::session::{Reference, Request, Session};

/// The nodes that `--substitute` names.
pub type Demands = Named<Demand>;

pub struct Demand {
    /// The only candidate, if the flag names one.
    pub file: Option<FileId>,
    pub at: Span,
}

/// Loads the services that a CSAR offers without an import (TOSCA 2.0 §17.2.1).
pub fn add_other_definitions(session: &mut Session<'_>, files: &mut Files, request: &Request) {
    for location in &request.other_definitions {
        if let Some((file, document)) = session.open(location, Role::Template, Span::start_of(FileId::ENTRY)) {
            files.add(session, file, document);
            session.note(|| Reference::Offer(file));
        }
    }
}

/// Loads the files that the flags name. A flag whose file cannot be read is dropped, after its error.
pub fn load(session: &mut Session<'_>, files: &mut Files, request: &Request) -> Demands {
    let demands = request.substitutes.iter().filter_map(|(node, location)| {
        let at = session.flag_span(&format!("--substitute {node}"));
        let Some(location) = location else { return Some((node.clone(), Demand { file: None, at })) };
        let (file, document) = session.open(location, Role::Template, at)?;
        files.add(session, file, document).then(|| (node.clone(), Demand { file: Some(file), at }))
    });
    let demands: Demands = demands.collect();
    demands.iter().for_each(|(node, it)| session.note(|| Reference::Demand { node: node.clone(), file: it.file }));
    demands
}
