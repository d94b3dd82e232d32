//! Runs the fuzzer's targets on seeded mutations of the project's own templates, their IRs, and the files in `seeds`.

pub mod targets;

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::Value;
use toscac::Options;
use walkdir::WalkDir;

use self::targets::mutation::{entries, mutated_ir, mutated_yaml};
use self::targets::{Choices, generated};

const ROUNDS: usize = 400;
/// For a target that makes many runs of each input.
const LONG_ROUNDS: usize = 40;
/// A larger template makes each round slow, and reaches no more.
const LONGEST_TEMPLATE: usize = 8_000;

const ODD_WORDS: [&str; 14] =
    ["", "null", "[]", "{}", "-1", "9223372036854775807", ".nan", "é", "*a", "&a", "[[1]]", "{a: {}}", "SELF", "\"'"];

fn top() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).to_owned()
}

fn texts_in(folder: &str, extension: &str) -> Vec<String> {
    let files = WalkDir::new(top().join(folder)).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|own| own == extension));
    files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect()
}

fn templates() -> Vec<String> {
    let texts = ["corpus", "examples"].into_iter().flat_map(|folder| texts_in(folder, "yaml"));
    texts.filter(|text| text.contains("_version:") && text.len() <= LONGEST_TEMPLATE).collect()
}

fn seeds(target: &str, extension: &str) -> Vec<String> {
    texts_in(&format!("tests/it/fuzzing/seeds/{target}"), extension)
}

fn dictionary(target: &str) -> Vec<String> {
    entries(&std::fs::read_to_string(top().join(format!("fuzz/dictionaries/{target}.dict"))).unwrap())
}

pub fn bytes(rng: &mut Rng, count: usize) -> Vec<u8> {
    std::iter::repeat_with(|| rng.u8(..)).take(count).collect()
}

/// Mostly changes a word or a line, which leaves YAML that the later passes get to see.
fn mutated_text(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut parts: Vec<_> = text.split_inclusive(if rng.bool() { '\n' } else { ' ' }).map(str::to_owned).collect();
    let (here, other) = (rng.usize(..parts.len()), rng.usize(..parts.len()));
    let mut bytes = text.as_bytes().to_vec();
    match rng.usize(..8) {
        0 => return bytes[..rng.usize(..text.len())].to_vec(),
        1 => {
            bytes[rng.usize(..text.len())] = rng.u8(..);
            return bytes;
        }
        2 => drop(parts.remove(here)),
        3 => parts.insert(here, parts[other].clone()),
        4 => parts.swap(here, other),
        _ => {
            let key = parts[here].find(':').map_or("", |colon| &parts[here][..=colon]);
            let end = if parts[here].ends_with('\n') { '\n' } else { ' ' };
            parts[here] = format!("{key} {}{end}", rng.choice(ODD_WORDS).unwrap());
        }
    }
    parts.concat().into_bytes()
}

#[track_caller]
fn survives<T>(target: fn(&[u8]) -> T, data: &[u8]) -> T {
    catch_unwind(|| target(data)).unwrap_or_else(|_| panic!("the input was:\n{}", data.escape_ascii()))
}

/// Each of the `inputs` keeps the target's promises, and most of them get past the parser.
#[track_caller]
fn mostly_gets_far(target: fn(&[u8]) -> bool, inputs: impl Iterator<Item = Vec<u8>>) {
    let far = inputs.take(LONG_ROUNDS).filter(|data| survives(target, data)).count();
    assert!(far > LONG_ROUNDS / 2, "only {far} inputs get past the parser");
}

/// The `seeds` as they are, and then mutations of them with the words of the target's dictionary.
fn mutations_of(seeds: Vec<String>, target: &str) -> impl Iterator<Item = Vec<u8>> + use<> {
    let (mut rng, words) = (Rng::with_seed(4), dictionary(target));
    let mutations = seeds.clone().into_iter().cycle();
    let mutations =
        mutations.map(move |seed| mutated_yaml(&mut rng, &seed, |rng, _| rng.choice(&words).unwrap().clone()));
    seeds.into_iter().chain(mutations).map(String::into_bytes)
}

#[test]
fn a_mutated_template_gives_an_ir_or_a_diagnostic() {
    let (mut rng, templates) = (Rng::with_seed(1), templates());
    for _ in 0..ROUNDS {
        let template = rng.choice(&templates).unwrap();
        survives(targets::compile, &mutated_text(&mut rng, template));
    }
}

#[test]
fn a_follower_that_refuses_a_line_of_another_run_or_of_a_change_does_not_go_on_in_silence() {
    survives(targets::journal, b"1\naz\nw3\ni02undeploy");
    survives(targets::journal, b"0\naz\nc0\nresother");
    survives(targets::journal, b"1\naz\nc \nd0\nw{\ne0\nw2\ne0\ne0\nw1\nr0late");
}

