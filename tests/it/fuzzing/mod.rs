//! Mutates the project's own templates, and their IRs, and expects an IR or a diagnostic for each.

mod targets;

use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};
use toscac::Options;
use walkdir::WalkDir;

const ROUNDS: usize = 400;
/// A larger template makes each round slow, and reaches no more.
const LONGEST_TEMPLATE: usize = 8_000;

const ODD_WORDS: [&str; 14] =
    ["", "null", "[]", "{}", "-1", "9223372036854775807", ".nan", "é", "*a", "&a", "[[1]]", "{a: {}}", "SELF", "\"'"];

fn templates() -> Vec<String> {
    let folders = ["corpus", "examples"].map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
    let files = folders.into_iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    let yaml = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "yaml"));
    let texts = yaml.filter_map(|file| std::fs::read_to_string(file.path()).ok());
    texts.filter(|text| text.contains("_version:") && text.len() <= LONGEST_TEMPLATE).collect()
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

/// Replaces one part of an IR by another of its parts, or by an odd value.
fn mutated_ir(rng: &mut Rng, ir: &Value) -> Vec<u8> {
    fn some_part<'v>(rng: &mut Rng, value: &'v mut Value) -> &'v mut Value {
        let count = value.as_array().map(Vec::len).or(value.as_object().map(|map| map.len())).unwrap_or(0);
        if count == 0 || rng.usize(..8) == 0 {
            return value;
        }
        let index = rng.usize(..count);
        match value {
            Value::Object(map) => some_part(rng, map.values_mut().nth(index).unwrap()),
            list => some_part(rng, &mut list[index]),
        }
    }
    let mut ir = ir.clone();
    let odd =
        [json!(null), json!([]), json!({}), json!(u32::MAX), json!(0), json!("x"), some_part(rng, &mut ir).clone()];
    *some_part(rng, &mut ir) = rng.choice(odd).unwrap();
    ir.to_string().into_bytes()
}

#[track_caller]
fn survives(target: fn(&[u8]), data: &[u8]) {
    assert!(catch_unwind(|| target(data)).is_ok(), "the input was:\n{}", String::from_utf8_lossy(data));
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
fn a_mutated_ir_gives_an_ir_or_a_diagnostic() {
    let compile = |text: &String| {
        let outcome = toscac::compile("main.yaml", &Options::new().files([("main.yaml", text)])).unwrap();
        outcome.ir().map(|ir| serde_json::from_str(&ir.to_json()).unwrap())
    };
    let (mut rng, irs) = (Rng::with_seed(2), Vec::<Value>::from_iter(templates().iter().filter_map(compile)));
    for _ in 0..ROUNDS {
        let ir = rng.choice(&irs).unwrap();
        let data = if rng.usize(..8) == 0 { mutated_text(&mut rng, &ir.to_string()) } else { mutated_ir(&mut rng, ir) };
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
