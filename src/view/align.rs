//! Lines up two sequences by the digests of their items.

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// The search takes time by the power of 1.5, and for so many items about two seconds.
const MOST_SEARCHED: usize = 500_000;

/// The runs that are equal, removed, added or replaced. If too much lies between the first and the last difference, all of
/// that counts as replaced.
pub fn runs(old: &[u64], new: &[u64]) -> Vec<DiffOp> {
    let start = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    let (old_len, new_len) = (old.len() - start - end, new.len() - start - end);
    if old_len + new_len > MOST_SEARCHED && old_len.min(new_len) > 0 {
        let runs = [
            DiffOp::Equal { old_index: 0, new_index: 0, len: start },
            DiffOp::Replace { old_index: start, old_len, new_index: start, new_len },
            DiffOp::Equal { old_index: start + old_len, new_index: start + new_len, len: end },
        ];
        return runs.into_iter().filter(|run| !run.old_range().is_empty()).collect();
    }
    // `similar::capture_diff` does the same, but has the build compile each of its algorithms.
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    found.into_inner().into_inner().into_ops()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_long_a_middle_is_replaced_whole() {
        let len = MOST_SEARCHED / 2 + 1;
        let old = Vec::from_iter(0..len as u64 + 5);
        let mut new = old.clone();
        new[2..2 + len].rotate_left(1);
        let replaced = DiffOp::Replace { old_index: 2, old_len: len, new_index: 2, new_len: len };
        let equal = |index, len| DiffOp::Equal { old_index: index, new_index: index, len };
        assert_eq!(runs(&old, &new), [equal(0, 2), replaced, equal(2 + len, 3)]);
        assert_eq!(runs(&old[2..2 + len], &new[2..2 + len]).len(), 1);
    }
}
