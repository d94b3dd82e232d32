//! Reads one environment's `resource_registry` into what the earlier ones have said.

use super::{Mapping, Override, Provider, Registry, is_template_name};
use crate::diag::{Code, Diagnostic, Severity, did_you_mean, listed};
use crate::grammar::{self, Shape};
use crate::hot::reading;
use crate::source::{FileId, Sources};
use crate::value::Text;
use crate::yaml::{self, Dialect, Node};

const HOOKS: &[&str] = &["pre-create", "pre-update", "pre-delete", "post-create", "post-update", "post-delete"];
const RESTRICTED_ACTIONS: &[&str] = &["update", "replace"];

impl Registry {
    pub fn add(&mut self, sources: &Sources<'_>, registry: Node<'_>, out: &mut Vec<Diagnostic>) {
        let mut reader = Reader { sources, file: registry.span().file, out };
        let base = base_url(registry);
        for (key, value) in registry.entries() {
            let name = reading::name(key);
            if name == "resources" {
                // Heat merges a registry one level deep, so this replaces those of earlier files.
                self.overrides.clear();
                reader.resources(value, &mut Vec::new(), base, &mut self.overrides);
            } else if value.is_null() {
                self.remove(&name);
            } else if name != "base_url" {
                match reader.mapping(&name, value, base) {
                    Some(mapping) if name.ends_with('*') => drop(self.wildcards.insert(name, mapping)),
                    Some(mapping) => drop(self.exact.insert(name, mapping)),
                    None => {}
                }
            }
        }
    }

    fn remove(&mut self, name: &str) {
        if let Some(prefix) = name.strip_suffix('*') {
            self.exact.retain(|other, _| !other.starts_with(prefix));
            self.wildcards.retain(|other, _| !other.starts_with(prefix));
        } else {
            self.exact.swap_remove(name);
        }
    }
}

fn base_url<'d>(mappings: Node<'d>) -> Option<&'d Text> {
    mappings.get("base_url")?.text()
}

struct Reader<'a, 'l> {
    sources: &'a Sources<'l>,
    file: FileId,
    out: &'a mut Vec<Diagnostic>,
}

impl Reader<'_, '_> {
    fn resources(&mut self, node: Node<'_>, path: &mut Vec<Text>, base: Option<&Text>, overrides: &mut Vec<Override>) {
        if !node.is_null() {
            grammar::expect(Shape::Map, Dialect::Heat, "`resources`", node, self.out);
        }
        let base = base_url(node).or(base);
        for (key, value) in node.entries().filter(|(_, value)| !value.is_null()) {
            let name = reading::name(key);
            match name.as_str() {
                "base_url" => {}
                "hooks" => self.words("hook", HOOKS, value),
                "restricted_actions" => self.words("restricted action", RESTRICTED_ACTIONS, value),
                _ if value.shape() == yaml::Shape::Map => {
                    path.push(name);
                    self.resources(value, path, base, overrides);
                    path.pop();
                }
                _ => {
                    let mapping = self.mapping(&name, value, base);
                    overrides.extend(mapping.map(|mapping| Override { path: path.clone(), type_name: name, mapping }));
                }
            }
        }
    }

    /// Checks one word, or a list of them.
    fn words(&mut self, what: &str, allowed: &[&str], value: Node<'_>) {
        for word in value.items().chain((value.shape() != yaml::Shape::List).then_some(value)) {
            let written = reading::word(word);
            if !allowed.contains(&written) {
                let error = Diagnostic::error(Code::WrongShape, word.span(), format!("there is no {what} `{written}`"));
                let choices = format!("write one of {}", listed(allowed));
                self.out.push(error.help(choices).help_if(did_you_mean(written, allowed)));
            }
        }
    }

    fn mapping(&mut self, name: &str, value: Node<'_>, base: Option<&Text>) -> Option<Mapping> {
        let subject = format_args!("what provides `{name}`");
        let is_text = grammar::expect(Shape::Text, Dialect::Heat, subject, value, self.out);
        let (written, at) = (value.text().filter(|_| is_text)?, value.span());
        if !is_template_name(written) {
            return Some(Mapping::Alias(written.clone(), at));
        }
        if name.ends_with('*') {
            let warning = Diagnostic::warning(Code::UnknownType, at, "Heat never applies a wildcard that names a file");
            self.out.push(warning.help("map the wildcard to a type of your own, and that type to the file"));
        }
        let found = match base {
            Some(base) => self.sources.find_in_repository(self.file, base, written),
            None => self.sources.find(self.file, written),
        };
        let provider = match found {
            Ok(file) => Provider::Template(file, at),
            Err(error) => {
                // Heat's client reads every file of a registry, whether or not a resource needs it.
                let error = Diagnostic::unloadable(&error, at);
                self.out.push(Diagnostic { severity: Severity::Lenient, ..error.clone() });
                Provider::Unavailable(Box::new(error))
            }
        };
        Some(Mapping::File(provider))
    }
}
