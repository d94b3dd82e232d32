//! `--junit`: one test case for each entry, in the XML that CI servers read.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use super::verdict::Verdict;
use crate::app::cli::Status;
use crate::app::cli::output::replaceable;
use crate::base::printable::printable;

/// The counts come first in the report, so the cases wait in a temporary file.
pub struct Junit {
    cases: File,
    /// How writing to that file has gone.
    spooled: io::Result<()>,
    /// By [`Status`].
    counts: [usize; 3],
}

impl Junit {
    pub fn new() -> io::Result<Self> {
        Ok(Self { cases: tempfile::tempfile()?, spooled: Ok(()), counts: [0; 3] })
    }

    pub fn add(&mut self, verdict: &Verdict, status: Status) {
        self.counts[status as usize] += 1;
        let details = Vec::from_iter(verdict.details.iter().map(|line| escaped(line))).join("\n");
        let problem = |tag| format!("<{tag} message=\"{}\">{details}</{tag}>", verdict.kind.word());
        let content = match status {
            Status::Success => String::new(),
            Status::Rejected => problem("failure"),
            Status::Failed => problem("error"),
        };
        let case =
            format!("    <testcase classname=\"corpus\" name=\"{}\">{content}</testcase>\n", escaped(&verdict.id));
        if self.spooled.is_ok() {
            self.spooled = self.cases.write_all(case.as_bytes());
        }
    }

    pub fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        std::mem::replace(&mut self.spooled, Ok(()))?;
        let [passed, failures, errors] = self.counts;
        let counts = format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"", passed + failures + errors);
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
        writeln!(out, "<testsuites {counts}>\n  <testsuite name=\"toscac corpus\" {counts}>")?;
        self.cases.rewind()?;
        io::copy(&mut self.cases, out)?;
        writeln!(out, "  </testsuite>\n</testsuites>")
    }
}

/// Whether `path` is a file with other content than a JUnit report. Behind `/dev/stdout` nothing is replaced.
pub fn holds_something_else(path: &Path) -> bool {
    let Ok(Some(path)) = replaceable(path) else { return false };
    let mut head = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head)).is_ok();
    let head = String::from_utf8_lossy(&head);
    let head = head.trim_start_matches('\u{feff}').trim_start();
    is_read && !head.is_empty() && !(head.starts_with('<') && head.contains("<testsuite"))
}

/// XML 1.0 has no way to write most controls, U+FFFE or U+FFFF, so those are spelt out as on a terminal.
fn escaped(text: &str) -> String {
    let mut xml = String::with_capacity(text.len());
    for letter in printable(text).chars() {
        match letter {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '"' => xml.push_str("&quot;"),
            '\u{fffe}' | '\u{ffff}' => xml.extend(letter.escape_unicode()),
            _ => xml.push(letter),
        }
    }
    xml
}
