//! Reads what libyaml accepts and YAML forbids, since Heat and tosca-parser let such files grow common.
//!
//! Where saphyr stops at one of a few known faults, the draft is mended there and parsed again.

use super::build::{Failure, build};
use super::draft::{BREAKS, Draft, Edit};
use super::syntax::SyntaxError;
use super::within::quoted_len;
use super::{Document, characters, json};
use crate::diag::{Code, Diagnostic};
use crate::limits::Limits;

/// The bytes that may be parsed over again, unless the file is so large that this allows less than a few rounds.
const BUDGET: usize = 48 << 20;
const FEWEST_ROUNDS: usize = 4;

struct Repair {
    edits: Vec<Edit>,
    message: &'static str,
    help: &'static str,
}

/// A repair that was made, with indexes into the file.
struct Made {
    at: usize,
    understood: usize,
    warning: Diagnostic,
    /// What to report if the repair leads nowhere.
    error: Diagnostic,
}

/// The document with its warnings, or the one error that ends the reading.
pub(super) fn read(mut draft: Draft<'_>, limits: &Limits) -> Result<(Document, Vec<Diagnostic>), Box<Diagnostic>> {
    characters::check_printable(&draft)?;
    let edits = json::edits(&draft);
    if !edits.is_empty() {
        draft.edit(&edits);
    }
    let mut budget = BUDGET.max(FEWEST_ROUNDS * draft.text().len());
    let mut made: Vec<Made> = Vec::new();
    loop {
        let error = match build(&draft, limits) {
            Ok((document, warnings)) => {
                made.dedup_by_key(|made| made.understood);
                return Ok((document, made.into_iter().map(|made| made.warning).chain(warnings).collect()));
            }
            Err(Failure::Refused(error)) => return Err(error),
            Err(Failure::Syntax(error)) => error,
        };
        let (at, understood) = (draft.original(error.at.index), draft.original(error.understood));
        let explained = error.explain(&draft, limits);
        let is_new = made.last().is_none_or(|last| last.at != at || last.error.message != explained.message);
        budget = budget.saturating_sub(draft.text().len());
        let Some(repair) = repair(&draft, &error, budget).filter(|_| is_new && budget > 0) else {
            // A repair that the tree never got past more likely hid a bracket or a quote that is not closed.
            let doubtful = made.into_iter().find(|made| made.at >= understood);
            return Err(Box::new(doubtful.map_or(explained, |made| made.error)));
        };
        let span = draft.span(error.at, error.at.index + 1);
        let warning = Diagnostic::warning(Code::RepairedYaml, span, repair.message).help(repair.help);
        made.push(Made { at, understood, warning, error: explained });
        draft.edit(&repair.edits);
    }
}

fn repair(draft: &Draft<'_>, error: &SyntaxError, room: usize) -> Option<Repair> {
    let index = error.at.index;
    let (edits, message, help) = match error.message.as_str() {
        "tabs disallowed within this context (block indentation)" if error.bracket.is_some() => (
            padding(draft, &[error.at.at_column(0).index], room)?,
            "this line inside brackets is indented with a tab",
            "YAML indents with spaces only",
        ),
        "invalid indentation" | "invalid indentation in flow construct" => (
            padding(draft, &[error.at.at_column(0).index], room)?,
            "this line inside brackets is not indented enough",
            "indent it further than the key that the brackets belong to",
        ),
        "invalid indentation in quoted scalar" => (
            padding(draft, &quoted_lines(draft, index)?, room)?,
            "the later lines of this quoted text are not indented enough",
            "indent them further than the key that the text belongs to",
        ),
        "plain scalar cannot start with '-' followed by ,[]{}" => (
            vec![Edit::insert(index, "'"), Edit::insert(index + 1, "'")],
            "a lone `-` inside brackets needs quotes",
            "write `'-'`",
        ),
        "':' may not precede any of `[{` in flow mapping" => {
            (vec![Edit::insert(index + 1, " ")], "a key needs a space after its `:`", "add the space")
        }
        "comments must be separated from other tokens by whitespace" => {
            (vec![Edit::insert(index, " ")], "a comment needs a space before its `#`", "add the space")
        }
        _ => return None,
    };
    Some(Repair { edits, message, help })
}

/// Where the later lines of the quoted scalar at an index start.
fn quoted_lines(draft: &Draft<'_>, index: usize) -> Option<Vec<usize>> {
    let source = draft.from(index);
    let quoted = &source[..quoted_len(source)?];
    let pairs = quoted.chars().zip(quoted.chars().skip(1)).zip(index + 1..);
    Some(pairs.filter(|((last, next), _)| BREAKS.contains(last) && !BREAKS.contains(next)).map(|(_, at)| at).collect())
}

/// Moves lines to the right of every key and dash in the file.
fn padding(draft: &Draft<'_>, line_starts: &[usize], room: usize) -> Option<Vec<Edit>> {
    let lines = draft.file_text().split(BREAKS);
    let widest = lines.map(|line| line.len() - line.trim_start_matches([' ', '-', '?', ':']).len()).max()?;
    let pad = " ".repeat(widest + 2);
    (pad.len().saturating_mul(line_starts.len()) <= room)
        .then(|| line_starts.iter().map(|&start| Edit::insert(start, &pad)).collect())
}
