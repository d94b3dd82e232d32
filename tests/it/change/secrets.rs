//! A changed secret is a change, and is never shown.

use expect_test::expect;
use toscac::{Options, Workflow};

use super::support::{Irs, World, hot, hot_with, irs};
use crate::sandbox::HOT;
use crate::support::state;

const TEMPLATE: &str = r#"
parameters: {word: {type: string, hidden: true}, keys: {type: json, hidden: true, default: {«open-sesame|abracadabra»: 1}}}
resources:
  net: {type: OS::Neutron::Net}
  script:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {str_replace: {template: "login WORD\necho «one|two»\n", params: {WORD: {get_param: word}}}}
      options:
        plain: {get_param: word}
        keyed: {get_param: keys}
        hashed: {digest: [md5, {get_param: word}]}
        mixed: {list_join: [' ', [{get_resource: net}, {get_param: word}]]}
"#;

fn with_words(words: [Option<&str>; 2], text: &str) -> Irs {
    let options = words.map(|word| word.map_or(Options::new(), |word| Options::new().reveal(true).input("word", word)));
    irs(&[("main.yaml", &format!("{HOT}{text}"))], options.map(|options| options.defaults(true)))
}

#[test]
fn neither_form_shows_a_secret_or_what_derives_from_one() {
    let irs = with_words([Some("swordfish"), Some("hunter2")], TEMPLATE);
    expect![[r#"
            Inputs
              ~ word: (secret) -> (another secret)
              ~ keys: (secret) -> (another secret)

        -/+ script will be replaced (OS::Heat::SoftwareConfig, main.yaml:6)
              ~ config: (secret) -> (another secret)  # forces replacement
              ~ options.plain: (secret) -> (another secret)  # forces replacement
              ~ options.keyed: (secret) -> (another secret)  # forces replacement
              ~ options.hashed: (secret) -> (another secret)  # forces replacement
              ~ options.mixed: "${id net} ${secret}" -> (known later)  # forces replacement

        Plan: 0 to create, 0 to update, 1 to replace, 0 to delete.
    "#]]
    .assert_eq(&irs.text());
    let planned = irs.plan(&Options::new());
    let all = format!("{} {:?}", planned.plan().unwrap().to_json(), planned.plan().unwrap().changes());
    assert!(["swordfish", "hunter2", "sesame", "abracadabra"].iter().all(|secret| !all.contains(secret)), "{all}");
}

#[test]
fn a_secret_is_compared_as_far_as_the_irs_hold_it() {
    let text = "parameters: {word: {type: string, hidden: true}}
resources: {x: {type: OS::Heat::SoftwareConfig, properties: {config: {get_param: word}}}}";
    let pairs = [[Some("a"), Some("a")], [Some("a"), Some("b")], [Some("a"), None], [None, Some("a")], [None, None]];
    assert_eq!(pairs.map(|words| with_words(words, text).actions()), ["", "replace x", "replace x?", "replace x?", ""]);
    expect![[r#"
        Secrets that neither IR holds count as the same: `word`.
        No changes.
    "#]]
    .assert_eq(&with_words([None, None], text).text());
}

#[test]
fn a_literal_that_both_withhold_is_named_by_its_place() {
    let nested = format!(
        "{HOT}parameters: {{word: {{type: string, hidden: true}}}}
resources: {{x: {{type: OS::Heat::SoftwareConfig, properties: {{config: {{get_param: word}}}}}}}}"
    );
    let irs =
        hot_with("resources: {a: {type: t.yaml, properties: {word: «swordfish|hunter2»}}}", &[("t.yaml", &nested)]);
    expect![[r#"
        Secrets that neither IR holds count as the same: `main.yaml:2`.
        No changes.
    "#]]
    .assert_eq(&irs.text());
}

#[test]
fn a_password_that_the_cloud_has_made_up_is_a_secret_too() {
    let irs = hot("resources:
  word: {type: OS::Heat::RandomString, properties: {length: «8|9»}}
  x: {type: OS::Heat::SoftwareConfig, properties: {config: {get_attr: [word, value]}}}");
    let planned = irs.plan(&state(r#"{"nodes": {"word": {"attributes": {"value": "swordfish"}}}}"#));
    expect![[r#"
        -/+ word will be replaced (OS::Heat::RandomString, main.yaml:3)
              ~ length: 8 -> 9  # forces replacement

        -/+ x may be replaced (OS::Heat::SoftwareConfig, main.yaml:4)
              ~ config: (secret) -> (known later: attribute word.value)  # may force replacement
                <- word (main.yaml:3, read at main.yaml:4) is replaced for its length

        Plan: 0 to create, 0 to update, 2 to replace, 0 to delete. 1 of these hangs on what is not known yet.
    "#]]
    .assert_eq(&planned.plan().unwrap().to_string());
}

#[test]
fn a_report_that_may_repeat_a_secret_is_not_shown() {
    let irs = hot(r#"parameters: {word: {type: string, hidden: true}}
resources:
  net: {type: OS::Neutron::Net, properties: {name: {get_param: word}}}
  x: {type: OS::Heat::SoftwareConfig, properties: {config: {list_join: [«a|b», [x, {get_attr: [net, name]}]]}}}"#);
    let mut world = World { options: Options::new().input("word", "swordfish").reveal(true), ..World::default() };
    world.run(&irs.0[0], Workflow::named("deploy")).unwrap();
    assert!(world.journal.contains("swordfish"));
    let planned = irs.plan_with_journal(&world.journal);
    let (text, json) = (planned.plan().unwrap().to_string(), planned.plan().unwrap().to_json());
    assert!(text.contains("x will be replaced") && !(text.clone() + &json).contains("swordfish"), "{text}");
}
