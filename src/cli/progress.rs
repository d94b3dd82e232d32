//! The progress of a run over a folder. It is drawn only if standard error is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::api::Options;
use crate::project::{self, Entry, Root};

/// A bar that is cleared when it is dropped.
pub fn bar(activity: &'static str, length: usize, is_shown: bool) -> ProgressBar {
    if !is_shown {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is well formed");
    ProgressBar::new(length as u64).with_style(style).with_message(activity).with_finish(ProgressFinish::AndClear)
}

/// [`project::roots`] with a bar.
pub fn roots(candidates: Vec<Entry>, flags: &Options, is_shown: bool) -> Vec<Root> {
    let bar = bar("Compiling", candidates.len(), is_shown);
    project::roots(candidates, flags, &|| bar.inc(1))
}

/// A number with its noun, for a summary.
pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}
