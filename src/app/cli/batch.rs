//! Works through the entries of a folder on all cores, with a progress bar if standard error is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use crate::app::project::{self, Entry, Footprint, Root};

/// How many results wait for their turn at most, unless there are many cores to keep busy.
const BATCH: usize = 64;

/// Hands `take` a result for each of the [`project::roots`] in their order, and gives their number.
///
/// `work` makes the results that `first_run` has not given.
pub fn each_root<T: Send>(
    candidates: Vec<Entry>,
    shows_progress: bool,
    first_run: impl Fn(&Entry, &mut Footprint) -> Option<T> + Sync,
    work: impl Fn(&Entry) -> T + Sync,
    mut take: impl FnMut(T),
) -> usize {
    let roots = {
        let bar = bar("Compiling", candidates.len(), shows_progress);
        project::roots(candidates, |entry, footprint| advancing(&bar, first_run(entry, footprint)))
    };
    let count = roots.len();
    let bar = bar("Checking", roots.iter().filter(|root| root.result.is_none()).count(), shows_progress);
    let finish = |Root { entry, result }: Root<T>| result.unwrap_or_else(|| advancing(&bar, work(&entry)));
    let mut roots = roots.into_iter();
    while roots.len() > 0 {
        let batch = Vec::from_iter(roots.by_ref().take(BATCH.max(4 * rayon::current_num_threads())));
        let results: Vec<_> = batch.into_par_iter().map(finish).collect();
        bar.suspend(|| results.into_iter().for_each(&mut take));
    }
    count
}

/// A bar that is cleared when it is dropped. One with nothing to count is never drawn.
fn bar(activity: &'static str, length: usize, is_shown: bool) -> ProgressBar {
    if !is_shown || length == 0 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is well formed");
    ProgressBar::new(length as u64).with_style(style).with_message(activity).with_finish(ProgressFinish::AndClear)
}

fn advancing<T>(bar: &ProgressBar, result: T) -> T {
    bar.inc(1);
    result
}
