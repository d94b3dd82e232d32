//! An editor, as far as the tests of `toscac lsp` need one.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use expect_test::Expect;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub struct Editor {
    pub sandbox: Sandbox,
    server: Child,
    output: BufReader<ChildStdout>,
    root: String,
    /// The latest ones, by URI.
    diagnostics: BTreeMap<String, Value>,
    pub log: Vec<String>,
    /// The message of the last error, with paths from the root.
    pub refusal: String,
    /// What the server has asked for.
    pub wishes: Vec<Request>,
}

impl Editor {
    pub fn uninitialized(files: &[(&str, &str)]) -> Self {
        Self::started(files, "")
    }

    pub fn started(files: &[(&str, &str)], flags: &str) -> Self {
        let sandbox = Sandbox::with(files);
        let mut server =
            sandbox.command(&format!("lsp {flags}")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let root = format!("file://{}/", sandbox.path("").canonicalize().unwrap().display());
        Self {
            sandbox,
            server,
            output,
            root,
            diagnostics: BTreeMap::new(),
            log: Vec::new(),
            refusal: String::new(),
            wishes: Vec::new(),
        }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::capable(files, json!({}))
    }

    pub fn capable(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut editor = Self::uninitialized(files);
        editor.request("initialize", json!({"rootUri": editor.root, "capabilities": capabilities})).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    /// A name with a scheme is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { format!("{}{name}", self.root) }
    }

    pub fn send(&mut self, bytes: &str) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    /// Sends any text as a message, and gives the next one that comes back.
    pub fn exchange(&mut self, body: &str) -> Value {
        self.send(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
        let head: Vec<_> = (&mut self.output).lines().take(2).map(Result::unwrap).collect();
        let length = head[0].trim_start_matches("Content-Length: ").parse().unwrap();
        serde_json::from_reader((&mut self.output).take(length)).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// The result, or the error's code.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match Message::read(&mut self.output).unwrap().expect("the server has ended") {
                Message::Response(response) => {
                    return response.response_result.map_err(|error| {
                        self.refusal = error.message.replace(&self.root["file://".len()..], "");
                        error.code
                    });
                }
                Message::Notification(Notification { method, params }) if method == "window/logMessage" => {
                    self.log.push(text(&params["message"]).to_owned());
                }
                Message::Notification(Notification { params, .. }) => {
                    self.diagnostics.insert(text(&params["uri"]).to_owned(), params["diagnostics"].clone());
                }
                Message::Request(request) => self.wishes.push(request),
            }
        }
    }

    pub fn open(&mut self, name: &str, text: &str) -> &mut Self {
        let document = json!({"uri": self.uri(name), "languageId": "yaml", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self
    }

    pub fn change(&mut self, name: &str, change: Value) -> &mut Self {
        let document = json!({"uri": self.uri(name), "version": 2});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        self
    }

    pub fn replace(&mut self, name: &str, text: &str) -> &mut Self {
        self.change(name, json!({"text": text}))
    }

    /// `didSave` or `didClose`.
    pub fn did(&mut self, what: &str, name: &str) -> &mut Self {
        self.notify(&format!("textDocument/did{what}"), json!({"textDocument": {"uri": self.uri(name)}}));
        self
    }

    /// Asks about the place at the end of `before`.
    pub fn ask(&mut self, what: &str, name: &str, before: &str) -> Value {
        let last = before.rsplit('\n').next().unwrap();
        let position = json!({"line": before.matches('\n').count(), "character": last.encode_utf16().count()});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position});
        self.request(&format!("textDocument/{what}"), params).unwrap()
    }

    /// All that the editor would show now. The server publishes before it answers any request.
    pub fn diagnostics(&mut self) -> String {
        self.request("test/wait", Value::Null).unwrap_err();
        let all =
            self.diagnostics.iter().flat_map(|(uri, all)| all.as_array().unwrap().iter().map(move |it| (uri, it)));
        all.map(|(uri, it)| {
            format!(
                "{} {}: {}\n",
                self.place(uri, &it["range"]),
                text(&it["code"]),
                text(&it["message"]).replace(&self.root["file://".len()..], "")
            )
        })
        .collect()
    }

    #[track_caller]
    pub fn shows(&mut self, expected: Expect) {
        expected.assert_eq(&self.diagnostics());
    }

    /// In the protocol's own numbers, which count from 0.
    pub fn place(&self, uri: &str, range: &Value) -> String {
        let (name, start, end) = (uri.trim_start_matches(&self.root), &range["start"], &range["end"]);
        format!("{name} {}:{}-{}:{}", start["line"], start["character"], end["line"], end["character"])
    }

    /// Its exit status, while its input stays open.
    pub fn await_end(&mut self) -> Option<i32> {
        let _input = self.server.stdin.take();
        self.status()
    }

    /// Closes the server's input, and gives its exit status.
    pub fn status(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
