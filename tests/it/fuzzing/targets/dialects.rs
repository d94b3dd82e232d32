//! What a dialect lets pass still gives an IR that keeps the law, and the advice to name a dialect comes true.

use toscac::{Options, Outcome};

use super::files::Files;
use super::ir_parts::{difference, meaning};
use super::runs::{check, errors, has, is_read, options, parsed, resolve, shown, written};

const DIALECTS: [&str; 4] = ["tosca-parser", "im", "alien4cloud", "onap"];

/// Compiles `data` as [`Files`], in the dialect that a comment `# dialect: NAME` or else its version names.
///
/// The folder `lib` is given with `-I`, and the file `catalogue.yaml` with `--import`.
pub fn dialects(data: &[u8]) -> bool {
    let text = String::from_utf8_lossy(data);
    let files = Files::of(&text);
    let plain = options().include("lib").reveal(true);
    let plain = if files.has("catalogue.yaml") { plain.import("catalogue.yaml") } else { plain };
    let named = DIALECTS.into_iter().find(|name| text.contains(&format!("# dialect: {name}")));
    let chosen = named.map_or_else(|| plain.clone(), |name| plain.clone().dialect(name));
    let outcome = files.compile(chosen.clone());
    let Some(ir) = written(&outcome) else {
        check_advice(&files, &plain);
        return is_read(outcome.diagnostics());
    };
    // The runs of a whole check are slow, and the fuzzer has many inputs to share them out among.
    match data.len() % 3 {
        0 => check_advice(&files, &plain),
        1 => check_law(&ir, &files.compile(chosen.defaults(true))),
        _ => {
            let strict = written(&files.compile(chosen.strict(true)));
            assert!(strict.is_none_or(|strict| strict == ir), "`--strict` changes the IR");
            let again = resolve(&ir, &options().reveal(true));
            // An input that its parent does not pass is a warning of `compile`, and an error of `resolve`.
            let is_unpassed = has(outcome.diagnostics(), "missing-input") && has(again.diagnostics(), "missing-input");
            if !is_unpassed && written(&again).as_ref() != Some(&ir) {
                let place = written(&again).and_then(|it| difference(&parsed(&ir), &parsed(&it))).unwrap_or_default();
                panic!("resolving with nothing new changes the IR {place}\n{}", shown(again.diagnostics()));
            }
        }
    }
    true
}

/// If the only error of a run without a dialect says that one would end it, that is so.
fn check_advice(files: &Files, plain: &Options) {
    let outcome = files.compile(plain.clone());
    check(&outcome);
    let [error] = Vec::from_iter(errors(outcome.diagnostics()))[..] else { return };
    let is_advised =
        |name: &&str| error.help.as_ref().is_some_and(|it| it.contains(&format!("give `--dialect {name}`")));
    if let Some(name) = DIALECTS.into_iter().find(is_advised).filter(|_| is_read(outcome.diagnostics())) {
        let advised = files.compile(plain.clone().dialect(name));
        assert!(advised.ir().is_some(), "the advice is wrong: {error:#}\n{}", shown(advised.diagnostics()));
    }
}

/// `resolve` knows the dialect only from the IR. It can neither set a missing input nor expand other files.
fn check_law(open: &str, at_once: &Outcome) {
    let in_steps = resolve(open, &options().reveal(true).defaults(true));
    let said = [at_once.diagnostics(), in_steps.diagnostics()].concat();
    if ["missing-input", "broken-assumption", "limit-exceeded"].iter().any(|code| has(&said, code)) {
        return;
    }
    assert_eq!(at_once.ir().is_some(), in_steps.ir().is_some(), "the verdicts differ:\n{}", shown(&said));
    if let Some((at_once, in_steps)) = written(at_once).zip(written(&in_steps))
        && let Some(place) = difference(&meaning(&parsed(&at_once)), &meaning(&parsed(&in_steps)))
    {
        panic!("the results differ at {place}");
    }
}
