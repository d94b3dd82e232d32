//! Definition, hover and completion. In each probe, `|` is the cursor.

use expect_test::{Expect, expect};
use serde_json::Value;

use crate::app::lsp_client::{Editor, text};

const TYPES: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Limits: {properties: {soft: {type: integer}, hard: {type: integer}}}
node_types:
  Web:
    derived_from: tosca.nodes.Root
    description: Serves pages.
    properties:
      port: {type: integer, description: Where it listens.}
      mode: {type: string, default: fast, constraints: [valid_values: [fast, safe]]}
      limits: {type: list, entry_schema: Limits, required: false}
";
const SERVICE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [{file: types.yaml, namespace_prefix: my}]
topology_template:
  inputs:
    port: {type: integer, default: 80}
  node_templates:
    host:
      type: Compute
    web:
      type: my:Web
      properties:
        port: {get_input: port}
      requirements:
        - dependency: host
  outputs:
    url: {value: {concat: ['😀:', {get_property: [web, port]}]}}
";
const CHILD: &str = "\
heat_template_version: 2021-04-16
description: A child.
parameters:
  size: {type: number}
  token: {type: string, hidden: true}
outputs:
  twice: {value: [{get_param: size}, {get_param: size}]}
";
const STACK: &str = "\
heat_template_version: 2021-04-16
parameters:
  name: {type: string, default: web, description: '``` [x](http://example.com) <b>'}
  password: {type: string, hidden: true, default: hunter2}
conditions:
  named: {equals: [{get_param: name}, web]}
resources:
  child:
    type: child.yaml
    properties: {size: 2, token: hunter3}
  server:
    type: OS::Nova::Server
    condition: named
    properties:
      flavor: {get_param: name}
      admin_pass: {get_param: password}
      image: debian
outputs:
  sizes: {value: {get_attr: [child, twice]}}
";

/// Asks at each probe, whose text without the cursor is a piece of `main`.
#[track_caller]
fn point(what: &str, main: &str, probes: &[&str], show: fn(&Editor, &Value) -> String, expected: Expect) {
    let mut editor = Editor::with(&[("types.yaml", TYPES), ("child.yaml", CHILD)]);
    editor.open("main.yaml", main);
    let answers = probes.iter().map(|probe| {
        let offset = main.find(&probe.replace('|', "")).unwrap() + probe.find('|').unwrap();
        let answer = editor.ask(what, "main.yaml", &main[..offset]);
        format!("{probe} => {}\n", if answer.is_null() { "nothing".to_owned() } else { show(&editor, &answer) })
    });
    expected.assert_eq(&answers.collect::<String>());
}

fn location(editor: &Editor, answer: &Value) -> String {
    editor.place(text(&answer["uri"]), &answer["range"])
}

fn markdown(_: &Editor, answer: &Value) -> String {
    format!("{:?}", text(&answer["contents"]["value"]))
}

/// Writes each probe in place of a piece of `main`, and lists the offers that go on from the word before the cursor.
#[track_caller]
fn complete(main: &str, probes: &[(&str, &str)], expected: Expect) {
    let mut editor = Editor::with(&[("types.yaml", TYPES), ("child.yaml", CHILD)]);
    editor.sandbox.write("lib/shop.yaml", "tosca_definitions_version: tosca_2_0\nprofile: org.shop:1");
    editor.sandbox.write("lib/boot.sh", "");
    editor.open("main.yaml", main);
    let answers = probes.iter().map(|(piece, probe)| {
        let marked = main.replacen(piece, probe, 1);
        let (before, after) = marked.split_once('|').unwrap();
        let answer = editor.replace("main.yaml", &format!("{before}{after}")).ask("completion", "main.yaml", before);
        let typed = before.rsplit([' ', '\n', '{', '[', '"']).next().unwrap();
        let offers = answer.as_array().into_iter().flatten().map(|item| text(&item["textEdit"]["newText"]));
        format!("{probe:?} => {:?}\n", offers.filter(|offer| offer.starts_with(typed)).collect::<Vec<_>>())
    });
    expected.assert_eq(&answers.collect::<String>());
}

