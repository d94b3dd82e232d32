//! Diagnostics that outlive their run: each holds its own file names, positions and quoted source.

use std::fmt;

use rustc_hash::FxHashMap;

use super::excerpt::{Excerpt, Lines};
use crate::base::diag;
use crate::base::printable::printable;
use crate::base::source::{FileId, Sources, Span, without_password};

/// A message may quote a value of any size. Past this many characters, its middle is left out.
const LONGEST_MESSAGE: usize = 4000;

/// How grave a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The IR is still written.
    Warning,
    /// No IR is written.
    Error,
}

/// One thing that is wrong.
///
/// It displays as one line. The alternate form, `{:#}`, adds a line for the advice and for each label.
///
/// ```
/// use toscac::{Options, Source};
///
/// let template = "heat_template_version: 2021-04-16\noutput: {}\n";
/// let outcome = toscac::compile(Source::memory("stack.yaml", template), &Options::new())?;
/// let diagnostic = &outcome.diagnostics()[0];
/// assert_eq!(diagnostic.code, "unknown-keyname");
/// assert_eq!(diagnostic.place.to_string(), "stack.yaml:2:1");
/// assert_eq!(diagnostic.help.as_deref(), Some("did you mean `outputs`?"));
/// # Ok::<(), toscac::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// As the options left it: under `strict` or `deny`, a warning has become an error.
    pub severity: Severity,
    /// A name that never changes, such as `unknown-input`. `toscac explain CODE` tells more.
    pub code: &'static str,
    /// What is wrong. The wording may change between versions.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The smallest piece of source that is at fault.
    pub place: Place,
    /// Other places that explain this one.
    pub labels: Vec<Label>,
    /// The nodes through which a nested template was reached, innermost first.
    pub trail: Vec<Label>,
    pub(crate) is_tentative: bool,
    pub(crate) mend: Option<Box<diag::Mend>>,
}

/// A remark on a further place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Label {
    /// What the place has to do with the diagnostic.
    pub message: String,
    /// Where it is.
    pub place: Place,
}

/// A piece of a file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// A path from the current folder, `ARCHIVE/member`, or a URL. After `resolve`, the path that the IR records.
    pub file: String,
    /// The line of the first character.
    pub line: u32,
    /// The column of the first character.
    pub column: u32,
    /// The line on which the piece ends.
    pub end_line: u32,
    /// The column after the last character. Where only the start is known, the end equals it.
    pub end_column: u32,
    pub(crate) excerpt: Option<Excerpt>,
}

impl Diagnostic {
    /// An error that concerns a file as a whole.
    pub(crate) fn about_file(code: diag::Code, file: String, message: String) -> Self {
        let (place, (help, labels, trail, is_tentative, mend)) = (Place::start_of(file), Default::default());
        Self { severity: Severity::Error, code: code.name(), message, help, place, labels, trail, is_tentative, mend }
    }
}

impl Place {
    pub(crate) fn start_of(file: String) -> Self {
        Self { file, line: 1, column: 1, end_line: 1, end_column: 1, excerpt: None }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, printable(&self.message))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}[{}]: {}", self.place, self.severity, self.code, printable(&self.message))?;
        if formatter.alternate() {
            self.help.iter().try_for_each(|help| write!(formatter, "\n  help: {}", printable(help)))?;
            self.labels.iter().try_for_each(|label| write!(formatter, "\n  note: {label}"))?;
            self.trail.iter().try_for_each(|step| write!(formatter, "\n  via: {step}"))?;
        }
        Ok(())
    }
}

/// The public form of a run's diagnostics. One about a file that never loaded is put in `entry_name`.
pub fn publish(found: Vec<diag::Diagnostic>, sources: &Sources<'_>, entry_name: &str) -> Vec<Diagnostic> {
    let mut atlas = Atlas { sources, entry_name, files: FxHashMap::default() };
    let publish_one = |diagnostic: diag::Diagnostic| {
        // A front end words its complaints before it knows what is a secret, and may quote a part of one.
        let diagnostic = if atlas.is_in_secret(diagnostic.span) { diagnostic.masked() } else { diagnostic };
        Diagnostic {
            severity: if diagnostic.severity == diag::Severity::Error { Severity::Error } else { Severity::Warning },
            code: diagnostic.code.name(),
            message: shortened(diagnostic.message.as_str()),
            help: diagnostic.help.map(|help| shortened(help.as_str())),
            place: atlas.place(diagnostic.span),
            labels: atlas.labels(diagnostic.labels),
            trail: atlas.labels(diagnostic.trail),
            is_tentative: diagnostic.is_tentative,
            mend: diagnostic.mend,
        }
    };
    found.into_iter().map(publish_one).collect()
}

/// Turns spans into places, and indexes each file at most once for that.
struct Atlas<'a> {
    sources: &'a Sources<'a>,
    entry_name: &'a str,
    files: FxHashMap<FileId, (String, Lines)>,
}

impl Atlas<'_> {
    fn file(&mut self, file: FileId) -> &(String, Lines) {
        self.files.entry(file).or_insert_with(|| {
            let name = self.sources.display_name(file);
            let lines = Lines::new(self.sources.text(file), self.sources.concealed(file));
            (if name.is_empty() { self.entry_name.to_owned() } else { name }, lines)
        })
    }

    fn is_in_secret(&mut self, span: Span) -> bool {
        self.file(span.file).1.starts_in_secret(span)
    }

    fn place(&mut self, span: Span) -> Place {
        // A damaged IR may count from 0.
        let span = Span { line: span.line.max(1), column: span.column.max(1), ..span };
        let (name, lines) = self.file(span.file);
        let (end_line, end_column) = lines.end_of(span);
        Place {
            file: name.clone(),
            line: span.line,
            column: span.column,
            end_line,
            end_column,
            excerpt: lines.quote(span),
        }
    }

    fn labels(&mut self, labels: Vec<(Span, String)>) -> Vec<Label> {
        labels.into_iter().map(|(span, text)| Label { message: shortened(&text), place: self.place(span) }).collect()
    }
}

fn shortened(text: &str) -> String {
    let mut text = without_password(text).into_owned();
    let mut starts = text.char_indices().map(|(start, _)| start);
    if let (Some(from), Some(to)) = (starts.nth(LONGEST_MESSAGE / 2), starts.nth_back(LONGEST_MESSAGE / 2)) {
        text.replace_range(from..to, "…");
    }
    text
}
