use super::*;
use crate::front::hot::resource_types::embedded_facts;
use crate::front::hot::resource_types::facts::PropertyFacts;
use crate::ir::{Demand, Named, Test};

fn paths_in(within: &str, tests: &[Test], found: &mut Vec<String>) {
    for test in tests {
        match *test {
            Test::Set(path) | Test::Filled(path) | Test::Is(path, _) => found.push(joined(within, path)),
            Test::Items(list, _, tests) => {
                found.push(joined(within, list));
                paths_in(&format!("{}.*", joined(within, list)), tests, found);
            }
            Test::Any(tests) => paths_in(within, tests, found),
            Test::Not(test) => paths_in(within, &[*test], found),
        }
    }
}

fn joined(within: &str, path: &str) -> String {
    path.strip_prefix('/').map_or_else(|| format!("{within}.{path}"), str::to_owned)
}

fn paths_of(TypeRule { within, when, demand, .. }: &TypeRule) -> Vec<String> {
    let (tests, paths) = match *demand {
        Demand::Forbids(tests) | Demand::Needs(tests) | Demand::Exclusive(tests) => (tests, Vec::new()),
        Demand::Ordered(a, b) | Demand::Equal(a, b) | Demand::Among(a, b) => (&[][..], vec![a, b]),
        Demand::Covers(first, others) => (&[][..], [&[first], others].concat()),
        Demand::Distinct(paths) => (&[][..], paths.to_vec()),
        Demand::EndsWithin(_) => (&[][..], Vec::new()),
        Demand::Between(path, ..)
        | Demand::Spelt(path, ..)
        | Demand::FurtherKeys(path, _)
        | Demand::NamesResource(path)
        | Demand::RefersTo(path, _)
        | Demand::TargetHas(path, ..) => (&[][..], vec![path]),
    };
    let mut found = Vec::from_iter(paths.into_iter().map(|path| joined(within, path)));
    paths_in(within, &[when, tests].concat(), &mut found);
    found
}

/// A map without a schema has any key.
fn is_declared(steps: &[&str], declared: &Named<PropertyFacts>) -> bool {
    let [step, rest @ ..] = steps else { return true };
    declared.get(*step).is_some_and(|facts| facts.schema.as_ref().is_none_or(|parts| is_declared(rest, parts)))
}

#[test]
fn every_rule_reads_only_what_its_type_declares() {
    for (name, rules) in TABLES.into_iter().flatten() {
        let facts = embedded_facts(name).unwrap();
        for path in rules.iter().flat_map(paths_of) {
            let is_sound = match &Vec::from_iter(path.split_terminator('.'))[..] {
                ["properties" | "written", steps @ ..] => is_declared(steps, &facts.properties),
                ["update_policy", steps @ ..] => is_declared(steps, &facts.update_policy),
                steps => steps[0] == "metadata",
            };
            assert!(is_sound, "{name} has no {path}");
        }
    }
}

#[test]
fn text_is_read_as_loosely_as_python_reads_it() {
    let sorted = |test: fn(&str) -> bool, good: &[&str], bad: &[&str]| {
        assert_eq!(Vec::from_iter(good.iter().chain(bad).copied().filter(|text| test(text))), good);
    };
    let gateways = ["10.0.0.1", "10.1", "0x7f.1", "010.0.0.1", "10.0.0.1 x", "fe80::1%eth0", "auto"];
    sorted(spelling::is_gateway, &gateways, &["10.0.0.256", "08.0.0.1", "10.0.0.1/24", "1.2.3.4.5", "::1%", "None"]);
    sorted(spelling::is_base64, &["", "YQ==", "Y Q=\n=", "YQ==x", "=YWJj"], &["YQ", "YQ=", "YWJjZ", "YWJjé"]);
    sorted(spelling::is_pause, &["PT", "PT1H", "PT59M60S"], &["PT1H1S", "P1D", "30", "PT1.5S"]);
}
