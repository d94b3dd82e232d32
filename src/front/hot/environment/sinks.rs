//! Checks an environment's `event_sinks`, which Heat sets up before it creates a stack.

use crate::base::diag::{Code, Diagnostic};
use crate::front::hot::Version;
use crate::front::hot::keynames::EVENT_SINK;
use crate::syntax::grammar;
use crate::syntax::yaml::Node;

/// The only type that Heat has.
const ZAQAR_QUEUE: &str = "zaqar-queue";

pub(super) fn check(sink: Node<'_>, out: &mut Vec<Diagnostic>) {
    match sink.get("type").and_then(|written| Some((written.text()?, written.span()))) {
        Some((name, at)) if name != ZAQAR_QUEUE => {
            let error = Diagnostic::error(Code::UnknownType, at, format!("Heat has no event sink of type `{name}`"));
            out.push(error.help(format!("write `{{type: {ZAQAR_QUEUE}, target: QUEUE}}`")));
        }
        _ => drop(grammar::read(&EVENT_SINK, Version::LATEST, sink.span(), sink, out)),
    }
}
