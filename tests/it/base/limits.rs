//! Each runaway ends at its limit, which is lowered here, and input that is only large compiles.

use std::fmt::Write;

use serde_json::json;
use toscac::{Detail, Options};

use crate::support::{Run, compile, compile_files, compile_with};

const HOT: &str = "heat_template_version: 2021-04-16\n";
const TOSCA: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn output(value: &str) -> String {
    format!("{HOT}outputs: {{o: {{value: {value}}}}}\n")
}

/// Resources `r0` to `r{length}`. In `step`, `@` stands for the value of the one before.
fn chain(step: &str, length: usize) -> String {
    let resource =
        |n: usize, value: &str| format!("  r{n}: {{type: OS::Heat::Value, properties: {{value: {value}}}}}\n");
    let steps = repeated(length, |n| resource(n + 1, &step.replace('@', &format!("{{get_attr: [r{n}, value]}}"))));
    format!("{HOT}resources:\n{}{steps}", resource(0, "x"))
}

fn group(count: u64, member: &str) -> String {
    format!(
        "{HOT}resources: {{g: {{type: OS::Heat::ResourceGroup, properties: {{count: {count}, resource_def: {member}}}}}}}"
    )
}

fn matching(pattern: &str, text: &str, count: usize) -> String {
    let parameter =
        |n| format!("  p{n}: {{type: string, default: {text}, constraints: [allowed_pattern: '{pattern}']}}\n");
    format!("{HOT}parameters:\n{}", repeated(count, parameter))
}

/// Asserts that the one diagnostic is the error that names `limit`.
#[track_caller]
fn ends_at(limit: &str, run: &Run) {
    let [only] = run.0.diagnostics() else { panic!("not one diagnostic:\n{}", run.diagnostics()) };
    assert!(only.code == "limit-exceeded" && only.message.contains(&format!("the limit `{limit}`")), "{only}");
    assert!(run.0.ir().is_none());
}

#[track_caller]
fn stops(limit: &str, bound: u64, template: &str) {
    ends_at(limit, &compile_with(template, Options::new().limit(limit, bound)));
}

#[track_caller]
fn stops_nested(limit: &str, bound: u64, levels: usize, fan_out: usize) {
    let level =
        |n| format!("{HOT}resources:\n{}", repeated(fan_out, |r| format!("  r{r}: {{type: {}.yaml}}\n", n + 1)));
    let files = (1..=levels).map(|n| (format!("{n}.yaml"), if n < levels { level(n) } else { HOT.into() }));
    ends_at(limit, &compile_with(&level(0), Options::new().files(files).limit(limit, bound)));
}

#[test]
fn nesting_ends_in_a_file_and_in_a_value() {
    stops("depth", 20, &output(&format!("{}{}", "[".repeat(30), "]".repeat(30))));
    stops("depth", 20, &chain("[@]", 30));
}

#[test]
fn aliases_of_aliases_end() {
    stops(
        "alias-size",
        10_000,
        &output(&format!("[&a0 x{}]", repeated(60, |n| format!(", &a{} [*a{n}, *a{n}]", n + 1)))),
    );
}

#[test]
fn the_aliases_of_all_files_add_up() {
    let file = output(&format!("[&a {}, *a]", "x".repeat(600)));
    let main = format!("{HOT}resources: {{a: {{type: a.yaml}}, b: {{type: b.yaml}}}}");
    let files = [("main.yaml", &*main), ("a.yaml", &*file), ("b.yaml", &*file)];
    ends_at("alias-size", &compile_files(&files, Options::new().limit("alias-size", 1_000)));
}

#[test]
fn nested_templates_cannot_go_deep_or_fan_out() {
    stops_nested("nesting", 5, 10, 1);
    stops_nested("units", 100, 40, 2);
    stops_nested("nested-parts", 100, 40, 2);
}

#[test]
fn a_value_cannot_double_without_end() {
    stops("value-size", 10_000, &chain("{list_join: ['', [@, @]]}", 60));
    stops("value-size", 10_000, &chain("[@, @]", 60));
}

