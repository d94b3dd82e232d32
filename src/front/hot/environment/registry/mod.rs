//! The `resource_registry`, and the search for what provides a type. Follows the order of Heat's own search.

mod overrides;
mod read;

use std::collections::BTreeMap;

use overrides::Overrides;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::diag::{Code, Diagnostic};
use crate::base::sort;
use crate::base::source::{Location, Span};
use crate::base::value::Text;
use crate::ir::{Named, Restriction};

/// The aliases in the environment that Heat ships with.
const DEFAULT_ALIASES: &[(&str, &str)] =
    &[("OS::Quantum", "OS::Neutron"), ("OS::Ceilometer::", "OS::Aodh::"), ("OS::Metering::", "OS::Aodh::")];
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
    Template(TemplateFile),
    /// Only a template around the resource, by the entry that has led there.
    Enclosing(Location),
    /// The type is mapped to a file that cannot be had, or in a circle.
    Unavailable(Box<Diagnostic>),
    /// With the last mapping that was followed, if any: the name that it gave, and its place.
    Nothing(Option<(Text, Span)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TemplateFile {
    pub file: Location,
    pub named_at: Span,
    /// The registry's entry that names it for all resources, if one does. Heat removes that inside the template.
    pub entry: Option<Text>,
}

/// Where a resource stands, as far as the registry cares.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    /// The names of the resources that lead to it.
    pub path: &'a [Text],
    /// The entries that have given the templates on that path.
    pub used_entries: &'a [Text],
}

enum Mapping {
    /// To another type, named at this place.
    Alias(Text, Span),
    File(Provider),
}

#[derive(Default)]
pub struct Registry {
    exact: IndexMap<Text, Mapping, FxBuildHasher>,
    /// By their names, `*` included.
    wildcards: BTreeMap<Text, Mapping>,
    overrides: Overrides,
    /// Every template that an entry has named, in their order, even if a later entry has replaced that one.
    pub templates: Vec<Location>,
}

/// One search for a provider.
pub struct Search<'a> {
    registry: &'a Registry,
    path: Vec<Text>,
    used_entries: &'a [Text],
    is_plugin: &'a dyn Fn(&str) -> bool,
    followed: usize,
    /// What to answer if nothing else is found.
    fallback: Provider,
}

impl Registry {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.exact.keys().map(Text::as_str)
    }

    /// The globs by which mappings pick among the resources that are nested in the one at `path`.
    pub fn patterns_within(&self, path: &[Text]) -> Vec<Text> {
        self.overrides.patterns_within(path)
    }

    /// Empty unless some action is restricted.
    pub fn restrictions(&self) -> Named<Restriction> {
        Some(self.overrides.restrictions()).filter(|all| all.values().any(Restriction::forbids)).unwrap_or_default()
    }

    /// Starts a search for the resource `name`.
    pub fn search<'a>(
        &'a self,
        name: &Text,
        around: Surroundings<'a>,
        is_plugin: &'a dyn Fn(&str) -> bool,
    ) -> Search<'a> {
        let path = [around.path, std::slice::from_ref(name)].concat();
        let (used_entries, fallback) = (around.used_entries, Provider::Nothing(None));
        Search { registry: self, path, used_entries, is_plugin, followed: 0, fallback }
    }
}

impl<'a> Search<'a> {
    pub fn provider(mut self, type_name: &Text) -> Provider {
        self.find(type_name).unwrap_or(self.fallback)
    }

    /// What would provide the type if `chosen` did not. A template must be able to stand in for that.
    pub fn runner_up(mut self, type_name: &Text, chosen: &Provider) -> Option<Provider> {
        let mut providers =
            self.mappings(type_name).into_iter().filter_map(|(mapping, rest)| self.follow(mapping, rest));
        providers.find(|provider| provider != chosen).or_else(|| self.built_in(type_name))
    }

    /// What takes the place of a file that is written as a type. Heat sees its URL, which only a bare `*` covers.
    pub fn instead_of_file(mut self) -> Option<Provider> {
        match self.registry.wildcards.get("*")? {
            mapping @ Mapping::Alias(alias, _) if !alias.ends_with('*') => self.follow(mapping, ""),
            _ => None,
        }
    }

    fn find(&mut self, name: &Text) -> Option<Provider> {
        let mapped = self.mappings(name).into_iter().find_map(|(mapping, rest)| self.follow(mapping, rest));
        mapped.or_else(|| self.built_in(name))
    }

    /// The resource's own mapping, and then the others in the order of their names, each with what its `*` matched.
    fn mappings<'n>(&self, name: &'n Text) -> Vec<(&'a Mapping, &'n str)> {
        let registry = self.registry;
        let wildcards = registry.wildcards.iter().filter_map(|(pattern, mapping)| {
            let rest = name.strip_prefix(pattern.strip_suffix('*')?)?;
            matches!(mapping, Mapping::Alias(alias, _) if alias != name).then_some((pattern, mapping, rest))
        });
        let exact = registry.exact.get_key_value(name).map(|(name, mapping)| (name, mapping, ""));
        let mut general = Vec::from_iter(wildcards.chain(exact));
        sort::by_key(&mut general, |(name, ..)| *name);
        let own = registry.overrides.mapping(&self.path, name).map(|mapping| (mapping, ""));
        own.into_iter().chain(general.into_iter().map(|(_, mapping, rest)| (mapping, rest))).collect()
    }

    /// `rest` is what a wildcard matched.
    fn follow(&mut self, mapping: &Mapping, rest: &str) -> Option<Provider> {
        match mapping {
            Mapping::File(Provider::Template(TemplateFile { file, entry: Some(entry), .. }))
                if self.used_entries.contains(entry) =>
            {
                self.fallback = Provider::Enclosing(file.clone());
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

    /// An alias of Heat's own environment leads to Heat's own type, whatever a user maps that to.
    fn built_in(&self, name: &Text) -> Option<Provider> {
        let aliases = DEFAULT_ALIASES.iter().filter_map(|(old, new)| Some([new, name.strip_prefix(old)?].concat()));
        let mut names = std::iter::once(name.clone()).chain(aliases.map(Text::from));
        names.find(|name| (self.is_plugin)(name)).map(Provider::Plugin)
    }
}
