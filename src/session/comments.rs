//! Reads the comments of the form `# toscac: allow CODE, …`.

use super::Session;
use crate::base::diag::{Allowance, Code, Diagnostic, did_you_mean, message};
use crate::base::source::{FileId, LineIndex, Span};
use crate::syntax::yaml::Document;

const MARK: &str = "toscac:";
const VERB: &str = "allow";

impl Session<'_> {
    /// Tells the sink what the comments of a file allow. What is wrong with them goes to `out`.
    pub(super) fn read_comments(&mut self, file: FileId, document: &Document, out: &mut Vec<Diagnostic>) {
        let text = self.sources.text(file);
        if !text.contains(MARK) {
            return;
        }
        let reader = Reader { file, document, lines: LineIndex::new(&*text) };
        // Upwards, so that the line which a comment stands above is known.
        let mut below = 0;
        for number in (1..=reader.lines.line_count()).rev() {
            let bytes = reader.lines.line(number).unwrap_or_default();
            let line = &text[bytes.clone()];
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                below = number;
            }
            if let Some(start) = reader.directive(bytes.start, line) {
                self.sink.allow(reader.allowances(bytes.start + start, &line[start..], below, out));
            }
        }
    }
}

struct Reader<'a> {
    file: FileId,
    document: &'a Document,
    lines: LineIndex<&'a str>,
}

impl Reader<'_> {
    /// Where the words for toscac begin in a line that starts at the byte `start`.
    fn directive(&self, start: usize, line: &str) -> Option<usize> {
        let at = line.rfind(MARK)?;
        let lead = line[..at].trim_end().strip_suffix('#')?;
        let is_comment = lead.is_empty() || lead.ends_with([' ', '\t', '#']);
        (is_comment && !self.is_in_scalar(start + lead.len())).then_some(at + MARK.len())
    }

    /// A script or a quoted string may hold what looks like a comment.
    fn is_in_scalar(&self, byte: usize) -> bool {
        let (line, column) = self.lines.position(byte);
        let Some(scalar) = self.document.last_started(line, column).filter(|node| node.text().is_some()) else {
            return false;
        };
        let span = scalar.span();
        let bytes = self.lines.bytes_of(span);
        let is_block_header = span.line == line && self.lines.text()[bytes.clone()].starts_with(['|', '>']);
        bytes.contains(&byte) && !is_block_header
    }

    /// What `words`, which start at the byte `start`, allow on `line`. Whatever follows the last code is a remark.
    fn allowances(&self, start: usize, words: &str, line: u32, out: &mut Vec<Diagnostic>) -> Vec<Allowance> {
        let span = |rest: &str, word: &str| {
            let (line, column) = self.lines.position(start + words.len() - rest.len());
            Span { file: self.file, line, column, len: word.chars().count() as u32 }
        };
        let after_verb = words.trim_start().strip_prefix(VERB).filter(|rest| rest.starts_with([' ', '\t']));
        let Some(mut rest) = after_verb.map(str::trim_start).filter(|rest| !first_word(rest).is_empty()) else {
            let at = span(words.trim_start(), first_word(words.trim_start()));
            let warning = Diagnostic::warning(Code::UnusedAllow, at, "this comment allows nothing");
            out.push(warning.help("write `# toscac: allow CODE`, with commas between several codes"));
            return Vec::new();
        };
        let mut allowances = Vec::new();
        loop {
            let (name, at) = (first_word(rest), span(rest, first_word(rest)));
            match Code::named(name) {
                Some(code) => allowances.push(Allowance { at, line, code }),
                None => out.push(
                    Diagnostic::warning(Code::UnusedAllow, at, message!("no code is named {}", name))
                        .help("`toscac explain` lists the codes")
                        .help_if(did_you_mean(name, Code::ALL.iter().map(|code| code.name()))),
                ),
            }
            match rest[name.len()..].trim_start().strip_prefix(',').map(str::trim_start) {
                Some(more) if !first_word(more).is_empty() => rest = more,
                _ => return allowances,
            }
        }
    }
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '_')).next().unwrap_or_default()
}