#[test]
fn a_function_cannot_build_far_more_than_it_was_given() {
    let loops = repeated(20, |n| format!("'%{n}': [a, b, c], "));
    stops("value-size", 10_000, &output(&format!("{{repeat: {{for_each: {{{loops}}}, template: '%0'}}}}")));
    stops("value-size", 10_000, &output(&format!("{{str_split: [x, {}, 0]}}", "x".repeat(5_000))));
}

#[test]
fn what_is_shared_in_memory_counts_each_time_that_the_ir_spells_it() {
    let text = "x".repeat(1_000);
    stops("output-size", 50_000, &chain("@", 100).replace(": x}", &format!(": {text}}}")));
    let (main, member) = (group(100, "{type: member.yaml}"), format!("{HOT}description: {text}"));
    let options = Options::new().limit("output-size", 50_000);
    ends_at("output-size", &compile_files(&[("main.yaml", &main), ("member.yaml", &member)], options));
}

#[test]
fn the_size_of_an_ir_is_counted_whatever_it_is_made_of() {
    let long = "x".repeat(1_000);
    let subnets = repeated(50, |n| {
        format!("  s{n}: {{type: OS::Neutron::Subnet, properties: {{network: n, cidr: 10.0.0.0/8}}}}\n")
    });
    let port = format!("{HOT}resources:\n{subnets}  {long}: {{type: OS::Neutron::Port, properties: {{network: n}}}}");
    let service = |name: &str, link: &str| {
        let needs = "dependency: {node: a, relationship: r}, ".repeat(50);
        format!(
            "{TOSCA}topology_template:
  relationship_templates: {{r: {{type: DependsOn, {link}}}}}
  node_templates:
    a: {{type: tosca.nodes.Root}}
    {name}: {{type: tosca.nodes.Root, requirements: [{needs}]}}"
        )
    };
    let made_of = [
        ("names", group(50, "{type: member.yaml}")),
        ("implicit edges", port),
        ("metadata", service("b", &format!("metadata: {{m: {long}}}"))),
        ("generated steps", service(&long, "interfaces: {Configure: {add_target: link}}")),
    ];
    let member = format!("{HOT}resources:\n  {long}: {{type: OS::Heat::None}}");
    for (parts, main) in made_of {
        let run = |options| compile_files(&[("main.yaml", &main), ("member.yaml", &member)], options);
        let within = |most| run(Options::new().allow("missing-artifact").limit("output-size", most));
        let size = run(Options::new()).json().len() as u64;
        assert!(within(size + size / 5).0.ir().is_some(), "{parts}");
        ends_at("output-size", &within(size - size / 10));
    }
}

#[test]
fn a_file_counts_for_each_call_that_embeds_it() {
    let main = output(&format!("[{}]", "{get_file: text}, ".repeat(100)));
    let files = [("main.yaml", &*main), ("text", &"x".repeat(1_000))];
    ends_at("output-size", &compile_files(&files, Options::new().limit("output-size", 50_000)));
}

#[test]
fn the_names_of_edges_are_work() {
    let (nodes, names) =
        (repeated(200, |n| format!("  r{n}: {{type: OS::Heat::None}}\n")), repeated(200, |n| format!("r{n}, ")));
    let waiting = format!("  {}: {{type: OS::Heat::None, depends_on: [{names}]}}", "x".repeat(1_000));
    stops("work", 100_000, &format!("{HOT}resources:\n{nodes}{waiting}"));
}

#[test]
fn the_pointers_to_secrets_cannot_repeat_a_long_name_without_end() {
    let template = format!(
        "{HOT}parameters: {{s: {{type: string, hidden: true}}}}
resources:
  {}: {{type: OS::Heat::Value, properties: {{value: [{}]}}}}",
        "x".repeat(1_000),
        "{get_param: s}, 1, ".repeat(100)
    );
    let options = Options::new().input("s", "made-up").reveal(true).limit("value-size", 50_000);
    ends_at("value-size", &compile_with(&template, options));
}

#[test]
fn copying_the_parts_of_a_nested_unit_is_work() {
    let member = format!("{HOT}resources:\n{}", repeated(100, |n| format!("  r{n}: {{type: OS::Heat::None}}\n")));
    let files = [("main.yaml", &*group(100, "{type: member.yaml}")), ("member.yaml", &*member)];
    ends_at("work", &compile_files(&files, Options::new().limit("work", 1_000_000)));
}

