//! Among the entries of a folder, an environment's default is unused only if none that has the environment declares it.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use crate::api::{Diagnostic, Options};
use crate::app::project::Entry;
use crate::base::diag::Code;
use crate::base::value::Text;
use crate::session::Tree;

#[derive(Default)]
pub struct Defaults {
    used: FxHashSet<(String, Text)>,
    /// By their names in diagnostics.
    environments: IndexMap<String, Uses>,
}

#[derive(Default)]
struct Uses {
    entries: usize,
    /// The first entry that has warned of the environment, with those warnings.
    warned: Option<(Entry, Vec<Diagnostic>)>,
}

impl Defaults {
    /// Notes what an entry has `used`, and holds back its warnings of the others.
    pub fn note(&mut self, entry: &Entry, used: Vec<(String, Text)>, diagnostics: &mut Vec<Diagnostic>) {
        let warnings = Vec::from_iter(diagnostics.extract_if(.., |it| is_of_default(it)));
        let files = warnings.iter().map(|it| &it.place.file).chain(used.iter().map(|(file, _)| file));
        for file in IndexSet::<_>::from_iter(files) {
            let uses = self.environments.entry(file.clone()).or_default();
            uses.entries += 1;
            let own = Vec::from_iter(warnings.iter().filter(|it| it.place.file == *file).cloned());
            if uses.warned.is_none() && !own.is_empty() {
                uses.warned = Some((entry.clone(), own));
            }
        }
        self.used.extend(used);
    }

    /// The warnings that stand. For an environment that is shared, one entry is checked again, knowing what all use.
    pub fn finish(self, mut flags: Options, check: impl Fn(&Entry, &Options) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let tree = Tree { used_defaults: self.used, ..Tree::of_all(flags.tree.as_deref().into_iter()) };
        flags.tree = Some(Arc::new(tree));
        let mut standing = Vec::new();
        for (file, Uses { entries, warned }) in self.environments {
            let Some((entry, warnings)) = warned else { continue };
            let found = if entries > 1 { check(&entry, &flags) } else { warnings };
            standing.extend(found.into_iter().filter(|it| is_of_default(it) && it.place.file == file));
        }
        standing
    }
}

fn is_of_default(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Code::UnusedDefault.name()
}