#[test]
fn tosca_names_lead_to_their_definitions() {
    let probes =
        ["ty|pes.yaml", "my:W|eb", "po|rt: {get", "input: port|", "ncy: |host", "[w|eb", "web, p|ort", "Comp|ute"];
    point(
        "definition",
        SERVICE,
        &probes,
        location,
        expect![[r#"
        ty|pes.yaml => types.yaml 0:0-0:0
        my:W|eb => types.yaml 4:2-4:5
        po|rt: {get => types.yaml 8:6-8:10
        input: port| => main.yaml 4:4-4:8
        ncy: |host => main.yaml 6:4-6:8
        [w|eb => main.yaml 8:4-8:7
        web, p|ort => types.yaml 8:6-8:10
        Comp|ute => nothing
    "#]],
    );
}

#[test]
fn hot_names_lead_to_their_definitions_though_another_line_is_broken() {
    let probes = ["chi|ld.yaml", "si|ze: 2", "n: na|med", "r: {get_param: n|ame", "[chi|ld", "tw|ice"];
    point(
        "definition",
        &STACK.replace("outputs:\n", "outputs:\n  half\n"),
        &probes,
        location,
        expect![[r#"
        chi|ld.yaml => child.yaml 0:0-0:0
        si|ze: 2 => child.yaml 3:2-3:6
        n: na|med => main.yaml 5:2-5:7
        r: {get_param: n|ame => main.yaml 2:2-2:6
        [chi|ld => main.yaml 7:2-7:7
        tw|ice => child.yaml 6:2-6:7
    "#]],
    );
}

#[test]
fn hover_gives_the_type_and_the_folded_value() {
    let probes =
        ["my:W|eb", "po|rt: {get", "input: p|ort", "p|ort: {type", "ur|l", "con|cat", "ho|st:", "tosca_si|mple"];
    point(
        "hover",
        SERVICE,
        &probes,
        markdown,
        expect![[r#"
            my:W|eb => "```text\nmy:Web, derived from tosca.nodes.Root\n\nServes pages.\n\nrequires port\n```"
            po|rt: {get => "```text\nport: integer (required)\n\nWhere it listens.\n```\n\nValue if the inputs take their defaults:\n```text\n80\n```\n\nFrom:\n```text\nmain.yaml:5  default of port\n```"
            input: p|ort => "```text\nport: integer\n```\n\nValue if the inputs take their defaults:\n```text\n80\n```\n\nFrom:\n```text\nmain.yaml:5  default of port\n```"
            p|ort: {type => "```text\nport: integer\n```\n\nValue if the inputs take their defaults:\n```text\n80\n```"
            ur|l => "Value if the inputs take their defaults:\n```text\n😀:80\n```\n\nFrom:\n```text\nmain.yaml:5  default of port\n```"
            con|cat => "```text\nconcat\n```\n\nValue if the inputs take their defaults:\n```text\n😀:80\n```\n\nFrom:\n```text\nmain.yaml:5  default of port\n```"
            ho|st: => "```text\nhost: Compute\n```"
            tosca_si|mple => nothing
        "#]],
    );
}

#[test]
fn hover_shows_no_secret_and_keeps_the_author_s_text_in_code_blocks() {
    let probes =
        ["fla|vor", "n|ame: {type", "na|med:", "tw|ice", "chi|ld.yaml", "pass|word:", "m: pass|word", "tok|en"];
    point(
        "hover",
        STACK,
        &probes,
        markdown,
        expect![[r#"
            fla|vor => "```text\nflavor: string (required)\n```\n\nValue if the inputs take their defaults:\n```text\nweb\n```\n\nFrom:\n```text\nmain.yaml:3  default of name\n```"
            n|ame: {type => "````text\nname: string\n\n``` [x](http://example.com) <b>\n````\n\nValue if the inputs take their defaults:\n```text\nweb\n```"
            na|med: => "Value if the inputs take their defaults:\n```text\ntrue\n```\n\nFrom:\n```text\nmain.yaml:3  default of name\n```"
            tw|ice => "```text\ntwice\n```\n\nValue:\n```text\n[2, 2]\n```\n\nFrom:\n```text\nmain.yaml:10  property size of child\n```"
            chi|ld.yaml => "```text\nchild.yaml\n\nA child.\n\nrequires size, token\n```"
            pass|word: => "```text\npassword: string\n```\n\nThis is a string that is not known yet."
            m: pass|word => "```text\npassword: string\n```\n\nThis is a string that is not known yet.\n\nFrom:\n```text\nmain.yaml:4  input password\n```"
            tok|en => "```text\ntoken: string (required)\n```"
        "#]],
    );
}

#[test]
fn tosca_is_completed_while_it_is_half_typed() {
    let (port, host) = ("port: {get_input: port}", "type: Compute");
    let probes = [
        (host, "type: Compute\n      c|"),
        (host, "type: my:|"),
        (host, "type: tosca.nodes.Comp|"),
        (host, "type: Compute\n      capabilities:\n        host:\n          properties:\n            mem|"),
        (host, "type: Compute\n      interfaces:\n        Standard:\n          operations:\n            c|"),
        (port, "port: 1\n        |"),
        (port, "po|: 1"),
        (port, "mode: |"),
        (port, "limits:\n          - soft: 1\n            |"),
        (port, "port: {get_p|"),
        (port, "port: {get_input: |"),
        (port, "port: {get_property: [SELF, m|"),
        (port, "port: {get_attribute: [host, \"pu|"),
        (port, "port: 1 # |"),
        ("- dependency: host", "- |"),
        ("- dependency: host", "- dependency: |"),
        ("type: integer", "type: scalar-unit.s|"),
    ];
    complete(
        SERVICE,
        &probes,
        expect![[r#"
        "type: Compute\n      c|" => ["capabilities: ", "copy: "]
        "type: my:|" => ["my:Web"]
        "type: tosca.nodes.Comp|" => ["tosca.nodes.Compute"]
        "type: Compute\n      capabilities:\n        host:\n          properties:\n            mem|" => ["mem_size: "]
        "type: Compute\n      interfaces:\n        Standard:\n          operations:\n            c|" => ["create: ", "configure: "]
        "port: 1\n        |" => ["mode: ", "limits: "]
        "po|: 1" => ["port"]
        "mode: |" => ["fast", "safe"]
        "limits:\n          - soft: 1\n            |" => ["hard: "]
        "port: {get_p|" => ["get_property: "]
        "port: {get_input: |" => ["port"]
        "port: {get_property: [SELF, m|" => ["mode"]
        "port: {get_attribute: [host, \"pu|" => ["public_address"]
        "port: 1 # |" => []
        "- |" => ["dependency: "]
        "- dependency: |" => ["host", "web"]
        "type: scalar-unit.s|" => ["scalar-unit.size"]
    "#]],
    );
}

#[test]
fn hot_is_completed_while_it_is_half_typed() {
    let flavor = "flavor: {get_param: name}";
    let probes = [
        ("type: OS::Nova::Server", "type: OS::Nova::S|"),
        ("condition: named", "condition: |"),
        ("condition: named", "depends_on:\n      - c|"),
        ("condition: named", "de|\n    broken"),
        (flavor, "key|"),
        (flavor, "networks:\n      - port|"),
        (flavor, "user_data_format: |"),
        (flavor, "flavor:\n        str_|"),
        (flavor, "flavor:\n        str_replace:\n          |"),
        (flavor, "flavor: {get_param: |}"),
        ("{equals: [{get_param: name}, web]}", "{|}"),
        ("size: 2, ", "|, "),
        ("[child, twice]}}", "[child, |"),
        ("[child, twice]}}", "[server, acc|]}}"),
    ];
    complete(
        STACK,
        &probes,
        expect![[r#"
        "type: OS::Nova::S|" => ["OS::Nova::Server", "OS::Nova::ServerGroup"]
        "condition: |" => ["named"]
        "depends_on:\n      - c|" => ["child"]
        "de|\n    broken" => ["description: ", "depends_on: ", "deletion_policy: "]
        "key|" => ["key_name: "]
        "networks:\n      - port|" => ["port: ", "port_extra_properties: "]
        "user_data_format: |" => ["HEAT_CFNTOOLS", "RAW", "SOFTWARE_CONFIG"]
        "flavor:\n        str_|" => ["str_replace: ", "str_replace_strict: ", "str_replace_vstrict: ", "str_split: "]
        "flavor:\n        str_replace:\n          |" => ["template: ", "params: "]
        "flavor: {get_param: |}" => ["name", "password", "OS::stack_name", "OS::stack_id", "OS::project_id"]
        "{|}" => ["get_param: ", "yaql: ", "contains: ", "equals: ", "not: ", "and: ", "or: "]
        "|, " => ["size: "]
        "[child, |" => ["twice"]
        "[server, acc|]}}" => ["accessIPv4", "accessIPv6"]
    "#]],
    );
}

#[test]
fn keynames_and_functions_are_those_of_the_file_s_version() {
    let probes = [
        ("?", "|"),
        ("?", "tosca_definitions_version: tosca_2|"),
        ("?", "tosca_definitions_version: tosca_2_0\nimports:\n- n|"),
        ("?", "tosca_definitions_version: tosca_simple_yaml_1_3\nimports:\n- n|"),
        ("?", "tosca_definitions_version: tosca_2_0\nservice_template: {outputs: {a: {value: {$get_|"),
        ("?", "heat_template_version: 2013-05-23\r\n|\r\n"),
        ("?", "heat_template_version: newton\r\n|\r\n"),
    ];
    complete(
        "?",
        &probes,
        expect![[r#"
        "|" => ["tosca_definitions_version: ", "heat_template_version: "]
        "tosca_definitions_version: tosca_2|" => ["tosca_2_0"]
        "tosca_definitions_version: tosca_2_0\nimports:\n- n|" => ["namespace: "]
        "tosca_definitions_version: tosca_simple_yaml_1_3\nimports:\n- n|" => ["namespace_prefix: ", "namespace_uri: "]
        "tosca_definitions_version: tosca_2_0\nservice_template: {outputs: {a: {value: {$get_|" => ["$get_input: ", "$get_property: ", "$get_attribute: ", "$get_artifact: "]
        "heat_template_version: 2013-05-23\r\n|\r\n" => ["description: ", "parameter_groups: ", "parameters: ", "resources: ", "outputs: "]
        "heat_template_version: newton\r\n|\r\n" => ["description: ", "parameter_groups: ", "parameters: ", "conditions: ", "resources: ", "outputs: "]
    "#]],
    );
}

#[test]
fn no_prefix_of_a_template_brings_the_server_down() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut editor = Editor::with(&[("types.yaml", TYPES), ("child.yaml", CHILD)]);
    editor.open("main.yaml", "");
    for template in [SERVICE, STACK] {
        for (end, _) in template.char_indices() {
            let typed = &template[..end];
            editor.replace("main.yaml", typed);
            if random.u8(..8) == 0 {
                let before =
                    if random.bool() { typed } else { &typed[..typed.floor_char_boundary(random.usize(..=end))] };
                editor.ask(random.choice(["completion", "hover", "definition"]).unwrap(), "main.yaml", before);
                assert!(!editor.diagnostics().contains("internal-error"), "{typed}");
            }
        }
        editor.replace("main.yaml", template).shows(expect![""]);
    }
    assert_eq!(editor.log, [""; 0]);
}

#[test]
fn the_properties_of_a_group_s_member_are_those_of_its_type() {
    let group = "\
heat_template_version: 2021-04-16
resources:
  all:
    type: OS::Heat::ResourceGroup
    properties:
      resource_def:
        type: child.yaml
        properties:
          size: 1
";
    point(
        "definition",
        group,
        &["si|ze"],
        location,
        expect![[r#"
        si|ze => child.yaml 3:2-3:6
    "#]],
    );
    complete(
        group,
        &[("size: 1", "size: 1\n          |"), ("child.yaml", "OS::Nova::Ke|")],
        expect![[r#"
        "size: 1\n          |" => ["token: "]
        "OS::Nova::Ke|" => ["OS::Nova::KeyPair"]
    "#]],
    );
}

#[test]
fn hover_shows_no_value_while_the_project_s_secrets_cannot_be_read() {
    let template = "heat_template_version: 2021-04-16\nparameters: {key: {type: string, default: hunter2}}";
    let mut editor = Editor::with(&[("toscac.toml", "secrets = ['key']\nstrict = yes"), ("main.yaml", template)]);
    editor.open("main.yaml", template).diagnostics();
    let answer = editor.ask("hover", "main.yaml", "heat_template_version: 2021-04-16\nparameters: {k");
    expect![[r#""```text\nkey: string\n```""#]].assert_eq(&markdown(&editor, &answer));
}

const PATHS: &str = "\
tosca_definitions_version: tosca_2_0
imports: []
capability_types: {Socket: {properties: {port: {type: integer}}}}
relationship_types: {Uses: {properties: {timeout: {type: integer}}}}
interface_types: {Life: {operations: {start: {}}}}
node_types:
  Db: {capabilities: {socket: Socket}, attributes: {address: {type: string}}}
  BigDb: {derived_from: Db, properties: {shards: {type: integer}}}
  App:
    attributes: {pid: {type: integer}}
    interfaces: {Life: {type: Life}}
    requirements: [store: {capability: Socket, node: Db, relationship: Uses}, spare: {capability: Socket, node: Db}]
service_template:
  node_templates:
    db: {type: BigDb, count: 2}
    app:
      type: App
      requirements: [store: {node: db, relationship: {properties: {timeout: 1}}}]
      interfaces: {Life: {operations: {start: {implementation: x, outputs: {}}}}}
  outputs:
    it: {value: 0}
";

#[test]
fn a_path_goes_on_after_its_keywords() {
    let probes = [
        ("value: 0", "value: {$get_property: [db, |]}"),
        ("value: 0", "value: {$get_property: [db, ALL, |]}"),
        ("value: 0", "value: {$get_property: [db, 0, CAPABILITY, socket, |]}"),
        ("value: 0", "value: {$get_property: [app, RELATIONSHIP, |]}"),
        ("value: 0", "value: {$get_property: [app, RELATIONSHIP, store, |]}"),
        ("value: 0", "value: {$get_property: [app, RELATIONSHIP, store, ALL, |]}"),
        ("value: 0", "value: {$get_property: [app, RELATIONSHIP, store, 0, CAPABILITY, |]}"),
        ("value: 0", "value: {$get_attribute: [app, RELATIONSHIP, store, ALL, TARGET, |]}"),
        ("value: 0", "value: {$get_attribute: [app, RELATIONSHIP, spare, TARGET, |]}"),
        ("timeout: 1", "timeout: {$get_property: [SELF, TARGET, |]}"),
    ];
    complete(
        PATHS,
        &probes,
        expect![[r#"
        "value: {$get_property: [db, |]}" => ["shards", "CAPABILITY", "RELATIONSHIP", "ALL"]
        "value: {$get_property: [db, ALL, |]}" => ["shards", "CAPABILITY", "RELATIONSHIP"]
        "value: {$get_property: [db, 0, CAPABILITY, socket, |]}" => ["port", "RELATIONSHIP"]
        "value: {$get_property: [app, RELATIONSHIP, |]}" => ["store", "spare"]
        "value: {$get_property: [app, RELATIONSHIP, store, |]}" => ["timeout", "SOURCE", "TARGET", "CAPABILITY", "ALL"]
        "value: {$get_property: [app, RELATIONSHIP, store, ALL, |]}" => ["timeout", "SOURCE", "TARGET", "CAPABILITY"]
        "value: {$get_property: [app, RELATIONSHIP, store, 0, CAPABILITY, |]}" => ["port", "RELATIONSHIP"]
        "value: {$get_attribute: [app, RELATIONSHIP, store, ALL, TARGET, |]}" => ["shards", "address", "CAPABILITY", "RELATIONSHIP"]
        "value: {$get_attribute: [app, RELATIONSHIP, spare, TARGET, |]}" => ["address", "CAPABILITY", "RELATIONSHIP"]
        "timeout: {$get_property: [SELF, TARGET, |]}" => ["shards", "CAPABILITY", "RELATIONSHIP"]
    "#]],
    );
}

#[test]
fn an_output_is_mapped_to_an_entity_and_its_attribute() {
    let probes = [
        ("outputs: {}", "outputs: {id: [S|]}"),
        ("outputs: {}", "outputs: {id: [SELF, |]}"),
        ("outputs: {}", "outputs: {id: {type: string, mapping: [SELF, p|]}}"),
    ];
    complete(
        PATHS,
        &probes,
        expect![[r#"
        "outputs: {id: [S|]}" => ["SELF"]
        "outputs: {id: [SELF, |]}" => ["pid", "CAPABILITY", "RELATIONSHIP"]
        "outputs: {id: {type: string, mapping: [SELF, p|]}}" => ["pid"]
    "#]],
    );
    let interfaces = "      interfaces: {Standard: {create: {outputs: {id: [SELF, tosca_|]}}}}\n      requirements:";
    complete(
        SERVICE,
        &[("      requirements:", interfaces)],
        expect![[r#"
        "      interfaces: {Standard: {create: {outputs: {id: [SELF, tosca_|]}}}}\n      requirements:" => ["tosca_id", "tosca_name"]
    "#]],
    );
}

#[test]
fn profiles_and_files_are_offered_where_they_fit() {
    let probes = [
        ("imports: []", "imports: [profile: |]"),
        ("imports: []", "imports: [|]"),
        ("imports: []", "imports: [url: lib/|]"),
        ("implementation: x", "implementation: lib/|"),
    ];
    complete(
        PATHS,
        &probes,
        expect![[r#"
        "imports: [profile: |]" => ["org.shop:1"]
        "imports: [|]" => ["child.yaml", "lib/", "types.yaml"]
        "imports: [url: lib/|]" => ["lib/shop.yaml"]
        "implementation: lib/|" => ["lib/boot.sh", "lib/shop.yaml"]
    "#]],
    );
    complete(
        STACK,
        &[("child.yaml", "ch|"), ("image: debian", "user_data: {get_file: lib/b|}")],
        expect![[r#"
        "ch|" => ["child.yaml"]
        "user_data: {get_file: lib/b|}" => ["lib/boot.sh"]
    "#]],
    );
}

#[test]
fn a_dialects_keynames_and_types_are_offered() {
    let main = "tosca_definitions_version: alien_dsl_2_0_0\nnode_types:\n  Web:\n    derived_from: Compute\n";
    let probes = [("derived_from: Compute", "abs|"), ("Compute", "tosca.nodes.Net|")];
    let offers = expect![[r#"
        "abs|" => ["abstract: "]
        "tosca.nodes.Net|" => ["tosca.nodes.Network"]
    "#]];
    complete(main, &probes, offers);
}
