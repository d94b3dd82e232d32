//! The protocol: the life of a connection, and which message goes where.

use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, TextDocumentPositionParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json};

use super::actions::{FIX_ALL, QUICK_FIX, actions};
use super::client::Client;
use super::completion::completion;
use super::definition::definition;
use super::hover::hover;
use super::outline::outline;
use super::references::references;
use super::rename::{prepare_rename, rename};
use super::workspace::Workspace;
use crate::base::stack::with_large_stack;

/// How often an idle server looks whether its editor still runs.
const PULSE: Duration = Duration::from_secs(1);

/// How a connection ended.
pub enum Ending {
    AfterShutdown,
    Abrupt,
}

/// What is no message arrives as an error.
type Inbox = Receiver<io::Result<Message>>;
type Refusal = (ErrorCode, String);

enum Stage {
    Starting,
    Running(Box<Workspace>),
    ShutDown,
}

/// Serves one editor until it says `exit`, closes `input` or its `process` ends. An error is one of `output`.
pub fn serve(input: impl BufRead + Send + 'static, output: impl Write, process: Option<i32>) -> io::Result<Ending> {
    let mut server = Server { output, stage: Stage::Starting, client: Client::new(&Value::Null, process) };
    with_large_stack(|| server.run(&inbox(input)))?;
    Ok(if matches!(server.stage, Stage::ShutDown) { Ending::AfterShutdown } else { Ending::Abrupt })
}

/// Reads ahead, so that the server can tell whether more is waiting.
fn inbox(mut input: impl BufRead + Send + 'static) -> Inbox {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let read = std::iter::from_fn(|| Message::read(&mut input).transpose());
        let mut read =
            read.take_while(|it| !it.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::InvalidData));
        read.try_for_each(|message| sender.send(message).ok())
    });
    receiver
}

struct Server<W> {
    output: W,
    stage: Stage,
    client: Client,
}

impl<W: Write> Server<W> {
    fn run(&mut self, inbox: &Inbox) -> io::Result<()> {
        while let Some(message) = self.next(inbox)? {
            match message {
                Ok(Message::Notification(notification)) if notification.method == "exit" => break,
                Ok(Message::Notification(notification)) => self.take(notification)?,
                Ok(Message::Request(request)) => self.answer(request)?,
                Ok(Message::Response(_)) => {}
                Err(error) => self.refuse_unreadable(&error)?,
            }
        }
        Ok(())
    }

    /// Checks only while no message waits, so a burst of edits costs one run.
    fn next(&mut self, inbox: &Inbox) -> io::Result<Option<io::Result<Message>>> {
        while matches!(&self.stage, Stage::Running(workspace) if workspace.has_news()) {
            match inbox.try_recv() {
                Ok(message) => return Ok(Some(message)),
                Err(_) => self.publish()?,
            }
        }
        loop {
            match inbox.recv_timeout(PULSE) {
                Err(RecvTimeoutError::Timeout) if !self.client.has_ended() => {}
                outcome => return Ok(outcome.ok()),
            }
        }
    }

    /// `lsp_server` has no response without an id, and tells only in words whether the text was JSON.
    fn refuse_unreadable(&mut self, error: &io::Error) -> io::Result<()> {
        let (code, why) = if error.to_string().starts_with("malformed LSP payload `Error(\"data did not match") {
            (ErrorCode::InvalidRequest, "this is no JSON-RPC message")
        } else {
            (ErrorCode::ParseError, "this is no JSON")
        };
        let body = json!({"jsonrpc": "2.0", "id": null, "error": {"code": code as i32, "message": why}}).to_string();
        write!(self.output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        self.output.flush()
    }

    /// If a message is about a file that runs read from another buffer, finishes with that one and turns to this.
    fn turn_to_subject(&mut self, params: &Value) -> io::Result<()> {
        let Some(uri) = params["textDocument"]["uri"].as_str().map(|uri| Uri(uri.to_owned())) else { return Ok(()) };
        if matches!(&self.stage, Stage::Running(workspace) if workspace.buffers.is_behind_another(&uri)) {
            self.publish()?;
        }
        if let Stage::Running(workspace) = &mut self.stage {
            workspace.turn_to(&uri);
        }
        Ok(())
    }

    /// A template, or a file that one reads, may have any name.
    fn ask_to_watch_files(&mut self) -> io::Result<()> {
        let options = json!({"watchers": [{"globPattern": "**/*"}]});
        let wish = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
        let request = Request::new(0.into(), "client/registerCapability".to_owned(), json!({"registrations": [wish]}));
        Message::from(request).write(&mut self.output)
    }

    fn take(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        self.turn_to_subject(&params)?;
        let Stage::Running(workspace) = &mut self.stage else { return Ok(()) };
        if method == "initialized" && self.client.can_watch_files {
            return self.ask_to_watch_files();
        }
        match guarded(|| notice(workspace, &method, params).map_err(invalid_params)) {
            Ok(()) => Ok(()),
            Err((_, why)) => self.log(&format!("passed over `{method}`: {why}")),
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        self.turn_to_subject(&params)?;
        self.publish()?;
        let response = match guarded(|| self.result(&method, params)) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, why)) => Response::new_err(id, code as i32, why),
        };
        Message::from(response).write(&mut self.output)
    }

    fn result(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (&self.stage, method) {
            (Stage::Starting, "initialize") => {
                self.stage = Stage::Running(Workspace::new(folders(&params)).into());
                self.client = Client::new(&params, self.client.process);
                Ok(introduction())
            }
            (Stage::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into())),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
            (Stage::Running(_), "initialize") => Err((ErrorCode::InvalidRequest, "the server runs already".into())),
            (Stage::Running(_), "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Running(workspace), _) => query(workspace, &self.client, method, &params),
        }
    }

    fn publish(&mut self) -> io::Result<()> {
        let Stage::Running(workspace) = &mut self.stage else { return Ok(()) };
        match guarded(|| Ok(workspace.news())) {
            Ok(news) => news.into_iter().try_for_each(|file| self.notify("textDocument/publishDiagnostics", file)),
            Err((_, why)) => self.log(&why),
        }
    }

    fn log(&mut self, error: &str) -> io::Result<()> {
        self.notify("window/logMessage", json!({"type": 1, "message": error}))
    }

    fn notify(&mut self, method: &str, params: impl Serialize) -> io::Result<()> {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.output)
    }
}

