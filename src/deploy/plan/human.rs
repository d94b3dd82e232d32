//! A plan for people: each change with its values before and after, and with the changes that have led to it.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use super::model::{Action, Change, Place, Plan, Reason};
use super::shown::Shown;
use crate::base::address::Address;
use crate::base::diag::listed;
use crate::base::printable::{clipped, printable, printable_json};
use crate::base::work;
use crate::view::LineDiff;

/// In characters. A longer value is spread over lines, or else cut short.
const WIDTH: usize = 72;
const LONGEST_VALUE: usize = 400;
const LONGEST_CHAIN: usize = 5;
const INDENT: &str = "        ";

const RED: &str = "31";
const GREEN: &str = "32";
const YELLOW: &str = "33";
const MAGENTA: &str = "35";
const BOLD_RED: &str = "1;31";
const BOLD: &str = "1";
const FAINT: &str = "2";

/// The mark of an action, its colour, and what it does to a node.
fn style(action: Action) -> (&'static str, &'static str, &'static str) {
    match action {
        Action::Create => ("  +", GREEN, "created"),
        Action::Update => ("  ~", YELLOW, "updated in place"),
        Action::Replace => ("-/+", MAGENTA, "replaced"),
        Action::Delete => ("  -", RED, "deleted"),
        Action::Refuse => ("  !", BOLD_RED, "refused"),
    }
}

pub struct Human<'p> {
    plan: &'p Plan,
    is_coloured: bool,
    by_node: FxHashMap<&'p Address, &'p Change>,
}

impl<'p> Human<'p> {
    pub fn new(plan: &'p Plan, is_coloured: bool) -> Self {
        Self { plan, is_coloured, by_node: plan.changes.iter().rev().map(|change| (&change.node, change)).collect() }
    }

    /// `text` must be safe to print.
    fn paint(&self, colour: &str, text: &str) -> String {
        if self.is_coloured { format!("\x1b[{colour}m{text}\x1b[0m") } else { text.to_owned() }
    }

    fn change(&self, f: &mut fmt::Formatter<'_>, change: &Change) -> fmt::Result {
        let (mark, colour, deed) = style(change.action);
        let node = match change.action {
            _ if change.node.steps().is_empty() => "the whole change".to_owned(),
            Action::Refuse => format!("the change of {}", name(&change.node)),
            _ => name(&change.node),
        };
        let verb = format!("{} be {deed}", if change.certain { "will" } else { "may" });
        let kind = if change.type_name.is_empty() { String::new() } else { printable(&change.type_name) + ", " };
        let details = self.paint(FAINT, &format!("({kind}{})", place(&change.at)));
        writeln!(
            f,
            "{} {} {} {details}",
            self.paint(colour, mark),
            self.paint(BOLD, &node),
            self.paint(colour, &verb)
        )?;
        let mut told = Vec::new();
        for reason in change.because.iter().filter(|reason| !reason.steps.is_empty() || reason.note.is_some()) {
            self.reason(f, reason, &self.remarks(reason, change), Some(&change.node))?;
            let cause = reason.follows.as_ref().filter(|cause| !told.contains(cause) && **cause != change.node);
            if let Some(cause) = cause.filter(|_| reason.effect != Action::Create) {
                self.chain(f, cause, reason.at.as_ref())?;
                told.push(cause);
            }
        }
        if change.is_retained {
            writeln!(f, "      {}", self.paint(FAINT, "# the present one stays in the cloud"))?;
        }
        writeln!(f)
    }

    fn remarks(&self, reason: &Reason, change: &Change) -> String {
        let force = match (reason.effect, reason.certain) {
            (Action::Replace, true) => Some("forces replacement"),
            (Action::Replace, false) => Some("may force replacement"),
            (Action::Delete, false) => Some("may leave it out"),
            (Action::Create, false) if reason.owner.is_some() => Some("may have left it out"),
            (Action::Update, false) => Some("may differ"),
            _ => None,
        };
        let words = Vec::from_iter(force.into_iter().chain(reason.note.as_deref()).map(printable)).join(": ");
        let is_grave = reason.effect >= Action::Replace && change.action >= Action::Replace;
        if words.is_empty() {
            words
        } else {
            self.paint(if is_grave { BOLD_RED } else { FAINT }, &format!("  # {words}"))
        }
    }