#[test]
fn a_group_cannot_be_huge_or_have_huge_members() {
    stops("group-size", 100, &group(1 << 60, "{type: OS::Heat::None}"));
    let properties = repeated(100, |n| format!("p{n}: 1, "));
    stops("work", 1_000_000, &group(100, &format!("{{type: OS::Heat::None, properties: {{{properties}}}}}")));
}

#[test]
fn the_first_limit_that_is_passed_ends_the_run() {
    let endless = "{yaql: {expression: 'sequence().where(false).first()'}}, ";
    stops("yaql-steps", 1_000, &output(&format!("[{}]", endless.repeat(10))));
    stops("backtracking", 1_000, &matching(r"(a|aa)+\1b", &"a".repeat(60), 10));
}

#[test]
fn many_costs_that_are_each_allowed_add_up() {
    let many = |call: &str| output(&format!("[{}]", format!("{call}, ").repeat(100)));
    stops("work", 500_000, &many("{yaql: {expression: 'range(1000).sum()'}}"));
    stops("work", 500_000, &many(&format!("{{digest: [md5, {}]}}", "x".repeat(10_000))));
    stops("work", 500_000, &matching(r"(a|aa)+\1b|a*", &"a".repeat(12), 100));
}

#[test]
fn what_a_pattern_reads_ahead_is_counted() {
    stops("backtracking", 1_000, &matching("(?:(?=a*b)a)*b", &format!("{}b", "a".repeat(1_000)), 1));
}

#[test]
fn each_byte_that_a_plain_pattern_reads_is_work() {
    stops("work", 500_000, &matching("[a-z]*", &"a".repeat(10_000), 100));
}

#[test]
fn filters_cannot_compare_every_node_with_every_other_without_end() {
    let filter = "{node: Compute, node_filter: {capabilities: [host: {properties: [num_cpus: {greater_than: 2}]}]}}";
    let nodes = repeated(100, |n| format!("    n{n}: {{type: Compute, requirements: [dependency: {filter}]}}\n"));
    let options = Options::new().limit("work", 1_000_000).allow("unmatched-requirement");
    ends_at("work", &compile_with(&format!("{TOSCA}topology_template:\n  node_templates:\n{nodes}"), options));
}

#[test]
fn ports_cannot_wait_for_subnets_without_end() {
    let pairs = repeated(20, |n| {
        format!(
            "  s{n}: {{type: OS::Neutron::Subnet, properties: {{network: net, cidr: 10.0.0.0/8}}}}\n  \
               p{n}: {{type: OS::Neutron::Port, properties: {{network: net}}}}\n"
        )
    });
    stops("implicit-edges", 399, &format!("{HOT}resources:\n{pairs}"));
}

#[test]
fn diagnostics_end_with_one_that_says_so() {
    let template = format!("{HOT}{}", repeated(100, |n| format!("key{n}: 1\n")));
    let run = compile_with(&template, Options::new().limit("diagnostics", 2));
    let codes = Vec::from_iter(run.0.diagnostics().iter().map(|found| found.code));
    assert_eq!(codes, ["unknown-keyname", "unknown-keyname", "limit-exceeded"]);
}

#[test]
fn the_far_end_of_a_long_chain_of_values_keeps_its_edge_its_secret_and_its_fault() {
    let link = |n: usize| {
        format!("  r{n}: {{type: OS::Heat::Value, properties: {{value: {{get_attr: [r{}, value]}}}}}}\n", n + 1)
    };
    let ending_in = |value: &str| {
        let (links, end) = (String::from_iter((0..300).map(link)), format!("{{value: {value}}}"));
        let head = "heat_template_version: 2021-04-16\nparameters: {key: {type: string, hidden: true, default: k}}";
        let main = format!("{head}\nresources:\n{links}  r300: {{type: OS::Heat::Value, properties: {end}}}\n");
        compile_files(&[("main.yaml", &main)], Options::new().defaults(true).reveal(true))
    };
    let run = ending_in("{get_param: key}");
    assert_eq!(run.clean().at("/nodes/r0/properties/value"), "k");
    assert_eq!(run.at("/edges").as_array().unwrap().len(), 300);
    assert_eq!(run.at("/sensitive").as_array().unwrap().len(), 2 + 301);
    let report = ending_in("{get_param: kye}").diagnostics();
    assert!(report.starts_with("main.yaml:304:") && report.matches("error[").count() == 1, "{report}");
    assert!(ending_in("{get_attr: [r100, value]}").diagnostics().contains("error[dependency-cycle]"));
}

