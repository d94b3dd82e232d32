//! The `resource_registry`, and the search for what provides a type. Follows the order of Heat's own search.

use std::collections::BTreeMap;

use crate::diag::{Code, Diagnostic, Severity, did_you_mean, listed};
use crate::grammar::{self, Shape};
use crate::hot::reading;
use crate::program::Named;
use crate::source::{FileId, Location, Sources, Span};
use crate::value::Text;
use crate::yaml::{self, Dialect, Node};

/// The aliases in the environment that Heat ships with.
const DEFAULT_ALIASES: &[(&str, &str)] =
    &[("OS::Quantum", "OS::Neutron"), ("OS::Ceilometer::", "OS::Aodh::"), ("OS::Metering::", "OS::Aodh::")];
const HOOKS: &[&str] = &["pre-create", "pre-update", "pre-delete", "post-create", "post-update", "post-delete"];
const RESTRICTED_ACTIONS: &[&str] = &["update", "replace"];
/// Ends the search among aliases that lead back to themselves.
const MOST_ALIASES: usize = 100;

/// Heat tells a template from a type by these endings alone.
pub fn is_template_name(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".template")
}

/// What a type stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Provider {
    /// A type of Heat's or of the cloud's.
    Plugin(Text),
    /// With the place that maps the type to it.
    Template(Location, Span),
    /// The type is mapped to a file that cannot be had, or in a circle.
    Unavailable(Box<Diagnostic>),
    /// With the last mapping that was followed, if any: the name that it gave, and its place.
    Nothing(Option<(Text, Span)>),
}

enum Mapping {
    /// To another type, named at this place.
    Alias(Text, Span),
    File(Provider),
}

/// A mapping for one resource only.
struct Override {
    /// Patterns for the names of the resources around it, and then its own name.
    path: Vec<Text>,
    type_name: Text,
    mapping: Mapping,
}

#[derive(Default)]
pub struct Registry {
    exact: Named<Mapping>,
    /// By their names, `*` included.
    wildcards: BTreeMap<Text, Mapping>,
    overrides: Vec<Override>,
}

/// One search for a provider.
struct Search<'a> {
    registry: &'a Registry,
    path: &'a [Text],
    is_plugin: &'a dyn Fn(&str) -> bool,
    around: &'a [Location],
    followed: usize,
    /// What to answer if nothing else is found.
    fallback: Provider,
}

impl Registry {
    pub(super) fn add(&mut self, sources: &Sources<'_>, registry: Node<'_>, out: &mut Vec<Diagnostic>) {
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

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.exact.keys().map(Text::as_str)
    }

    /// The files that types are mapped to.
    pub fn templates(&self) -> impl Iterator<Item = &Location> {
        let mappings = self.exact.values().chain(self.overrides.iter().map(|it| &it.mapping));
        mappings.filter_map(|it| if let Mapping::File(Provider::Template(file, _)) = it { Some(file) } else { None })
    }

    /// The provider of the resource at `path`, inside the templates `around`.
    ///
    /// A template does not provide a type to itself while anything else does, so it can wrap the type that it replaces.
    pub fn provider(
        &self,
        type_name: &Text,
        path: &[Text],
        around: &[Location],
        is_plugin: &dyn Fn(&str) -> bool,
    ) -> Provider {
        let fallback = Provider::Nothing(None);
        let mut search = Search { registry: self, path, is_plugin, around, followed: 0, fallback };
        search.find(type_name).unwrap_or(search.fallback)
    }
}

impl Search<'_> {
    /// Heat tries its mappings in the order of their names, so a wildcard comes before the names that it covers.
    fn find(&mut self, name: &Text) -> Option<Provider> {
        let (registry, path) = (self.registry, self.path);
        let own = registry.overrides.iter().rev().filter(|it| it.type_name == *name && it.applies_to(path));
        let wildcards = registry.wildcards.iter().filter_map(|(pattern, mapping)| {
            let rest = name.strip_prefix(pattern.trim_end_matches('*'))?;
            matches!(mapping, Mapping::Alias(alias, _) if alias != name).then_some((mapping, rest))
        });
        let mut mappings =
            own.map(|it| (&it.mapping, "")).chain(wildcards).chain(registry.exact.get(name).map(|it| (it, "")));
        mappings.find_map(|(mapping, rest)| self.follow(mapping, rest)).or_else(|| self.built_in(name))
    }

    /// `rest` is what a wildcard matched.
    fn follow(&mut self, mapping: &Mapping, rest: &str) -> Option<Provider> {
        match mapping {
            Mapping::File(template @ Provider::Template(file, _)) if self.around.contains(file) => {
                self.fallback = template.clone();
                None
            }
            Mapping::File(provider) => Some(provider.clone()),
            Mapping::Alias(_, at) if self.followed == MOST_ALIASES => {
                let error = Diagnostic::error(Code::UnknownType, *at, "this mapping leads back to itself")
                    .help("map the type to a template, or to a type that exists");
                self.fallback = Provider::Unavailable(Box::new(error));
                None
            }
            Mapping::Alias(alias, at) => {
                self.followed += 1;
                let name = alias.strip_suffix('*').map_or_else(|| alias.clone(), |stem| [stem, rest].concat().into());
                self.fallback = Provider::Nothing(Some((name.clone(), *at)));
                self.find(&name)
            }
        }
    }

    fn built_in(&mut self, name: &Text) -> Option<Provider> {
        if (self.is_plugin)(name) {
            return Some(Provider::Plugin(name.clone()));
        }
        let alias = DEFAULT_ALIASES.iter().find_map(|(old, new)| Some([new, name.strip_prefix(old)?].concat()))?;
        self.find(&alias.into())
    }
}

impl Override {
    fn applies_to(&self, path: &[Text]) -> bool {
        let (Some((own, patterns)), Some((name, around))) = (self.path.split_last(), path.split_last()) else {
            return false;
        };
        let fits = |(pattern, name): (&Text, &Text)| glob::Pattern::new(pattern).is_ok_and(|it| it.matches(name));
        own == name && patterns.len() == around.len() && patterns.iter().zip(around).all(fits)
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
            let written = word.text().map_or("", |text| text.as_str());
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
