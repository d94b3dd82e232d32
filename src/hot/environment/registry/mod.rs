//! The `resource_registry`, and the search for what provides a type. Follows the order of Heat's own search.

mod read;

use std::collections::{BTreeMap, BTreeSet};

use crate::diag::{Code, Diagnostic};
use crate::program::Named;
use crate::source::{Location, Span};
use crate::value::Text;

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
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.exact.keys().map(Text::as_str)
    }

    /// The files that types are mapped to.
    pub fn templates(&self) -> impl Iterator<Item = &Location> {
        let mappings = self.exact.values().chain(self.overrides.iter().map(|it| &it.mapping));
        mappings.filter_map(|it| if let Mapping::File(Provider::Template(file, _)) = it { Some(file) } else { None })
    }

    /// The globs by which mappings pick among the resources that are nested in the one at `path`.
    pub fn patterns_within(&self, path: &[Text]) -> Vec<Text> {
        let patterns = self.overrides.iter().filter_map(|it| match it.below(path)? {
            [] => None,
            [name] => Some(glob::Pattern::escape(name).into()),
            [pattern, ..] => Some(pattern.clone()),
        });
        Vec::from_iter(BTreeSet::from_iter(patterns.filter(|pattern| pattern != "*")))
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
        path.split_last().is_some_and(|(name, around)| self.below(around) == Some(std::slice::from_ref(name)))
    }

    /// The rest of its path, if that leads through these resources.
    fn below(&self, around: &[Text]) -> Option<&[Text]> {
        let (patterns, rest) = self.path.split_at_checked(around.len())?;
        patterns.iter().zip(around).all(|(pattern, name)| matches(pattern, name)).then_some(rest)
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}
