//! Advice about names: the one that was probably meant, and lists of choices.

/// Keeps the cost of a suggestion constant in a template of any size.
const MOST_CANDIDATES: usize = 5_000;
const MOST_LISTED: usize = 8;

/// The candidate that `name` is most likely a slip for, if any is close enough.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let wanted = name.to_lowercase();
    let reach = (name.chars().count() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|other| {
            other.as_ref() != name && other.as_ref().len().abs_diff(name.len()) <= reach && name.len() <= 256
        })
        .map(|other| (strsim::osa_distance(&wanted, &other.as_ref().to_lowercase()), other))
        .filter(|(distance, _)| *distance <= reach)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, other)| other)
}

/// The help line that offers the [`nearest`] candidate.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    nearest(name, candidates).map(|other| format!("did you mean `{}`?", other.as_ref()))
}

/// Names in backticks, with commas between them. A long list is cut short.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(MOST_LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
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
    fn cuts_a_long_list_short() {
        assert!(listed((0..10).map(|n| n.to_string())).ends_with("`7` and 2 more"));
    }
}
