//! Tells the entries among a folder's templates from the files that those import or nest.
//!
//! Only a run knows which files it loads, as an environment or a value may choose them. So each candidate is compiled.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use super::Entry;
use crate::api::{Diagnostic, Options};
use crate::session::Session;
use crate::source::FileId;

/// How many diagnostics are kept from the first runs. An entry whose own do not fit is compiled again.
const MOST_KEPT: usize = 2_000;
/// How many results wait for their turn at most.
const BATCH: usize = 64;

/// Is told each time that the work on an entry ends, on any thread.
pub type Progress<'p> = &'p (dyn Fn() + Sync);

/// An entry that is listed, or that no other loads.
pub struct Root {
    pub entry: Entry,
    /// Its diagnostics, if they are at hand.
    pub diagnostics: Option<Vec<Diagnostic>>,
}

/// What one candidate's run showed.
#[derive(Default)]
struct Survey {
    /// The candidates that it loaded, by their index.
    parts: Vec<usize>,
    nodes: usize,
    diagnostics: Option<Vec<Diagnostic>>,
}

/// The candidates through which all are checked, in their order.
pub fn roots(candidates: Vec<Entry>, flags: &Options, progress: Progress<'_>) -> Vec<Root> {
    let surveys = if candidates.len() == 1 || candidates.iter().all(|entry| entry.is_listed) {
        candidates.iter().map(|_| Survey::default()).collect()
    } else {
        survey(&candidates, flags, progress)
    };
    let chosen = choose(&candidates, &surveys);
    let all = candidates.into_iter().zip(surveys).map(|(entry, it)| Root { entry, diagnostics: it.diagnostics });
    all.zip(chosen).filter_map(|(root, is_chosen)| is_chosen.then_some(root)).collect()
}

/// Does `work` on all cores, and hands each result to `take` in the order of `items`.
pub fn in_order<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync, mut take: impl FnMut(&I, T)) {
    for batch in items.chunks(BATCH.max(4 * rayon::current_num_threads())) {
        let results: Vec<_> = batch.par_iter().map(&work).collect();
        batch.iter().zip(results).for_each(|(item, result)| take(item, result));
    }
}

fn survey(candidates: &[Entry], flags: &Options, progress: Progress<'_>) -> Vec<Survey> {
    let mut by_path = FxHashMap::<PathBuf, Vec<usize>>::default();
    for (index, entry) in candidates.iter().enumerate() {
        by_path.entry(entry.path.canonicalize().unwrap_or_default()).or_default().push(index);
    }
    let room = AtomicUsize::new(MOST_KEPT);
    let fits = |all: &Vec<_>| room.try_update(Ordering::Relaxed, Ordering::Relaxed, |it| it.checked_sub(all.len()));
    let survey_one = |entry: &Entry| {
        let run = entry.compile(flags, |session, program| (loaded(session), program.map(|it| it.unit.nodes.len())));
        progress();
        let Ok(finished) = run else { return Survey::default() };
        let (files, nodes) = finished.product;
        Survey {
            parts: files.iter().filter_map(|file| by_path.get(file)).flatten().copied().collect(),
            nodes: nodes.unwrap_or_default(),
            diagnostics: Some(finished.diagnostics).filter(|all| fits(all).is_ok()),
        }
    };
    candidates.par_iter().map(survey_one).collect()
}

/// The templates that a run has read as such, and not merely with `get_file`.
fn loaded(session: &Session<'_>) -> Vec<PathBuf> {
    let files = (0..session.sources.template_names().len()).map(FileId::template);
    let parsed = files.filter(|file| session.has_parsed(*file));
    parsed.filter_map(|file| Path::new(&session.sources.display_name(file)).canonicalize().ok()).collect()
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
        cycle.sort_by_key(|node| (Reverse(surveys[node.index()].nodes), *node));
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
