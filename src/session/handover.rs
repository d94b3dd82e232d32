//! What a front end gives the evaluator.
//!
//! Each front end has `fn lower(&mut Session, entry: FileId, &Request) -> Option<Lowered>`, whose entry is parsed
//! already. It reports to the session's sink and adds to its catalog.

use std::sync::Arc;

use super::Session;
use crate::base::source::Span;
use crate::base::value::{Text, Value};
use crate::ir::{Named, Node, Unit};

pub struct Lowered {
    /// See [`Source::dialect`](crate::ir::Source::dialect).
    pub dialect: Text,
    pub unit: Unit,
    /// What HOT's environments say.
    pub bindings: Bindings,
    pub expand: Box<dyn Expand>,
}

/// Values for inputs, from outside the templates.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// For the top-level inputs.
    pub given: Named<Given>,
    /// Each replaces the default of every input of its name, at any depth.
    pub defaults: Named<Given>,
    /// For a name that is `given` more than once: its values as they were written, in order. The last may be missing.
    pub replaced: Named<Vec<Given>>,
    /// The same for the `defaults`.
    pub replaced_defaults: Named<Vec<Given>>,
}

#[derive(Clone, Debug)]
pub struct Given {
    pub value: Value,
    pub name_at: Span,
    pub value_at: Span,
}

/// Where in the tree of units a node stands.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    /// The names of the nodes from the top level down to this one.
    pub path: &'a [Text],
    /// The node's declaration or, for a group's member, the place that names its type.
    pub at: Span,
}

/// Supplies the units that only evaluation can ask for, as values decide on them.
///
/// Whether a fault counts depends on the conditions around each use, so nothing is reported from here: diagnostics go
/// into the `faults` of what is returned. The evaluator stops recursion by the names of the files.
pub trait Expand {
    /// The unit of a node's `provider`, or of one of its substitution's `candidates`.
    fn unit(&mut self, session: &mut Session<'_>, file: &Text, site: Site<'_>) -> Arc<Unit>;

    /// A group's member of a type, as a resource of that type with no properties would be lowered.
    fn member(&mut self, _session: &mut Session<'_>, type_name: &Text, site: Site<'_>) -> Node {
        Node { type_name: type_name.clone(), at: site.at, ..Node::default() }
    }

    /// See [`Unit::member_patterns`]. `group` leads from the top level down to the group.
    fn member_patterns(&self, _group: &[Text]) -> Vec<Text> {
        Vec::new()
    }

    /// Reports what can be told only once every unit is loaded.
    fn finish(&mut self, _session: &mut Session<'_>) {}
}
