//! `toscac explain`, and its examples, which are run as it prints them.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use expect_test::expect;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use serde_json::Value;

use crate::sandbox::{EMPTY, Sandbox};

/// The files that examples name but cannot show.
fn add_binary_files(sandbox: &Sandbox) {
    sandbox.write("latin1.yaml", [EMPTY.as_bytes(), b"# caf\xe9\n"].concat());
    sandbox.write("utf8.yaml", format!("{EMPTY}# café\n"));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("main.yaml", zip::write::SimpleFileOptions::default()).unwrap();
    writeln!(archive, "{EMPTY}metadata: {{template_name: shop, template_version: '1.0'}}").unwrap();
    let bytes = archive.finish().unwrap().into_inner();
    sandbox.write("cut-off.zip", &bytes[..bytes.len() / 2]);
    sandbox.write("whole.zip", bytes);
}

/// The code of each diagnostic that an example gives.
fn codes_of(example: &str) -> Vec<String> {
    let (mut files, mut commands, mut name) = (BTreeMap::<_, String>::new(), Vec::new(), "main.yaml");
    for line in example.lines().map(|line| line.strip_prefix("    ").unwrap_or(line)) {
        match (line.strip_prefix("# "), line.strip_prefix("$ toscac ")) {
            (Some(file), _) => name = file,
            (_, Some(arguments)) => commands.push(arguments),
            _ => files.entry(name).or_default().extend([line, "\n"]),
        }
    }
    let sandbox = Sandbox::with(&[]);
    add_binary_files(&sandbox);
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    if commands.is_empty() {
        commands.push("check main.yaml");
    }
    let run = |command: &&str| {
        let ran = sandbox.run(&format!("{command} --format json"));
        // In a journal, `…` stands for the id of the task that was offered last.
        let answer = serde_json::from_str::<Value>(&ran.stdout).unwrap_or_default();
        if let Some((id, journal)) = answer["tasks"][0]["id"].as_str().zip(files.get("journal.jsonl")) {
            sandbox.write("journal.jsonl", journal.replace('…', id));
        }
        ran.stderr
    };
    let said: String = commands.iter().map(run).collect();
    let code = |line| serde_json::from_str::<Value>(line).expect(line)["code"].as_str().unwrap().to_owned();
    said.lines().map(code).collect()
}

#[test]
fn each_wrong_example_gives_just_its_code_and_each_right_one_nothing() {
    let sandbox = Sandbox::with(&[]);
    let list = sandbox.run("explain").stdout;
    let codes: Vec<_> = list.lines().map(|line| line.split(' ').next().unwrap()).collect();
    let fault = |code: &str| {
        let text = sandbox.run(&format!("explain {code}")).stdout;
        let Some((wrong, right)) = text.split_once("\nWrong:\n\n").and_then(|it| it.1.split_once("\nRight:\n\n"))
        else {
            return Some(format!("{code} has no example"));
        };
        let (wrong, right) = (codes_of(wrong), codes_of(right));
        (wrong != [code] || !right.is_empty()).then(|| format!("{code} gives {wrong:?} and {right:?}"))
    };
    // Only a bug in toscac could be one.
    assert_eq!(codes.into_par_iter().filter_map(fault).collect::<Vec<_>>(), ["internal-error has no example"]);
}

#[test]
fn an_explanation_shows_both_examples_whole() {
    expect![[r#"
        A keyname that the grammar requires is not there.

        Add it. If it seems to be there, check its indentation.

        Wrong:

            heat_template_version: 2021-04-16
            parameters:
              port:
                default: 80

        Right:

            heat_template_version: 2021-04-16
            parameters:
              port:
                type: number
                default: 80
    "#]]
    .assert_eq(&Sandbox::with(&[]).run("explain missing-keyname").clean().stdout);
}

#[test]
fn an_unknown_code_gets_the_nearest_one() {
    Sandbox::with(&[]).run("explain unknown-inptu").check(
        2,
        expect![[r#"
        error: no code is named `unknown-inptu`; did you mean `unknown-input`?
    "#]],
    );
}

#[test]
fn only_the_human_format_points_to_explain_and_only_once() {
    let sandbox = Sandbox::with(&[("main.yaml", &format!("{EMPTY}import: []\nnode_type: {{}}\n"))]);
    let pointers = |format: &str| {
        sandbox.run(&format!("check main.yaml --format {format}")).stderr.matches("toscac explain").count()
    };
    assert_eq!(["human", "short", "json", "sarif"].map(pointers), [1, 0, 0, 0]);
}

#[test]
fn a_sarif_rule_says_what_its_code_means() {
    let sandbox = Sandbox::with(&[("main.yaml", &format!("{EMPTY}import: []\n"))]);
    let log = sandbox.run("check main.yaml --format sarif").json();
    assert_eq!(
        log["runs"][0]["tool"]["driver"]["rules"][0]["shortDescription"]["text"],
        "A map has a key that the grammar does not allow there."
    );
}
