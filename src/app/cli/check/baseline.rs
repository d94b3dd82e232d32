//! `--baseline` and `--update-baseline`.

#![expect(clippy::disallowed_methods, reason = "a baseline is a file on the disk")]

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::api::{Diagnostic, Error};
use crate::app::cli::access::Audience;
use crate::app::cli::failure::Failure;
use crate::app::cli::output::write_file;
use crate::app::cli::report::{Kept, Reporter, counted};
use crate::app::project::{BadBaseline, Baseline};
use crate::base::limits::Limits;
use crate::host::Given;

/// One that `is_replaced` may be absent, empty or damaged, as after a merge. It must not be any other file.
pub fn open(file: &Path, is_replaced: bool, limits: &Limits) -> Result<Baseline, Failure> {
    let unusable = |reason: String| Failure::from(Error::opening(file)(io::Error::other(reason)));
    let bytes = match std::fs::metadata(file) {
        Ok(found) if !found.is_file() && is_replaced => return Err(unusable("it is no regular file".to_owned())),
        Err(error) if error.kind() == ErrorKind::NotFound && is_replaced => Vec::new(),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(unusable("there is no such baseline; `--update-baseline` writes it".to_owned()));
        }
        _ => {
            let given = Given::on_disk(file.to_owned());
            given.check_size(limits).and_then(|()| given.bytes(limits)).map_err(Error::opening(file))?.into_owned()
        }
    };
    match Baseline::parse(file, &bytes) {
        Err(bad) if is_replaced && (bytes.is_empty() || matches!(bad, BadBaseline::Damaged(_))) => {
            Ok(Baseline::empty(file))
        }
        parsed => parsed.map_err(|bad| unusable(bad.to_string())),
    }
}

pub fn report_new(file: &Path, mut listed: Baseline, found: Vec<Diagnostic>, reporter: &mut Reporter) {
    let all = listed.len();
    reporter.report(&listed.strike_off(found));
    let mut remark = format!("`{}` lists {}", file.display(), counted(all, "fault", "faults"));
    if listed.len() > 0 {
        remark += &format!(", {} of them not found any more; `--update-baseline` drops those", listed.len());
    }
    reporter.remark(&remark);
}

/// After trouble, the faults of some entries are not known, and the file stays as it is.
pub fn update(file: &Path, kept: Kept, reporter: &mut Reporter) -> Result<(), Failure> {
    if !kept.failures.is_empty() {
        reporter.remark(&format!("`{}` is not written, as not all could be checked", file.display()));
        return Ok(());
    }
    let (listable, others): (Vec<_>, Vec<_>) = kept.results.into_iter().partition(Baseline::can_list);
    let mut baseline = Baseline::empty(file);
    baseline.add(&listable);
    write_file(file, Audience::AsBefore, |out| baseline.write(out))?;
    reporter.report(&others);
    reporter.remark(&format!("`{}` now lists {}", file.display(), counted(baseline.len(), "fault", "faults")));
    Ok(())
}
