//! Inputs and conditions that nothing names. A name counts wherever it is written, even in a branch that is ruled out.

use rustc_hash::FxHashSet;

use super::written::each_entry;
use crate::base::diag::{Code, Diagnostic, nearest};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::ir::{Language, Unit};
use crate::session::Session;
use crate::syntax::yaml::{Node, Shape};

const READERS: [&str; 4] = ["get_param", "Ref", "get_input", "$get_input"];
const SERVICES: [&str; 2] = ["topology_template", "service_template"];

#[derive(Clone, Default)]
pub struct Uses {
    names: FxHashSet<Text>,
    /// Whether a name is computed, and so may be any.
    is_open: bool,
}

impl Uses {
    /// A type in any imported file may read an input.
    pub fn in_libraries(session: &Session<'_>, language: Language) -> Self {
        let imported = session.sources.loaded().filter(|_| language == Language::Tosca);
        let roots = imported.filter_map(|file| Some(session.document(file)?.root()));
        let mut uses = Self::default();
        roots.filter(|root| SERVICES.iter().all(|key| root.get(key).is_none())).for_each(|root| uses.add_inputs(root));
        uses
    }

    fn add_inputs(&mut self, root: Node<'_>) {
        each_entry(root, &mut |_, key, argument| {
            if READERS.contains(&key) {
                let name = argument.items().next().unwrap_or(argument);
                self.names.extend(name.text().cloned());
                self.is_open |= name.shape() == Shape::Map;
            }
        });
    }

    /// A use that names nothing has been reported, and stands for the name that was meant.
    fn unused<'d>(mut self, session: &Session<'_>, declared: &[(&'d str, Span)]) -> Vec<(&'d str, Span)> {
        let mut unused = Vec::from_iter(declared.iter().copied().filter(|(name, _)| !self.names.remove(*name)));
        unused.retain(|(name, _)| {
            let may_be_misspelt = session.sink.has_errors() && session.sink.may_search(self.names.len());
            !(self.is_open || may_be_misspelt && nearest(name, &self.names).is_some())
        });
        unused
    }
}

/// `uses` are those [in libraries](Uses::in_libraries).
pub fn check_inputs(session: &mut Session<'_>, language: Language, mut uses: Uses, unit: &Unit, root: Node<'_>) {
    uses.add_inputs(root);
    let substituted =
        unit.substitution_mappings.as_ref().and_then(|it| session.catalog.types.get(&it.node_type)).cloned();
    if let Some(mappings) = &unit.substitution_mappings {
        let mapped = mappings.properties.values().chain(mappings.property_paths.iter().map(|(_, input)| input));
        let alike = substituted.iter().flat_map(|info| info.properties.keys());
        uses.names.extend(mapped.chain(alike).cloned());
    }
    let declared = unit.inputs.iter().filter(|(_, input)| !input.pseudo).map(|(name, input)| (name.as_str(), input.at));
    let word = if language == Language::Hot { "parameter" } else { "input" };
    for (name, at) in uses.unused(session, &Vec::from_iter(declared)) {
        let warning = Diagnostic::warning(Code::UnusedInput, at, format!("nothing reads the {word} `{name}`"));
        session.sink.push(warning.help("read it where it was meant to count, or remove it"));
    }
}

pub fn check_conditions(session: &mut Session<'_>, root: Node<'_>) {
    let Some(section) = root.get("conditions") else { return };
    let mut uses = Uses::default();
    each_entry(root, &mut |_, key, value| {
        let operands = match key {
            "condition" | "not" => 0,
            "if" => 1,
            "and" | "or" => usize::MAX,
            _ => return,
        };
        uses.names.extend(value.items().take(operands).chain([value]).filter_map(|it| it.text().cloned()));
    });
    let declared = section.entries().filter_map(|(key, _)| Some((key.text()?.as_str(), key.span())));
    for (name, at) in uses.unused(session, &Vec::from_iter(declared)) {
        let warning = Diagnostic::warning(Code::UnusedCondition, at, format!("nothing uses the condition `{name}`"));
        session.sink.push(warning.help("name it in a `condition` or an `if`, or remove it"));
    }
}
