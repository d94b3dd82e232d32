//! The registry's `resources`: what it says of single resources, and of those that are nested in them.

use std::collections::BTreeSet;

use glob::Pattern;

use super::Mapping;
use crate::base::value::Text;
use crate::ir::{Named, Restriction};

/// The name of a group's member to copy. Only patterns reach it, as they reach every member.
const ANY_MEMBER: &str = "*";

/// What stands under a resource's name, or under a pattern for names.
#[derive(Default)]
pub(super) struct Overrides {
    /// Its key as a pattern. Nothing at the top.
    pub pattern: Option<Pattern>,
    /// By type. These hold only for the resource that has just this name.
    pub mappings: Named<Mapping>,
    pub restricted_actions: Vec<Text>,
    pub nested: Named<Overrides>,
}

impl Overrides {
    /// The mapping of a type for the resource at `path` alone.
    pub fn mapping(&self, path: &[Text], type_name: &str) -> Option<&Mapping> {
        let (name, around) = path.split_last()?;
        if name == ANY_MEMBER {
            return None;
        }
        self.layers(around).into_iter().rev().find_map(|layer| layer.nested.get(name))?.mappings.get(type_name)
    }

    /// The globs by which the members of the group at `path` get different mappings.
    pub fn patterns_within(&self, path: &[Text]) -> Vec<Text> {
        let entries = entries(&self.layers(path));
        // Even a hook counts, as its entry may replace one that has a mapping.
        let maps_within = entries.values().any(|entry| entry.maps_within());
        let mut patterns = BTreeSet::new();
        for (name, entry) in entries {
            let singles_out = !entry.mappings.is_empty() && name.parse::<usize>().is_ok();
            if singles_out || (maps_within && !entry.nested.is_empty()) {
                patterns.extend(entry.pattern.iter().map(|pattern| Text::new(pattern.as_str())));
            }
        }
        patterns.remove(ANY_MEMBER);
        Vec::from_iter(patterns)
    }

    /// An entry that restricts nothing counts too, as it may replace one that does.
    pub fn restrictions(&self) -> Named<Restriction> {
        let entries = self.nested.iter().filter_map(|(name, entry)| {
            let (pattern, actions) = (entry.pattern.as_ref()?.as_str().into(), entry.restricted_actions.clone());
            Some((name.clone(), Restriction { pattern, actions, nested: entry.restrictions() }))
        });
        entries.collect()
    }

    fn maps_within(&self) -> bool {
        self.nested.values().any(|entry| !entry.mappings.is_empty() || entry.maps_within())
    }

    /// All that fits the resource at `path`, weakest first: the patterns in their order, and then its own name.
    fn layers(&self, path: &[Text]) -> Vec<&Self> {
        path.iter().fold(vec![self], |layers, name| {
            let entries = entries(&layers);
            let fits = |entry: &&Self| entry.pattern.as_ref().is_some_and(|pattern| pattern.matches(name));
            let own = if name == ANY_MEMBER { None } else { entries.get(name).copied() };
            entries.values().copied().filter(fits).chain(own).collect()
        })
    }
}

/// What these layers say of the resources inside. A stronger layer's entry replaces a weaker one's whole.
fn entries<'o>(layers: &[&'o Overrides]) -> Named<&'o Overrides> {
    layers.iter().flat_map(|layer| &layer.nested).map(|(name, entry)| (name.clone(), entry)).collect()
}

/// A pattern of Python's `fnmatch`, in which `**` is `*` and a `[` that is never closed is a letter.
pub(super) fn pattern(written: &str) -> Option<Pattern> {
    let (mut glob, mut rest) = (String::new(), written);
    while let Some(letter) = rest.chars().next() {
        let set = set_length(rest);
        let (token, after) = rest.split_at(set.unwrap_or(letter.len_utf8()));
        match token {
            "*" if glob.ends_with('*') => {}
            "[" => glob.push_str("[[]"),
            _ => glob.push_str(token),
        }
        rest = after;
    }
    Pattern::new(&glob).ok()
}

/// The length of the set of letters that `text` starts with. Its first letter may be `]`.
fn set_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let mut letters = inside.strip_prefix('!').unwrap_or(inside).chars();
    letters.next()?;
    let (_, after) = letters.as_str().split_once(']')?;
    Some(text.len() - after.len())
}
