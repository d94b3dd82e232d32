//! Quick fixes, references, rename and the outline. In each probe, `|` is the cursor.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use crate::app::lsp_client::{Editor, text};
use crate::sandbox::HOT;

const CHILD: &str = "\
heat_template_version: 2021-04-16
parameter_groups: [{parameters: [size]}]
parameters:
  size: {type: number}
  zone: {type: string}
outputs:
  size: {value: [{get_param: size}, {get_param: zone}, size]}
";
const STACK: &str = "\
heat_template_version: 2021-04-16
parameters:
  zone: {type: string}
conditions:
  north: {equals: [{get_param: zone}, north]}
resources:
  child: {type: child.yaml, properties: {'size': 2}, condition: north}
  after: {type: OS::Heat::None, depends_on: [child], condition: north}
outputs:
  sizes: {value: {if: [north, {get_attr: [child, size]}, {get_resource: after}]}}
";
const GROUP: &str = "\
heat_template_version: 2021-04-16
resources:
  all: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: child.yaml}}}
";
const TYPES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Web:
    derived_from: tosca.nodes.Root
    properties: {port: {type: integer}}
    attributes: {state: {type: string}}
  Shop:
    derived_from: Web
    properties: {port: {type: integer, default: 80}}
  Other: {derived_from: tosca.nodes.Root, properties: {port: {type: integer}}}
";
const SERVICE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [{file: types.yaml, namespace_prefix: my}]
topology_template:
  node_templates:
    web: {type: my:Web, properties: {port: 1}}
    shop: {type: 'my:Shop', properties: {port: {get_property: [web, port]}}, requirements: [dependency: web]}
    other: {type: my:Other, properties: {port: 2}}
  groups: {all: {type: tosca.groups.Root, members: [web]}}
";
const FILES: [(&str, &str); 7] = [
    ("child.yaml", CHILD),
    ("stack.yaml", STACK),
    ("stack.env", "parameter_defaults: {zone: north}\n"),
    ("group.yaml", GROUP),
    ("group.env", "parameter_defaults: {size: 1, zone: south}\n"),
    ("types.yaml", TYPES),
    ("service.yaml", SERVICE),
];

/// Opens the file with that `name`, and gives the parameters of a request about the probe in it.
fn point(editor: &mut Editor, name: &str, probe: &str) -> Value {
    let whole = editor.sandbox.read(name);
    let before = &whole[..whole.find(&probe.replace('|', "")).unwrap() + probe.find('|').unwrap()];
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
    let position = json!({"line": before.matches('\n').count(), "character": character});
    json!({"textDocument": {"uri": editor.open(name, &whole).uri(name)}, "position": position})
}

/// Each line that an edit of the workspace changes, as it then reads.
fn applied(editor: &Editor, edit: &Value) -> String {
    let mut shown = String::new();
    for (uri, edits) in edit["changes"].as_object().unwrap() {
        let name = uri.trim_start_matches(&editor.uri(""));
        for (number, line) in editor.sandbox.read(name).lines().enumerate() {
            let mut units = Vec::from_iter(line.encode_utf16());
            let own =
                Vec::from_iter(edits.as_array().unwrap().iter().filter(|it| it["range"]["start"]["line"] == number));
            for edit in own.iter().rev() {
                let [start, end] = ["start", "end"].map(|it| edit["range"][it]["character"].as_u64().unwrap() as usize);
                units.splice(start..end, text(&edit["newText"]).encode_utf16());
            }
            shown.extend(own.first().map(|_| format!("  {name}: {}\n", String::from_utf16(&units).unwrap().trim())));
        }
    }
    shown
}

#[track_caller]
fn rename(probes: &[(&str, &str, &str)], expected: Expect) {
    let answers = probes.iter().map(|(name, probe, new_name)| {
        let mut editor = Editor::with(&FILES);
        let mut params = point(&mut editor, name, probe);
        params["newName"] = json!(new_name);
        match editor.request("textDocument/rename", params) {
            Ok(edit) => format!("{probe}\n{}", applied(&editor, &edit)),
            Err(_) => format!("{probe}\n  refused: {}\n", editor.refusal),
        }
    });
    expected.assert_eq(&answers.collect::<String>());
}

