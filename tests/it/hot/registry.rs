//! Which provider the registry gives a resource, and what a template must offer to replace another.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::Options;

use crate::support::{Run, compile_files};

const HOT: &str = "heat_template_version: wallaby\n";

/// Compiles the first template with one environment. `x.yaml` and `y.yaml` give their letter as the output `o`.
fn run(templates: &[(&str, &str)], environment: &str) -> Run {
    let letters = [("x.yaml", "outputs: {o: {value: x}}"), ("y.yaml", "outputs: {o: {value: y}}")];
    let texts = Vec::from_iter(templates.iter().chain(&letters).map(|(name, body)| (*name, format!("{HOT}{body}"))));
    let files = Vec::from_iter(texts.iter().map(|(name, text)| (*name, text.as_str())).chain([("env", environment)]));
    compile_files(&files, Options::new().defaults(true).environment("env"))
}

fn using(name: &str, type_name: &str) -> String {
    format!("resources: {{'{name}': {{type: '{type_name}'}}}}\noutputs: {{o: {{value: {{get_attr: ['{name}', o]}}}}}}")
}

fn registry(entries: &str) -> String {
    format!("resource_registry: {{{entries}}}")
}

/// What provides `disk` inside `web`, where the registry's `resources` are these.
fn disk_of_web(resources: &str) -> Value {
    let (main, server) = (using("web", "server.yaml"), using("disk", "A::B"));
    let environment = registry(&format!("'A::B': x.yaml, resources: {{{resources}}}"));
    run(&[("main.yaml", &main), ("server.yaml", &server)], &environment).clean().at("/outputs/o/value")
}

#[test]
fn a_resources_name_wins_over_patterns_and_a_later_pattern_over_an_earlier() {
    let (x, y) = ("{disk: {'A::B': x.yaml}}", "{disk: {'A::B': y.yaml}}");
    assert_eq!(disk_of_web(&format!("web: {y}, '*': {x}")), "y");
    assert_eq!(disk_of_web(&format!("'w*': {x}, '*b': {y}")), "y");
}

#[test]
fn the_stronger_entry_replaces_the_weaker_whole_unless_it_is_empty() {
    let weaker = "'*': {disk: {'A::B': y.yaml}}";
    assert_eq!(disk_of_web(&format!("{weaker}, web: {{disk: {{hooks: pre-create}}}}")), "x");
    assert_eq!(disk_of_web(&format!("{weaker}, web: {{other: {{hooks: pre-create}}}}")), "y");
    assert_eq!(disk_of_web(&format!("{weaker}, web: {{disk: {{}}}}")), "y");
}

#[test]
fn a_pattern_is_one_of_fnmatch() {
    let patterns = ["w**", "**b", "[]w]e?", "[!a-v]eb", "w[eb", "W*"];
    let found = patterns.map(|pattern| disk_of_web(&format!("'{pattern}': {{disk: {{'A::B': y.yaml}}}}")));
    assert_eq!(found, ["y", "y", "y", "y", "x", "x"]);
    assert_eq!(disk_of_web("web: {'d*': {'A::B': y.yaml}}"), "x");
}

#[test]
fn a_type_and_the_wildcards_that_cover_it_are_tried_in_the_order_of_their_names() {
    let provided = |wildcard: &str| {
        let environment = registry(&format!("'A::B': x.yaml, '{wildcard}': 'C::D', 'C::D': y.yaml"));
        run(&[("main.yaml", &using("r", "A::B"))], &environment).clean().at("/outputs/o/value")
    };
    assert_eq!(["A::*", "A::B*"].map(provided), ["y", "x"]);
}

#[test]
fn a_bare_wildcard_covers_files_too() {
    let provided =
        |entries| run(&[("main.yaml", &using("r", "x.yaml"))], &registry(entries)).clean().at("/outputs/o/value");
    assert_eq!(provided("'*': 'OS::Heat::None'"), Value::Null);
    assert_eq!(provided("'x*': 'OS::Heat::None'"), "x");
}