#[test]
fn a_follower_takes_back_what_its_question_has_begun() {
    survives(targets::journal, b"1Jv0\"\naz\nw1\nf0\naz\nw0\nd0\ne0\ne0\ne0\nw1\nr0");
    survives(targets::journal, b"2\nv0\nf0\naz\nw1\naz\nw0\n#0\n#0\n?0\nw\x83\nr0null");
}

#[test]
fn a_fault_on_the_first_line_is_the_same_further_down() {
    survives(targets::baseline, b"//a: b\nheat_template_version: &a\n&a:\n  {}:\n    c: &a\n");
    let nesting = "heat_template_version: 2021-04-16\nresources: {a: {type: a.yaml}}\n#file a.yaml\n";
    survives(targets::baseline, format!("{nesting}parameters:\nparameters:\n").as_bytes());
}

#[test]
fn a_baseline_that_passes_for_a_template_can_be_written_anew() {
    let damaged = b"{}\n#file known.json\n{\"toscac_baseline\": 1, \"\ntosca_defiintions_version: a";
    assert!(!survives(targets::baseline, damaged));
}

#[test]
fn an_input_that_is_not_passed_may_fail_at_resolve() {
    let nesting = "heat_template_version: 2021-04-16\nresources: {a: {type: a.yaml}}\n#file a.yaml\n";
    let nested = "heat_template_version: 2021-04-16\nparameters: {b: {type: string}}";
    // The length of an input chooses its check.
    for line_ends in 1..=3 {
        assert!(survives(targets::dialects, format!("{nesting}{nested}{}", "\n".repeat(line_ends)).as_bytes()));
    }
}

#[test]
fn a_mutated_ir_gives_an_ir_or_a_diagnostic() {
    let compile = |text: &String| {
        let outcome = toscac::compile("main.yaml", &Options::new().files([("main.yaml", text)])).unwrap();
        outcome.ir().map(|ir| serde_json::from_str(&ir.to_json()).unwrap())
    };
    let (mut rng, irs) = (Rng::with_seed(2), Vec::<Value>::from_iter(templates().iter().filter_map(compile)));
    for _ in 0..ROUNDS {
        let ir = rng.choice(&irs).unwrap();
        let data = match rng.usize(..8) {
            0 => mutated_text(&mut rng, &ir.to_string()),
            _ => mutated_ir(Choices(&bytes(&mut rng, 64)), ir).to_string().into_bytes(),
        };
        survives(targets::ir, &data);
    }
}

#[test]
fn each_parser_survives_mutations_of_its_own_syntax() {
    let mut rng = Rng::with_seed(3);
    for (target, sample) in [
        (targets::yaml as fn(&[u8]), "a: {<<: &b {c: [x,\ny]}, é: *b, d: \"x\ny\"}\n? e\n: >\n  f"),
        (targets::yaql, "$.data.p.select($ * 2 + len($.data.s)).where($ > 1 and $.data.s =~ 'é+')"),
        (targets::scalars, "1.5 GiB"),
        (targets::scalars, "2001-12-14 21:59:43.1 -5"),
        (targets::meta, "Entry-Definitions: main.yaml\nOther-Definitions: \"a b.yaml\"\n\nName: main.mf\nHash: 0"),
    ] {
        (0..ROUNDS / 10).for_each(|_| survives(target, &mutated_text(&mut rng, sample)));
    }
}

#[test]
fn a_fix_keeps_the_meaning_and_is_final() {
    mostly_gets_far(targets::fix, mutations_of(seeds("fix", "yaml"), "fix"));
}

#[test]
fn a_baseline_hides_just_what_it_lists() {
    let seeds = [seeds("baseline", "yaml"), texts_in("corpus/mistakes", "yaml")].concat();
    mostly_gets_far(targets::baseline, mutations_of(seeds, "baseline"));
}

#[test]
fn what_a_dialect_accepts_keeps_the_law() {
    mostly_gets_far(targets::dialects, mutations_of(seeds("dialects", "yaml"), "dialects"));
}

#[test]
fn following_a_journal_gives_what_separate_calls_give() {
    let (mut rng, seeds, steps) = (Rng::with_seed(5), seeds("journal", "txt"), dictionary("journal"));
    let script = |(service, seed): (u8, &String)| {
        let mut lines = Vec::from_iter(seed.lines().skip(1));
        lines.insert(rng.usize(..lines.len()), rng.choice(&steps).unwrap());
        lines.remove(rng.usize(..lines.len()));
        format!("{}\n{}", service / 3 % 3, lines.join("\n")).into_bytes()
    };
    mostly_gets_far(targets::journal, (0..).zip(seeds.iter().cycle()).map(script));
}

#[test]
fn a_change_does_what_its_plan_says() {
    let mut rng = Rng::with_seed(6);
    mostly_gets_far(targets::plan, std::iter::repeat_with(|| bytes(&mut rng, 100 + generated::LENGTH)));
}

#[test]
fn any_bytes_are_a_service_that_keeps_the_law() {
    let mut rng = Rng::with_seed(7);
    mostly_gets_far(targets::law, (0..).map(|round| bytes(&mut rng, round * generated::LENGTH / LONG_ROUNDS)));
}
