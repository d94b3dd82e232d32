//! Checks that a template which the registry puts in place of a resource type can stand in for it.

use super::ResourceType;
use crate::diag::{Code, Diagnostic, listed};
use crate::program::Unit;
use crate::source::Span;
use crate::value::Kind;

/// Heat adds this attribute to every template.
const SHOW: &str = "show";

impl ResourceType {
    /// Where `template`, which provides this type to the resource at `at`, differs from the type.
    pub fn differences(&self, template: &Unit, has_default: impl Fn(&str) -> bool, at: Span) -> Vec<Diagnostic> {
        let error = |at, lack: String| {
            Diagnostic::error(Code::BadProvider, at, format!("the template that replaces `{}` {lack}", self.name))
        };
        let mut errors = Vec::new();
        for (name, property) in &self.facts.properties {
            let wanted = parameter_type(property.kind.named().1);
            match template.inputs.get(name) {
                None if property.required => {
                    errors.push(error(at, format!("lacks the parameter `{name}`")).help("the type requires it"));
                }
                Some(input) if input.type_name.as_ref().is_some_and(|declared| declared != wanted) => {
                    errors.push(error(input.at, format!("must give `{name}` the type `{wanted}`")));
                }
                _ => {}
            }
        }
        for (name, input) in template.inputs.iter().filter(|(name, _)| !self.facts.properties.contains_key(*name)) {
            if !input.pseudo && input.default.is_none() && !has_default(name) {
                let error = error(input.at, format!("requires `{name}`, which is no property of that type"));
                errors.push(error.help("give the parameter a default"));
            }
        }
        let absent = self.facts.attributes.keys().filter(|name| *name != SHOW && !template.outputs.contains_key(*name));
        if absent.clone().next().is_some() {
            let lack = format!("has no output for {}", listed(absent));
            errors.push(error(at, lack).help("add an output for each attribute of the type"));
        }
        errors
    }
}

fn parameter_type(property: Kind) -> &'static str {
    match property {
        Kind::String => "string",
        Kind::Integer | Kind::Number => "number",
        Kind::Boolean => "boolean",
        Kind::List => "comma_delimited_list",
        _ => "json",
    }
}