#[test]
fn a_name_of_hot_is_renamed_in_all_templates_and_environments_that_mean_it() {
    let probes = [
        ("child.yaml", "si|ze: {type", "count"),
        ("stack.yaml", "child, si|ze]", "facts"),
        ("stack.yaml", "[chi|ld]", "kid"),
        ("stack.yaml", "if: [nor|th", "is_north"),
    ];
    rename(
        &probes,
        expect![[r#"
        si|ze: {type
          child.yaml: parameter_groups: [{parameters: [count]}]
          child.yaml: count: {type: number}
          child.yaml: size: {value: [{get_param: count}, {get_param: zone}, size]}
          group.env: parameter_defaults: {count: 1, zone: south}
          stack.yaml: child: {type: child.yaml, properties: {'count': 2}, condition: north}
        child, si|ze]
          child.yaml: facts: {value: [{get_param: size}, {get_param: zone}, size]}
          stack.yaml: sizes: {value: {if: [north, {get_attr: [child, facts]}, {get_resource: after}]}}
        [chi|ld]
          stack.yaml: kid: {type: child.yaml, properties: {'size': 2}, condition: north}
          stack.yaml: after: {type: OS::Heat::None, depends_on: [kid], condition: north}
          stack.yaml: sizes: {value: {if: [north, {get_attr: [kid, size]}, {get_resource: after}]}}
        if: [nor|th
          stack.yaml: is_north: {equals: [{get_param: zone}, north]}
          stack.yaml: child: {type: child.yaml, properties: {'size': 2}, condition: is_north}
          stack.yaml: after: {type: OS::Heat::None, depends_on: [child], condition: is_north}
          stack.yaml: sizes: {value: {if: [is_north, {get_attr: [child, size]}, {get_resource: after}]}}
    "#]],
    );
}

#[test]
fn a_name_of_tosca_keeps_its_prefix_and_takes_its_refinements_along() {
    let probes = [
        ("service.yaml", "my:W|eb", "Site"),
        ("service.yaml", "po|rt: {get", "number"),
        ("service.yaml", "we|b: {type", "site"),
    ];
    rename(
        &probes,
        expect![[r#"
        my:W|eb
          service.yaml: web: {type: my:Site, properties: {port: 1}}
          types.yaml: Site:
          types.yaml: derived_from: Site
        po|rt: {get
          service.yaml: web: {type: my:Web, properties: {number: 1}}
          service.yaml: shop: {type: 'my:Shop', properties: {number: {get_property: [web, number]}}, requirements: [dependency: web]}
          types.yaml: properties: {number: {type: integer}}
          types.yaml: properties: {number: {type: integer, default: 80}}
        we|b: {type
          service.yaml: site: {type: my:Web, properties: {port: 1}}
          service.yaml: shop: {type: 'my:Shop', properties: {port: {get_property: [site, port]}}, requirements: [dependency: site]}
          service.yaml: groups: {all: {type: tosca.groups.Root, members: [site]}}
    "#]],
    );
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let probes = [
        ("stack.yaml", "aft|er: {", "child"),
        ("stack.yaml", "zo|ne: {", "region"),
        ("stack.yaml", "aft|er: {", "yes"),
        ("stack.yaml", "aft|er: {", "a, b"),
        ("stack.yaml", "OS::Heat::No|ne", "Nothing"),
        ("types.yaml", "sta|te", "mood"),
    ];
    rename(
        &probes,
        expect![[r#"
        aft|er: {
          refused: that would give stack.yaml:8:3: warning[duplicate-key]: `child` is written twice, and this one wins
        zo|ne: {
          refused: stack.env:1 also stands for the `zone` of child.yaml
        aft|er: {
          refused: `yes` is no name that YAML reads as text wherever it stands
        aft|er: {
          refused: `a, b` is no name that YAML reads as text wherever it stands
        OS::Heat::No|ne
          refused: only a name that a file declares can be renamed
        sta|te
          refused: only a name that a file declares can be renamed
    "#]],
    );
}

#[test]
fn a_parameter_is_not_renamed_into_a_default_that_is_meant_for_another() {
    let main = format!("{HOT}parameters: {{a: {{type: string}}}}\nresources: {{it: {{type: child.yaml}}}}");
    let defaults = "parameter_defaults: {size: 1, zone: north}";
    let mut editor = Editor::with(&[("child.yaml", CHILD), ("main.yaml", &main), ("main.env", defaults)]);
    let mut params = point(&mut editor, "main.yaml", "{|a: ");
    params["newName"] = json!("zone");
    editor.request("textDocument/rename", params).unwrap_err();
    assert_eq!(editor.refusal, "the `zone` at main.env:1 would come to stand for it");
}

#[test]
fn a_name_is_followed_through_groups_mappings_and_the_fields_of_a_value() {
    let group = format!("{GROUP}outputs: {{a: {{value: [get_attr: [all, size], get_attr: [all, attributes, size]]}}}}");
    let service = "\
tosca_definitions_version: tosca_simple_yaml_1_3
data_types: {Limits: {properties: {soft: {type: integer}}}}
node_types:
  App: {properties: {limits: {type: Limits}}, requirements: [store: tosca.capabilities.Node]}
topology_template:
  substitution_mappings: {node_type: App, requirements: {store: [app, store]}}
  node_templates: {app: {type: App, properties: {limits: {soft: 1}}}}
  outputs: {soft: {value: {get_property: [app, limits, soft]}}}
";
    let mut editor = Editor::with(&[("child.yaml", CHILD), ("group.yaml", &group), ("app.yaml", service)]);
    let probes =
        [("child.yaml", "si|ze: {value"), ("app.yaml", "[sto|re:"), ("app.yaml", "so|ft"), ("app.yaml", "{ap|p:")];
    let shown = probes.map(|(name, probe)| {
        let mut params = point(&mut editor, name, probe);
        params["newName"] = json!("NEW");
        let edit = editor.request("textDocument/rename", params).unwrap_or_else(|_| panic!("{}", editor.refusal));
        format!("{probe}\n{}", applied(&editor, &edit))
    });
    expect![[r#"
        si|ze: {value
          child.yaml: NEW: {value: [{get_param: size}, {get_param: zone}, size]}
          group.yaml: outputs: {a: {value: [get_attr: [all, NEW], get_attr: [all, attributes, NEW]]}}
        [sto|re:
          app.yaml: App: {properties: {limits: {type: Limits}}, requirements: [NEW: tosca.capabilities.Node]}
          app.yaml: substitution_mappings: {node_type: App, requirements: {NEW: [app, NEW]}}
        so|ft
          app.yaml: data_types: {Limits: {properties: {NEW: {type: integer}}}}
          app.yaml: node_templates: {app: {type: App, properties: {limits: {NEW: 1}}}}
          app.yaml: outputs: {soft: {value: {get_property: [app, limits, NEW]}}}
        {ap|p:
          app.yaml: substitution_mappings: {node_type: App, requirements: {store: [NEW, store]}}
          app.yaml: node_templates: {NEW: {type: App, properties: {limits: {soft: 1}}}}
          app.yaml: outputs: {soft: {value: {get_property: [NEW, limits, soft]}}}
    "#]]
    .assert_eq(&shown.concat());
}

#[test]
fn a_rename_waits_for_a_file_that_does_not_parse() {
    let mut editor = Editor::with(&FILES);
    editor.sandbox.write("stack.yaml", format!("{STACK}  broken: ["));
    let mut params = point(&mut editor, "child.yaml", "si|ze: {type");
    params["newName"] = json!("count");
    editor.request("textDocument/rename", params).unwrap_err();
    assert!(
        editor.refusal.starts_with("a file that may use the name does not parse: stack.yaml:"),
        "{}",
        editor.refusal
    );
}

#[test]
fn references_may_leave_the_declaration_out_and_a_rename_is_prepared_without_the_prefix() {
    let mut editor = Editor::with(&FILES);
    let mut params = point(&mut editor, "service.yaml", "my:W|eb");
    let range = editor.request("textDocument/prepareRename", params.clone()).unwrap();
    let mut shown = editor.place("", &range);
    for with_declaration in [true, false] {
        params["context"] = json!({"includeDeclaration": with_declaration});
        let found = editor.request("textDocument/references", params.clone()).unwrap();
        let places = found.as_array().unwrap().iter().map(|it| editor.place(text(&it["uri"]), &it["range"]));
        shown += &format!("\n{}", Vec::from_iter(places).join(", "));
    }
    expect![[r#"
         4:19-4:22
        service.yaml 4:19-4:22, types.yaml 2:2-2:5, types.yaml 7:18-7:21
        service.yaml 4:19-4:22, types.yaml 7:18-7:21"#]]
    .assert_eq(&shown);
}

const FAULTY: &str = "\u{feff}heat_template_version: 2021-04-16
paramters: {flavor: {type: int}}
resources:
  a: {type: OS::Neutron::Port, properties: {name: '😀', 'network_id': x, device_ownr: y}}
  b: {type: parts/chlid.yaml}
  c: {type: OS::Neutron::Subnet, properties: {network_id: x, cidr: 10.0.0.0/24}}
outputs:
  id: {value: {get_attr: [a, mac_adress]}}
";

fn actions(lines: [u32; 2], only: Value) -> String {
    let mut editor = Editor::with(&[("main.yaml", FAULTY), ("parts/child.yaml", HOT)]);
    let [start, end] = lines.map(|line| json!({"line": line, "character": 0}));
    let document = json!({"uri": editor.open("main.yaml", FAULTY).uri("main.yaml")});
    let params = json!({"textDocument": document, "range": {"start": start, "end": end}, "context": {"only": only}});
    let found = editor.request("textDocument/codeAction", params).unwrap();
    let shown = found.as_array().unwrap().iter().map(|it| {
        let sure = if it["isPreferred"] == true { ", preferred" } else { "" };
        format!(
            "{} ({}{sure})\n{}",
            text(&it["title"]),
            text(&it["diagnostics"][0]["code"]),
            applied(&editor, &it["edit"])
        )
    });
    shown.collect()
}

#[test]
fn a_mend_or_a_suggested_name_is_a_quick_fix_where_it_is_asked_for() {
    expect![[r#"
        Write `parameters` (unknown-keyname)
          main.yaml: parameters: {flavor: {type: int}}
        Write `number` (unknown-type)
          main.yaml: paramters: {flavor: {type: number}}
        Write `network` (deprecated, preferred)
          main.yaml: a: {type: OS::Neutron::Port, properties: {name: '😀', 'network': x, device_ownr: y}}
        Write `device_owner` (unknown-property)
          main.yaml: a: {type: OS::Neutron::Port, properties: {name: '😀', 'network_id': x, device_owner: y}}
        Write `child.yaml` (unreadable-file)
          main.yaml: b: {type: parts/child.yaml}
        Write `network` (deprecated, preferred)
          main.yaml: c: {type: OS::Neutron::Subnet, properties: {network: x, cidr: 10.0.0.0/24}}
        Write `mac_address` (unknown-attribute)
          main.yaml: id: {value: {get_attr: [a, mac_address]}}
    "#]]
    .assert_eq(&actions([0, 9], Value::Null));
    assert_eq!(actions([6, 7], Value::Null), "");
}

#[test]
fn fixing_all_makes_no_guess() {
    expect![[r#"
        Mend all that has just one mend ()
          main.yaml: a: {type: OS::Neutron::Port, properties: {name: '😀', 'network': x, device_ownr: y}}
          main.yaml: c: {type: OS::Neutron::Subnet, properties: {network: x, cidr: 10.0.0.0/24}}
    "#]]
    .assert_eq(&actions([0, 0], json!(["source.fixAll"])));
}

fn outline(text_of_file: &str, can_nest: bool) -> String {
    fn show(editor: &Editor, symbols: &Value, depth: usize) -> String {
        let lines = symbols.as_array().into_iter().flatten().map(|it| {
            let place = editor.place("", it.get("range").unwrap_or(&it["location"]["range"]));
            let remark = text(it.get("detail").unwrap_or(&it["containerName"]));
            let line = format!("{}{}{place} {remark}", "  ".repeat(depth), text(&it["name"]));
            format!("{}\n{}", line.trim_end(), show(editor, &it["children"], depth + 1))
        });
        lines.collect()
    }
    let capabilities = json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": can_nest}}});
    let mut editor = Editor::capable(&[], capabilities);
    let symbols = editor.open("main.yaml", text_of_file).ask("documentSymbol", "main.yaml", "");
    show(&editor, &symbols, 0)
}

#[test]
fn the_outline_has_the_declared_names_even_while_a_line_is_broken() {
    expect![[r#"
        node_types 1:0-9:78
          Web 2:2-5:39 tosca.nodes.Root
            port 4:17-4:38 integer
            state 5:17-5:38 string
          Shop 6:2-8:52 Web
            port 8:17-8:51 integer
          Other 9:2-9:78 tosca.nodes.Root
            port 9:55-9:76 integer
        topology_template 10:0-12:9
          inputs 11:2-12:9
            a 12:4-12:9
    "#]]
    .assert_eq(&outline(&format!("{TYPES}topology_template:\n  inputs:\n    a: {{}}\n    b: ["), true));
    expect![[r#"
        resources 1:0-2:86
        all 2:2-2:86 resources
    "#]]
    .assert_eq(&outline(GROUP, false));
    assert_eq!(outline("resources: {limits: {cpu: 1}}\nkind: Pod", true), "");
}

#[test]
fn an_environment_is_checked_alone_or_with_the_template_of_its_name() {
    let mut editor = Editor::with(&FILES);
    editor.open("site.yaml", "resource_registry: {My::A: gone.yaml}").open("stack.env", "parameters: {zoen: a}");
    editor.shows(expect![[r#"
        site.yaml 0:27-0:36 unreadable-file: there is no file `gone.yaml`
        help: did you mean `group.yaml`?
        stack.env 0:13-0:17 unknown-input: no input is named `zoen`
        help: did you mean `zone`?
        stack.yaml 6:2-6:7 missing-input: `child` passes nothing for the input `zone`, which has no default
        help: set `zone` in the properties of `child`, or give it a default
    "#]]);
}
