//! Advice about names: the one that was probably meant, and lists of choices.

/// Keeps the cost of a suggestion constant in a template of any size.
const MOST_CANDIDATES: usize = 5_000;
const MOST_LISTED: usize = 12;
const LISTED_OF_MANY: usize = 8;

/// The candidate that `name` is most likely a slip for, if any is close enough.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let wanted = name.to_lowercase();
    let length = name.chars().count();
    let reach = (length / 3).clamp(1, 4);
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|other| {
            other.as_ref() != name && other.as_ref().chars().count().abs_diff(length) <= reach && name.len() <= 256
        })
        .map(|other| (strsim::osa_distance(&wanted, &other.as_ref().to_lowercase()), other))
        .filter(|(distance, _)| *distance <= reach)
        .min_by_key(|(distance, other)| (*distance, strsim::osa_distance(name, other.as_ref())))
        .map(|(_, other)| other)
}

/// The help line that offers the [`nearest`] candidate.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    nearest(name, candidates).map(|other| format!("did you mean `{}`?", other.as_ref()))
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
    let shown: Vec<_> = names.by_ref().take(MOST_LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
    match (names.count(), &shown[..]) {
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
