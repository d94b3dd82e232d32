//! Reads one environment's `resource_registry` into what the earlier ones have said.

use super::overrides::{self, Overrides};
use super::{Mapping, Provider, Registry, TemplateFile, is_template_name};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity, did_you_mean, listed};
use crate::base::source::{FileId, Location, Sources};
use crate::base::value::Text;
use crate::front::hot::reading;
use crate::syntax::grammar::{self, Shape};
use crate::syntax::yaml::{self, Node, Typing};

const HOOKS: &[&str] = &["pre-create", "pre-update", "pre-delete", "post-create", "post-update", "post-delete"];
const RESTRICTED_ACTIONS: &[&str] = &["update", "replace"];

impl Registry {
    pub fn add(&mut self, sources: &Sources<'_>, registry: Node<'_>, out: &mut Vec<Diagnostic>) {
        let mut reader = Reader { sources, file: registry.span().file, templates: Vec::new(), out };
        let base = base_url(registry);
        for (key, value) in registry.entries() {
            let name = reading::name(key);
            if value.is_null() && name != "resources" {
                self.remove(&name);
            } else if name != "base_url" && name != "resources" {
                match reader.mapping(&name, value, base, 0) {
                    Some(mapping) if name.ends_with('*') => drop(self.wildcards.insert(name, mapping)),
                    Some(mapping) => drop(self.exact.insert(name, mapping)),
                    None => {}
                }
            }
        }
        // Heat merges a registry one level deep, so this replaces that of earlier files.
        if let Some(resources) = registry.get("resources") {
            self.overrides = reader.overrides(resources, base, 0).unwrap_or_default();
        }
        self.templates.append(&mut reader.templates);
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
    templates: Vec<Location>,
    out: &'a mut Vec<Diagnostic>,
}

impl Reader<'_, '_> {
    /// What stands `depth` names below `resources`. Nothing if that says nothing, as Heat then drops the entry.
    fn overrides(&mut self, node: Node<'_>, base: Option<&Text>, depth: usize) -> Option<Overrides> {
        if !node.is_null() {
            grammar::expect(Shape::Map, Typing::Heat, "`resources`", node, self.out);
        }
        let base = base_url(node).or(base);
        let (mut overrides, mut has_words) = (Overrides::default(), false);
        for (key, value) in node.entries().filter(|(_, value)| !value.is_null()) {
            let name = reading::name(key);
            has_words |= value.shape() != yaml::Shape::Map;
            match name.as_str() {
                "base_url" => {}
                "hooks" => drop(self.words("hook", HOOKS, value)),
                "restricted_actions" => {
                    overrides.restricted_actions = self.words("restricted action", RESTRICTED_ACTIONS, value)
                }
                _ if value.shape() == yaml::Shape::Map => {
                    if let Some(nested) = self.overrides(value, base, depth + 1) {
                        let pattern = overrides::pattern(&name);
                        overrides.nested.insert(name, Overrides { pattern, ..nested });
                    }
                }
                _ => {
                    let mapping = self.mapping(&name, value, base, depth);
                    overrides.mappings.extend(mapping.map(|mapping| (name, mapping)));
                }
            }
        }
        (has_words || !overrides.nested.is_empty()).then_some(overrides)
    }

    /// Reads one word, or a list of them.
    fn words(&mut self, what: &str, allowed: &[&str], value: Node<'_>) -> Vec<Text> {
        let mut words = Vec::new();
        for word in value.items().chain((value.shape() != yaml::Shape::List).then_some(value)) {
            let written = reading::word(word);
            if !allowed.contains(&written) {
                let error = Diagnostic::error(Code::WrongShape, word.span(), format!("there is no {what} `{written}`"));
                let choices = format!("write one of {}", listed(allowed));
                self.out.push(error.help(choices).help_if(did_you_mean(written, allowed)));
            }
            words.push(written.into());
        }
        words
    }

    /// `depth` counts the names of resources that the entry stands under.
    fn mapping(&mut self, name: &Text, value: Node<'_>, base: Option<&Text>, depth: usize) -> Option<Mapping> {
        let subject = format_args!("what provides `{name}`");
        if !grammar::expect(Shape::Text, Typing::Heat, subject, value, self.out) {
            return None;
        }
        let (written, at) = (value.text()?, value.span());
        // Heat's client reads each value without `::` as a file, but does not look into nested resources.
        let is_read = depth <= 1 && !written.contains("::");
        let is_template = is_template_name(written);
        if !is_template && !is_read {
            return Some(Mapping::Alias(written.clone(), at));
        }
        if is_template && name.ends_with('*') {
            let warning = Diagnostic::warning(Code::UnknownType, at, "Heat never applies a wildcard that names a file");
            self.out.push(warning.help("map the wildcard to a type of your own, and that type to the file"));
        }
        let found = match base {
            Some(base) => self.sources.find_in_repository(self.file, base, written),
            None => self.sources.find(self.file, written),
        };
        let provider = match found {
            Ok(_) if !is_template => return Some(Mapping::Alias(written.clone(), at)),
            Ok(file) => {
                self.templates.push(file.clone());
                Provider::Template(TemplateFile { file, named_at: at, entry: (depth == 0).then(|| name.clone()) })
            }
            Err(error) => {
                let mut error = Diagnostic::unloadable(&error, at);
                if !is_template {
                    error.help.get_or_insert_with(|| "Heat's client takes a value without `::` for a file".into());
                }
                // The client reads every file of a registry, whether or not a resource needs it.
                self.out
                    .push(Diagnostic { severity: Severity::Lenient(Leniency::UnusedRegistryFile), ..error.clone() });
                Provider::Unavailable(Box::new(error))
            }
        };
        Some(Mapping::File(provider))
    }
}
