//! The JSON form of a plan, which `grammar-spec/plan.schema.json` describes.

use std::io::{self, Write};

use serde::Serialize;

use super::model::{Action, Change, Place, Plan, Reason};
use super::shown::Shown;
use crate::base::address::Address;
use crate::base::printable::printable_json;

#[derive(Serialize)]
struct ChangeForm<'p> {
    node: String,
    action: Action,
    certain: bool,
    #[serde(rename = "type", skip_serializing_if = "str::is_empty")]
    type_name: &'p str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    retained: bool,
    at: &'p Place,
    because: Vec<ReasonForm<'p>>,
}

#[derive(Serialize)]
struct ReasonForm<'p> {
    pointer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<&'p Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<&'p Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<Action>,
    certain: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    follows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'p str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<&'p Place>,
}

impl<'p> ChangeForm<'p> {
    fn of(change: &'p Change) -> Self {
        Self {
            node: change.node.to_string(),
            action: change.action,
            certain: change.certain,
            type_name: &change.type_name,
            retained: change.is_retained,
            at: &change.at,
            because: change.because.iter().map(|reason| ReasonForm::of(reason, &change.node)).collect(),
        }
    }
}

impl<'p> ReasonForm<'p> {
    fn of(reason: &'p Reason, node: &Address) -> Self {
        Self {
            pointer: reason.pointer(node),
            before: reason.before.as_ref(),
            after: reason.after.as_ref(),
            action: Some(reason.effect),
            certain: reason.certain,
            follows: reason.follows.as_ref().map(Address::to_string),
            note: reason.note.as_deref(),
            at: reason.at.as_ref(),
        }
    }
}

/// One change a line, with nothing in it that a terminal would obey.
pub fn write(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{\"changes\": ")?;
    list(plan.listed().map(|change| serde_json::to_string(&ChangeForm::of(change))), out)?;
    out.write_all(b", \"inputs\": ")?;
    let input = |reason| ReasonForm { action: None, ..ReasonForm::of(reason, &Address::default()) };
    list(plan.inputs.iter().map(|reason| serde_json::to_string(&input(reason))), out)?;
    out.write_all(b", \"unseen_secrets\": ")?;
    list(plan.unseen_secrets.iter().map(serde_json::to_string), out)?;
    out.write_all(b"}\n")
}

fn list(items: impl Iterator<Item = serde_json::Result<String>>, out: &mut dyn Write) -> io::Result<()> {
    let mut is_empty = true;
    for item in items {
        write!(out, "{}\n  {}", if std::mem::take(&mut is_empty) { "[" } else { "," }, printable_json(&item?))?;
    }
    out.write_all(if is_empty { b"[]" } else { b"\n]" })
}
