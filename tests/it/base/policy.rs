//! `--allow`, `--warn` and `--deny`.

use expect_test::expect;
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::compile_with;

const STRAY: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server: {type: tosca.nodes.Compute, colour: red}
";
const TWICE: &str = "heat_template_version: 2021-04-16\ndescription: a\ndescription: b\n";

#[test]
fn an_error_whose_meaning_is_plain_is_lowered_or_silenced() {
    let warned = compile_with(STRAY, Options::new().warn("unknown-keyname").strict(true));
    warned.check(expect![[r#"
        main.yaml:4:41: warning[unknown-keyname]: a node template has no keyname `colour`
          help: its keynames are `type`, `properties`, `attributes`, `requirements`, `capabilities`, `interfaces`, `artifacts`, `directives` and 6 more
    "#]]);
    assert_eq!(compile_with(STRAY, Options::new().allow("unknown-keyname")).clean().ir(), warned.ir());
}

#[test]
fn all_lowers_no_error() {
    assert!(compile_with(STRAY, Options::new().warn("all").allow("all")).0.ir().is_none());
}

#[test]
fn an_error_that_cannot_be_lowered_says_so() {
    let text = STRAY.replace("Compute, colour: red", "Compte");
    compile_with(&text, Options::new().warn("unknown-type")).check(expect![[r#"
        main.yaml:4:20: error[unknown-type]: no node type is named `tosca.nodes.Compte`
          help: did you mean `tosca.nodes.Compute`? (`--warn unknown-type` cannot lower this error)
    "#]]);
    compile_with(&text, Options::new().allow("unknown-type")).check(expect![[r#"
        main.yaml:4:20: error[unknown-type]: no node type is named `tosca.nodes.Compte`
          help: did you mean `tosca.nodes.Compute`? (`--allow unknown-type` cannot lower this error)
    "#]]);
}

#[test]
fn a_misspelt_keyname_whose_value_is_lost_stays_an_error() {
    let text = STRAY.replace("type: tosca.nodes.Compute, colour: red", "tpye: [1]");
    compile_with(&text, Options::new().warn("unknown-keyname")).check(expect![[r#"
        main.yaml:4:14: error[unknown-keyname]: a node template has no keyname `tpye`
          help: did you mean `type`? (`--warn unknown-keyname` cannot lower this error)
    "#]]);
}

#[test]
fn deny_all_fails_on_any_warning_that_is_not_allowed() {
    compile_with(TWICE, Options::new().deny("all")).check(expect![[r#"
        main.yaml:3:1: error[duplicate-key]: `description` is written twice, and this one wins
          help: remove it here or on line 2
    "#]]);
    compile_with(TWICE, Options::new().deny("all").allow("duplicate-key")).clean();
    compile_with(TWICE, Options::new().allow("all")).clean();
}

#[test]
fn the_flag_lifts_what_the_project_says_of_a_code() {
    let sandbox = Sandbox::with(&[("main.yaml", TWICE)]);
    for key in ["allow", "deny"] {
        sandbox.write("toscac.toml", format!("warn = ['all']\n{key} = ['duplicate-key']\n"));
        let ran = sandbox.run("check main.yaml --warn duplicate-key --format short");
        assert_eq!((ran.status, ran.stderr.matches("warning[duplicate-key]").count()), (Some(0), 1), "{key}");
    }
}

#[test]
fn a_property_that_is_unknown_or_missing_can_be_lowered_unless_it_is_misspelt() {
    let options = || Options::new().warn("unknown-property").warn("missing-property");
    let text = STRAY.replace("Compute, colour: red", "Database, properties: {colour: red}");
    let run = compile_with(&text, options().allow("unmatched-requirement"));
    assert_eq!(
        run.check(expect![[r#"
        main.yaml:4:5: warning[missing-property]: `tosca.nodes.Database` requires the property `name`
          help: set `name` under `properties`
        main.yaml:4:55: warning[unknown-property]: `tosca.nodes.Database` has no property `colour`
          help: the choices are `name`, `port`, `user`, `password`
    "#]])
            .at("/nodes/server/properties"),
        serde_json::json!({})
    );
    assert!(compile_with(&text.replace("colour", "nmae"), options()).0.ir().is_none());
}
