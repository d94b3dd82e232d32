//! Heat's environments: the registry, merging, unused defaults and secrets.

use expect_test::expect;
use serde_json::{Value, json};
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::{Run, compile_files};

const USER: &str = "\
heat_template_version: wallaby
resources: {r: {type: 'A::B'}}
outputs: {o: {value: {get_attr: [r, o]}}}
";
const X: &str = "heat_template_version: wallaby\noutputs: {o: {value: from x}}";
const Y: &str = "heat_template_version: wallaby\noutputs: {o: {value: from y}}";

/// Compiles the first file, with each file in `env/` as an environment.
fn run(files: &[(&str, &str)]) -> Run {
    let environments = files.iter().map(|(name, _)| *name).filter(|name| name.starts_with("env/"));
    compile_files(files, environments.fold(Options::new().defaults(true), Options::environment))
}

fn with_registries(first: &str, second: &str) -> Run {
    let [first, second] = [first, second].map(|registry| format!("resource_registry: {{{registry}}}"));
    run(&[("main.yaml", USER), ("env/1", &first), ("env/2", &second), ("x.yaml", X), ("y.yaml", Y)])
}

fn provided(first: &str, second: &str) -> Value {
    with_registries(first, second).clean().at("/outputs/o/value")
}

fn declaring(parameters: &str) -> String {
    format!("heat_template_version: wallaby\nparameters: {{{parameters}}}\noutputs: {{o: {{value: {{get_param: p}}}}}}")
}

#[test]
fn a_later_mapping_wins_and_a_resources_own_wins_over_both() {
    assert_eq!(provided("'A::B': ../x.yaml", "'A::B': ../y.yaml"), "from y");
    assert_eq!(provided("resources: {r: {'A::B': ../x.yaml}}", "'A::B': ../y.yaml"), "from x");
    assert_eq!(provided("base_url: .., 'A::B': x.yaml", ""), "from x");
}

#[test]
fn a_wildcard_comes_first_if_it_leads_to_something() {
    assert_eq!(provided("'A::B': ../x.yaml", "'A::*': 'C::*', 'C::B': ../y.yaml"), "from y");
    assert_eq!(provided("'A::B': ../x.yaml", "'A::*': 'C::*'"), "from x");
    assert_eq!(provided("'A::*': 'OS::Heat::None'", ""), Value::Null);
}

