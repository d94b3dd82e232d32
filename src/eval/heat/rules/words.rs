//! Puts a rule's tests into words. They show no value but those that the rule itself names.

use crate::ir::{Path, Test};

/// Without the way to the resource's properties, which goes without saying.
pub fn name(path: Path) -> String {
    format!("`{}`", path.trim_start_matches("/properties."))
}

/// The names that the tests are about, as alternatives.
pub fn names(tests: &[Test]) -> String {
    let mut found = Vec::new();
    gather(tests, &mut found);
    either(found.into_iter().map(name).collect())
}

fn gather(tests: &[Test], found: &mut Vec<Path>) {
    for test in tests {
        match *test {
            Test::Set(path) | Test::Filled(path) | Test::Is(path, _) | Test::Items(path, ..) => found.push(path),
            Test::Any(tests) => gather(tests, found),
            Test::Not(test) => gather(&[*test], found),
        }
    }
}

fn either(words: Vec<String>) -> String {
    match &words[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// What a test says of its name, after a form of "be".
pub fn state(test: &Test) -> String {
    match *test {
        Test::Is(_, values) => either(values.iter().map(|value| format!("`{value}`")).collect()),
        Test::Not(test) => format!("not {}", state(test)),
        _ => "set".to_owned(),
    }
}

/// Ends a sentence with the conditions of its rule, if that has any.
pub fn proviso(when: &[Test]) -> String {
    let clause = |test: &Test| match *test {
        Test::Items(list, _, tests) => format!("an entry of {} has {}", name(list), names(tests)),
        _ => format!("{} is {}", names(&[*test]), state(test)),
    };
    let clauses = Vec::from_iter(when.iter().map(clause));
    if clauses.is_empty() { String::new() } else { format!(" where {}", clauses.join(" and ")) }
}
