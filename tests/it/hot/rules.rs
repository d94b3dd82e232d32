//! What Heat's types ask beyond their schemas. Heat 27 gives each verdict on known values too.

use expect_test::expect;
use toscac::Options;

use crate::support::{Run, check, compile, compile_files, compile_with, state};

/// The resources start on the third line.
fn template(resources: &str) -> String {
    format!("heat_template_version: wallaby\nresources:\n{resources}")
}

fn resource(type_name: &str, properties: &str) -> Run {
    compile(&template(&format!("  it: {{type: '{type_name}', properties: {{{properties}}}}}\n")))
}

/// A type, the properties that it always has, further ones that it takes, and further ones that it refuses.
const VERDICTS: &[(&str, &str, &[&str], &[&str])] = &[
    (
        "OS::Nova::Server",
        "flavor: f",
        &[
            "image: null",
            "block_device_mapping: [{device_name: vda, volume_id: v}]",
            "block_device_mapping_v2: [{image_id: i, boot_index: '0'}, {swap_size: 1}]",
            "image: i, block_device_mapping_v2: [{volume_id: v, boot_index: -1}]",
            "image: i, networks: [{port: p}], security_groups: []",
            "image: i, networks: [{uuid: n, subnet: s, floating_ip: f}]",
        ],
        &[
            "block_device_mapping: [{device_name: vdb, volume_id: v}]",
            "block_device_mapping_v2: [{volume_id: v}, {snapshot_id: s}]",
            "image: i, block_device_mapping_v2: [{swap_size: 1, ephemeral_format: xfs}]",
            "image: i, networks: [{port: null}], security_groups: [g]",
            "image: i, networks: [{allocate_network: auto}, {network: n}]",
            "image: i, networks: [{allocate_network: auto, tag: t}]",
            "image: i, networks: [{network: n, floating_ip: f}]",
        ],
    ),
    (
        "OS::Neutron::Subnet",
        "network: n",
        &["cidr: 10.0.0.0/8, gateway_ip: auto", "subnetpool: p, value_specs: {name: x}"],
        &[
            "cidr: 10.0.0.0/8, subnetpool: ''",
            "subnetpool: p, ip_version: 6, ipv6_ra_mode: slaac, ipv6_address_mode: dhcpv6-stateful",
        ],
    ),
    ("OS::Neutron::Net", "name: n", &["value_specs: {mtu: 1400}"], &["value_specs: {shared: true}"]),
    (
        "OS::Neutron::Router",
        "name: r",
        &["ha: true, l3_agent_ids: [a, b]", "distributed: true, l3_agent_id: ''"],
        &["l3_agent_ids: [a, b]", "distributed: 'True', ha: true", "l3_agent_id: a, l3_agent_ids: []"],
    ),
    (
        "OS::Neutron::Segment",
        "network: n, network_type: vlan, physical_network: p",
        &["segmentation_id: 4094"],
        &["segmentation_id: 4095", "name: s"],
    ),
    (
        "OS::Neutron::SubnetPool",
        "prefixes: [10.0.0.0/8], min_prefixlen: 9",
        &["max_prefixlen: 0"],
        &["max_prefixlen: 8"],
    ),
    (
        "OS::Cinder::Volume",
        "imageRef: i",
        &["size: 1", "backup_id: b, snapshot_id: s"],
        &["name: v", "snapshot_id: s", "size: 1, image: j"],
    ),
    ("OS::Barbican::RSAContainer", "private_key_ref: a", &["public_key_ref: b"], &["public_key_ref: a"]),
    (
        "OS::Heat::SoftwareComponent",
        "options: {}",
        &["configs: [{tool: t}, {tool: t, actions: [DELETE, DELETE]}]"],
        &["configs: [{tool: t}, {tool: t, actions: [UPDATE]}]"],
    ),
    (
        "OS::Heat::Stack",
        "timeout: 1",
        &["template: 'heat_template_version: rocky'"],
        &["template: other.yaml", "template: '{'"],
    ),
    ("OS::Heat::RandomString", "character_sequences: [{sequence: x}]", &["length: 2"], &["length: 1"]),
    (
        "OS::Mistral::Workflow",
        "type: direct",
        &["tasks: [{name: a, action: b, with_items: c, policies: {concurrency: 2}}]"],
        &[
            "tasks: [{name: a, action: b, policies: {concurrency: 2}}]",
            "tasks: [{name: a, action: b, timeout: 1, policies: {timeout: 1}}]",
            "tasks: [{name: a, action: b, requires: []}]",
        ],
    ),
    (
        "OS::Trove::Instance",
        "flavor: f, size: 1, users: [{name: me, password: word, databases: [shop]}]",
        &["databases: [{name: shop}]"],
        &["databases: [{name: blog}]", "databases: []"],
    ),
];

