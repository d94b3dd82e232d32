//! The language server's life, and the diagnostics that it keeps current.

use expect_test::expect;
use serde_json::{Value, json};

use crate::app::lsp_client::Editor;
use crate::sandbox::HOT;

fn hot(rest: &str) -> String {
    format!("{HOT}{rest}\n")
}

#[test]
fn diagnostics_follow_the_text_and_go_when_it_is_mended_or_closed() {
    let mut editor = Editor::with(&[]);
    editor.open("new.yaml", &hot("output: {}")).shows(expect![[r#"
        new.yaml 1:0-1:6 unknown-keyname: a template has no keyname `output`
        help: did you mean `outputs`?
    "#]]);
    editor.replace("new.yaml", &hot("outputs: {}")).shows(expect![""]);
    editor.replace("new.yaml", &hot("outputs: [")).shows(expect![[r#"
        new.yaml 2:0-2:0 yaml-syntax: a value was expected here
        help: look for a stray comma, or a bracket that is not closed
    "#]]);
    editor.did("Close", "new.yaml").shows(expect![""]);
}

#[test]
fn positions_count_utf_16_units_in_lines_that_end_in_crlf() {
    let mut editor = Editor::with(&[]);
    let text = hot("outputs: {'😀é': {value: {get_param: a}}}").replace('\n', "\r\n");
    editor.open("main.yaml", &text).shows(expect![[r#"
        main.yaml 1:37-1:38 unknown-input: no parameter is named `a`
        help: declare it under `parameters`
    "#]]);
    let range = json!({"start": {"line": 1, "character": 37}, "end": {"line": 1, "character": 38}});
    editor.change("main.yaml", json!({"range": range, "text": "OS::stack_id"})).shows(expect![""]);
}

#[test]
fn an_unsaved_edit_to_a_nested_template_updates_a_parent_that_is_not_open() {
    let child = hot("parameters: {size: {type: number}}");
    let parent = hot("resources: {a: {type: é child.yaml, properties: {size: 1}}}");
    let mut editor = Editor::with(&[("a b/main.yaml", &parent), ("a b/é child.yaml", &child)]);
    let uri = "a%20b/%c3%a9%20child.yaml";
    editor.open(uri, &child).shows(expect![""]);
    editor.replace(uri, &child.replace("size", "sizes")).shows(expect![[r#"
        a%20b/main.yaml 1:49-1:53 unknown-property: resource `a`: the nested template has no parameter `size`
        help: did you mean `sizes`?
    "#]]);
    editor.did("Close", uri).shows(expect![""]);
}

#[test]
fn an_imported_file_is_checked_through_its_importer_even_if_neither_is_saved() {
    let version = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
    let mut editor = Editor::with(&[]);
    let main = format!("{version}imports: [types.yaml]\nnode_types: {{Base: {{}}}}\n");
    editor.open("main.yaml", &main).shows(expect![[r#"
        main.yaml 1:10-1:20 unreadable-file: there is no file `types.yaml`
    "#]]);
    editor.open("types.yaml", &format!("{version}node_types: {{Web: {{derived_from: Base}}}}\n")).shows(expect![[r#"
        types.yaml 1:33-1:37 unimported-type: `Base` is declared in a file that this one does not import
        help: import `main.yaml`
    "#]]);
}

#[test]
fn every_parent_follows_an_edit_and_their_shared_fault_is_shown_once() {
    let child = hot("parameters: {size: {type: number, default: 1}}");
    let mut editor = Editor::with(&[("child.yaml", &child)]);
    for number in 10..30 {
        let properties = if number == 29 { "{size: 1}" } else { "{}" };
        let parent = hot(&format!("resources: {{a: {{type: child.yaml, properties: {properties}}}}}"));
        editor.sandbox.write(&format!("{number}.yaml"), parent);
    }
    editor.open("child.yaml", &child).shows(expect![""]);
    editor.replace("child.yaml", &(child.replace("size", "sizes") + "output: {}"));
    // Each question gives the server a turn at the parents that are left.
    (10..30).for_each(|_| drop(editor.diagnostics()));
    editor.shows(expect![[r#"
        29.yaml 1:47-1:51 unknown-property: resource `a`: the nested template has no parameter `size`
        help: did you mean `sizes`?
        child.yaml 2:0-2:6 unknown-keyname: a template has no keyname `output`
        help: did you mean `outputs`?
    "#]]);
}

#[test]
fn a_profile_is_checked_through_a_service_that_imports_it_by_name() {
    let profile = "tosca_definitions_version: tosca_2_0\nprofile: org.example:1.0\nnode_types: {Web: {}}\n";
    let service = "\
tosca_definitions_version: tosca_2_0
imports: [profile: 'org.example:1.0']
service_template: {node_templates: {web: {type: Web}}}
";
    let mut editor = Editor::with(&[("toscac.toml", "include = ['lib']"), ("lib/types.yaml", profile)]);
    let utf_16 = Vec::from_iter(format!("\u{feff}{service}").encode_utf16().flat_map(u16::to_le_bytes));
    editor.sandbox.write("main.yaml", utf_16);
    editor.open("lib/types.yaml", &profile.replace("Web", "Webs")).shows(expect![[r#"
        main.yaml 2:48-2:51 unknown-type: no node type is named `Web`
        help: did you mean `Webs`?
    "#]]);
}

#[test]
fn a_project_s_entries_check_the_environments_and_templates_that_they_reach() {
    let (environment, server) =
        ("resource_registry: {My::Server: server.yaml}\n", hot("resources: {a: {type: My::Disk}}"));
    let mut editor = Editor::with(&[
        ("toscac.toml", "[[entry]]\npath = 'main.yaml'\nenvironments = ['env.yaml']\n"),
        ("main.yaml", &hot("resources: {a: {type: My::Server}}")),
        ("env.yaml", environment),
        ("server.yaml", &server),
    ]);
    editor.open("server.yaml", &server).shows(expect![[r#"
        server.yaml 1:22-1:30 unknown-type: no resource type is named `My::Disk`
        help: map it in the `resource_registry` of an environment (`-e`), or describe it with `--resource-types`
    "#]]);
    editor.open("env.yaml", &environment.replace('}', ", My::Disk: OS::Heat::None}\nparameter: {}")).shows(expect![[
        r#"
            env.yaml 1:0-1:9 unknown-keyname: an environment has no keyname `parameter`
            help: did you mean `parameters`?
        "#
    ]]);
    editor.did("Close", "server.yaml").sandbox.write("toscac.toml", "strikt = true\n");
    editor.did("Save", "toscac.toml").shows(expect![[r#"
        env.yaml 1:0-1:9 unknown-keyname: an environment has no keyname `parameter`
        help: did you mean `parameters`?
        toscac.toml 0:0-0:6 bad-config: there is no key `strikt` here
        help: did you mean `strict`?
    "#]]);
}

#[test]
fn yaml_that_is_no_template_gets_no_diagnostics() {
    let mut editor = Editor::with(&[]);
    editor.open("compose.yaml", "services: [").open("empty.yaml", "").shows(expect![""]);
    editor.open("main.yaml", &hot("x: 1")).replace("main.yaml", "x: 1").shows(expect![""]);
}

#[test]
fn a_buffer_without_a_folder_is_checked_as_if_it_lay_in_the_workspace() {
    let mut editor = Editor::with(&[("child.yaml", HOT)]);
    let text = hot("resources: {a: {type: child.yaml, depends_on: b}}");
    editor.open("untitled:Untitled-1", &text).open("no/such/folder.yaml", &text).shows(expect![[r#"
        no/such/folder.yaml 1:46-1:47 unknown-node: no resource is named `b`
        help: name a resource of this template
        untitled:Untitled-1 1:46-1:47 unknown-node: no resource is named `b`
        help: name a resource of this template
    "#]]);
}

#[test]
fn malformed_messages_are_refused_and_the_server_goes_on() {
    let mut editor = Editor::uninitialized(&[]);
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(-32002));
    editor.request("initialize", Value::Null).unwrap();
    assert_eq!(editor.request("initialize", json!({})), Err(-32600));
    assert_eq!(editor.request("textDocument/hover", json!({"position": 1})), Err(-32602));
    assert_eq!(editor.request("textDocument/formatting", json!({})), Err(-32601));
    for (body, code) in [("{oops", -32700), ("{}", -32600)] {
        let answer = editor.exchange(body);
        assert_eq!((answer.get("id"), &answer["error"]["code"]), (Some(&Value::Null), &json!(code)));
    }
    editor.notify("textDocument/didOpen", json!({}));
    editor.replace("closed.yaml", "");
    assert_eq!(editor.ask("hover", "closed.yaml", ""), Value::Null);
    let range = json!({"start": {"line": 99, "character": 9}, "end": {"line": 0, "character": 999}});
    editor.open("main.yaml", HOT).change("main.yaml", json!({"range": range, "text": "\nx: 1"})).shows(expect![[r#"
        main.yaml 1:0-1:1 unknown-keyname: a template has no keyname `x`
        help: its keynames are `heat_template_version`, `description`, `parameter_groups`, `parameters`, `conditions`, `resources`, `outputs`
    "#]]);
    expect!["passed over `textDocument/didOpen`: missing field `textDocument`"].assert_eq(&editor.log.join("\n"));
}

#[test]
fn the_exit_status_tells_whether_shutdown_came_first() {
    let mut editor = Editor::with(&[]);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(-32600));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.status(), Some(0));

    let mut editor = Editor::with(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.status(), Some(1));
    assert_eq!(Editor::with(&[]).status(), Some(1));
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_the_editors_process() {
    for is_named_by_flag in [true, false] {
        let sandbox = crate::sandbox::Sandbox::with(&[]);
        let mut process = sandbox.command("lsp").stdin(std::process::Stdio::piped()).spawn().unwrap();
        let (flags, params) = match is_named_by_flag {
            true => (format!("--stdio --clientProcessId={}", process.id()), json!({"processId": null})),
            false => (String::new(), json!({"processId": process.id()})),
        };
        let mut editor = Editor::started(&[], &flags);
        editor.request("initialize", params).unwrap();
        process.wait().unwrap();
        assert_eq!(editor.await_end(), Some(1));
    }
}

#[test]
fn hover_is_plain_for_an_editor_that_shows_no_markdown() {
    let mut editor = Editor::capable(&[], json!({"textDocument": {"hover": {"contentFormat": ["plaintext"]}}}));
    let text = hot("outputs: {o: {value: {list_join: ['-', [a, b]]}}}");
    let hover = editor.open("main.yaml", &text).ask("hover", "main.yaml", &format!("{HOT}outputs: {{o"));
    assert_eq!(hover["contents"], json!({"kind": "plaintext", "value": "Value:\na-b"}));
}

#[test]
fn an_editor_that_can_is_asked_to_report_changes_on_the_disk() {
    let watching = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::capable(&[("child.yaml", HOT)], watching);
    editor.open("main.yaml", &hot("resources: {a: {type: child.yaml}}")).shows(expect![""]);
    assert_eq!(editor.wishes[0].params["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    editor.sandbox.write("child.yaml", hot("output: {}"));
    editor
        .notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("child.yaml"), "type": 2}]}));
    editor.shows(expect![[r#"
        child.yaml 1:0-1:6 unknown-keyname: a template has no keyname `output`
        help: did you mean `outputs`?
    "#]]);

    let mut other = Editor::with(&[]);
    other.shows(expect![""]);
    assert_eq!(other.wishes.len(), 0);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_open_under_two_names_is_served_under_both() {
    for (link, target, other) in [("link", "real", "link/a.yaml"), ("b.yaml", "real/a.yaml", "b.yaml")] {
        let mut editor = Editor::with(&[("real/a.yaml", HOT)]);
        std::os::unix::fs::symlink(target, editor.sandbox.path(link)).unwrap();
        let faulty = |editor: &mut Editor| {
            let shown = editor.diagnostics();
            ["real/a.yaml", other].map(|name| shown.lines().any(|line| line.starts_with(name)))
        };
        editor.open("real/a.yaml", HOT).open(other, HOT).replace("real/a.yaml", &hot("output: {}"));
        assert_eq!(faulty(&mut editor), [true, false]);
        assert_eq!(faulty(editor.replace(other, &hot("resource: {}"))), [true, true]);
        assert_eq!(faulty(editor.replace("real/a.yaml", HOT)), [false, true]);
        assert_eq!(faulty(editor.did("Close", "real/a.yaml").replace(other, HOT)), [false, false]);
    }
}
