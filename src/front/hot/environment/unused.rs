//! Warns of the `parameter_defaults` that no template declares, which Heat ignores in silence.
//!
//! An environment that many stacks share has such keys on purpose. So beyond a few, only a likely slip is told by
//! itself, and the rest of a file make one warning.

use rustc_hash::FxHashMap;

use super::Environment;
use crate::base::diag::{Code, Diagnostic, Sketch, did_you_mean, listed, nearest};
use crate::base::sort;
use crate::base::source::{Sources, Span};
use crate::base::value::Text;

const MOST_TOLD_APART: usize = 3;
/// The most edits that count as a slip where there are many unused keys.
const SLIP: usize = 2;
/// Bounds the time spent on suggestions.
const MOST_EXAMINED: usize = 500;

impl Environment {
    /// Each key of `parameter_defaults`, once for each file that sets it, and after that file's display name.
    pub fn defaults_by_file(&self, sources: &Sources<'_>) -> Vec<(String, Text)> {
        let settings = self.defaults.iter().flat_map(|(name, all)| all.iter().map(move |it| (it.name_at.file, name)));
        let mut files = FxHashMap::default();
        settings
            .map(|(file, name)| (files.entry(file).or_insert_with(|| sources.display_name(file)).clone(), name.clone()))
            .collect()
    }

    pub fn unused_defaults<'a>(
        &self,
        is_declared: impl Fn(&str) -> bool,
        declared: impl Iterator<Item = &'a Text>,
    ) -> Vec<Diagnostic> {
        let unset: Vec<_> = declared.filter(|name| !self.defaults.contains_key(*name)).collect();
        let unused = self.defaults.iter().filter(|(name, _)| !is_declared(name));
        let mut unused: Vec<_> = unused.filter_map(|(name, all)| Some((all.last()?.name_at, name))).collect();
        sort::ascending(&mut unused);
        unused.chunk_by(|(a, _), (b, _)| a.file == b.file).flat_map(|keys| warn_of_file(keys, &unset)).collect()
    }
}

fn warn_of_file(keys: &[(Span, &Text)], unset: &[&Text]) -> Vec<Diagnostic> {
    let sketches = Vec::from_iter(unset.iter().map(|name| Sketch::of(name)));
    let is_slip = |name: &str| {
        let sketch = Sketch::of(name);
        let near = unset.iter().zip(&sketches).filter(|(_, other)| sketch.may_be_within(**other, SLIP));
        nearest(name, near.map(|(other, _)| other)).is_some_and(|meant| strsim::osa_distance(name, meant) <= SLIP)
    };
    let (mut warnings, mut rest) = (Vec::new(), Vec::new());
    for (index, &(at, name)) in keys.iter().enumerate() {
        if keys.len() <= MOST_TOLD_APART || (index < MOST_EXAMINED && is_slip(name)) {
            warnings.push(warning(at, format!("a parameter `{name}`")).help_if(did_you_mean(name, unset)));
        } else {
            rest.push((at, name));
        }
    }
    if let Some((at, _)) = rest.first() {
        warnings.push(warning(*at, listed(rest.iter().map(|(_, name)| name))));
    }
    warnings
}

fn warning(at: Span, what: String) -> Diagnostic {
    Diagnostic::warning(Code::UnusedDefault, at, format!("no template in use declares {what}"))
        .help("Heat ignores such a default; for a shared environment, pass `--allow unused-default`")
}
