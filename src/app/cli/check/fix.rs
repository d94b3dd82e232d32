//! `--fix` and `--diff`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::{Args, Gathered};
use crate::app::cli::access::Audience;
use crate::app::cli::failure::Failure;
use crate::app::cli::output::{print, write_file};
use crate::app::cli::report::Reporter;
use crate::app::cli::setup::Setup;
use crate::app::project::{Draft, Drafts};
use crate::base::printable::printable;

/// One mend may uncover another, as among the keys below a renamed one.
const MOST_ROUNDS: usize = 8;
/// The lines that a patch shows around a change.
const CONTEXT: usize = 3;

/// Mends the files in memory until nothing is left to mend, writes them or their patch, and gives what `gather` finds
/// in the files as they then are on the disk.
pub fn mend(
    args: &Args,
    setup: &mut Setup,
    reporter: &mut Reporter,
    gather: impl Fn(&mut Setup) -> Gathered,
) -> Result<Gathered, Failure> {
    if args.diff && args.report.uses_stdout() {
        return Err(Failure::Usage("both `--diff` and `--format sarif` write to standard output".to_owned()));
    }
    if let Some(pipe) = args.entries.iter().find(|it| *it == "-" || it.exists() && !it.is_file() && !it.is_dir()) {
        return Err(Failure::Usage(format!("`--fix` rewrites files, and `{}` is none", pipe.display())));
    }
    let (mut drafts, limits) = (Drafts::around(&args.entries), setup.flags.limits()?);
    let (before, mut after) = (gather(setup), None);
    for _ in 0..MOST_ROUNDS {
        let mended = drafts.mend(&after.as_ref().unwrap_or(&before).kept.results, &setup.lookup, &limits);
        if !mended.map_err(|exceeded| Failure::Usage(format!("`--fix` mends nothing, as {exceeded}")))? {
            break;
        }
        setup.flags.overlays = drafts.overlays();
        after = Some(gather(setup));
    }
    if args.diff {
        let is_shown = io::stdout().is_terminal();
        // One file that `git apply` cannot match would make it refuse all.
        let (patched, others): (Vec<_>, Vec<_>) = drafts.iter().partition(|draft| is_shown || draft.is_utf8());
        print(|out| patched.iter().try_for_each(|draft| write_patch(draft, is_shown, out)))?;
        for draft in others {
            reporter.remark(&format!("the patch leaves out `{}`, which is UTF-16; `--fix` alone mends it", draft.name));
        }
        return Ok(before);
    }
    let mut failures = Vec::new();
    for draft in drafts.iter() {
        match write_file(Path::new(&draft.name), Audience::AsBefore, |out| out.write_all(&draft.bytes())) {
            Ok(()) => reporter.remark(&format!("mended `{}`", draft.name)),
            Err(failure) => failures.extend(failure.diagnostics()),
        }
    }
    if failures.is_empty() {
        return Ok(after.unwrap_or(before));
    }
    setup.flags.overlays.clear();
    let mut left = gather(setup);
    left.kept.failures.extend(failures);
    Ok(left)
}

/// As `git diff` writes it. A mend adds and removes no line, so the lines of both texts go in pairs.
fn write_patch(draft: &Draft, is_shown: bool, out: &mut dyn Write) -> io::Result<()> {
    let [old, new] = [&draft.old, &draft.new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let changed = Vec::from_iter((0..old.len()).filter(|index| old[*index] != new[*index]));
    writeln!(out, "--- {}\n+++ {}", quoted("a", &draft.name), quoted("b", &draft.name))?;
    for hunk in changed.chunk_by(|one, next| next - one <= 2 * CONTEXT + 1) {
        let lines = hunk[0].saturating_sub(CONTEXT)..old.len().min(hunk[hunk.len() - 1] + CONTEXT + 1);
        writeln!(out, "@@ -{0},{1} +{0},{1} @@", lines.start + 1, lines.len())?;
        for index in lines {
            let (old, new) = (old[index], new[index]);
            for (sign, line) in if old == new { vec![(' ', old)] } else { vec![('-', old), ('+', new)] } {
                match line.strip_suffix('\n') {
                    _ if is_shown => writeln!(out, "{sign}{}", printable(line.trim_end_matches(['\r', '\n'])))?,
                    Some(line) => writeln!(out, "{sign}{line}")?,
                    None => writeln!(out, "{sign}{line}\n\\ No newline at end of file")?,
                }
            }
        }
    }
    Ok(())
}

/// A file's name in a patch, where an unusual one stands in quotes, with its odd bytes in octal.
fn quoted(side: &str, name: &str) -> String {
    let is_usual = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
    if name.bytes().all(is_usual) {
        return format!("{side}/{name}");
    }
    let spelt = |byte| if is_usual(byte) || byte == b' ' { char::from(byte).into() } else { format!("\\{byte:03o}") };
    format!("\"{side}/{}\"", String::from_iter(name.bytes().map(spelt)))
}