#[test]
fn null_removes_mappings() {
    with_registries("'A::B': ../x.yaml", "'A::*': null").check(expect![[r#"
        main.yaml:2:23: error[unknown-type]: no resource type is named `A::B`
          help: map it in the `resource_registry` of an environment (`-e`), or describe it with `--resource-types`
    "#]]);
}

#[test]
fn aliases_that_never_end_are_an_error() {
    with_registries("'A::B': 'A::C', 'A::C': 'A::B'", "").check(expect![[r#"
        env/1:1:29: error[unknown-type]: this mapping leads back to itself
          help: map the type to a template, or to a type that exists
    "#]]);
    with_registries("'A::*': 'A::A*'", "").check(expect![[r#"
        env/1:1:29: error[unknown-type]: this mapping leads back to itself
          help: map the type to a template, or to a type that exists
    "#]]);
}

#[test]
fn what_is_wrong_in_a_registry_is_reported_there() {
    with_registries("'A::B': ../z.yaml, 'A::C': ../w.yaml", "resources: {r: {hooks: [pre-crate]}}").check(expect![[
        r#"
            env/1:1:29: error[unreadable-file]: there is no file `z.yaml`
              help: did you mean `x.yaml`?
            env/1:1:48: warning[unreadable-file]: there is no file `w.yaml`
              help: did you mean `x.yaml`?
            env/2:1:45: error[wrong-shape]: there is no hook `pre-crate`
              help: did you mean `pre-create`?
        "#
    ]]);
}

#[test]
fn one_file_may_get_other_providers_in_another_place() {
    let main = "\
heat_template_version: wallaby
resources: {one: {type: user.yaml}, two: {type: user.yaml}}
outputs: {o: {value: [{get_attr: [one, o]}, {get_attr: [two, o]}]}}
";
    let registry = "resource_registry: {'A::B': ../x.yaml, resources: {'t*': {r: {'A::B': ../y.yaml}}}}";
    let run = run(&[("main.yaml", main), ("user.yaml", USER), ("env/1", registry), ("x.yaml", X), ("y.yaml", Y)]);
    assert_eq!(run.clean().at("/outputs/o/value"), json!(["from x", "from y"]));
}

#[test]
fn resolve_copies_no_member_that_the_registry_may_give_another_file() {
    let main = "\
heat_template_version: wallaby
parameters: {size: {type: number}}
resources:
  g: {type: 'OS::Heat::ResourceGroup', properties: {count: {get_param: size}, resource_def: {type: MEMBER}}}
outputs: {o: {value: {get_attr: [g, o]}}}
";
    for (member, entry) in [("'A::B'", "'1': {'A::B': ../y.yaml}"), ("user.yaml", "'[1-9]': {r: {'A::B': ../y.yaml}}")]
    {
        let main = main.replace("MEMBER", member);
        let registry = format!("resource_registry: {{'A::B': ../x.yaml, resources: {{g: {{{entry}}}}}}}");
        let files = [("main.yaml", &*main), ("env/1", &registry), ("user.yaml", USER), ("x.yaml", X), ("y.yaml", Y)];
        let sized = |size| Options::new().input("size", size);
        let early = compile_files(&files, sized("2").environment("env/1"));
        assert_eq!(early.clean().at("/outputs/o/value"), json!(["from x", "from y"]));
        let open = run(&files).resolve(Options::new());
        assert_eq!(open.resolve(sized("1")).clean().at("/outputs/o/value"), json!(["from x"]));
        open.resolve(sized("2")).check(expect![[r#"
            main.yaml:4:3: error[broken-assumption]: with these inputs, `g` needs other files than the IR was compiled from
              help: give these inputs to `compile`
        "#]]);
    }
}

#[test]
fn a_template_may_wrap_the_type_that_it_replaces_if_it_can_stand_in() {
    let user = "heat_template_version: wallaby\nresources: {r: {type: 'OS::Heat::RandomString'}}\n";
    let replaced_by = |wrapper: &str| {
        let registry = "resource_registry: {'OS::Heat::RandomString': ../wrapper.yaml}";
        run(&[("main.yaml", user), ("env/1", registry), ("wrapper.yaml", &format!("{user}{wrapper}"))])
    };
    assert_eq!(replaced_by("outputs: {value: {value: 1}}").clean().at("/nodes/r/nested/nodes/r").get("nested"), None);
    replaced_by("parameters: {length: {type: string, default: a}}").check(expect![[r#"
        main.yaml:2:13: error[bad-provider]: the template that replaces `OS::Heat::RandomString` has no output for `value`
          help: add an output for each attribute of the type
          via: main.yaml:2:13: nested in `r`
        wrapper.yaml:3:14: error[bad-provider]: the template that replaces `OS::Heat::RandomString` must give `length` the type `number`
          via: main.yaml:2:13: nested in `r`
    "#]]);
}

#[test]
fn a_template_that_provides_its_own_resource_is_recursive() {
    run(&[("main.yaml", USER), ("env/1", "resource_registry: {'A::B': ../user.yaml}"), ("user.yaml", USER)]).check(
        expect![[r#"
            user.yaml:2:13: error[recursive-template]: `user.yaml` is nested in itself
              help: give this node, or one of those that lead to it, another type
              via: main.yaml:2:13: nested in `r`
        "#]],
    );
}

#[test]
fn the_old_names_of_heats_default_environment_work() {
    let main = "heat_template_version: wallaby\nresources: {r: {type: 'OS::Quantum::Net'}}";
    assert_eq!(run(&[("main.yaml", main)]).clean().at("/nodes/r/provider"), "OS::Neutron::Net");
}

#[test]
fn values_merge_by_the_type_that_a_nested_template_declares() {
    let merged = |type_name: &str, strategy: &str, first: &str, second: &str| {
        let first = format!(
            "resource_registry: {{'A::B': ../n.yaml}}\nparameter_merge_strategies: {{p: {strategy}}}\n\
             parameter_defaults: {{p: {first}}}"
        );
        let (second, nested) = (format!("parameter_defaults: {{p: {second}}}"), format!("p: {{type: {type_name}}}"));
        run(&[("main.yaml", USER), ("env/1", &first), ("env/2", &second), ("n.yaml", &declaring(&nested))])
    };
    let value = |run: Run| run.clean().at("/outputs/o/value");
    assert_eq!(value(merged("string", "merge", "a", "b")), "ab");
    assert_eq!(value(merged("comma_delimited_list", "merge", "a", "b")), json!(["a", "b"]));
    assert_eq!(value(merged("json", "merge", "{a: [1], b: 1}", "{a: [2]}")), json!({"a": [2], "b": 1}));
    assert_eq!(
        value(merged("json", "deep_merge", "{a: [1], s: x}", "{a: [2], s: z}")),
        json!({"a": [1, 2], "s": "xz"})
    );
    assert_eq!(value(merged("json", "merge", "{}", "{a: null}")), json!({"a": null}));
    merged("boolean", "merge", "true", "false").check(expect![[r#"
        env/2:1:22: error[bad-merge]: the values of `p` cannot be merged
          help: only two strings, lists or maps can be; use the strategy `overwrite`
          note: env/1:3:22: it is first set here
    "#]]);
}

#[test]
fn a_strategy_cannot_change_once_a_parameter_is_set() {
    let later = "parameter_merge_strategies: {p: merge}\nparameters: {p: b}";
    run(&[("main.yaml", &declaring("p: {type: string}")), ("env/1", "parameters: {p: a}"), ("env/2", later)]).check(
        expect![[r#"
            env/2:2:14: error[bad-merge]: the strategy for `p` is `merge` here, but was `overwrite` before
              help: give the strategy in the first environment that sets the parameter
              note: env/1:1:14: it is first set here
        "#]],
    );
}

#[test]
fn a_strategy_holds_for_both_sections() {
    let first = "parameter_merge_strategies: {p: merge}\nparameters: {p: a}\nresource_registry: {'A::B': ../n.yaml}";
    let (main, nested) = (format!("{USER}parameters: {{p: {{type: string}}}}"), declaring("p: {type: string}"));
    let later = [("env/2", "parameter_defaults: {p: b}"), ("env/3", "parameter_defaults: {p: c}")];
    let files = [[("main.yaml", &*main), ("n.yaml", &nested), ("env/1", first)].as_slice(), &later].concat();
    assert_eq!(run(&files).clean().at("/outputs/o/value"), "bc");
}

#[test]
fn an_empty_section_may_have_any_shape() {
    run(&[("main.yaml", X), ("env/1", "parameters: []\nresource_registry: ''")]).clean();
}

#[test]
fn many_unused_defaults_make_one_warning_beside_the_likely_slips() {
    let main = declaring("p: {type: string, default: a}, time_zone: {type: string, default: UTC}");
    let defaults = "parameter_defaults:\n  alpha: 1\n  beta: 1\n  timezone: CET\n  gamma: 1\n";
    run(&[("main.yaml", &main), ("env/1", defaults)]).check(expect![[r#"
        env/1:2:3: warning[unused-default]: no template in use declares `alpha`, `beta`, `gamma`
          help: Heat ignores such a default; for a shared environment, pass `--allow unused-default`
        env/1:4:3: warning[unused-default]: no template in use declares a parameter `timezone`
          help: did you mean `time_zone`?
    "#]]);
}

#[test]
fn a_template_that_is_left_out_still_declares_its_parameters() {
    let main = "heat_template_version: wallaby\nresources: {r: {type: n.yaml, condition: false}}";
    run(&[("main.yaml", main), ("n.yaml", &declaring("p: {type: json}")), ("env/1", "parameter_defaults: {p: {}}")])
        .clean();
}

#[test]
fn no_quoted_line_shows_a_secret() {
    let main = "\
heat_template_version: wallaby
parameters:
  own: {type: string, hidden: true, default: hunter1, lable: x}
resources:
  one: {type: n.yaml, properties: {key: hunter2}, metdata: {}}
  two: {type: n.yaml, properties: {kye: hunter3}}
  all: {type: 'OS::Heat::ResourceGroup', properties: {resource_def: {type: n.yaml, properties: {key: hunter4}}, cuont: 1}}
";
    let nested = "heat_template_version: wallaby\nparameters: {key: {type: string, hidden: true}}";
    let environment = "parameter_defaults: {key: hunter5, kee: hunter6}\nparameters: {own: hunter7, onw: hunter8}";
    let sandbox = Sandbox::with(&[("main.yaml", main), ("n.yaml", nested), ("env.yaml", environment)]);
    let stderr = sandbox.run("check main.yaml -e env.yaml").stderr;
    for quoted in ["lable: x", "metdata: {}", "{kye:", "cuont: 1", "kee:", "onw:"] {
        assert!(stderr.contains(quoted), "{quoted} is not in {stderr}");
    }
    assert!(!stderr.contains("hunter"), "{stderr}");
}

#[test]
fn a_default_from_an_environment_keeps_the_plain_constraints_of_a_parameter_that_is_passed() {
    let main = "heat_template_version: wallaby\nresources: {r: {type: n.yaml, properties: {p: 192.0.2.1}}}";
    let nested = declaring("p: {type: string, constraints: [length: {min: 2}, custom_constraint: ip_addr]}");
    let with = |environment| run(&[("main.yaml", main), ("n.yaml", &nested), ("env/1", environment)]);
    with("parameter_defaults: {p: no address}").clean();
    with("parameter_defaults: {p: x}").check(expect![[r#"
        env/1:1:25: error[constraint-violated]: the default of input `p`: `x` must have a length of at least 2
          note: n.yaml:2:54: the rule is here
          via: main.yaml:2:13: nested in `r`
    "#]]);
}

#[test]
fn lists_in_text_are_joined_as_text_and_by_the_type_that_is_sent_last() {
    let merged = |registry: &str, second: &str| {
        let first = format!(
            "resource_registry: {{{registry}}}\nparameter_merge_strategies: {{p: merge}}\nparameter_defaults: {{p: a}}"
        );
        let second = format!("parameter_defaults: {{p: '{second}'}}");
        let [list, text] = ["p: {type: comma_delimited_list}", "p: {type: string}"].map(declaring);
        let files = [("main.yaml", USER), ("env/1", &first), ("env/2", &second), ("l.yaml", &list), ("t.yaml", &text)];
        run(&files).clean().at("/outputs/o/value")
    };
    assert_eq!(merged("'A::B': ../l.yaml", ""), json!(["a", ""]));
    assert_eq!(merged("'A::B': ../l.yaml, 'A::C': ../t.yaml", "b"), json!(["ab"]));
    assert_eq!(merged("'A::C': ../t.yaml, 'A::B': ../l.yaml", "b"), json!(["a", "b"]));
}

#[test]
fn the_strategy_of_a_default_that_nothing_declares_may_change() {
    let later = "parameter_merge_strategies: {p: merge}\nparameter_defaults: {p: b}";
    run(&[("main.yaml", X), ("env/1", "parameter_defaults: {p: a}"), ("env/2", later)]).check(expect![[r#"
        env/2:2:22: warning[unused-default]: no template in use declares a parameter `p`
          help: Heat ignores such a default; for a shared environment, pass `--allow unused-default`
    "#]]);
}

#[test]
fn event_sinks_and_encrypted_names_must_exist() {
    let environment = "\
encrypted_param_names: [p, pp]
event_sinks: [{type: zaqar-queue, target: q, ttl: 60}, {type: mail, to: me}, {type: zaqar-queue}]";
    run(&[("main.yaml", &declaring("p: {type: string, default: a}")), ("env/1", environment)]).check(expect![[r#"
        env/1:1:28: error[unknown-input]: no parameter is named `pp`
          help: did you mean `p`?
        env/1:2:63: error[unknown-type]: Heat has no event sink of type `mail`
          help: write `{type: zaqar-queue, target: QUEUE}`
        env/1:2:78: error[missing-keyname]: an event sink needs `target`
          help: add `target` with a name
    "#]]);
}
