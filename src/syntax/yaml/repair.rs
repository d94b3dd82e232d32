//! Reads what PyYAML accepts and YAML forbids, since Heat and tosca-parser let such files grow common.
//!
//! If saphyr stops, all that the survey finds is mended at once. So a reading takes at most three passes of saphyr.

use super::build::{Failure, build};
use super::draft::{Draft, Edit};
use super::oddity::{self, Oddity};
use super::survey::{Repair, Survey, survey};
use super::{Document, Purpose, Typing, characters, json};
use crate::base::diag::{Code, Diagnostic};
use crate::base::limits::Limits;
use crate::base::source::FileId;

/// The document with its warnings, or the one error that ends the reading.
pub(super) type Read = Result<(Document, Vec<Diagnostic>), Box<Diagnostic>>;

pub(super) fn read(original: &Draft<'_>, purpose: Purpose, limits: &Limits) -> Read {
    characters::check_printable(original)?;
    // Heat's client strips a template's ends.
    let text = if purpose == Purpose::HeatTemplate { original.text().trim_ascii_end() } else { original.text() };
    let is_heat_yaml = purpose.typing() == Typing::Heat && !original.is_json();
    let mut found = if is_heat_yaml { survey(text, Typing::Heat) } else { Survey::default() };
    if let Some(at) = found.foreign_break {
        let Oddity { message, help } = oddity::FOREIGN_BREAK;
        return Err(Box::new(Diagnostic::error(Code::YamlSyntax, original.character_at(at), message).help(help)));
    }
    found.respellings.extend(json::edits(original));
    let reading = Reading { original, purpose, limits, respellings: &found.respellings };
    let (mut document, warnings) = match reading.attempt(&[]) {
        Ok(read) => read,
        Err(stop) if stop.understood.is_none() || original.is_json() => return Err(stop.error),
        Err(stop) => {
            let repairs = if is_heat_yaml { found.repairs } else { survey(text, Typing::Tosca).repairs };
            if repairs.is_empty() {
                return Err(stop.error);
            }
            reading.repaired(&repairs)?
        }
    };
    if is_heat_yaml && purpose == Purpose::HeatTemplate {
        let start = text.len() - text.trim_ascii_start().len();
        found.refusals.retain(|&(at, _)| at >= start);
        found.refusals.splice(..0, refused_start(original, start, &document).map(|oddity| (start, oddity)));
    }
    let spans = original.characters_at(found.refusals.iter().map(|&(at, _)| at));
    for (span, &(_, oddity)) in spans.zip(&found.refusals) {
        document.note_beyond_pyyaml(span, oddity);
    }
    Ok((document, warnings))
}

/// What keeps the client from reading the entry, whose first visible character is at `start`. A nested template that it
/// cannot read is sent as it is.
fn refused_start(original: &Draft<'_>, start: usize, document: &Document) -> Option<Oddity> {
    let (first, root) = (original.character_at(start), document.root());
    if first.file != FileId::ENTRY || (first.line, first.column) != (root.span().line, root.span().column) {
        None
    } else if original.text()[start..].starts_with('{') {
        Some(oddity::BRACES)
    } else {
        (first.column > 1 && root.len() > 1).then_some(oddity::INDENTED_START)
    }
}

struct Reading<'a> {
    original: &'a Draft<'a>,
    purpose: Purpose,
    limits: &'a Limits,
    respellings: &'a [Edit],
}

struct Stop {
    error: Box<Diagnostic>,
    /// After a syntax error, the offset up to which the file was understood.
    understood: Option<usize>,
}

impl Reading<'_> {
    fn attempt(&self, repairs: &[Repair]) -> Result<(Document, Vec<Diagnostic>), Stop> {
        let draft = self.original.edited(self.respellings.iter().chain(repairs.iter().map(|repair| &repair.edit)));
        build(&draft, self.purpose, self.limits).map_err(|failure| match failure {
            Failure::Refused(error) => Stop { error, understood: None },
            Failure::Syntax(error) => Stop {
                error: Box::new(error.explain(&draft, self.limits)),
                understood: Some(self.original.offset(draft.original(error.understood))),
            },
        })
    }

    fn repaired(&self, repairs: &[Repair]) -> Read {
        let (document, warnings) = self.attempt(repairs).map_err(|stop| self.cause(stop, repairs))?;
        let firsts = repairs.chunk_by(|one, next| one.within == next.within).map(|repairs| &repairs[0]);
        let spans = self.original.characters_at(firsts.clone().map(|repair| repair.at));
        let made = spans.zip(firsts).map(|(span, Repair { oddity, .. })| {
            Diagnostic::warning(Code::RepairedYaml, span, oddity.message).help(oddity.help)
        });
        Ok((document, made.chain(warnings).collect()))
    }

    /// A repair that the tree never got past more likely hid a bracket or a quote that is not closed.
    fn cause(&self, stop: Stop, repairs: &[Repair]) -> Box<Diagnostic> {
        let passed = repairs.partition_point(|repair| stop.understood.is_none_or(|end| repair.at < end));
        if passed == repairs.len() {
            return stop.error;
        }
        self.attempt(&repairs[..passed]).err().unwrap_or(stop).error
    }
}
