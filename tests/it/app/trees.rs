//! What `check` makes of a whole tree: environments, pairs, profiles, and files whose use is undecided.

use expect_test::expect;

use crate::sandbox::{HOT, Sandbox};

fn nesting(type_name: &str) -> String {
    format!("{HOT}resources: {{part: {{type: '{type_name}'}}}}\n")
}

#[test]
fn an_environment_is_checked_alone_from_a_file_or_a_pipe() {
    let environment = "parameter_default: {a: 1}\nresource_registry:\n  My::A: parts/a.yaml\n  My::B: parts/bb.yaml\n";
    let sandbox = Sandbox::with(&[("site.yaml", environment), ("parts/a.yaml", HOT), ("parts/b.yaml", HOT)]);
    sandbox.run("check site.yaml --format short").check(1, expect![[r#"
        site.yaml:1:1: error[unknown-keyname]: an environment has no keyname `parameter_default` (did you mean `parameter_defaults`?)
        site.yaml:4:10: error[unreadable-file]: there is no file `parts/bb.yaml` (did you mean `b.yaml`?)
    "#]]);
    sandbox.run_with_input("check - --format short", "parameters: {a: 1}\nevent_sinks: 3").check(1, expect![[r#"
        -:2:14: error[wrong-shape]: `event_sinks` must be a list, but this is an integer (put it in brackets, to make a list of one)
    "#]]);
    sandbox.run_with_input("check -", r#"{"parameters": {"a": 1}}"#).clean();
}

#[test]
fn no_value_of_an_environment_is_quoted() {
    let sandbox = Sandbox::with(&[("a.env", "parameters:\n  password: hunter2\n  password: hunter3\nparameter: 1\n")]);
    let told = sandbox.run("check a.env").stderr;
    assert!(told.contains("duplicate-key") && !told.contains("hunter"), "{told}");
}

#[test]
fn a_template_without_its_version_is_no_environment() {
    let sandbox = Sandbox::with(&[("a.yaml", "parameters: {}\nresources: {}\n")]);
    sandbox.run("check a.yaml --format short").check(1, expect![[r#"
        a.yaml:1:1: error[unknown-version]: the file does not say whether it is TOSCA or HOT (a template starts with `tosca_definitions_version` or `heat_template_version`)
    "#]]);
}

#[test]
fn a_search_takes_no_other_tools_file_for_an_environment() {
    Sandbox::with(&[
        ("registry.yaml", "resource_registry: {My::A: gone.yaml}"),
        ("environments/small.yaml", "parameters: [1]"),
        ("pipeline.yml", "parameters: [1]\nsteps: []"),
        ("main.env", "PORT=80\n"),
        ("roles.j2.yaml", "resource_registry:\n{% for role in roles %}"),
        ("main.yaml", HOT),
    ])
    .run("check . --format short")
    .check(1, expect![[r#"
        environments/small.yaml:1:13: error[wrong-shape]: `parameters` must be a map, but this is a list (write the entries without `- `)
        registry.yaml:1:28: error[unreadable-file]: there is no file `gone.yaml`
        checked 1 entry and 2 environments: 2 errors, 0 warnings
    "#]]);
}

#[test]
fn a_template_is_paired_with_the_environment_of_its_name_unless_it_is_given_one() {
    let sandbox = Sandbox::with(&[
        ("a.yaml", &nesting("My::A")),
        ("a.env", "resource_registry: {My::A: OS::Heat::None}\nparameters: {size: 1}"),
        ("b.yaml", &nesting("My::B")),
        ("b_env.yaml", "resource_registry: {My::B: OS::Heat::None, My::Unused: gone.yaml}"),
    ]);
    sandbox.run("check . --format short").check(
        1,
        expect![[r#"
        b_env.yaml:1:56: error[unreadable-file]: there is no file `gone.yaml`
        a.env:2:14: error[unknown-input]: no input is named `size`
        paired `a.yaml` with `a.env`
        paired `b.yaml` with `b_env.yaml`
        checked 2 entries and 2 environments: 2 errors, 0 warnings
    "#]],
    );
    sandbox.write("all.yaml", "resource_registry: {'My::*': OS::Heat::None}");
    sandbox.run("check . -e all.yaml --format short").check(
        1,
        expect![[r#"
        b_env.yaml:1:56: error[unreadable-file]: there is no file `gone.yaml`
        checked 2 entries and 3 environments: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn an_unknown_type_names_the_environments_that_map_it_the_nearest_first() {
    Sandbox::with(&[
        ("app/main.yaml", &nesting("My::A")),
        ("app/other.yaml", &nesting("Their::B")),
        ("all.yaml", "resource_registry: {My::A: OS::Heat::None, 'Their::*': OS::Heat::None}"),
        ("app/site.yaml", "resource_registry: {My::A: OS::Heat::None, Their::B: null}"),
    ])
    .run("check . --format short")
    .check(1, expect![[r#"
        app/main.yaml:2:26: error[unknown-type]: no resource type is named `My::A` (`app/site.yaml` and `all.yaml` map it; give one of them with `-e`, or under `environments` in `toscac.toml`)
        app/other.yaml:2:26: error[unknown-type]: no resource type is named `Their::B` (`all.yaml` maps it; give that file with `-e`, or under `environments` in `toscac.toml`)
        checked 2 entries and 2 environments: 2 errors, 0 warnings
    "#]]);
}

#[test]
fn a_fault_of_a_file_itself_fails_though_only_an_undecided_group_uses_it() {
    let main = format!(
        "{HOT}parameters: {{size: {{type: number}}}}
resources:
  all:
    type: OS::Heat::ResourceGroup
    properties: {{count: {{get_param: size}}, resource_def: {{type: member.yaml, properties: {{shared: maybe}}}}}}"
    );
    let member = format!(
        "{HOT}parameters: {{shared: {{type: string}}}}
resources:
  own: {{type: My::Net, properties: {{nmae: private}}}}
  passed: {{type: My::Net, properties: {{shared: {{get_param: shared}}}}}}"
    );
    let environment = "resource_registry: {My::Net: OS::Neutron::Net}";
    let sandbox = Sandbox::with(&[("main.yaml", &main), ("member.yaml", &member), ("main.env", environment)]);
    sandbox.run("check . --format short").check(1, expect![[r#"
        member.yaml:4:37: error[unknown-property]: resource `own`: `OS::Neutron::Net` has no property `nmae` (did you mean `name`?)
        member.yaml:5:48: warning[type-mismatch]: property `shared` of `passed`: expected a boolean, but found a string, `maybe`
        paired `main.yaml` with `main.env`
        checked 1 entry and 1 environment: 1 error, 1 warning
    "#]]);
    assert_eq!(sandbox.run("check main.yaml -e main.env").status, Some(0));
}

#[test]
fn the_nearest_profile_of_a_folder_is_found_and_an_include_folder_wins() {
    let profile =
        |name: &str| format!("tosca_definitions_version: tosca_2_0\nprofile: shop\nnode_types: {{{name}: {{}}}}");
    let service = |name: &str| {
        let imports = "tosca_definitions_version: tosca_2_0\nimports: [{profile: shop}]";
        format!("{imports}\nservice_template: {{node_templates: {{it: {{type: {name}}}}}}}")
    };
    let sandbox = Sandbox::with(&[
        ("a/main.yaml", &service("A")),
        ("a/profiles/shop.yaml", &profile("A")),
        ("b/main.yaml", &service("B")),
        ("b/shop.yaml", &profile("B")),
    ]);
    sandbox.run("check . --format short").check(
        0,
        expect![[r#"
        a/main.yaml:2:21: warning[duplicate-name]: several files declare the profile `shop` (`a/profiles/shop.yaml` is taken, and not `b/shop.yaml`; choose with `-I DIR`, or with `include` in `toscac.toml`)
        b/main.yaml:2:21: warning[duplicate-name]: several files declare the profile `shop` (`b/shop.yaml` is taken, and not `a/profiles/shop.yaml`; choose with `-I DIR`, or with `include` in `toscac.toml`)
        checked 2 entries: 0 errors, 2 warnings
    "#]],
    );
    sandbox.run("check . -I b --format short").check(
        1,
        expect![[r#"
        a/main.yaml:3:48: error[unknown-type]: no node type is named `A` (did you mean `B`?)
        checked 3 entries: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn a_wrapper_of_the_type_that_it_provides_passes_as_an_entry() {
    let sandbox = Sandbox::with(&[
        ("wrapper.yaml", &nesting("OS::Heat::None")),
        ("site.yaml", "resource_registry: {OS::Heat::None: wrapper.yaml}"),
    ]);
    sandbox.run("check . -e site.yaml --format json").clean();
}

#[test]
fn the_secrets_of_a_paired_environment_are_checked_without_a_word_on_withholding_them() {
    let main = format!("{HOT}parameters: {{word: {{type: string, hidden: true, constraints: [length: {{min: 8}}]}}}}");
    let sandbox = Sandbox::with(&[("main.yaml", &main), ("main.env", "parameters: {word: short}")]);
    sandbox.run("check . --format short").check(
        1,
        expect![[r#"
        main.env:1:20: error[constraint-violated]: input `word`: `***` must have a length of at least 8
        paired `main.yaml` with `main.env`
        checked 1 entry and 1 environment: 1 error, 0 warnings
    "#]],
    );
}

#[test]
fn a_faulty_output_that_no_parent_reads_fails_a_folder() {
    let part = format!("{HOT}outputs: {{id: {{value: {{get_resource: removed}}}}}}");
    let sandbox = Sandbox::with(&[("main.yaml", &nesting("part.yaml")), ("part.yaml", &part)]);
    assert_eq!(["check main.yaml", "check ."].map(|command| sandbox.run(command).status), [Some(0), Some(1)]);
}

#[test]
fn an_archive_that_holds_an_environment_is_none() {
    let mut archive = tar::Builder::new(Vec::new());
    let (mut header, text) = (tar::Header::new_gnu(), "# For the lab.\nparameter_defaults: {}\n");
    header.set_size(text.len() as u64);
    archive.append_data(&mut header, "lab.env", text.as_bytes()).unwrap();
    let sandbox = Sandbox::with(&[]);
    sandbox.write("package.csar", archive.into_inner().unwrap());
    assert!(sandbox.run("check package.csar --format short").stderr.contains("error[bad-csar]"));
}

#[test]
fn a_default_is_unused_only_if_no_entry_with_its_environment_declares_it() {
    let declaring = |name: &str| format!("{HOT}parameters: {{{name}: {{type: string}}}}");
    let sandbox = Sandbox::with(&[
        ("toscac.toml", "[[entry]]\npath = '[ab].yaml'\nenvironments = ['site.yaml']"),
        ("site.yaml", "parameter_defaults: {flavor: x, image: x, zone: x}"),
        ("a.yaml", &declaring("flavor")),
        ("b.yaml", &declaring("image")),
        ("c.yaml", &declaring("zone")),
        ("c.env", "parameter_defaults: {zone: x, image: x}"),
    ]);
    sandbox.run("check . --format short").check(0, expect![[r#"
        site.yaml:1:43: warning[unused-default]: no template in use declares a parameter `zone` (Heat ignores such a default; for a shared environment, pass `--allow unused-default`)
        c.env:1:31: warning[unused-default]: no template in use declares a parameter `image` (Heat ignores such a default; for a shared environment, pass `--allow unused-default`)
        paired `c.yaml` with `c.env`
        checked 3 entries and 2 environments: 0 errors, 2 warnings
    "#]]);
}
