//! Groups, chains and their members.

use expect_test::expect;
use serde_json::json;
use toscac::Options;

use crate::sandbox::Sandbox;
use crate::support::{Run, compile_files, state};

const MEMBER: &str = "\
heat_template_version: wallaby
parameters: {parameters: {type: json, default: {}}}
outputs: {address: {value: here}, policy: {value: {resource_facade: deletion_policy}}}
";

fn run_with(body: &str, options: Options) -> Run {
    compile_files(&[("main.yaml", &format!("heat_template_version: wallaby\n{body}")), ("m.yaml", MEMBER)], options)
}

fn run(body: &str) -> Run {
    run_with(body, Options::new())
}

fn group(count: usize, member: &str) -> String {
    format!("{{type: 'OS::Heat::ResourceGroup', properties: {{count: {count}, resource_def: {{type: '{member}'}}}}}}")
}

fn scaling(properties: &str) -> String {
    format!("{{type: 'OS::Heat::AutoScalingGroup', properties: {{max_size: 2, {properties}}}}}")
}

#[test]
fn one_member_is_read_without_waiting_for_the_others() {
    let ports = group(3, "OS::Heat::RandomString");
    let open = run(&format!("resources: {{g: {ports}}}\noutputs: {{o: {{value: {{get_attr: [g, refs, -1]}}}}}}"));
    assert_eq!(open.clean().at("/needs/attributes"), json!([{"unit": ["g"], "node": "2", "path": ["id"]}]));
    let told = open.resolve(state("nodes: {g: {nodes: {'2': {id: last}}}}"));
    assert_eq!(told.clean().at("/outputs/o/value"), "last");
}

#[test]
fn a_later_reader_of_a_whole_group_still_asks_for_its_facts() {
    let outputs = "{size: {value: {yaql: {expression: len($.data), data: {get_attr: [g, refs]}}}}, all: {value: {get_attr: [g, refs]}}}";
    let open = run(&format!("resources: {{g: {}}}\noutputs: {outputs}", group(2, "OS::Heat::RandomString")));
    assert_eq!(open.clean().at("/outputs/size/value"), 2);
    assert_eq!(open.at("/needs/attributes").as_array().unwrap().len(), 2);
}

#[test]
fn show_is_gathered_from_the_members_as_any_attribute_is() {
    let body =
        format!("resources: {{g: {}}}\noutputs: {{o: {{value: {{get_attr: [g, show]}}}}}}", group(2, "OS::Heat::None"));
    assert_eq!(run(&body).clean().at("/outputs/o/value"), json!([null, null]));
}