#[test]
fn each_slip_gives_one_error_and_its_twin_none() {
    for (type_name, always, taken, refused) in VERDICTS {
        for (further, errors) in taken.iter().map(|it| (it, 0)).chain(refused.iter().map(|it| (it, 1))) {
            let found = resource(type_name, &format!("{always}, {further}")).diagnostics();
            assert_eq!(found.matches("error[").count(), errors, "{type_name} with {further}:\n{found}");
        }
    }
}

#[test]
fn a_message_names_what_is_at_odds_and_points_at_it() {
    check(
        &template(
            "  bare: {type: 'OS::Nova::Server', properties: {flavor: f}}
  wired:
    type: OS::Nova::Server
    properties:
      flavor: f
      image: i
      security_groups: [web]
      networks:
        - {network: n}
        - {port: p, fixed_ip: 10.0.0.4}
        - {tag: t}
  subnet: {type: 'OS::Neutron::Subnet', properties: {network: n, cidr: 10.0.0.0/8, subnetpool: null}}
  zone: {type: 'OS::Designate::Zone', properties: {name: a., email: ''}}
  rule:
    type: OS::Neutron::SecurityGroupRule
    properties: {security_group: g, port_range_min: 443, port_range_max: '80'}
  wait: {type: 'OS::Heat::Delay', properties: {min_wait: 3000, max_jitter: 11, jitter_multiplier: 60}}
",
        ),
        expect![[r#"
            main.yaml:3:36: error[missing-property]: resource `bare`: it has neither an `image` nor a volume to boot from
              help: set `image`, or list a volume with `boot_index: 0` in `block_device_mapping_v2`
            main.yaml:9:7: error[conflicting-properties]: resource `wired`: `security_groups` cannot be set where an entry of `networks` has `port`
              help: give the security groups to the port
            main.yaml:12:21: error[conflicting-properties]: property `networks` of `wired`: `fixed_ip` cannot be set where `port` is set
              help: give the address to the port, in its `fixed_ips`
            main.yaml:13:11: error[missing-property]: property `networks` of `wired`: `network`, `port`, `subnet` or `allocate_network` must be set
            main.yaml:14:84: error[conflicting-properties]: resource `subnet`: `subnetpool` cannot be set beside `cidr`
              help: here even null or an empty value counts: leave one out, or use an `if` with two arguments
            main.yaml:15:39: error[missing-property]: resource `zone`: `email` must be set where `type` is `PRIMARY`
              help: an empty value does not count
            main.yaml:18:53: error[constraint-violated]: property `port_range_min` of `rule`: it must not be greater than `port_range_max`
            main.yaml:19:35: warning[constraint-violated]: resource `wait`: it may wait longer than the 3600 seconds that a stack has by default
              help: create the stack with a longer `--timeout`
        "#]],
    );
}

#[test]
fn a_misspelt_or_faulty_property_breaks_no_rule_besides() {
    resource("OS::Nova::Server", "flavor: f, imgae: i").check(expect![[r#"
        main.yaml:3:58: error[unknown-property]: resource `it`: `OS::Nova::Server` has no property `imgae`
          help: did you mean `image`?
    "#]]);
    resource("OS::Neutron::Subnet", "network: n, subnetpool: p, cidr: 10.0.0.0/33").check(expect![[r#"
        main.yaml:3:83: error[constraint-violated]: property `cidr` of `it`: `10.0.0.0/33` must be a valid `net_cidr`
    "#]]);
}

const OPEN: &str = "\
heat_template_version: wallaby
parameters: {groups: {type: comma_delimited_list, hidden: true}, pooled: {type: boolean}, format: {type: string}}
resources:
  server:
    type: OS::Nova::Server
    properties:
      flavor: f
      image: i
      networks: [{port: p}]
      security_groups: {get_param: groups}
      user_data_format: {get_param: format}
  subnet:
    type: OS::Neutron::Subnet
    properties: {network: n, cidr: 10.0.0.0/8, subnetpool: {if: [{get_param: pooled}, p]}}
  setup: {type: 'OS::Heat::SoftwareDeployment', properties: {server: {get_resource: server}}}
";

#[test]
fn a_rule_on_an_open_value_waits_for_resolve() {
    let given = |groups, pooled, format| {
        Options::new().reveal(true).input("groups", groups).input("pooled", pooled).input("format", format)
    };
    let open = compile(OPEN);
    let waiting = open.clean().resolve(Options::new());
    waiting.clean().resolve(given("", "false", "SOFTWARE_CONFIG")).clean();
    waiting.resolve(given("web", "true", "RAW")).check(expect![[r#"
        main.yaml:4:3: error[conflicting-properties]: resource `server`: `security_groups` cannot be set where an entry of `networks` has `port`
          help: give the security groups to the port
        main.yaml:12:3: error[conflicting-properties]: resource `subnet`: `subnetpool` cannot be set beside `cidr`
          help: remove one of them
        main.yaml:15:85: error[conflicting-properties]: property `server` of `setup`: `server` must have `user_data_format: SOFTWARE_CONFIG`
          note: main.yaml:4:3: it is declared here
    "#]]);
    assert_eq!(compile_with(OPEN, given("web", "true", "RAW")).diagnostics().matches("error[").count(), 3);
}

#[test]
fn a_rule_that_no_value_could_meet_does_not_wait() {
    check(
        "\
heat_template_version: wallaby
parameters: {subnet: {type: string}}
resources:
  port: {type: 'OS::Neutron::Port', properties: {network: n}}
  it:
    type: OS::Neutron::RouterInterface
    properties: {router: r, subnet: {get_param: subnet}, port: {get_resource: port}}
",
        expect![[r#"
            main.yaml:7:58: error[conflicting-properties]: resource `it`: `port` cannot be set beside `subnet`
              help: remove one of them
        "#]],
    );
}

#[test]
fn the_value_of_an_attribute_is_not_looked_at() {
    let run = compile(&template(
        "  groups: {type: 'OS::Heat::Value', properties: {value: [web]}}
  other: {type: 'OS::Neutron::Net'}
  it:
    type: OS::Nova::Server
    properties: {flavor: f, image: i, networks: [{port: p}], security_groups: {get_attr: [groups, value]}}
  share: {type: 'OS::Manila::ShareNetwork', properties: {neutron_network: {get_resource: other}}}
",
    ));
    run.clean().resolve(state("nodes: {other: {id: uuid}}")).clean();
}

#[test]
fn an_undecided_resource_warns_until_it_is_taken() {
    let open = compile(
        "\
heat_template_version: wallaby
parameters: {wanted: {type: boolean}, count: {type: number}}
resources:
  disk: {type: 'OS::Cinder::Volume', condition: {get_param: wanted}}
  adopted: {type: 'OS::Cinder::Volume', external_id: uuid}
  disks: {type: 'OS::Heat::ResourceGroup', properties: {count: {get_param: count}, resource_def: {type: 'OS::Cinder::Volume'}}}
",
    );
    open.check(expect![[r#"
        main.yaml:4:3: warning[missing-property]: resource `disk`: `size`, `snapshot_id`, `source_volid` or `backup_id` must be set
          note: main.yaml:4:49: only a warning while this condition is undecided
        main.yaml:6:98: warning[missing-property]: resource `disks`: `size`, `snapshot_id`, `source_volid` or `backup_id` must be set
          note: main.yaml:6:3: only a warning while this group may have no member
          via: main.yaml:6:3: nested in `disks`
    "#]]);
    open.resolve(Options::new().input("wanted", "true").input("count", "2")).check(expect![[r#"
        main.yaml:4:3: error[missing-property]: resource `disk`: `size`, `snapshot_id`, `source_volid` or `backup_id` must be set
        main.yaml:6:3: error[missing-property]: resource `disks`: `size`, `snapshot_id`, `source_volid` or `backup_id` must be set
          via: main.yaml:6:3: nested in `disks`
    "#]]);
}

#[test]
fn a_member_may_lose_a_property_that_turns_out_null() {
    let open = compile(
        "\
heat_template_version: wallaby
parameters: {pooled: {type: boolean}}
resources:
  subnets:
    type: OS::Heat::ResourceGroup
    properties:
      resource_def:
        type: OS::Neutron::Subnet
        properties: {network: n, cidr: 10.0.0.0/8, subnetpool: {if: [{get_param: pooled}, p, null]}}
",
    );
    open.clean().resolve(Options::new().input("pooled", "true")).check(expect![[r#"
        main.yaml:4:3: error[conflicting-properties]: resource `subnets`: `subnetpool` cannot be set beside `cidr`
          help: remove one of them
          via: main.yaml:4:3: nested in `subnets`
    "#]]);
}

#[test]
fn some_rules_look_at_other_resources_and_sections() {
    let main = template(
        "  server: {type: server.yaml, properties: {user_data_format: RAW}}
  setup: {type: 'OS::Heat::StructuredDeployment', properties: {server: {get_resource: server}}}
  policy: {type: 'OS::Heat::AccessPolicy', properties: {AllowedResources: [server, sever]}}
  launch: {type: 'AWS::AutoScaling::LaunchConfiguration', properties: {ImageId: i, InstanceType: t}}
  group:
    type: OS::Heat::InstanceGroup
    update_policy: {RollingUpdate: {PauseTime: PT2H}}
    properties: {AvailabilityZones: [], Size: 1, LaunchConfigurationName: launch}
  unsaid: {type: server.yaml}
  sound: {type: 'OS::Heat::SoftwareDeployment', properties: {server: {get_resource: unsaid}}}
",
    );
    let server = "\
heat_template_version: wallaby
parameters: {user_data_format: {type: string, default: RAW}}
resources:
  it:
    type: OS::Nova::Server
    metadata: {deployments: []}
    properties: {flavor: f, image: i, user_data_format: SOFTWARE_CONFIG}
";
    compile_files(&[("main.yaml", &main), ("server.yaml", server)], Options::new()).check(expect![[r#"
        main.yaml:4:72: error[conflicting-properties]: property `server` of `setup`: `server` must have `user_data_format: SOFTWARE_CONFIG`
          note: main.yaml:3:3: it is declared here
        main.yaml:5:84: error[unknown-node]: property `AllowedResources` of `policy`: no resource is named `sever`
          help: did you mean `server`?
        main.yaml:9:48: error[constraint-violated]: `update_policy`: `PauseTime` must be an hour at most, written as in `PT5M30S`
        main.yaml:10:75: error[constraint-violated]: property `LaunchConfigurationName` of `group`: a resource's name will not do here
          help: write `{get_resource: launch}`
        server.yaml:7:39: error[conflicting-properties]: resource `it`: with `SOFTWARE_CONFIG`, Heat keeps the key `deployments` of the resource's `metadata` for itself
          help: rename that key
          via: main.yaml:3:3: nested in `server`
    "#]]);
}

#[test]
fn a_reference_that_has_become_an_id_still_names_its_resource() {
    let open = compile(
        "\
heat_template_version: wallaby
parameters: {size: {type: number}}
resources:
  launch: {type: 'AWS::AutoScaling::LaunchConfiguration', properties: {ImageId: i, InstanceType: t}}
  group:
    type: OS::Heat::InstanceGroup
    properties: {AvailabilityZones: [], Size: {get_param: size}, LaunchConfigurationName: {get_resource: launch}}
",
    );
    open.clean()
        .resolve(state("nodes: {launch: {id: uuid}}"))
        .clean()
        .resolve(Options::new().input("size", "1"))
        .clean();
}

#[test]
fn a_type_that_creates_nothing_has_a_code_of_its_own() {
    check(
        &template(
            "  pool: {type: 'OS::Neutron::LBaaS::Pool'}
  cluster: {type: 'OS::Senlin::Cluster'}
  nothing: {type: 'OS::Heat::None'}
  setups: {type: 'OS::Heat::SoftwareDeployments', properties: {servers: {}}}
",
        ),
        expect![[r#"
            main.yaml:3:16: warning[creates-nothing]: Heat creates nothing for the retired type `OS::Neutron::LBaaS::Pool`
              help: use `OS::Octavia::Pool`, whose properties may differ
            main.yaml:4:19: warning[creates-nothing]: Heat creates nothing for the retired type `OS::Senlin::Cluster`
              help: Heat treats it as `OS::Heat::None`: remove the resource
            main.yaml:6:18: warning[deprecated]: Heat has retired the type `OS::Heat::SoftwareDeployments`
              help: use `OS::Heat::SoftwareDeploymentGroup`
        "#]],
    );
}

#[test]
fn a_fault_in_a_nested_output_counts_once_something_reads_it() {
    let child = "heat_template_version: wallaby\noutputs: {good: {value: 1}, bad: {value: {get_resource: gone}}}\n";
    let reading = |attribute: &str| {
        let main = template(&format!(
            "  one: {{type: child.yaml}}
  many: {{type: 'OS::Heat::ResourceGroup', properties: {{resource_def: {{type: child.yaml}}}}}}
outputs: {{it: {{value: {{get_attr: [{attribute}]}}}}}}
"
        ));
        compile_files(&[("main.yaml", &main), ("child.yaml", child)], Options::new())
    };
    reading("one, good")
        .check(expect![[r#"
        child.yaml:2:57: warning[unknown-node]: no resource is named `gone`
          note: child.yaml:2:57: only a warning while nothing reads this output
          via: main.yaml:3:3: nested in `one`
    "#]])
        .resolve(Options::new())
        .json();
    for read in ["one, bad", "one", "many, bad", "many, resource.0.bad", "many, attributes, bad"] {
        assert!(reading(read).diagnostics().contains("error[unknown-node]"), "{read}");
    }
}
