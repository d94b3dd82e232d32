//! `# toscac: allow CODE`.

use expect_test::expect;
use toscac::Options;

use crate::sandbox::{HOT, Sandbox};
use crate::support::{check, compile, compile_with};

#[test]
fn a_comment_holds_for_its_line_or_the_next_and_no_other() {
    check(
        "\
heat_template_version: 2021-04-16
description: a
description: b  # toscac: allow duplicate-key
# toscac: allow unknown-keyname, duplicate-key -- for our own tools

# More words.
outputs: {a: {value: 1}, a: {value: 1, owner: me}}
parameters: {b: {type: string, type: string}}
",
        expect![[r#"
            main.yaml:8:32: warning[duplicate-key]: `type` is written twice, and this one wins
              help: remove it here or on line 8
        "#]],
    );
}

#[test]
fn it_wins_over_deny_and_strict_whatever_the_line_ends() {
    let text = format!("\u{feff}{HOT}#toscac:allow unknown-keyname\nowner: me\n").replace('\n', "\r\n");
    compile_with(&text, Options::new().deny("unknown-keyname").strict(true)).clean().ir();
}

#[test]
fn it_silences_no_error_that_cannot_be_lowered() {
    check(
        &format!("{HOT}resources: {{a: {{type: My::A}}}}  # toscac: allow unknown-type"),
        expect![[r#"
        main.yaml:2:23: error[unknown-type]: no resource type is named `My::A`
          help: map it in the `resource_registry` of an environment (`-e`), or describe it with `--resource-types` (a comment cannot lower this error)
    "#]],
    );
}

#[test]
fn one_that_silences_nothing_warns() {
    check(
        "\
heat_template_version: 2021-04-16  # toscac: allow deprecated
description: a  # toscac: allow depreciated
outputs: {}  # toscac: ignore deprecated
resources: {}  # toscac: allow deprecated, unused-allow
# toscac: allow duplicate-key
",
        expect![[r#"
            main.yaml:1:52: warning[unused-allow]: there is no `deprecated` for this comment to silence
              help: remove it, or put it at the end of the line at fault or alone above that line
            main.yaml:2:33: warning[unused-allow]: no code is named `depreciated`
              help: did you mean `deprecated`?
            main.yaml:3:24: warning[unused-allow]: this comment allows nothing
              help: write `# toscac: allow CODE`, with commas between several codes
            main.yaml:5:17: warning[unused-allow]: there is no `duplicate-key` for this comment to silence
              help: remove it, or put it at the end of the line at fault or alone above that line
        "#]],
    );
}

#[test]
fn one_for_a_code_that_is_off_does_not_warn() {
    compile_with(&format!("{HOT}outputs: {{}}  # toscac: allow deprecated"), Options::new().allow("deprecated"))
        .clean();
}

#[test]
fn text_in_a_scalar_is_no_comment() {
    compile(
        "\
heat_template_version: 2021-04-16
description: a
description: |  # toscac: allow duplicate-key
  # toscac: allow deprecated
  echo  # toscac: allow deprecated
# toscac: allow duplicate-key
outputs: {a: {value: 1, value: 2}, b: {value: ' # toscac: allow deprecated'}}
resources: {a: {type: OS::Heat::Value, properties: {value: ' # toscac: allow deprecated'}}}
",
    )
    .check(expect![[""]]);
}

#[test]
fn in_a_folder_a_comment_is_idle_only_if_no_entry_needs_it() {
    let part = format!(
        "{HOT}parameters: {{old: {{type: boolean}}}}
resources:
  port:  # toscac: allow duplicate-key
    type: OS::Neutron::Port
    condition: {{get_param: old}}
    properties: {{network_id: private}}  # toscac: allow deprecated"
    );
    let user = |old: bool| format!("{HOT}resources: {{it: {{type: part.yaml, properties: {{old: {old}}}}}}}");
    let sandbox = Sandbox::with(&[("part.yaml", &part), ("a.yaml", &user(false)), ("b.yaml", &user(true))]);
    sandbox.run("check . --format short").check(0, expect![[r#"
        part.yaml:4:26: warning[unused-allow]: there is no `duplicate-key` for this comment to silence (remove it, or put it at the end of the line at fault or alone above that line)
        checked 2 entries: 0 errors, 1 warning
    "#]]);
    sandbox.run("check a.yaml").clean();
}
