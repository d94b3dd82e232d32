//! The warnings on what is legal and almost never meant.

use expect_test::expect;
use toscac::Options;

use crate::support::{Run, check, compile, compile_files, compile_with};

fn linted(files: &[(&str, &str)]) -> Run {
    compile_files(files, Options::new().warn("all"))
}

const IDLE: &str = "\
heat_template_version: wallaby
parameter_groups: [{parameters: [spare]}]
parameters:
  spare: {type: string}
  env: {type: string}
  deep: {type: json}
  token: {type: string, hidden: true}
conditions:
  is_prod: {equals: [{get_param: env}, prod]}
  is_test: {not: is_prod}
  never: false
  idle: true
resources:
  child: {type: child.yaml, condition: {or: [never, is_test]}}
  twin: {type: child.yaml}
outputs:
  ruled_out: {value: {if: [never, {get_param: [deep, key]}, 0]}}
  token: {value: {get_param: token}}
";

const CHILD: &str = "heat_template_version: wallaby\nparameters: {size: {type: number, default: 1}}\n";

#[test]
fn some_lints_are_off_until_they_are_asked_for() {
    let files = [("main.yaml", IDLE), ("child.yaml", CHILD)];
    compile_files(&files, Options::new()).clean();
    compile_files(&files, Options::new().deny("unused-condition")).check(expect![[r#"
        main.yaml:12:3: error[unused-condition]: nothing uses the condition `idle`
          help: name it in a `condition` or an `if`, or remove it
    "#]]);
    linted(&files).check(expect![[r#"
        main.yaml:4:3: warning[unused-input]: nothing reads the parameter `spare`
          help: read it where it was meant to count, or remove it
        main.yaml:12:3: warning[unused-condition]: nothing uses the condition `idle`
          help: name it in a `condition` or an `if`, or remove it
        main.yaml:18:3: warning[secret-in-output]: output `token` shows the secret `token`
          help: whoever may read the outputs can read it: leave it out
        child.yaml:2:14: warning[unused-input]: nothing reads the parameter `size`
          help: read it where it was meant to count, or remove it
    "#]]);
}

#[test]
fn a_misspelt_or_computed_name_leaves_no_parameter_unused() {
    let reading = |name: &str| {
        let parameters = "parameters: {flavor: {type: string}, which: {type: string}}";
        let outputs = format!("outputs: {{a: {{value: {{get_param: {name}}}}}, b: {{value: {{get_param: which}}}}}}");
        linted(&[("main.yaml", &format!("heat_template_version: wallaby\n{parameters}\n{outputs}\n"))])
    };
    reading("{get_param: which}").clean();
    reading("flavour").check(expect![[r#"
        main.yaml:3:34: error[unknown-input]: no parameter is named `flavour`
          help: did you mean `flavor`?
    "#]]);
}

#[test]
fn an_input_is_used_by_an_imported_type_or_by_a_mapping() {
    let main = "\
tosca_definitions_version: tosca_2_0
imports: [types.yaml]
service_template:
  inputs:
    in_type: {type: string}
    mapped: {type: string}
    alike: {type: string}
    spare: {type: string}
  substitution_mappings: {node_type: Whole, properties: {name: mapped}}
  node_templates: {part: {type: Part}}
";
    let types = "\
tosca_definitions_version: tosca_2_0
node_types:
  Whole: {properties: {name: {type: string}, alike: {type: string}}}
  Part: {properties: {name: {type: string, default: {$get_input: in_type}}}}
";
    linted(&[("main.yaml", main), ("types.yaml", types)]).check(expect![[r#"
        main.yaml:8:5: warning[unused-input]: nothing reads the input `spare`
          help: read it where it was meant to count, or remove it
    "#]]);
}

#[test]
fn a_placeholder_must_be_left_in_its_text() {
    let main = "\
heat_template_version: wallaby
parameters: {text: {type: string}, values: {type: json}}
outputs:
  misspelt: {value: {str_replace: {template: 'https://$host:$port/', params: {$hots: a, $port: 1}}}}
  swallowed: {value: {str_replace: {template: $hostname, params: {$host: a, $hostname: b}}}}
  filed: {value: {str_replace: {template: {get_file: run.sh}, params: {NAME: a, PORT: 1}}}}
  open_text: {value: {str_replace: {template: {get_param: text}, params: {NAME: a}}}}
  open_keys: {value: {str_replace: {template: NAME, params: {get_param: values}}}}
";
    linted(&[("main.yaml", main), ("run.sh", "echo NAME")]).check(expect![[r#"
        main.yaml:4:79: warning[unused-placeholder]: the text of this `str_replace` holds no `$hots`
          help: did you mean `$host`?
        main.yaml:5:67: warning[unused-placeholder]: a longer key takes each `$host` in the text
        main.yaml:6:81: warning[unused-placeholder]: the text of this `str_replace` holds no `PORT`
          help: write it into the text, or remove it here
    "#]]);
}

#[test]
fn a_bare_name_warns_unless_the_cloud_may_know_the_resource_by_it() {
    check(
        "\
heat_template_version: wallaby
parameters: {label: {type: string}}
resources:
  front: {type: 'OS::Neutron::Net'}
  back: {type: 'OS::Neutron::Net', properties: {name: back}}
  side: {type: 'OS::Neutron::Net', properties: {name: {get_param: label}}}
  web: {type: 'OS::Neutron::SecurityGroup', properties: {name: shop-web}}
  server:
    type: OS::Nova::Server
    properties:
      name: front
      flavor: web
      image: debian
      security_groups: [default, web]
      networks: [{network: back}, {network: side}, {network: {list_join: ['', [fr, ont]]}}, {network: front}]
  ports:
    type: OS::Heat::ResourceGroup
    properties: {count: 2, resource_def: {type: 'OS::Neutron::Port', properties: {network: front}}}
",
        expect![[r#"
            main.yaml:14:34: warning[name-for-reference]: Heat looks for a security group named `web` in the cloud, and does not take the resource
              help: write `{get_resource: web}`
              note: main.yaml:7:3: the resource is declared here
            main.yaml:15:103: warning[name-for-reference]: Heat looks for a network named `front` in the cloud, and does not take the resource
              help: write `{get_resource: front}`
              note: main.yaml:4:3: the resource is declared here
            main.yaml:18:92: warning[name-for-reference]: Heat looks for a network named `front` in the cloud, and does not take the resource
              help: write `{get_resource: front}`
              note: main.yaml:4:3: the resource is declared here
              via: main.yaml:16:3: nested in `ports`
        "#]],
    );
}

#[test]
fn a_reference_is_followed_to_the_property_that_takes_it() {
    let main = "\
heat_template_version: wallaby
parameters: {first: {type: boolean}}
resources:
  net: {type: 'OS::Neutron::Net'}
  subnet: {type: 'OS::Neutron::Subnet', properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  child: {type: child.yaml, properties: {where: {get_resource: subnet}}}
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: child}
      fixed_ips: [{subnet: {if: [{get_param: first}, {get_resource: subnet}, {get_resource: net}]}}]
      security_groups: [{get_resource: subnet}]
";
    let child = "\
heat_template_version: wallaby
parameters: {where: {type: string}}
resources: {port: {type: 'OS::Neutron::Port', properties: {network: {get_param: where}}}}
";
    linted(&[("main.yaml", main), ("child.yaml", child)]).check(expect![[r#"
        main.yaml:6:64: warning[wrong-reference]: `network` takes a network, but `subnet` is a subnet
          help: did you mean `net`?
          note: main.yaml:5:3: it is declared here
          via: main.yaml:6:3: nested in `child`
        main.yaml:11:93: warning[wrong-reference]: `subnet` takes a subnet, but `net` is a network
          help: did you mean `subnet`?
          note: main.yaml:4:3: it is declared here
        main.yaml:12:40: warning[wrong-reference]: `security_groups` takes a security group, but `subnet` is a subnet
          note: main.yaml:5:3: it is declared here
    "#]]);
}

#[test]
fn addresses_and_ports_are_looked_at_once_they_are_known() {
    let open = compile(
        "\
heat_template_version: wallaby
parameters: {cidr: {type: string}, gateway: {type: string, hidden: true}}
resources:
  four:
    type: OS::Neutron::Subnet
    properties:
      network: n
      cidr: {get_param: cidr}
      gateway_ip: {get_param: gateway}
      allocation_pools: [{start: 10.0.0.2, end: 10.0.1.0}, {start: 10.0.0.90, end: 10.0.0.9}]
  six: {type: 'OS::Neutron::Subnet', properties: {network: n, ip_version: 6, cidr: '2001:db8::/64', gateway_ip: 'fe80::1'}}
  mixed: {type: 'OS::Neutron::Subnet', properties: {network: n, cidr: 10.0.0.0/8, gateway_ip: '2001:db8::1'}}
  group:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: icmp, port_range_min: 8, port_range_max: 0}
        - {protocol: tcp, port_range_min: '1000', port_range_max: 999}
  wall: {type: 'OS::Neutron::FirewallRule', properties: {protocol: tcp, destination_port: '443:80'}}
  data: {type: 'OS::Heat::Value', properties: {value: {port_range_min: 2, port_range_max: 1}}}
",
    );
    open.check(expect![[r#"
        main.yaml:10:68: warning[reversed-range]: this pool ends at `10.0.0.9`, before its start `10.0.0.90`
        main.yaml:12:95: warning[outside-subnet]: the gateway `2001:db8::1` lies outside the subnet `10.0.0.0/8`
        main.yaml:18:43: warning[reversed-range]: `port_range_min` is `1000`, but `port_range_max` only `999`
          help: swap the two
        main.yaml:19:91: warning[reversed-range]: the range `443:80` ends before it starts
          help: swap the two
    "#]]);
    let given = Options::new().reveal(true).input("cidr", "10.0.0.0/24").input("gateway", "192.0.2.1");
    open.resolve(given.allow("reversed-range")).check(expect![[r#"
        main.yaml:4:3: warning[outside-subnet]: the pool's end `10.0.1.0` lies outside the subnet `10.0.0.0/24`
        main.yaml:12:3: warning[outside-subnet]: the gateway `2001:db8::1` lies outside the subnet `10.0.0.0/8`
    "#]]);
}

#[test]
fn tosca_has_networks_ports_and_secrets_too() {
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_3
policy_types:
  Rule: {properties: {port_range_min: {type: integer}, port_range_max: {type: integer}}}
topology_template:
  inputs: {password: {type: string}}
  node_templates:
    net: {type: tosca.nodes.network.Network, properties: {cidr: 10.0.0.0/24, start_ip: 10.0.0.2, end_ip: 10.0.1.9}}
    db: {type: tosca.nodes.Database, properties: {name: shop, password: {get_input: password}}, requirements: [host: dbms]}
    dbms: {type: tosca.nodes.DBMS, requirements: [host: vm]}
    vm: {type: tosca.nodes.Compute}
  policies: [web: {type: Rule, properties: {port_range_min: 443, port_range_max: 80}}]
  outputs:
    login: {value: {concat: ['me:', {get_property: [db, password]}]}}
    name: {value: {get_property: [db, name]}}
";
    compile_with(main, Options::new().warn("all").secret("password")).check(expect![[r#"
        main.yaml:7:106: warning[outside-subnet]: the pool's end `10.0.1.9` lies outside the subnet `10.0.0.0/24`
        main.yaml:11:61: warning[reversed-range]: `port_range_min` is `443`, but `port_range_max` only `80`
          help: swap the two
        main.yaml:13:5: warning[secret-in-output]: output `login` shows the secret `password`
          help: whoever may read the outputs can read it: leave it out
    "#]]);
}

#[test]
fn a_secret_is_found_in_an_output_by_any_road() {
    let main = "\
heat_template_version: wallaby
parameters: {word: {type: string, hidden: true, default: hush}, user: {type: string}}
resources:
  login: {type: 'OS::Heat::Value', properties: {value: {user: {get_param: user}, word: {get_param: word}}}}
  child: {type: child.yaml, properties: {word: {get_param: word}}}
outputs:
  user: {value: {get_attr: [login, value, user]}}
  chosen: {value: {if: [{equals: [{get_param: word}, '']}, open, closed]}}
  whole: {value: {get_attr: [login, value]}}
  url: {value: {get_attr: [child, url]}}
";
    let child = "\
heat_template_version: wallaby
parameters: {word: {type: string, hidden: true}}
outputs: {url: {value: {list_join: ['@', [{get_param: word}, host]]}}}
";
    let files = [("main.yaml", main), ("child.yaml", child)];
    linted(&files).check(expect![[r#"
        main.yaml:9:3: warning[secret-in-output]: output `whole` shows the secret `word`
          help: whoever may read the outputs can read it: leave it out
        main.yaml:10:3: warning[secret-in-output]: output `url` shows the secret `word`
          help: whoever may read the outputs can read it: leave it out
    "#]]);
    compile_files(&files, Options::new().warn("secret-in-output").reveal(true).defaults(true)).check(expect![[r#"
        main.yaml:9:3: warning[secret-in-output]: output `whole` shows a secret
          help: whoever may read the outputs can read it: leave it out
        main.yaml:10:3: warning[secret-in-output]: output `url` shows a secret
          help: whoever may read the outputs can read it: leave it out
    "#]]);
}

#[test]
fn a_secret_is_found_through_the_members_of_groups() {
    let child = "\
heat_template_version: wallaby
parameters: {word: {type: string, hidden: true}}
resources: {kept: {type: 'OS::Heat::Value', properties: {value: {get_param: word}}}}
outputs: {o: {value: {get_param: word}}, plain: {value: {get_param: 'OS::stack_name'}}}
";
    let shows = |read: &str| {
        let main = format!(
            "\
heat_template_version: wallaby
parameters: {{word: {{type: string, hidden: true}}, n: {{type: number}}}}
resources:
  c: &member {{type: child.yaml, properties: &passed {{word: {{get_param: word}}}}}}
  g: {{type: 'OS::Heat::ResourceGroup', properties: {{count: 2, resource_def: *member}}}}
  open: {{type: 'OS::Heat::ResourceGroup', properties: {{count: {{get_param: n}}, resource_def: *member}}}}
  chain: {{type: 'OS::Heat::ResourceChain', properties: {{resources: [child.yaml], resource_properties: *passed}}}}
  scaled: {{type: 'OS::Heat::AutoScalingGroup', properties: {{min_size: 1, max_size: 2, resource: *member}}}}
outputs: {{out: {{value: {{get_attr: [{read}]}}}}}}
"
        );
        let said = linted(&[("main.yaml", &main), ("child.yaml", child)]).diagnostics();
        assert!(!said.contains("error["), "{said}");
        said.contains("warning[secret-in-output]: output `out` shows the secret `word`")
    };
    let of_groups =
        ["g, o", "g, resource.0.o", "g, resource.1, o", "g, attributes, o", "open, o", "open, resource.0.o"];
    let of_others = ["chain, o", "scaled, outputs_list, o", "scaled, outputs, o", "c", "c, resource.kept.value"];
    of_groups.into_iter().chain(of_others).for_each(|read| assert!(shows(read), "{read}"));
    for read in ["g, plain", "g, resource.0.plain", "g, refs", "open, resource.0", "scaled, current_size"] {
        assert!(!shows(read), "{read}");
    }
}
