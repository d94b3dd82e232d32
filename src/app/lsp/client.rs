//! What the editor says of itself in `initialize`. A field that is missing or odd counts as not given.

use gen_lsp_types::MarkupKind;
use serde_json::Value;

pub struct Client {
    pub hover_format: MarkupKind,
    /// Whether it can be asked to report changes on the disk.
    pub can_watch_files: bool,
    /// Whether it takes an outline as a tree.
    pub can_nest_symbols: bool,
    pub process: Option<i32>,
}

impl Client {
    /// `process` is the editor's, if the command line names it.
    pub fn new(params: &Value, process: Option<i32>) -> Self {
        let capabilities = &params["capabilities"];
        let formats = capabilities["textDocument"]["hover"]["contentFormat"].as_array();
        let favourite = formats.into_iter().flatten().find(|format| *format == "markdown" || *format == "plaintext");
        let named = params["processId"].as_i64().and_then(|id| i32::try_from(id).ok());
        Self {
            hover_format: if favourite.is_some_and(|it| it == "plaintext") {
                MarkupKind::PlainText
            } else {
                MarkupKind::Markdown
            },
            can_watch_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            can_nest_symbols: capabilities["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                == true,
            // From inside a container, the editor's process cannot be seen at all.
            process: named.or(process).filter(|id| exists(*id)),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.process.is_some_and(|id| !exists(id))
    }
}

#[cfg(unix)]
fn exists(process: i32) -> bool {
    use rustix::process::{Pid, test_kill_process};
    Pid::from_raw(process.max(0)).is_some_and(|id| test_kill_process(id) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn exists(_: i32) -> bool {
    false
}