    fn reason(
        &self,
        f: &mut fmt::Formatter<'_>,
        reason: &Reason,
        remarks: &str,
        node: Option<&Address>,
    ) -> fmt::Result {
        let (mark, colour) = match (&reason.before, &reason.after) {
            (None, Some(_)) => ("+", GREEN),
            (Some(_), None) => ("-", RED),
            _ => ("~", YELLOW),
        };
        let label = label(reason, node);
        if label.is_empty() {
            return writeln!(f, "    {remarks}");
        }
        write!(f, "      {} {label}", self.paint(colour, mark))?;
        let (before, after) = (reason.before.as_ref(), reason.after.as_ref());
        let old = before.map(|it| brief(it, ""));
        let new = after.map(|new| match new {
            Shown::Unknown { .. } if old == Some(brief(new, "")) => "(known later)".to_owned(),
            Shown::Secret { .. } if old == Some(brief(new, "")) => "(another secret)".to_owned(),
            _ => brief(new, "known later: "),
        });
        match (old, new) {
            (None, None) => writeln!(f, "{remarks}"),
            (old, new) => match lines(before, after, old.iter().chain(&new).map(|it| it.chars().count()).sum()) {
                Some([old, new]) => {
                    writeln!(f, ":{remarks}")?;
                    self.lines(f, &old, &new)
                }
                None => {
                    let values = Vec::from_iter(old.iter().chain(&new).map(|it| clipped(it, LONGEST_VALUE)));
                    writeln!(f, ": {}{remarks}", values.join(&self.paint(YELLOW, " -> ")))
                }
            },
        }
    }

    fn lines(&self, f: &mut fmt::Formatter<'_>, old: &str, new: &str) -> fmt::Result {
        let diff = LineDiff { old, new, indent: "" }.to_string();
        let is_whole = old.is_empty() || new.is_empty();
        diff.lines().skip(1).filter(|line| !is_whole || line.starts_with(['+', '-'])).try_for_each(|line| {
            let line = match line.chars().next() {
                Some('+') => self.paint(GREEN, line),
                Some('-') => self.paint(RED, line),
                Some(' ') => line.to_owned(),
                _ => self.paint(FAINT, line),
            };
            writeln!(f, "{INDENT}  {line}")
        })
    }

    /// From the node that is read at `at`, back to the change that needs no other.
    fn chain<'c>(
        &'c self,
        f: &mut fmt::Formatter<'_>,
        mut node: &'c Address,
        mut at: Option<&'c Place>,
    ) -> fmt::Result {
        let mut seen = Vec::new();
        while !seen.contains(&node) {
            let read = at.map(|at| format!(", read at {}", place(at))).unwrap_or_default();
            let Some(change) = self.by_node.get(node).filter(|_| seen.len() < LONGEST_CHAIN) else {
                let fate = if seen.len() < LONGEST_CHAIN { "may give other values" } else { "changes, and so on" };
                return writeln!(f, "{INDENT}{}", self.paint(FAINT, &format!("<- {} {fate}{read}", name(node))));
            };
            let leading =
                change.because.iter().filter(|reason| reason.effect == change.action && !reason.steps.is_empty());
            let leading = leading.min_by_key(|reason| !reason.certain).filter(|_| change.action != Action::Create);
            let why = leading.map(|reason| format!(" for its {}", label(reason, Some(node)))).unwrap_or_default();
            let verb = if change.certain { "is" } else { "may be" };
            let deed = style(change.action).2;
            let link = format!("<- {} ({}{read}) {verb} {deed}{why}", name(node), place(&change.at));
            writeln!(f, "{INDENT}{}", self.paint(FAINT, &link))?;
            let Some((reason, cause)) = leading.and_then(|reason| Some((reason, reason.follows.as_ref()?))) else {
                break;
            };
            seen.push(std::mem::replace(&mut node, cause));
            at = reason.at.as_ref();
        }
        Ok(())
    }

    fn summary(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |action| self.plan.listed().filter(|change| change.action == action).count();
        let actions = [Action::Create, Action::Update, Action::Replace, Action::Delete];
        let counts = actions.map(|action| format!("{} to {}", count(action), action.name()));
        write!(f, "{} {}", self.paint(BOLD, "Plan:"), counts.join(", "))?;
        match count(Action::Refuse) {
            0 => {}
            refused => write!(f, ", {}", self.paint(BOLD_RED, &format!("{refused} refused")))?,
        }
        match self.plan.listed().filter(|change| !change.certain).count() {
            0 => writeln!(f, "."),
            1 => writeln!(f, ". 1 of these hangs on what is not known yet."),
            doubtful => writeln!(f, ". {doubtful} of these hang on what is not known yet."),
        }
    }
}

impl fmt::Display for Human<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.plan.inputs.is_empty() {
            writeln!(f, "    {}", self.paint(BOLD, "Inputs"))?;
            self.plan.inputs.iter().try_for_each(|reason| self.reason(f, reason, "", None))?;
            writeln!(f)?;
        }
        self.plan.listed().try_for_each(|change| self.change(f, change))?;
        if !self.plan.unseen_secrets.is_empty() {
            let names = printable(&listed(&self.plan.unseen_secrets));
            writeln!(
                f,
                "{}",
                self.paint(FAINT, &format!("Secrets that neither IR holds count as the same: {names}."))
            )?;
        }
        if self.plan.listed().next().is_none() {
            return writeln!(f, "{}", self.paint(BOLD, "No changes."));
        }
        self.summary(f)
    }
}