#[test]
fn a_value_without_colons_is_a_file_to_the_client() {
    run(&[("main.yaml", &using("r", "A::B"))], &registry("'A::B': Other, Other: x.yaml, 'A::C': gone.yml")).check(
        expect![[r#"
            env:1:29: error[unreadable-file]: there is no file `Other`
              help: Heat's client takes a value without `::` for a file
            env:1:59: warning[unreadable-file]: there is no file `gone.yml`
              help: Heat's client takes a value without `::` for a file
        "#]],
    );
}

#[test]
fn a_resources_own_template_must_stand_in_for_that_of_its_type() {
    let usual = "parameters: {size: {type: number}}\noutputs: {o: {value: 1}, address: {value: 2}}";
    let environment = registry("'A::B': usual.yaml, resources: {r: {'A::B': x.yaml}}");
    run(&[("main.yaml", &using("r", "A::B")), ("usual.yaml", usual)], &environment).check(expect![[r#"
        main.yaml:2:13: error[bad-provider]: the template that replaces `usual.yaml` lacks the parameter `size`
          help: the type requires it
          via: main.yaml:2:13: nested in `r`
        main.yaml:2:13: error[bad-provider]: the template that replaces `usual.yaml` has no output for `address`
          help: add an output for each attribute of the type
          via: main.yaml:2:13: nested in `r`
    "#]]);
}

#[test]
fn a_members_template_must_stand_in_for_the_built_in_type() {
    let main = "resources: {g: {type: 'OS::Heat::ResourceGroup', properties: {count: 2, resource_def: {type: 'OS::Heat::RandomString'}}}}";
    run(&[("main.yaml", main)], &registry("'OS::Heat::RandomString': x.yaml")).check(expect![[r#"
        main.yaml:2:94: error[bad-provider]: the template that replaces `OS::Heat::RandomString` has no output for `value`
          help: add an output for each attribute of the type
          via: main.yaml:2:94: nested in `0`
          via: main.yaml:2:13: nested in `g`
    "#]]);
}

#[test]
fn an_entry_for_a_member_named_by_a_pattern_maps_none_at_either_stage() {
    let main = "\
parameters: {size: {type: number}}
resources: {g: {type: 'OS::Heat::ResourceGroup', properties: {count: {get_param: size}, resource_def: {type: 'A::B'}}}}
outputs: {o: {value: {get_attr: [g, o]}}}
";
    let open = run(&[("main.yaml", main)], &registry("'A::B': x.yaml, resources: {g: {'*': {'A::B': y.yaml}}}"));
    assert_eq!(open.resolve(Options::new().input("size", "2")).clean().at("/outputs/o/value"), json!(["x", "x"]));
}

const TREE: &str = "\
parameters: {deeper: {type: boolean, default: false}}
resources: {below: {type: BELOW, condition: {get_param: deeper}}}
outputs: {o: {value: {if: [{get_param: deeper}, [{get_attr: [below, o]}], leaf]}}}
";

#[test]
fn a_template_may_nest_itself_if_a_condition_ends_that() {
    let main = "resources: {top: {type: 'A::Branch', properties: {deeper: true}}}\noutputs: {o: {value: {get_attr: [top, o]}}}";
    let grown = |tree: String| {
        run(&[("main.yaml", main), ("tree.yaml", &tree)], &registry("'A::Branch': tree.yaml, 'A::Leaf': tree.yaml"))
    };
    for below in ["'A::Leaf'", "tree.yaml"] {
        assert_eq!(grown(TREE.replace("BELOW", below)).clean().at("/outputs/o/value"), json!(["leaf"]));
    }
    grown(TREE.replace("BELOW", "tree.yaml").replace("false", "true")).check(expect![[r#"
        tree.yaml:3:13: error[recursive-template]: `tree.yaml` is nested in itself
          help: no condition ends that within 10 rounds
    "#]]);
}
