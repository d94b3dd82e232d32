//! What the calls in a value can name.

use std::rc::Rc;

use crate::front::tosca::types::definition::{Definition, Definitions};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// The surroundings of a value. Whether a name exists is the evaluator's to say.
#[derive(Clone, Copy)]
pub struct Scope<'s, 'd> {
    /// The keynames of the service that it stands in.
    service: Option<&'s Fields<'d>>,
    /// The inputs of the workflow that it stands in, which hide those of the service.
    workflow_inputs: Option<&'s Definitions<'d>>,
}

impl<'s, 'd> Scope<'s, 'd> {
    /// A type belongs to no service.
    pub const OF_TYPES: Self = Self { service: None, workflow_inputs: None };

    pub fn of_service(service: &'s Fields<'d>) -> Self {
        Self { service: Some(service), workflow_inputs: None }
    }

    pub fn in_workflow(self, inputs: &'s Definitions<'d>) -> Self {
        Self { workflow_inputs: Some(inputs), ..self }
    }

    pub fn workflow_input(self, name: &str) -> Option<&'s Definition<'d>> {
        self.workflow_inputs?.get(name).map(Rc::as_ref)
    }

    /// The key that declares a name in a section of the service.
    pub fn declaration(self, section: &str, name: &str) -> Option<Node<'d>> {
        self.service?.get(section)?.entry(name).map(|(key, _)| key)
    }

    /// Only in such a service is `INDEX` a keyword (TOSCA 1.3 §2.20).
    pub fn counts_instances(self) -> bool {
        let mut nodes = self.service.into_iter().flat_map(|service| service.entries("node_templates"));
        nodes.any(|(_, body)| body.get("instance_count").is_some())
    }
}