fn query(workspace: &Workspace, client: &Client, method: &str, params: &Value) -> Result<Value, Refusal> {
    let cursor = || TextDocumentPositionParams::deserialize(params).map_err(invalid_params);
    Ok(match method.strip_prefix("textDocument/").unwrap_or_default() {
        "completion" => json!(completion(workspace, &cursor()?)),
        "definition" => json!(definition(workspace, &cursor()?)),
        "hover" => json!(hover(workspace, &cursor()?, &client.hover_format)),
        "references" => json!(references(workspace, &cursor()?, params["context"]["includeDeclaration"] == true)),
        "prepareRename" => json!(prepare_rename(workspace, &cursor()?)),
        "rename" => {
            let new_name = String::deserialize(&params["newName"]).map_err(invalid_params)?;
            rename(workspace, &cursor()?, &new_name).map_err(|why| (ErrorCode::RequestFailed, why))?
        }
        "codeAction" => json!(actions(workspace, &Deserialize::deserialize(params).map_err(invalid_params)?)),
        "documentSymbol" => {
            let uri = Uri::deserialize(&params["textDocument"]["uri"]).map_err(invalid_params)?;
            json!(outline(workspace, &uri, client.can_nest_symbols))
        }
        _ => return Err((ErrorCode::MethodNotFound, format!("no method is named `{method}`"))),
    })
}

fn notice(workspace: &mut Workspace, method: &str, params: Value) -> serde_json::Result<()> {
    match method {
        "textDocument/didOpen" => workspace.open(from_value::<DidOpenTextDocumentParams>(params)?.text_document),
        "textDocument/didChange" => workspace.change(from_value::<DidChangeTextDocumentParams>(params)?),
        "textDocument/didClose" => {
            workspace.close(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri)
        }
        "workspace/didChangeWatchedFiles" if is_only_git(&params) => {}
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => workspace.read_disk_anew(),
        _ => {}
    }
    Ok(())
}

/// Whether all the changes on the disk are to git's own files, which it touches all the time.
fn is_only_git(params: &Value) -> bool {
    let is_gits = |change: &Value| change["uri"].as_str().is_some_and(|uri| uri.contains("/.git/"));
    params["changes"].as_array().is_some_and(|changes| !changes.is_empty() && changes.iter().all(is_gits))
}

/// The URIs of the workspace's folders.
fn folders(params: &Value) -> impl Iterator<Item = &str> {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    listed.chain([&params["rootUri"]]).filter_map(Value::as_str)
}

fn introduction() -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
            "completionProvider": {"triggerCharacters": ["$", "/"]},
            "definitionProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "codeActionProvider": {"codeActionKinds": [QUICK_FIX, FIX_ALL]},
            "documentSymbolProvider": true,
        },
        "serverInfo": {"name": "toscac", "version": env!("CARGO_PKG_VERSION")},
    })
}

fn invalid_params(error: serde_json::Error) -> Refusal {
    (ErrorCode::InvalidParams, error.to_string())
}

/// Makes a panic the failure of one message.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err((ErrorCode::InternalError, "toscac itself failed".into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_internal_error() {
        let (code, _) = guarded::<()>(|| panic!("on purpose")).unwrap_err();
        assert_eq!(code as i32, ErrorCode::InternalError as i32);
    }

    #[test]
    fn edits_that_queue_up_are_checked_once() {
        let (sender, inbox) = channel();
        let send = |method: &str, params| sender.send(Ok(Notification::new(method.into(), params).into())).unwrap();
        let document = json!({"uri": "untitled:1", "languageId": "yaml", "version": 0, "text": ""});
        send("textDocument/didOpen", json!({"textDocument": document}));
        for version in 1..=20 {
            let changes = json!([{"text": format!("heat_template_version: {version}")}]);
            let document = json!({"uri": "untitled:1", "version": version});
            send("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        }
        drop(sender);
        let stage = Stage::Running(Workspace::new([].into_iter()).into());
        let mut server = Server { output: Vec::new(), stage, client: Client::new(&Value::Null, None) };
        server.run(&inbox).unwrap();
        let output = String::from_utf8(server.output).unwrap();
        assert_eq!(output.matches("publishDiagnostics").count(), 1);
        assert!(output.contains("HOT has no version `20`"), "{output}");
    }
}
