//! The default format: a headline, the source as ariadne draws it, and advice.
//!
//! ariadne sees only excerpts, each a file of one line to it, as it would print whole lines raw.

use std::fmt::{self, Write};
use std::ops::Range;

use ariadne::{Cache, Color, Config, Fmt, Report, ReportKind, Source};

use crate::api::{Diagnostic, Excerpt, Place, Severity};
use crate::base::printable::printable;
use crate::base::sort;

/// Advice of more characters stands below the drawing rather than at the mark.
const LONGEST_CAPTION: usize = 48;

pub fn failure(message: &str, is_coloured: bool) -> String {
    format!("{}: {}\n", "error".fg(is_coloured.then_some(Color::Red)), printable(message))
}

pub fn render(diagnostic: &Diagnostic, is_coloured: bool) -> String {
    let colour = if diagnostic.severity == Severity::Error { Color::Red } else { Color::Yellow };
    let kind = format!("{}[{}]", diagnostic.severity, diagnostic.code).fg(is_coloured.then_some(colour));
    let mut text = format!("{kind}: {}\n", printable(&diagnostic.message));
    let (mut help, mut drawing) = (diagnostic.help.as_deref().map(printable), Drawing::default());
    let is_drawn = diagnostic.place.excerpt.is_some();
    // ariadne underlines nothing without a caption.
    let caption = match help.take_if(|help| is_drawn && help.chars().count() <= LONGEST_CAPTION) {
        Some(help) => format!("help: {help}"),
        None => diagnostic.code.replace('-', " "),
    };
    drawing.mark(&diagnostic.place, &caption, colour);
    let mut remarks = Vec::from_iter(help.map(|help| ("help", help)));
    for label in &diagnostic.labels {
        if !(is_drawn && drawing.mark(&label.place, &label.message, Color::Blue)) {
            remarks.push(("note", label.to_string()));
        }
    }
    remarks.extend(diagnostic.trail.iter().map(|step| ("via", step.to_string())));
    text += &drawing.draw(is_coloured).unwrap_or_else(|| format!("  at {}\n", diagnostic.place));
    for (word, remark) in remarks {
        let _ = writeln!(text, "  {}: {remark}", word.fg(is_coloured.then_some(Color::Cyan)));
    }
    text + "\n"
}

/// A line by its number in the drawing, and characters in it.
type Mark = (usize, Range<usize>);

#[derive(Default)]
struct Drawing<'d> {
    lines: Lines<'d>,
    labels: Vec<(Mark, String, Color)>,
}

/// Each with the first place that is marked in it.
#[derive(Default)]
struct Lines<'d>(Vec<(&'d Place, Source)>);

impl<'d> Drawing<'d> {
    /// Whether there is source text to put the mark in.
    fn mark(&mut self, place: &'d Place, message: &str, colour: Color) -> bool {
        let Some(Excerpt { before, marked, after }) = &place.excerpt else { return false };
        // A mark may stand just after the last character.
        let text = format!("{before}{marked}{after} ");
        let lines = &mut self.lines.0;
        let is_same = |(other, source): &(&Place, Source)| {
            (&other.file, other.line) == (&place.file, place.line) && source.text() == text
        };
        let line = lines.iter().position(is_same).unwrap_or_else(|| {
            lines.push((place, Source::from(text)));
            lines.len() - 1
        });
        let start = before.chars().count();
        self.labels.push(((line, start..start + marked.chars().count().max(1)), printable(message), colour));
        true
    }

    fn draw(mut self, is_coloured: bool) -> Option<String> {
        let primary = self.labels.first()?.0.clone();
        sort::by_key(&mut self.labels, |((line, _), ..)| *line);
        let labels = self
            .labels
            .iter()
            .map(|(mark, message, colour)| ariadne::Label::new(mark.clone()).with_message(message).with_color(*colour));
        let report = Report::build(ReportKind::Error, primary).with_config(Config::new().with_color(is_coloured));
        let mut drawn = Vec::new();
        report.with_labels(labels).finish().write(&mut self.lines, &mut drawn).ok()?;
        let numbers: Vec<_> = self.lines.0.iter().map(|(place, _)| place.line).collect();
        Some(renumbered(&String::from_utf8(drawn).ok()?, &numbers))
    }
}

/// Ends the true position in a heading. What follows it is ariadne's position in the excerpt, and is taken out.
const END_OF_POSITION: char = '\0';

/// The drawing without ariadne's headline, and with true line `numbers` where it calls each excerpt line 1.
fn renumbered(drawn: &str, numbers: &[u32]) -> String {
    let width = numbers.iter().max().map_or(1, |number| number.to_string().len());
    let mut numbers = numbers.iter();
    let renumber = |row: &str| {
        let (gutter, rest) = row.split_at(row.find('│').unwrap_or(0));
        if let Some(margin) = gutter.strip_suffix("1 ") {
            return format!("{margin}{:>width$} {}\n", numbers.next().unwrap_or(&1), rest.trim_end());
        }
        let (start, end) = row.split_once(END_OF_POSITION).unwrap_or((row, ""));
        let end = end.trim_start_matches(|letter: char| letter == ':' || letter.is_ascii_digit());
        format!("{}{}{end}\n", " ".repeat(width - 1), start.trim_end())
    };
    let (rows, border) = drawn.trim_end().rsplit_once('\n').unwrap_or_default();
    let rows: String = rows.lines().skip(1).map(renumber).collect();
    format!("{rows}{}\n", border.replacen('─', &"─".repeat(width), 1))
}

impl Cache<usize> for Lines<'_> {
    type Storage = String;

    fn fetch(&mut self, line: &usize) -> Result<&Source, impl fmt::Debug> {
        self.0.get(*line).map(|(_, source)| source).ok_or(*line)
    }

    fn display<'a>(&self, line: &'a usize) -> Option<impl fmt::Display + 'a> {
        self.0.get(*line).map(|(place, _)| format!("{place}{END_OF_POSITION}"))
    }
}
