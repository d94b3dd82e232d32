//! Advice about names: the one that was probably meant, and lists of choices.

/// Every candidate is tried for a single slip, and so many of them for more, which takes far longer.
const MOST_COMPARED: usize = 5_000;
const COST_OF_COMPARING: u64 = 30;
const LONGEST_NAME: usize = 256;
const MOST_LISTED: usize = 12;
const LISTED_OF_MANY: usize = 8;
const SUGGESTING: &str = "did you mean ";

/// The candidate that `name` is most likely a slip for, if any is close enough.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let (mut close, mut further) = (Vec::new(), Vec::new());
    for other in candidates.into_iter().filter(|other| other.as_ref() != name) {
        if is_one_slip(name, other.as_ref()) {
            close.push(other);
        } else if further.len() < MOST_COMPARED {
            further.push(other);
        }
    }
    let mut compared = if close.is_empty() { further } else { close };
    let best = best_of(name, &mut compared.iter().map(S::as_ref))?;
    Some(compared.swap_remove(best))
}

/// What [`nearest`] may spend on so many candidates, in tests for a single slip.
pub(super) fn cost_of_search(candidates: usize) -> u64 {
    candidates as u64 + COST_OF_COMPARING * candidates.min(MOST_COMPARED) as u64
}

/// Whether, letter case aside, one ASCII character at most is dropped, added, replaced or swapped with the next.
fn is_one_slip(name: &str, other: &str) -> bool {
    if name.len().abs_diff(other.len()) > 1 {
        return false;
    }
    let (name, other) = (name.as_bytes(), other.as_bytes());
    let is_alike = |(one, other): &(&u8, &u8)| one.eq_ignore_ascii_case(other);
    let start = name.iter().zip(other).take_while(is_alike).count();
    let (name, other) = (&name[start..], &other[start..]);
    let end = name.iter().rev().zip(other.iter().rev()).take_while(is_alike).count();
    match (&name[..name.len() - end], &other[..other.len() - end]) {
        ([] | [_], [] | [_]) => true,
        ([first, second], swapped) => swapped.eq_ignore_ascii_case(&[*second, *first]),
        _ => false,
    }
}

/// The index of the first with the fewest edits. Letter case only settles a tie.
fn best_of(name: &str, candidates: &mut dyn Iterator<Item = &str>) -> Option<usize> {
    let (wanted, length, letters) = (name.to_lowercase(), name.chars().count(), tally(name));
    let mut reach = (length / 3).clamp(1, 4);
    let mut best = None;
    for (index, text) in candidates.enumerate() {
        if text.chars().count().abs_diff(length) > reach || least_edits(&letters, text) > reach {
            continue;
        }
        let distance = strsim::osa_distance(&wanted, &text.to_lowercase());
        if distance <= reach {
            reach = distance;
            let rank = (distance, strsim::osa_distance(name, text));
            if best.as_ref().is_none_or(|(least, _)| rank < *least) {
                best = Some((rank, index));
            }
        }
    }
    best.map(|(_, index)| index)
}

/// How often each ASCII character occurs, whatever its case.
fn tally(text: &str) -> [u8; 128] {
    let mut counts = [0u8; 128];
    for byte in text.bytes().filter(u8::is_ascii) {
        let count = &mut counts[usize::from(byte.to_ascii_lowercase())];
        *count = count.saturating_add(1);
    }
    counts
}

/// A cheap lower bound on the distance: one edit changes at most two counts, each by one.
fn least_edits(letters: &[u8; 128], text: &str) -> usize {
    letters.iter().zip(tally(text)).map(|(one, other)| usize::from(one.abs_diff(other))).sum::<usize>().div_ceil(2)
}

/// Enough of a name to tell at a glance that most others are far from it.
#[derive(Clone, Copy)]
pub struct Sketch {
    length: usize,
    /// A bit for each character that occurs, whatever its case. Some share one.
    characters: u64,
}

impl Sketch {
    pub fn of(name: &str) -> Self {
        let characters = name.chars().fold(0, |bits, it| bits | 1 << (u32::from(it.to_ascii_lowercase()) % 64));
        Self { length: name.chars().count(), characters }
    }

    /// One edit takes at most one character away, and brings at most one.
    pub fn may_be_within(self, other: Self, edits: usize) -> bool {
        self.length.abs_diff(other.length) <= edits
            && (self.characters ^ other.characters).count_ones() as usize <= 2 * edits
    }
}

/// The help line that offers the [`nearest`] candidate.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    nearest(name, candidates).map(|other| format!("{SUGGESTING}`{}`?", other.as_ref()))
}

/// The names that a help line offers, if it starts as those of [`did_you_mean`] do.
pub fn suggested(help: &str) -> impl Iterator<Item = &str> {
    let names = help.strip_prefix(SUGGESTING).and_then(|rest| rest.strip_prefix('`')?.split_once("`?"));
    names.into_iter().flat_map(|(names, _)| names.split("` or `"))
}

/// The help line that offers all there is to choose from, if there is anything.
pub fn choices<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Option<String> {
    let mut names = names.into_iter().peekable();
    let first = names.next()?;
    let lead = if names.peek().is_some() { "the choices are" } else { "the only choice is" };
    Some(format!("{lead} {}", listed(std::iter::once(first).chain(names))))
}

/// Names in backticks, with commas between them. A long list is cut short.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    spelt_out(names, ", ")
}

/// As [`listed`], for the subject of a sentence: "and" stands before the last name.
pub fn joined<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    spelt_out(names, " and ")
}

fn spelt_out<S: AsRef<str>>(names: impl IntoIterator<Item = S>, before_last: &str) -> String {
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(MOST_LISTED).map(|name| name.as_ref().to_owned()).collect();
    sentence(&first, names.count(), before_last)
}

fn sentence(first: &[String], more: usize, before_last: &str) -> String {
    let shown: Vec<_> = first.iter().map(|name| format!("`{name}`")).collect();
    match (more, &shown[..]) {
        (0, [others @ .., last]) if !others.is_empty() => format!("{}{before_last}{last}", others.join(", ")),
        (0, _) => shown.concat(),
        (more, _) => format!("{} and {} more", shown[..LISTED_OF_MANY].join(", "), more + MOST_LISTED - LISTED_OF_MANY),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offers_only_a_close_name() {
        assert_eq!(nearest("lables", ["tables2", "labels", "port"]), Some("labels"));
        assert_eq!(nearest("PORT", ["port"]), Some("port"));
        assert_eq!(nearest("zone", ["port", "name"]), None);
    }

    #[test]
    fn a_single_slip_is_found_among_any_number_of_names() {
        let names = || (0..4 * MOST_COMPARED).map(|number| format!("server{number}"));
        for slip in ["sevrer19000", "srver19000", "serrver19000", "Servar19000"] {
            assert_eq!(nearest(slip, names()).unwrap(), "server19000", "{slip}");
        }
    }

    #[test]
    fn letter_case_settles_a_tie() {
        assert_eq!(nearest("Riht", ["right", "Right"]), Some("Right"));
    }

    #[test]
    fn a_character_of_several_bytes_is_one_slip() {
        assert_eq!(nearest("主機機", ["主機"]), Some("主機"));
    }

    #[test]
    fn words_one_choice_and_several_names() {
        assert_eq!(choices(["a"]).unwrap(), "the only choice is `a`");
        assert_eq!(joined(["a", "b", "c"]), "`a`, `b` and `c`");
    }

    #[test]
    fn cuts_a_long_list_short() {
        assert!(listed((0..13).map(|n| n.to_string())).ends_with("`7` and 5 more"));
    }
}
