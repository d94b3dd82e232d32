//! The SARIF log.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::{EMPTY, HOT, Ran, Sandbox, importing};
use crate::tosca::csar::zip;

/// The log's only run, of a check in the folder `work`.
fn run(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    sandbox.write("work/.keep", "");
    let output =
        sandbox.command(&format!("check --format sarif {arguments}")).current_dir(sandbox.path("work")).output();
    Ran::from(output.unwrap()).check(status, expect![""]).json()["runs"][0].take()
}

#[test]
fn a_result_has_a_rule_and_a_path_from_the_top_of_the_repository() {
    let sandbox = Sandbox::with(&[("é/main.yaml", &importing("tpyes[1].yaml")), ("é/types[1].yaml", EMPTY)]);
    let run = run(&sandbox, "../é/main.yaml", 1);
    expect![[r#"
        [
          {
            "ruleId": "unreadable-file",
            "ruleIndex": 0,
            "level": "error",
            "message": {
              "text": "there is no file `../é/tpyes[1].yaml`\nhelp: did you mean `types[1].yaml`?"
            },
            "locations": [
              {
                "physicalLocation": {
                  "artifactLocation": {
                    "uri": "%C3%A9/main.yaml",
                    "uriBaseId": "%SRCROOT%"
                  },
                  "region": {
                    "startLine": 2,
                    "startColumn": 12,
                    "endLine": 2,
                    "endColumn": 27
                  }
                }
              }
            ],
            "relatedLocations": [],
            "partialFingerprints": {
              "primaryLocationLineHash": "b65e4db36dd82d4f:1"
            }
          }
        ]"#]]
    .assert_eq(&format!("{:#}", run["results"]));
    let root = format!("file://{}/", sandbox.path("").canonicalize().unwrap().display());
    assert_eq!(run["originalUriBaseIds"]["%SRCROOT%"]["uri"], root);
    assert!(run["tool"]["driver"]["rules"][0]["fullDescription"]["text"].as_str().unwrap().contains("file"));
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
}

#[test]
fn a_fingerprint_stays_when_lines_move_and_tells_twins_apart() {
    let fingerprints = |gap: &str| {
        let main = format!("{HOT}{gap}outputs: {{a: {{value: {{get_param: x}}}}, b: {{value: {{get_param: x}}}}}}");
        let run = run(&Sandbox::with(&[("work/main.yaml", &main)]), "main.yaml", 1);
        [0, 1].map(|index| run["results"][index]["partialFingerprints"].clone())
    };
    let [first, second] = fingerprints("");
    assert_ne!(first, second);
    assert_eq!(fingerprints("\n\n"), [first, second]);
}

#[test]
fn a_place_that_is_no_file_is_named_in_the_message() {
    let sandbox = Sandbox::with(&[("work/main.yaml", HOT)]);
    let members = [("TOSCA.meta", "Entry-Definitions: m.yaml"), ("m.yaml", &importing("gone.yaml"))];
    sandbox.write("work/p.csar", zip(&members));
    let result = |arguments| {
        let result = run(&sandbox, arguments, 1)["results"][0].take();
        format!("{}\n{}\n", result["locations"][0], result["message"]["text"])
    };
    expect![[r#"
        {"physicalLocation":{"artifactLocation":{"uri":"work/p.csar","uriBaseId":"%SRCROOT%"},"region":{"startLine":1}}}
        "p.csar/m.yaml:2:12: there is no file `p.csar/gone.yaml`"
        {"logicalLocations":[{"name":"<command line>"}]}
        "<command line>:1:1: no input is named `a`"
    "#]]
    .assert_eq(&["p.csar", "main.yaml --input a=1"].map(result).concat());
}

#[test]
fn an_authors_text_makes_no_link() {
    let sandbox = Sandbox::with(&[("work/main.yaml", &importing("[a](b)"))]);
    assert_eq!(run(&sandbox, "main.yaml", 1)["results"][0]["message"]["text"], r"there is no file `\[a\](b)`");
}

#[test]
fn an_entry_that_does_not_open_fails_the_invocation() {
    let run = run(&Sandbox::with(&[]), "gone.yaml", 2);
    assert_eq!(run["results"], json!([]));
    expect![[r#"
        [
          {
            "executionSuccessful": false,
            "toolExecutionNotifications": [
              {
                "associatedRule": {
                  "id": "unreadable-file",
                  "index": 0
                },
                "level": "error",
                "message": {
                  "text": "cannot open `gone.yaml`: No such file or directory (os error 2)"
                },
                "locations": [
                  {
                    "physicalLocation": {
                      "artifactLocation": {
                        "uri": "work/gone.yaml",
                        "uriBaseId": "%SRCROOT%"
                      },
                      "region": {
                        "startLine": 1,
                        "startColumn": 1,
                        "endLine": 1,
                        "endColumn": 1
                      }
                    }
                  }
                ]
              }
            ]
          }
        ]"#]]
    .assert_eq(&format!("{:#}", run["invocations"]));
}
