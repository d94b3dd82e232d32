//! `check --fix`.

use expect_test::expect;

use crate::sandbox::{HOT, Sandbox};

const OLD: &str = "\
heat_template_version: 2021-04-16  # network_id
resources:
  é: {type: OS::Neutron::Port, properties: {name: '😀', \"network_id\" : private}}
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network_id: private   # the old name
      cidr: 10.0.0.0/24";

fn new() -> String {
    OLD.replace("\"network_id\"", "\"network\"").replace("network_id:", "network:")
}

/// What `--fix` makes of a text.
fn fixed(text: &str) -> String {
    let sandbox = Sandbox::with(&[("main.yaml", text)]);
    sandbox.run("check main.yaml --fix");
    sandbox.read("main.yaml")
}

#[test]
fn a_former_name_is_replaced_once_and_what_is_left_is_reported() {
    let sandbox = Sandbox::with(&[("main.yaml", &format!("{OLD}\noutput: {{}}"))]);
    sandbox.run("check . --fix --format short").check(
        1,
        expect![[r#"
        mended `main.yaml`
        main.yaml:9:1: error[unknown-keyname]: a template has no keyname `output` (did you mean `outputs`?)
        checked 1 entry: 1 error, 0 warnings
    "#]],
    );
    assert_eq!(sandbox.read("main.yaml"), format!("{}\noutput: {{}}", new()));
    assert!(!sandbox.run("check . --fix").stderr.contains("mended"));
}

#[test]
fn line_ends_and_encodings_stay() {
    let marked = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Saving<'_>; 4] = [
        &|text| text.replace('\n', "\r").into_bytes(),
        &|text| marked(text).into_bytes(),
        &|text| marked(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        &|text| marked(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for saved in forms {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("main.yaml", saved(OLD));
        sandbox.run("check main.yaml --fix --format json").clean();
        assert_eq!(std::fs::read(sandbox.path("main.yaml")).unwrap(), saved(&new()));
    }
}

#[test]
fn diff_prints_the_patch_and_changes_nothing() {
    let sandbox = Sandbox::with(&[("my stack/main.yaml", OLD)]);
    expect![[r#"
        --- "a/my stack/main.yaml"
        +++ "b/my stack/main.yaml"
        @@ -1,8 +1,8 @@
         heat_template_version: 2021-04-16  # network_id
         resources:
        -  é: {type: OS::Neutron::Port, properties: {name: '😀', "network_id" : private}}
        +  é: {type: OS::Neutron::Port, properties: {name: '😀', "network" : private}}
           subnet:
             type: OS::Neutron::Subnet
             properties:
        -      network_id: private   # the old name
        +      network: private   # the old name
               cidr: 10.0.0.0/24
        \ No newline at end of file
    "#]]
    .assert_eq(&sandbox.run("check . --fix --diff").stdout);
    assert_eq!(sandbox.read("my stack/main.yaml"), OLD);
}

#[test]
fn toscas_loose_scalars_are_written_as_they_are_read() {
    let text = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    db: {type: tosca.nodes.Database, properties: {name: 1.10}}
  inputs:
    size: {type: integer, required: no}
";
    assert_eq!(fixed(text), text.replace("1.10", "\"1.10\"").replace(": no}", ": false}"));
}

#[test]
fn nothing_is_mended_where_the_meaning_could_change() {
    let port = "type: OS::Neutron::Port, properties";
    for resources in [
        format!("a: {{{port}: {{network_id: a, network: b}}}}"),
        format!("a: {{{port}: {{network_id: a, network_id: b}}}}"),
        format!("a: {{{port}: {{netwrok: a}}}}"),
        format!("a: {{{port}: &shared {{network_id: a}}}}, b: {{type: OS::Heat::None, properties: *shared}}"),
        format!("a: {{{port}: {{<<: {{network_id: a}}, network_id: b}}}}"),
    ] {
        let text = format!("{HOT}resources: {{{resources}}}\n");
        assert_eq!(fixed(&text), text);
    }
}

#[test]
fn an_unsafe_mend_keeps_no_other_from_being_made() {
    let shared = "\n  a: {type: OS::Neutron::Port, properties: &it {network_id: a}}\noutputs: {a: {value: *it}}";
    assert_eq!(fixed(&format!("{OLD}{shared}")), format!("{}{shared}", new()));
}

#[test]
fn a_type_that_an_environment_of_the_tree_replaces_keeps_its_names() {
    let sandbox =
        Sandbox::with(&[("main.yaml", OLD), ("site.yaml", "resource_registry: {OS::Neutron::Port: My::Port}")]);
    sandbox.run("check . --fix");
    assert_eq!(sandbox.read("main.yaml"), OLD.replace("network_id:", "network:"));
}

#[test]
fn only_files_of_the_folder_are_rewritten_that_are_not_excluded_and_not_allowed() {
    let parts = "{a: {type: ../lib/a.yaml}, b: {type: vendor/b.yaml}, c: {type: c.yaml}}";
    let sandbox = Sandbox::with(&[("toscac.toml", "exclude = ['vendor/']")]);
    sandbox.write("app/main.yaml", format!("{HOT}resources: {parts}"));
    let files = ["lib/a.yaml", "app/vendor/b.yaml", "app/c.yaml"];
    files.iter().for_each(|file| sandbox.write(file, OLD));
    assert!(!sandbox.run("check app --fix --allow deprecated").stderr.contains("mended"));
    sandbox.run("check app --fix");
    assert_eq!(files.map(|file| sandbox.read(file)), [OLD, OLD, &new()]);
}

#[test]
fn a_pipe_is_refused() {
    Sandbox::with(&[]).run_with_input("check - --fix", OLD).check(
        2,
        expect![[r#"
        error: `--fix` rewrites files, and `-` is none
    "#]],
    );
}

#[test]
#[cfg(unix)]
fn a_link_stays_one_and_its_file_keeps_its_mode() {
    use std::fs::{Permissions, metadata, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::with(&[("real.yaml", OLD)]);
    set_permissions(sandbox.path("real.yaml"), Permissions::from_mode(0o750)).unwrap();
    symlink("real.yaml", sandbox.path("link.yaml")).unwrap();
    sandbox.run("check link.yaml --fix --format json").clean();
    assert!(sandbox.path("link.yaml").is_symlink());
    assert_eq!(sandbox.read("real.yaml"), new());
    assert_eq!(metadata(sandbox.path("real.yaml")).unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_patch_leaves_out_what_git_cannot_apply() {
    let sandbox = Sandbox::with(&[("a.yaml", OLD)]);
    sandbox.write("b.yaml", Vec::from_iter(format!("\u{feff}{OLD}").encode_utf16().flat_map(u16::to_le_bytes)));
    let ran = sandbox.run("check . --fix --diff");
    assert_eq!(ran.stdout, sandbox.run("check a.yaml --fix --diff").stdout);
    assert!(ran.stderr.starts_with("the patch leaves out `b.yaml`, which is UTF-16"), "{}", ran.stderr);
}

/// Only root can give a file away, and only others are kept from writing one.
#[cfg(unix)]
#[test]
fn a_file_keeps_its_owner_and_a_protected_one_its_faults() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let sandbox = Sandbox::with(&[("main.yaml", OLD)]);
    let file = sandbox.path("main.yaml");
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o444)).unwrap();
    let is_root = chown(&file, Some(1234), Some(5678)).is_ok();
    let ran = sandbox.run("check . --fix --baseline known.json --update-baseline");
    if is_root {
        let found = file.metadata().unwrap();
        assert_eq!((found.uid(), found.gid(), sandbox.read("main.yaml")), (1234, 5678, new()));
    } else if sandbox.read("main.yaml") == OLD {
        assert_eq!((ran.status, sandbox.path("known.json").exists()), (Some(2), false));
        assert!(sandbox.run("check . --fix").stderr.contains("warning[deprecated]"));
    }
}
