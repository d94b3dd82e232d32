//! Tells the entries among a folder's templates from the files that those import or nest.
//!
//! Only a run knows which files it loads, as an environment or a value may choose them. So candidates are compiled,
//! but for the libraries of types that a run has loaded already, along with all that they import.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::recognize::is_type_library;
use crate::base::sort;
use crate::base::source::FileId;
use crate::ir::Program;
use crate::session::Session;

/// An entry that is listed, or that no other loads.
pub struct Root<T> {
    pub entry: Entry,
    /// What was kept of its first run, if it has had one.
    pub result: Option<T>,
}

/// The candidates that are not listed, and so are checked only through the entries that load them, if any does.
pub struct Parts(FxHashSet<PathBuf>);

impl Parts {
    pub fn among(candidates: &[Entry]) -> Self {
        let unlisted = candidates.iter().filter(|entry| !entry.is_listed);
        Self(unlisted.filter_map(|entry| entry.path.canonicalize().ok()).collect())
    }

    pub fn has(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.0.contains(&file))
    }
}

/// What a run shows of its entry's place among the others.
#[derive(Default)]
pub struct Footprint {
    /// The files that it has read as templates, and not merely with `get_file`.
    templates: Vec<PathBuf>,
    nodes: usize,
}

impl Footprint {
    pub fn record(&mut self, session: &Session<'_>, program: Option<&Program>) {
        let files = (0..session.sources.template_names().len()).map(FileId::template);
        let names = files.filter(|file| session.has_parsed(*file)).map(|file| session.sources.display_name(file));
        self.templates = names.filter_map(|name| Path::new(&name).canonicalize().ok()).collect();
        self.nodes = program.map_or(0, |program| program.unit.nodes.len());
    }
}

/// A [`Footprint`] among the candidates. It is empty for one that has had no run.
#[derive(Clone, Default)]
struct Survey {
    /// The candidates that were loaded, by their index.
    parts: Vec<usize>,
    nodes: usize,
}

/// The candidates through which all are checked, in their order.
///
/// Where that takes runs to tell, `first_run` compiles a candidate, on any thread. It records the footprint, and
/// gives whatever saves its caller a second run.
pub fn roots<T: Send>(
    candidates: Vec<Entry>,
    first_run: impl Fn(&Entry, &mut Footprint) -> Option<T> + Sync,
) -> Vec<Root<T>> {
    if candidates.len() == 1 || candidates.iter().all(|entry| entry.is_listed) {
        return candidates.into_iter().map(|entry| Root { entry, result: None }).collect();
    }
    let mut by_path = FxHashMap::<PathBuf, Vec<usize>>::default();
    for (index, entry) in candidates.iter().enumerate() {
        by_path.entry(entry.path.canonicalize().unwrap_or_default()).or_default().push(index);
    }
    let survey = |index: usize| {
        let mut footprint = Footprint::default();
        let result = first_run(&candidates[index], &mut footprint);
        let parts = footprint.templates.iter().filter_map(|file| by_path.get(file)).flatten().copied().collect();
        (index, Survey { parts, nodes: footprint.nodes }, result)
    };
    let may_wait = |index: &usize| !candidates[*index].is_listed && is_type_library(&candidates[*index].path);
    let (libraries, mut round): (Vec<_>, Vec<_>) = (0..candidates.len()).into_par_iter().partition(may_wait);
    let mut libraries = libraries.into_iter();
    let (mut surveys, mut is_loaded) = (vec![Survey::default(); candidates.len()], vec![false; candidates.len()]);
    let mut results = Vec::from_iter(candidates.iter().map(|_| None));
    loop {
        for (index, survey, result) in round.into_par_iter().map(survey).collect::<Vec<_>>() {
            survey.parts.iter().for_each(|part| is_loaded[*part] = true);
            (surveys[index], results[index]) = (survey, result);
        }
        // Few at a time, as each may load all the others.
        round = libraries.by_ref().filter(|index| !is_loaded[*index]).take(rayon::current_num_threads()).collect();
        if round.is_empty() {
            break;
        }
    }
    let chosen = choose(&candidates, &surveys);
    let all = candidates.into_iter().zip(results).map(|(entry, result)| Root { entry, result });
    all.zip(chosen).filter_map(|(root, is_chosen)| is_chosen.then_some(root)).collect()
}

/// Goes from parents to their parts, and takes each candidate that none taken before has loaded. In a cycle, the file
/// with the most nodes comes first, as an import adds none.
fn choose(candidates: &[Entry], surveys: &[Survey]) -> Vec<bool> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes = Vec::from_iter(surveys.iter().map(|_| graph.add_node(())));
    for (parent, survey) in nodes.iter().zip(surveys) {
        graph.extend_with_edges(survey.parts.iter().map(|part| (*parent, nodes[*part])));
    }
    let by_descent = kosaraju_scc(&graph).into_iter().rev().flat_map(|mut cycle| {
        sort::by_key(&mut cycle, |node| (Reverse(surveys[node.index()].nodes), *node));
        cycle.into_iter().map(NodeIndex::index)
    });
    let listed = (0..candidates.len()).filter(|index| candidates[*index].is_listed);
    let (mut chosen, mut covered) = (vec![false; candidates.len()], vec![false; candidates.len()]);
    for index in listed.chain(by_descent) {
        if candidates[index].is_listed || !covered[index] {
            chosen[index] = true;
            surveys[index].parts.iter().for_each(|part| covered[*part] = true);
        }
    }
    chosen
}
