//! Checks that a template can stand in for what the registry puts it in place of: a resource type or another template.

use super::environment::Environment;
use super::reading;
use crate::base::diag::{Code, Diagnostic, listed};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::ir::{Named, Unit};
use crate::syntax::yaml::Node;

/// Heat adds this attribute to every template.
const SHOW: &str = "show";

/// What the users of a type may rely on.
pub struct Facade {
    /// The name of the type or of the file.
    pub name: Text,
    pub properties: Named<Property>,
    pub attributes: Vec<Text>,
}

pub struct Property {
    /// The type of the parameter that takes it.
    pub type_name: Text,
    pub required: bool,
}

impl Facade {
    pub fn of_template(name: Text, root: Node<'_>, environment: &Environment) -> Self {
        let section = |keyname| root.get(keyname).into_iter().flat_map(Node::entries);
        let properties = section("parameters").filter_map(|(key, parameter)| {
            let name = reading::name(key);
            let required = parameter.get("default").is_none_or(Node::is_null) && !environment.has_default(&name);
            Some((name, Property { type_name: parameter.get("type")?.text()?.clone(), required }))
        });
        let attributes = section("outputs").map(|(key, _)| reading::name(key)).collect();
        Self { name, properties: properties.collect(), attributes }
    }

    /// Where `template`, which provides the resource at `at`, falls short.
    pub fn differences(&self, template: &Unit, environment: &Environment, at: Span) -> Vec<Diagnostic> {
        let error = |at, lack: String| {
            Diagnostic::error(Code::BadProvider, at, format!("the template that replaces `{}` {lack}", self.name))
        };
        let mut errors = Vec::new();
        for (name, Property { type_name: wanted, required }) in &self.properties {
            match template.inputs.get(name) {
                None if *required => {
                    errors.push(error(at, format!("lacks the parameter `{name}`")).help("the type requires it"));
                }
                Some(input) if input.type_name.as_ref().is_some_and(|declared| declared != wanted) => {
                    errors.push(error(input.at, format!("must give `{name}` the type `{wanted}`")));
                }
                _ => {}
            }
        }
        for (name, input) in template.inputs.iter().filter(|(name, _)| !self.properties.contains_key(*name)) {
            if !input.pseudo && input.default.is_none() && !environment.has_default(name) {
                let error = error(input.at, format!("requires `{name}`, which is no property of that type"));
                errors.push(error.help("give the parameter a default"));
            }
        }
        let absent = self.attributes.iter().filter(|name| *name != SHOW && !template.outputs.contains_key(*name));
        if absent.clone().next().is_some() {
            let lack = format!("has no output for {}", listed(absent));
            errors.push(error(at, lack).help("add an output for each attribute of the type"));
        }
        errors
    }
}
