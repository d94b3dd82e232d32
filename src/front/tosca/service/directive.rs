//! The words under `directives` (TOSCA 1.3 §3.4.3, 2.0 §7.2.1, §8.3 and §8.5.2).

use crate::base::diag::{Code, Diagnostic, Leniency, Severity, nearest};
use crate::base::value::Text;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::texts;
use crate::ir::Directive;
use crate::syntax::yaml::Node;

pub const OF_NODES: &[&str] = &["create", "select", "substitute"];

/// Where the other end of a capability or a requirement may lie.
pub const SCOPES: &[&str] = &["internal", "external"];

/// Orchestrators for 1.x have directives of their own, so there only a slip is reported.
pub(super) fn lower<'d>(reader: &mut Reader<'d, '_>, list: Option<Node<'d>>, known: &[&str]) -> Vec<Text> {
    let words = list.into_iter().flat_map(Node::items);
    for node in words.clone() {
        let Some(word) = node.text().map(Text::as_str).filter(|word| !known.contains(word)) else { continue };
        let severity = match nearest(word, known) {
            _ if !reader.forgives(Leniency::UnknownDirective, node) => Severity::Lenient(Leniency::UnknownDirective),
            Some(_) if Directive::named(word).is_none() => Severity::Warning,
            _ => continue,
        };
        let unknown = reader.unknown(Code::UnknownKeyname, node, format!("`{word}` is no directive here"), known);
        reader.report(Diagnostic { severity, ..unknown });
    }
    texts(words)
}
