//! `--format sarif`: one log in the Static Analysis Results Interchange Format, version 2.1.0.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::json::to_line;
use crate::api::{Diagnostic, Place};
use crate::base::diag::Code;
use crate::base::source::is_url;
use crate::host::paths::{ESCAPED_IN_PATH, file_url, in_real_folder, real_folder, relative, tidy, work_tree};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// The usual name for the top of a checkout.
const BASE: &str = "%SRCROOT%";
const ESCAPED_IN_URL: &AsciiSet = &ESCAPED_IN_PATH.remove(b':').remove(b'%').remove(b'?').remove(b'=').remove(b'&');

#[derive(Default)]
pub struct Log {
    pub results: Vec<Diagnostic>,
    /// What kept work from being done.
    pub failures: Vec<Diagnostic>,
}

impl Log {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut run = Run::new(self.results.iter().chain(&self.failures).map(|diagnostic| &diagnostic.place))?;
        let results = Vec::from_iter(self.results.iter().map(|diagnostic| run.result(diagnostic)));
        let notifications = Vec::from_iter(self.failures.iter().map(|failure| run.notification(failure)));
        let rules = Vec::from_iter(run.codes.iter().map(|code| rule(code)));
        let log = json!({
            "$schema": SCHEMA,
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "toscac", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
                "invocations": [
                    {"executionSuccessful": self.failures.is_empty(), "toolExecutionNotifications": notifications},
                ],
                "originalUriBaseIds": {BASE: {"uri": file_url(&run.root.join(""))}},
                "columnKind": "unicodeCodePoints",
                "results": results,
            }],
        });
        out.write_all(to_line(&log).as_bytes())
    }
}

fn rule(name: &str) -> Value {
    let Some(code) = Code::named(name) else { return json!({"id": name}) };
    let whole = message(&code.explanation());
    json!({"id": name, "shortDescription": message(code.summary()), "fullDescription": whole, "help": whole})
}

/// Braces mark a placeholder (§3.11.5). Square brackets stand for themselves unless they would make a link (§3.11.6).
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text }})
}

/// What the `file` of a diagnostic's place is.
enum Site {
    Url,
    File(PathBuf),
    MemberOf(PathBuf),
    /// Such as the command line, or standard input.
    NoFile,
}

struct Run {
    current_folder: PathBuf,
    /// Where paths start.
    root: PathBuf,
    codes: IndexSet<&'static str>,
    /// How often each has been given out.
    fingerprints: FxHashMap<String, usize>,
}

impl Run {
    /// The root is the git work tree around the current folder, else that around one of the `places`, else that folder.
    fn new<'p>(places: impl Iterator<Item = &'p Place>) -> io::Result<Self> {
        let current_folder = real_folder(Path::new(""))?;
        let folders = places.map(|place| tidy(&current_folder.join(&place.file)));
        let found =
            std::iter::once(current_folder.clone()).chain(folders).find_map(|it| Some(work_tree(&it)?.to_owned()));
        let root = real_folder(found.as_ref().unwrap_or(&current_folder))?;
        Ok(Self { current_folder, root, codes: IndexSet::new(), fingerprints: FxHashMap::default() })
    }

    fn result(&mut self, diagnostic: &Diagnostic) -> Value {
        let related = diagnostic.labels.iter().chain(&diagnostic.trail).enumerate().map(|(id, label)| {
            let mut location = self.location(&label.place);
            location["id"] = id.into();
            location["message"] = self.message_at(&label.place, &label.message);
            location
        });
        let related = Vec::from_iter(related);
        // A service can show a result only in a file, so one on a flag goes to the entry, if that is known.
        let mut places = std::iter::once(&diagnostic.place).chain(diagnostic.trail.iter().map(|step| &step.place));
        let shown_at = places.find(|place| !matches!(self.site(place), Site::NoFile));
        let location = self.location(shown_at.unwrap_or(&diagnostic.place));
        json!({
            "ruleId": diagnostic.code,
            "ruleIndex": self.codes.insert_full(diagnostic.code).0,
            "level": diagnostic.severity.to_string(),
            "message": self.message_of(diagnostic),
            "locations": [location],
            "relatedLocations": related,
            "partialFingerprints": {"primaryLocationLineHash": self.fingerprint(diagnostic, &location)},
        })
    }

    fn notification(&mut self, failure: &Diagnostic) -> Value {
        json!({
            "associatedRule": {"id": failure.code, "index": self.codes.insert_full(failure.code).0},
            "level": failure.severity.to_string(),
            "message": self.message_of(failure),
            "locations": [self.location(&failure.place)],
        })
    }

    /// Stays the same when lines move. It is not made of the source, in which there may be a secret.
    fn fingerprint(&mut self, diagnostic: &Diagnostic, location: &Value) -> String {
        let file = &location["physicalLocation"]["artifactLocation"];
        let digest = Sha256::digest(format!("{file} {} {}", diagnostic.code, diagnostic.message));
        let hash = String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}")));
        let count = self.fingerprints.entry(hash.clone()).or_default();
        *count += 1;
        format!("{hash}:{count}")
    }

    fn message_of(&self, Diagnostic { place, message, help, .. }: &Diagnostic) -> Value {
        self.message_at(place, &help.iter().fold(message.clone(), |text, help| format!("{text}\nhelp: {help}")))
    }

    /// It names a place that no location can.
    fn message_at(&self, place: &Place, text: &str) -> Value {
        match self.site(place) {
            Site::Url | Site::File(_) => message(text),
            Site::MemberOf(_) | Site::NoFile => message(&format!("{place}: {text}")),
        }
    }

    fn site(&self, Place { file, .. }: &Place) -> Site {
        if is_url(file) {
            return Site::Url;
        }
        if file == "-" || file.starts_with('<') && file.ends_with('>') {
            return Site::NoFile;
        }
        let path = self.current_folder.join(file);
        match path.ancestors().skip(1).find(|above| above.is_file()) {
            Some(archive) => Site::MemberOf(archive.to_owned()),
            None => Site::File(path),
        }
    }

    fn location(&self, place: &Place) -> Value {
        let region = json!({
            "startLine": place.line,
            "startColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        });
        let (artifact, region) = match self.site(place) {
            Site::Url => (json!({"uri": utf8_percent_encode(&place.file, ESCAPED_IN_URL).to_string()}), region),
            Site::File(path) => (self.artifact(&path), region),
            Site::MemberOf(archive) => (self.artifact(&archive), json!({"startLine": 1})),
            Site::NoFile => return json!({"logicalLocations": [{"name": place.file}]}),
        };
        json!({"physicalLocation": {"artifactLocation": artifact, "region": region}})
    }

    fn artifact(&self, path: &Path) -> Value {
        let path = tidy(&in_real_folder(path));
        if !path.starts_with(&self.root) {
            return json!({"uri": file_url(&path)});
        }
        json!({"uri": utf8_percent_encode(&relative(&self.root, &path), ESCAPED_IN_PATH).to_string(), "uriBaseId": BASE})
    }
}