#[test]
fn the_name_of_what_nests_a_stack_must_fit_a_stacks() {
    let named = |length| run(&format!("resources: {{{}: {{type: m.yaml}}}}", "n".repeat(length)));
    named(253).clean();
    assert!(named(254).diagnostics().contains("longer than 255 characters"));
    let (full, empty) = (group(1, "OS::Heat::None"), group(0, "OS::Heat::None"));
    run(&format!(
        "resources:\n  a b: {{type: m.yaml}}\n  c+d: {full}\n  e f: {empty}\n  g h: {{type: 'OS::Heat::None'}}"
    ))
    .check(expect![[r#"
        main.yaml:3:3: error[wrong-shape]: this name goes into that of a nested stack, which cannot hold ' '
          help: use ASCII letters, digits, `_`, `-` and `.`
          via: main.yaml:3:3: nested in `a b`
        main.yaml:4:3: error[wrong-shape]: this name goes into that of a nested stack, which cannot hold '+'
          help: use ASCII letters, digits, `_`, `-` and `.`
          via: main.yaml:4:3: nested in `c+d`
        main.yaml:5:3: warning[wrong-shape]: this name goes into that of a nested stack, which cannot hold ' '
          help: use ASCII letters, digits, `_`, `-` and `.`
          note: main.yaml:5:3: only a warning while this group may have no member
          via: main.yaml:5:3: nested in `e f`
    "#]]);
}

#[test]
fn a_property_that_is_named_as_a_section_of_an_environment_warns() {
    run("resources: {r: {type: m.yaml, properties: {parameters: {a: 1}}}}").check(expect![[r#"
        main.yaml:2:44: warning[wrong-shape]: resource `r`: beside `parameters`, Heat takes the properties for an environment, and passes none of them
          help: give the parameter another name
    "#]]);
}

#[test]
fn a_scaling_group_is_asked_only_for_what_its_members_have() {
    let [pool, empty] = [1, 0].map(|size| scaling(&format!("min_size: {size}, resource: {{type: m.yaml}}")));
    run(&format!(
        "\
resources: {{pool: {pool}, empty: {empty}}}
outputs:
  a: {{value: {{get_attr: [pool, outputs_list, address]}}}}
  b: {{value: {{get_attr: [pool, outputs, adress]}}}}
  c: {{value: {{get_attr: [pool, resource.0.adress]}}}}
  d: {{value: {{get_attr: [pool, outputs_list]}}}}
  e: {{value: {{get_attr: [pool, address]}}}}
  f: {{value: {{get_attr: [empty, outputs, adress]}}}}"
    ))
    .check(expect![[r#"
        main.yaml:5:32: error[unknown-attribute]: `m.yaml` has no output `adress`
          help: did you mean `address`?
        main.yaml:6:32: error[unknown-attribute]: `m.yaml` has no output `adress`
          help: did you mean `address`?
        main.yaml:7:32: error[bad-argument]: `outputs_list` needs the name of the members' attribute after it
        main.yaml:8:32: error[unknown-attribute]: a scaling group has no attribute `address`
          help: for that of its members, write `outputs_list, address`
        main.yaml:9:33: warning[unknown-attribute]: `m.yaml` has no output `adress`
          help: did you mean `address`?
    "#]]);
}

#[test]
fn a_scaling_groups_member_is_read_as_a_resource_and_a_null_size_as_zero() {
    let pools = [
        "resource: {type: m.yaml, deletion_policy: Keep}",
        "resource: {type: m.yaml, properties: null}",
        "resource: {type: m.yaml}, desired_capacity: null",
    ];
    let pools =
        pools.iter().zip(1..).map(|(it, number)| format!("  p{number}: {}\n", scaling(&format!("min_size: 1, {it}"))));
    run(&format!("resources:\n{}", String::from_iter(pools))).check(expect![[r#"
        main.yaml:3:125: error[constraint-violated]: property `resource` of `p1`: `deletion_policy` must be one of `Delete`, `Retain`, `Snapshot`
        main.yaml:4:120: error[wrong-shape]: property `resource` of `p2`: `properties` must be a map, but is null
          help: give it a map, or remove it
        main.yaml:5:80: error[constraint-violated]: property `min_size` of `p3`: it must not be greater than `desired_capacity`
          help: Heat takes null in `desired_capacity` for 0
    "#]]);
    let kept = run(&format!(
        "resources: {{p: {}}}",
        scaling("min_size: 1, resource: {type: m.yaml, deletion_policy: Retain}")
    ));
    assert_eq!(kept.clean().at("/nodes/p/nested/nodes/0/nested/outputs/policy/value"), "Retain");
}

#[test]
fn an_attribute_gives_no_name_and_no_update_policy() {
    run("\
resources:
  v: {type: 'OS::Heat::Value', properties: {value: v}}
  a: {type: 'OS::Heat::Value', properties: {value: {get_attr: [get_attr: [v, value], value]}}}
  b: {type: 'OS::Heat::Value', properties: {value: {get_attr: [v, get_attr: [v, value]]}}}
  c: {type: 'OS::Heat::Value', properties: {value: {get_resource: {get_attr: [v, value]}}}}
  g:
    type: OS::Heat::ResourceGroup
    properties: {resource_def: {type: m.yaml}}
    update_policy: {batch_create: {pause_time: {get_attr: [v, value]}}}
outputs: {id: {value: {get_resource: {get_attr: [v, value]}}}}")
    .check(expect![[r#"
        main.yaml:4:74: error[bad-argument]: `get_attr` cannot give a resource's name
          help: Heat needs that before any resource exists; take it from a parameter
        main.yaml:5:77: error[bad-argument]: `get_attr` cannot give an attribute's name
          help: Heat needs that before any resource exists; take it from a parameter
        main.yaml:6:78: error[bad-argument]: `get_attr` cannot give a resource's name
          help: Heat needs that before any resource exists; take it from a parameter
        main.yaml:10:59: error[bad-argument]: `get_attr` cannot give a part of `update_policy`
          help: Heat needs that before any resource exists; take it from a parameter
    "#]]);
}

#[test]
fn an_attribute_gives_a_step_of_a_path_only_to_a_resource_that_waits_for_it() {
    let with_table = |rest: &str| {
        run(&format!(
            "\
resources:
  key: {{type: 'OS::Heat::Value', properties: {{value: k}}}}
  between: {{type: 'OS::Heat::None', properties: {{id: {{get_resource: key}}}}}}
  table: {{type: 'OS::Heat::Value', properties: {{value: {{k: 1}}}}, {rest}}}
  user: {{type: 'OS::Heat::Value', properties: {{value: {{get_attr: [table, value, get_attr: [key, value]]}}}}}}"
        ))
    };
    assert_eq!(with_table("depends_on: between").clean().at("/nodes/user/properties/value"), 1);
    with_table("").check(expect![[r#"
        main.yaml:6:91: warning[bad-path]: Heat fails on this step if it creates `table` before `key`
          help: give `table` `depends_on: key`
    "#]]);
}

#[test]
fn data_that_heat_would_call_in_a_member_warns() {
    let body = "\
parameters: {data: {type: json, default: [get_param: x]}}
resources:
  g:
    type: OS::Heat::ResourceGroup
    properties: {resource_def: {type: 'OS::Heat::Value', properties: {value: {get_param: data}}}}";
    run_with(body, Options::new().defaults(true)).check(expect![[r#"
        main.yaml:6:78: warning[ambiguous-call]: property `resource_def` of `g`: Heat reads a member's properties again, and then calls the `get_param` that is data here
          help: give that map a second key, or pass it as JSON text
    "#]]);
}

#[test]
fn the_password_in_a_types_url_stays_out_of_the_ir() {
    let url = "http://me:hunter2@example.org/m.yaml";
    let main = format!(
        "heat_template_version: wallaby\nresources:\n  r: {{type: '{url}'}}\n  g: {}\n  \
         c: {{type: 'OS::Heat::ResourceChain', properties: {{resources: ['{url}']}}}}",
        group(1, url)
    );
    let sandbox = Sandbox::with(&[("main.yaml", &main), ("copy/m.yaml", MEMBER)]);
    let ir = sandbox.run("compile main.yaml --map-url http://example.org/=copy").stdout;
    assert!(ir.contains("http://example.org/m.yaml") && !ir.contains("hunter2"), "{ir}");
}

#[test]
fn many_readers_of_one_partly_known_map_share_the_work() {
    let table = String::from_iter((0..300).map(|key| format!("k{key}: {key}, ")));
    let outputs =
        String::from_iter((0..300).map(|key| format!("o{key}: {{value: {{get_attr: [t, value, k{key}]}}}}, ")));
    let body = format!(
        "resources:\n  r: {{type: 'OS::Heat::RandomString'}}\n  \
         t: {{type: 'OS::Heat::Value', properties: {{value: {{{table}id: {{get_resource: r}}}}}}}}\noutputs: {{{outputs}}}"
    );
    let options = Options::new().limit("work", 2_000_000);
    assert_eq!(run_with(&body, options).clean().at("/outputs/o299/value"), 299);
}