#[test]
fn what_the_far_end_of_a_long_chain_does_not_read_makes_no_cycle() {
    let link = |n: usize| format!("    v{n}: {{type: N, properties: {{p: {{get_property: [v{}, p]}}}}}}\n", n + 1);
    let ending_in = |value: &str| {
        let links = repeated(100, link);
        compile(&format!(
            "{TOSCA}node_types:
  N: {{derived_from: tosca.nodes.Root, properties: {{p: {{type: string}}, m: {{type: map, required: false}}}}}}
topology_template:
  node_templates:
{links}    v100: {{type: N, properties: {{p: {value}, m: {{a: ok, b: {{get_property: [v0, p]}}}}}}}}"
        ))
    };
    assert_eq!(ending_in("{get_property: [v100, m, a]}").clean().at("/nodes/v100/properties/m/b"), "ok");
    assert!(ending_in("{get_property: [v97, p]}").diagnostics().contains("it reads `v98.p`, which reads `v99.p`"));

    let link = |n: usize, value: &str| format!("  v{n}: {{type: OS::Heat::Value, properties: {{value: {value}}}}}\n");
    let links = repeated(100, |n| link(n, &format!("{{get_attr: [v{}, value]}}", n + 1)));
    let ends = link(100, "{if: [false, {get_attr: [v101, value]}, ok]}") + &link(101, "{get_attr: [v0, value]}");
    assert_eq!(compile(&format!("{HOT}resources:\n{links}{ends}")).clean().at("/nodes/v101/properties/value"), "ok");
}

#[test]
fn a_long_chain_of_references_folds() {
    let template = chain("@", 3_000).replacen(
        "resources:\n",
        "outputs: {o: {value: {get_attr: [r3000, value]}}}\nresources:\n",
        1,
    );
    assert_eq!(compile(&template).clean().at("/outputs/o/value"), "x");
}

/// Compiles a node of the type `T0`, whose file imports the first `imported` of `count` files.
fn importing(count: usize, imported: usize, file: impl Fn(usize) -> String) -> Run {
    let imports = repeated(imported, |n| format!("{n}.yaml, "));
    let main = format!("{TOSCA}imports: [{imports}]\ntopology_template: {{node_templates: {{n: {{type: T0}}}}}}");
    let files = (0..count).map(|n| (format!("{n}.yaml"), format!("{TOSCA}{}", file(n))));
    compile_with(&main, Options::new().files(files))
}

#[test]
fn three_thousand_imports_compile() {
    let run = importing(3_000, 3_000, |n| format!("node_types: {{T{n}: {{derived_from: tosca.nodes.Root}}}}"));
    assert_eq!(run.clean().at("/nodes/n/type"), "T0");
}

#[test]
fn a_diamond_of_imports_thirty_deep_compiles() {
    let run = importing(62, 2, |n| match n / 2 * 2 + 2 {
        62 => format!("node_types: {{T{}: {{derived_from: tosca.nodes.Root}}}}", n % 2),
        next => format!("imports: [{next}.yaml, {}.yaml]", next + 1),
    });
    assert_eq!(run.clean().at("/nodes/n/type"), "T0");
}

#[test]
fn a_type_with_a_thousand_ancestors_compiles() {
    let mut types = repeated(1_000, |n| format!("  T{n}: {{derived_from: T{}}}\n", n + 1));
    write!(types, "  T1000: {{derived_from: tosca.nodes.Root, properties: {{p: {{type: integer, default: 1}}}}}}")
        .unwrap();
    let run = importing(1, 1, |_| format!("node_types:\n{types}"));
    assert_eq!(run.clean().at("/nodes/n/properties"), json!({"p": 1}));
}