/// The work of printing a reason of this size.
pub(super) fn cost(reason: &Reason, size: u64) -> u64 {
    let compared = reason.before.iter().zip(&reason.after).map(|(old, new)| line_count(old) + line_count(new));
    size.saturating_mul(work::PRINTED_BYTE).saturating_add(LineDiff::cost(compared.sum()))
}

/// About as many as [`lines`] makes of a value.
fn line_count(value: &Shown) -> u64 {
    fn with_parts(value: &Shown) -> u64 {
        1 + value.parts().map_or(0, |(_, parts)| parts.map(|(_, part)| with_parts(&part)).sum())
    }
    value.as_text().map_or_else(|| with_parts(value), |text| text.lines().count() as u64)
}

fn name(node: &Address) -> String {
    printable(&node.to_string())
}

fn place(at: &Place) -> String {
    format!("{}:{}", printable(&at.file), at.line)
}

/// As an author would write the way to a difference, such as `fixed_ips[0].subnet`.
fn label(reason: &Reason, node: Option<&Address>) -> String {
    let steps = Vec::from_iter(reason.steps.iter().map(|step| printable(&step.to_string())));
    let requirement = reason.requirement.as_ref().map(|name| format!("requirement {}", printable(name)));
    let steps = match &Vec::from_iter(steps.iter().map(String::as_str))[..] {
        ["inputs", name, "value", rest @ ..] | ["nested", "inputs", name, "value", rest @ ..] => {
            [&[*name], rest].concat()
        }
        ["interfaces", interface, "operations", rest @ ..] => [&[*interface], rest].concat(),
        ["requirements", _, rest @ ..] if let Some(name) = &requirement => {
            [&[name.as_str()][..], if rest == ["node"] { &[] } else { rest }].concat()
        }
        ["properties", rest @ ..] if !rest.is_empty() && rest[0] != "metadata" => rest.to_vec(),
        all => all.to_vec(),
    };
    let mut label = String::new();
    for step in steps {
        let _ = match step.parse::<usize>() {
            Ok(index) if !label.is_empty() => write!(label, "[{index}]"),
            _ => write!(label, "{}{step}", if label.is_empty() { "" } else { "." }),
        };
    }
    let owner = reason.owner.as_ref().filter(|owner| Some(*owner) != node);
    owner.map_or(label.clone(), |owner| format!("{label} of {}", name(owner)))
}

/// A value on one line. `lead` goes before what an unknown waits for.
fn brief(value: &Shown, lead: &str) -> String {
    let mut text = String::new();
    spell(value, lead, None, &mut text);
    text
}

/// Both values as lines to compare, if one line would not do. `width` is what that would take.
fn lines(before: Option<&Shown>, after: Option<&Shown>, width: usize) -> Option<[String; 2]> {
    let sides = [before, after];
    let has_lines =
        sides.iter().flatten().any(|side| side.as_text().is_some_and(|text| text.trim_end().contains('\n')));
    let is_text = sides.iter().flatten().all(|side| side.as_text().is_some());
    let is_collection = sides.iter().flatten().all(|side| side.parts().is_some());
    let spelt = sides.map(|side| match side {
        Some(side) if is_text && (has_lines || width > LONGEST_VALUE) => side.as_text().map(str::to_owned),
        Some(side) if is_collection && width > WIDTH => {
            let mut text = String::new();
            spell(side, "", Some(0), &mut text);
            Some(text + "\n")
        }
        Some(_) => None,
        None => Some(String::new()),
    });
    let [Some(old), Some(new)] = spelt else { return None };
    (old != new).then_some([old, new])
}

/// Much like JSON. Without a `level` of indentation, it stays on one line and ends soon after it is too long for that.
fn spell(value: &Shown, lead: &str, level: Option<usize>, out: &mut String) {
    let json = |json: serde_json::Result<String>| printable_json(&json.unwrap_or_default());
    let Some((brackets, parts)) = value.parts() else {
        return out.push_str(&match value {
            Shown::Unknown { text: Some(text), .. } | Shown::Secret { text: Some(text) } => {
                json(serde_json::to_string(text))
            }
            Shown::Unknown { waits, .. } => format!("({lead}{})", printable(&waits.join(", "))),
            Shown::Known(value) if value.as_text().is_some() => json(serde_json::to_string(value)),
            Shown::Known(value) => printable(&value.to_string()),
            _ => "(secret)".to_owned(),
        });
    };
    let line = |level: usize| format!("\n{}", "  ".repeat(level));
    out.push(brackets[0]);
    let mut count = 0;
    for (key, part) in parts {
        if level.is_none() && out.len() > 4 * LONGEST_VALUE {
            break;
        }
        out.push_str(&level.map_or_else(|| if count == 0 { "" } else { ", " }.to_owned(), |level| line(level + 1)));
        out.extend(key.map(|key| printable(&key.to_string()) + ": "));
        spell(&part, lead, level.map(|level| level + 1), out);
        count += 1;
    }
    out.extend(level.filter(|_| count > 0).map(line));
    out.push(brackets[1]);
}
