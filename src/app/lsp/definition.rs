//! Go to definition.

use gen_lsp_types::{Location, TextDocumentPositionParams};

use super::query::{Cursor, Defaults};
use super::workspace::Workspace;

/// Nothing for what is built in, as that lies in no file.
pub fn definition(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Location> {
    Cursor::new(workspace, at)?.ask(Defaults::Open, |query| {
        let defined = query.link(query.word.node).or_else(|| query.meaning()?.at)?;
        query.location(defined, &workspace.buffers)
    })
}