#[test]
fn a_fault_in_a_large_file_has_its_exact_place() {
    let template = format!("{}# {}", output("{list_join: [',', [a, {get_param: [nothing]}]]}"), "x".repeat(1 << 20));
    let run = compile(&template);
    assert!(run.diagnostics().starts_with("main.yaml:2:57: error[unknown-input]"), "{}", run.diagnostics());
}

#[test]
fn no_lint_walks_a_value_that_is_too_large_to_write() {
    let level = |n: usize| format!("{{type: D{}, default: {{}}}}", n + 1);
    let types = String::from_iter((0..60).map(|n| format!("  D{n}: {{properties: {{a: {0}, b: {0}}}}}\n", level(n))));
    let main = format!(
        "tosca_definitions_version: tosca_2_0
data_types:
{types}  D60: {{properties: {{p: {{type: integer, default: 1}}}}}}
node_types: {{N: {{properties: {{p: {{type: D0, default: {{}}}}}}}}}}
service_template: {{node_templates: {{n: {{type: N}}}}}}
"
    );
    ends_at("output-size", &compile_files(&[("main.yaml", &main)], Options::new().warn("all")));
}

#[test]
fn the_searches_of_a_lint_add_up() {
    let call = format!("{{str_replace: {{template: {}, params: {{k: v}}}}}}, ", "k".repeat(1_000));
    let template = output(&format!("{{if: [false, [{}], 1]}}", call.repeat(50)));
    compile_with(&template, Options::new().limit("work", 100_000)).clean();
    ends_at("work", &compile_with(&template, Options::new().limit("work", 100_000).warn("all")));
}

#[test]
fn a_lint_cannot_read_a_shared_value_without_end() {
    let subnets = chain("[@, @]", 10).replace(": x}", ": {cidr: 10.0.0.0/8, gateway_ip: 11.0.0.1}}");
    let net = "  net: {type: OS::Neutron::Net, properties: {value_specs: {v: {get_attr: [r10, value]}}}}";
    stops("work", 1_000_000, &(subnets + net));
}

#[test]
fn why_leaves_out_the_values_that_do_not_fit() {
    let template = chain("[@]", 30).replace(": x}", &format!(": {}}}", "x".repeat(1_000)));
    let options = Options::new().files([("main.yaml", template)]).limit("output-size", 100_000);
    let outcome = toscac::why("main.yaml", "/nodes/r30/properties/value", Detail::All, &options).unwrap();
    let json: serde_json::Value = serde_json::from_str(&outcome.origin().unwrap().to_json()).unwrap();
    let has_value = Vec::from_iter(json["hops"].as_array().unwrap().iter().map(|hop| hop.get("value").is_some()));
    assert_eq!((&json["shortened"], has_value.first(), has_value.last()), (&json!(true), Some(&true), Some(&false)));
}

#[test]
fn why_follows_each_of_many_merged_maps() {
    let maps = repeated(2_000, |n| format!("{{k{n}: 1}}, "));
    let options = Options::new().files([("main.yaml", output(&format!("{{map_merge: [{maps}]}}")))]);
    let outcome = toscac::why("main.yaml", "/outputs/o", Detail::All, &options).unwrap();
    assert_eq!(outcome.origin().unwrap().to_string().matches("─ literal").count(), 2_000);
}

#[test]
fn advice_on_missing_archives_ends_with_the_diagnostics() {
    let alien = "tosca_definitions_version: alien_dsl_2_0_0\n";
    let main = format!("{alien}imports: [{}]", repeated(1_000, |n| format!("'a:2.{n}', ")));
    let files = [("main.yaml", &*main), ("lib/a.yaml", &format!("{alien}template_name: a\ntemplate_version: 1.0.0"))];
    let run = compile_files(&files, Options::new().include("lib").limit("diagnostics", 1));
    let [missing, last] = run.0.diagnostics() else { panic!("{}", run.diagnostics()) };
    assert!(format!("{missing:#}").contains("have it as `1.0.0`") && last.code == "limit-exceeded");
}
