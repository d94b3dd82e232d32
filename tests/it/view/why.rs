//! `toscac why`.

use expect_test::{Expect, expect};
use toscac::{Detail, Options};

use crate::sandbox::Sandbox;

const HOT: &str = "heat_template_version: 2021-04-16\n";

/// The first file is the entry.
fn explain(files: &[(&str, &str)], pointer: &str, detail: Detail, options: &Options) -> String {
    let options = options.clone().files(files.iter().copied());
    match toscac::why(files[0].0, pointer, detail, &options) {
        Ok(outcome) => outcome.origin().unwrap_or_else(|| panic!("{:#?}", outcome.diagnostics())).to_string(),
        Err(error) => format!("error: {error}\n"),
    }
}

fn check(files: &[(&str, &str)], pointers: &[&str], options: Options, expected: Expect) {
    let trees = Vec::from_iter(pointers.iter().map(|pointer| explain(files, pointer, Detail::Short, &options)));
    expected.assert_eq(&trees.join("\n"));
}

fn check_hot(body: &str, pointers: &[&str], expected: Expect) {
    check(&[("main.yaml", &format!("{HOT}{body}"))], pointers, Options::new().defaults(true), expected);
}

const FARM: &str = "heat_template_version: 2021-04-16
parameters:
  size: {type: number, default: 5}
  count: {type: number, default: 2}
resources:
  farm:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: count}
      resource_def:
        type: server.yaml
        properties:
          name: web-%index%
          size: {get_param: size}
outputs:
  names: {value: {get_attr: [farm, name]}}
  disks: {value: {get_attr: [farm, attributes, disk]}}
";
const SERVER: &str = "heat_template_version: 2021-04-16
parameters:
  name: {type: string}
  size: {type: number, default: 10}
  zone: {type: string, default: any}
resources:
  disk:
    type: OS::Cinder::Volume
    properties:
      size: {get_param: size}
      availability_zone: {get_param: zone}
outputs:
  name: {value: {get_param: name}}
  disk: {value: {get_resource: disk}}
";
const FARM_FILES: [(&str, &str); 4] = [
    ("main.yaml", FARM),
    ("server.yaml", SERVER),
    ("site.yaml", "parameters: {size: 20}\nparameter_defaults:\n  zone: north\n  size: 15\n"),
    ("test.yaml", "parameters: {size: 30}\nparameter_defaults:\n  zone: south\n"),
];

#[test]
fn a_value_is_traced_through_a_group_and_a_template_with_all_that_lost() {
    let disk = "/nodes/farm/nested/nodes/1/nested/nodes/disk/properties";
    check(
        &FARM_FILES,
        &[&format!("{disk}/size"), &format!("{disk}/availability_zone"), "/outputs/names/value/1"],
        Options::new().environment("site.yaml").environment("test.yaml").defaults(true),
        expect![[r#"
            /nodes/farm/nested/nodes/1/nested/nodes/disk/properties/size = 30

            server.yaml:10  property size of farm/1/disk = 30
            server.yaml:4   ← input size of farm/1 = 30
            site.yaml:4     │ ├─ lost: parameter_defaults size = 15
            server.yaml:4   │ └─ lost: default of size = 10
            main.yaml:14    ← property size of farm/1 = 30
            main.yaml:14    ← property resource_def.properties.size of farm = 30
            main.yaml:3     ← input size = 30
            test.yaml:1       ├─ parameters size = 30
            site.yaml:1       ├─ lost: parameters size = 20
            site.yaml:4       ├─ lost: parameter_defaults size = 15
            main.yaml:3       └─ lost: default of size = 5

            /nodes/farm/nested/nodes/1/nested/nodes/disk/properties/availability_zone = "south"

            server.yaml:11  property availability_zone of farm/1/disk = "south"
            server.yaml:5   ← input zone of farm/1 = "south"
            test.yaml:3       ├─ parameter_defaults zone = "south"
            site.yaml:3       ├─ lost: parameter_defaults zone = "north"
            server.yaml:5     └─ lost: default of zone = "any"

            /outputs/names/value/1 = "web-1"

            main.yaml:16    output names[1] = "web-1"
            server.yaml:13  ← output name of farm/1 = "web-1"
            server.yaml:3   ← input name of farm/1 = "web-1"
            main.yaml:13    ← property name of farm/1 = "web-1"
            main.yaml:13    ← property resource_def.properties.name of farm = "web-%index%"
        "#]],
    );
}

#[test]
fn an_unknown_says_what_it_waits_for_and_which_default_is_unused() {
    check(
        &FARM_FILES,
        &["/outputs/names", "/inputs/size"],
        Options::new(),
        expect![[r#"
        /outputs/names is not known yet
        It waits for input count.

        main.yaml:16  output names waits for input count
        main.yaml:16  ← get_attr waits for input count
        main.yaml:9     └─ count: property count of farm waits for input count
        main.yaml:4        ← input count has no value
        main.yaml:4          └─ without --defaults, unused: default of count = 2

        /inputs/size is not known yet
        It waits for input size.

        main.yaml:3  input size has no value
        main.yaml:3  └─ without --defaults, unused: default of size = 5
    "#]],
    );
    check(
        &FARM_FILES,
        &["/outputs/disks"],
        Options::new().defaults(true),
        expect![[r#"
        /outputs/disks = {0: ?, 1: ?}
        It waits for id farm/0/disk, id farm/1/disk.

        main.yaml:17    output disks = {0: ?, 1: ?}
        main.yaml:17    ← get_attr = {0: ?, 1: ?}
        server.yaml:14    ├─ output disk of farm/0 waits for id farm/0/disk
        server.yaml:14    │  ← get_resource waits for id farm/0/disk
        server.yaml:14    └─ output disk of farm/1 waits for id farm/1/disk
        server.yaml:14       ← get_resource waits for id farm/1/disk
    "#]],
    );
}

#[test]
fn a_flag_wins_over_a_file_of_inputs() {
    let files = [FARM_FILES[0], FARM_FILES[1], ("values.yaml", "size: 7")];
    check(
        &files,
        &["/inputs/size/value"],
        Options::new().inputs("values.yaml").input("size", "8"),
        expect![[r#"
        /inputs/size/value = 8

        main.yaml:3     input size = 8
        <command line>  ├─ --input size = "8"
        values.yaml:1   ├─ lost: inputs size = 7
        main.yaml:3     └─ lost: default of size = 5
    "#]],
    );
}

#[test]
fn merged_environments_give_only_the_part_that_is_asked_for() {
    let main = format!("{HOT}parameters:\n  config: {{type: json}}\n");
    let first = "parameter_merge_strategies: {config: deep_merge}\nparameter_defaults:\n  config:\n    a: 1\n    b: 1\n    list: [x]\n";
    let second = "parameter_defaults:\n  config:\n    b: 2\n    list: [z]\n";
    check(
        &[("main.yaml", &main), ("first.yaml", first), ("second.yaml", second)],
        &["a", "b", "list", "list/0", "list/1"]
            .map(|part| format!("/inputs/config/value/{part}"))
            .each_ref()
            .map(|it| &**it),
        Options::new().environment("first.yaml").environment("second.yaml").defaults(true),
        expect![[r#"
            /inputs/config/value/a = 1

            main.yaml:3   input config.a = 1
            first.yaml:4  ← parameter_defaults config.a = 1

            /inputs/config/value/b = 2

            main.yaml:3    input config.b = 2
            second.yaml:3  ├─ parameter_defaults config.b = 2
            first.yaml:5   └─ lost: parameter_defaults config.b = 1

            /inputs/config/value/list = ["x", "z"]

            main.yaml:3    input config.list = ["x", "z"]
            second.yaml:4  ├─ parameter_defaults config.list = ["z"]
            first.yaml:6   └─ parameter_defaults config.list = ["x"]

            /inputs/config/value/list/0 = "x"

            main.yaml:3   input config.list[0] = "x"
            first.yaml:6  ← parameter_defaults config.list[0] = "x"

            /inputs/config/value/list/1 = "z"

            main.yaml:3    input config.list[1] = "z"
            second.yaml:4  ← parameter_defaults config.list[0] = "z"
        "#]],
    );
}

const MAPS: &str = "parameters:
  base: {type: json, default: {port: 80, tls: {mode: strict, ciphers: [a]}}}
  site: {type: json, default: {port: 80, tls: {ciphers: [b]}}}
  other: {type: json, default: {name: shop}}
outputs:
  flat:
    value:
      map_merge:
      - port: 1
      - {get_param: base}
      - {get_param: site}
      - {get_param: other}
  deep:
    value:
      yaql:
        expression: $.data.maps.aggregate($1.mergeWith($2))
        data:
          maps: [{get_param: base}, {get_param: site}, {get_param: other}]
  renamed:
    value:
      map_replace: [{get_param: other}, {keys: {name: title}}]
  joined:
    value:
      list_concat: [[a], {get_param: [base, tls, ciphers]}]
";

#[test]
fn map_merge_shows_the_map_that_wins_and_those_that_it_overrides() {
    check_hot(
        MAPS,
        &["/outputs/flat/value/port", "/outputs/flat/value/name"],
        expect![[r#"
        /outputs/flat/value/port = 80

        main.yaml:8   output flat.port = 80
        main.yaml:9   ← map_merge = 80
        main.yaml:3   │ ├─ lost: input base.port = 80
        main.yaml:3   │ │  ← default of base.port = 80
        main.yaml:10  │ └─ lost: literal = 1
        main.yaml:4   ← input site.port = 80
        main.yaml:4   ← default of site.port = 80

        /outputs/flat/value/name = "shop"

        main.yaml:8  output flat.name = "shop"
        main.yaml:9  ← map_merge = "shop"
        main.yaml:5  ← input other.name = "shop"
        main.yaml:5  ← default of other.name = "shop"
    "#]],
    );
}

#[test]
fn a_part_is_followed_through_any_function_that_moves_it_even_among_equal_values() {
    let pointers = [
        "/outputs/deep/value/port",
        "/outputs/deep/value/tls/mode",
        "/outputs/deep/value/tls/ciphers",
        "/outputs/renamed/value/title",
        "/outputs/joined/value/1",
    ];
    check_hot(
        MAPS,
        &pointers,
        expect![[r#"
        /outputs/deep/value/port = 80

        main.yaml:15  output deep.port = 80
        main.yaml:16  ← yaql = 80
        main.yaml:3   │ └─ lost: input base.port = 80
        main.yaml:3   │    ← default of base.port = 80
        main.yaml:4   ← input site.port = 80
        main.yaml:4   ← default of site.port = 80

        /outputs/deep/value/tls/mode = "strict"

        main.yaml:15  output deep.tls.mode = "strict"
        main.yaml:16  ← yaql = "strict"
        main.yaml:3   ← input base.tls.mode = "strict"
        main.yaml:3   ← default of base.tls.mode = "strict"

        /outputs/deep/value/tls/ciphers = ["a", "b"]

        main.yaml:15  output deep.tls.ciphers = ["a", "b"]
        main.yaml:16  ← yaql = ["a", "b"]
        main.yaml:3     ├─ input base.tls.ciphers = ["a"]
        main.yaml:3     │  ← default of base.tls.ciphers = ["a"]
        main.yaml:4     └─ input site.tls.ciphers = ["b"]
        main.yaml:4        ← default of site.tls.ciphers = ["b"]

        /outputs/renamed/value/title = "shop"

        main.yaml:21  output renamed.title = "shop"
        main.yaml:22  ← map_replace = "shop"
        main.yaml:5   ← input other.name = "shop"
        main.yaml:5   ← default of other.name = "shop"

        /outputs/joined/value/1 = "a"

        main.yaml:24  output joined[1] = "a"
        main.yaml:25  ← list_concat = "a"
        main.yaml:3   ← input base.tls.ciphers[0] = "a"
        main.yaml:3   ← default of base.tls.ciphers[0] = "a"
    "#]],
    );
}

#[test]
fn conditions_and_computed_keys_are_told_from_what_they_choose() {
    let body = "parameters:
  stage: {type: string, default: test}
  flavors: {type: json, default: {test: small, live: large}}
conditions:
  is_live: {equals: [{get_param: stage}, live]}
resources:
  backup: {type: OS::Heat::None, condition: is_live}
outputs:
  flavor:
    value: {if: [is_live, huge, {get_param: [flavors, {get_param: stage}]}]}
  nothing:
    value: {get_param: [flavors, tset]}
";
    check_hot(
        body,
        &["/outputs/flavor", "/nodes/backup", "/outputs/nothing"],
        expect![[r#"
        /outputs/flavor = "small"

        main.yaml:11  output flavor = "small"
        main.yaml:11  ← if = "small"
        main.yaml:6   │ └─ if: condition is_live = false
        main.yaml:6   │    ← equals = false
        main.yaml:3   │      └─ input stage = "test"
        main.yaml:3   │         ← default of stage = "test"
        main.yaml:11  ← get_param = "small"
        main.yaml:3   │ └─ key: input stage = "test" (see above)
        main.yaml:4   ← input flavors.test = "small"
        main.yaml:4   ← default of flavors.test = "small"

        /nodes/backup is left out

        main.yaml:8  condition of backup = false
        main.yaml:6  ← condition is_live = false
        main.yaml:6  ← equals = false
        main.yaml:3    └─ input stage = "test"
        main.yaml:3       ← default of stage = "test"

        /outputs/nothing = ""

        main.yaml:13  output nothing = ""
        main.yaml:4   ← input flavors = {test: "small", live: "large"}, which has no `tset`
        main.yaml:4   ← default of flavors = {test: "small", live: "large"}
    "#]],
    );
    check(
        &[("main.yaml", &format!("{HOT}{body}"))],
        &["/outputs/flavor"],
        Options::new(),
        expect![[r#"
        /outputs/flavor is not known yet
        It waits for input flavors, input stage.

        main.yaml:11  output flavor waits for input flavors, input stage
        main.yaml:11  ← if waits for input flavors, input stage
        main.yaml:6     ├─ if: condition is_live waits for input stage
        main.yaml:6     │  ← equals waits for input stage
        main.yaml:3     │    └─ input stage has no value
        main.yaml:3     │       └─ without --defaults, unused: default of stage = "test"
        main.yaml:11    ├─ then: literal = "huge"
        main.yaml:11    └─ else: get_param waits for input flavors, input stage
        main.yaml:3        ├─ key: input stage has no value (see above)
        main.yaml:4        └─ input flavors has no value
        main.yaml:4           └─ without --defaults, unused: default of flavors = {test: "small", live: "large"}
    "#]],
    );
}

const SERVICE: &str = "tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml, cluster.yaml]
topology_template:
  inputs:
    port: {type: integer, default: 5433}
  node_templates:
    db:
      type: Store
      directives: [substitute]
      properties:
        port: {get_input: port}
        limits: {low: 2}
    host:
      type: Compute
      capabilities: {host: {properties: {num_cpus: 4}}}
    app:
      type: App
      requirements: [host: host]
  outputs:
    url: {value: {get_attribute: [db, url]}}
";
const TYPES: &str = "tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Limits:
    properties:
      low: {type: integer, default: 1}
      high: {type: integer, default: 9}
node_types:
  Base:
    derived_from: tosca.nodes.Root
    properties:
      port: {type: integer, default: 80}
      engine: {type: string, default: any}
  Store:
    derived_from: Base
    properties:
      engine: {type: string, default: postgres}
      limits: {type: Limits}
    attributes:
      url: {type: string}
  App:
    derived_from: tosca.nodes.SoftwareComponent
    interfaces:
      Standard:
        operations:
          create:
            inputs:
              threads: {type: integer, default: {get_property: [HOST, host, num_cpus]}}
";
const CLUSTER: &str = "tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml]
topology_template:
  substitution_mappings:
    node_type: Store
    properties: {port: [listen]}
    attributes: {url: [address]}
  inputs:
    listen: {type: integer}
  node_templates:
    server: {type: Compute}
  outputs:
    address: {value: {concat: ['db:', {get_input: listen}]}}
";

#[test]
fn tosca_is_traced_through_substitution_hosts_and_the_defaults_of_types() {
    let pointers = [
        "/outputs/url",
        "/nodes/db/properties/engine",
        "/nodes/db/properties/limits/high",
        "/nodes/db/properties/limits/low",
        "/nodes/app/interfaces/Standard/operations/create/inputs/threads",
    ];
    let files = [("main.yaml", SERVICE), ("types.yaml", TYPES), ("cluster.yaml", CLUSTER)];
    check(
        &files,
        &pointers,
        Options::new().defaults(true),
        expect![[r#"
        /outputs/url = "db:5433"

        main.yaml:20     output url = "db:5433"
        cluster.yaml:13  ← output address of db = "db:5433"
        cluster.yaml:13  ← concat = "db:5433"
        cluster.yaml:9     └─ input listen of db = 5433
        main.yaml:11          ← property port of db = 5433
        types.yaml:11         │ └─ lost: default of port in Base = 80
        main.yaml:5           ← input port = 5433
        main.yaml:5           ← default of port = 5433

        /nodes/db/properties/engine = "postgres"

        main.yaml:7    property engine of db = "postgres"
        types.yaml:16  ├─ default of engine in Store = "postgres"
        types.yaml:12  └─ lost: default of engine in Base = "any"

        /nodes/db/properties/limits/high = 9

        main.yaml:12  property limits.high of db = 9
        types.yaml:6  ← default of high in Limits = 9

        /nodes/db/properties/limits/low = 2

        main.yaml:12  property limits.low of db = 2
        types.yaml:5  └─ lost: default of low in Limits = 1

        /nodes/app/interfaces/Standard/operations/create/inputs/threads = 4

        main.yaml:16   input threads of app.Standard.create = 4
        types.yaml:27  ← default of threads in App = 4
        main.yaml:15   ← property num_cpus of host.host = 4
    "#]],
    );
}

#[test]
fn a_pointer_that_leads_nowhere_gets_the_nearest_that_does() {
    let pointers = [
        "/outputs/nmaes/value",
        "/outputs/names/1",
        "/outputs/names/value/7",
        "/resources/farm/count",
        "/nodes/farm/0/disk/size",
        "outputs/names",
        "",
    ];
    check(
        &FARM_FILES,
        &pointers,
        Options::new().defaults(true),
        expect![[r#"
        error: `/outputs` has no `nmaes`; did you mean `/outputs/names/value`?

        error: `/outputs/names` has no `1`; did you mean `/outputs/names/value/1`?

        error: `/outputs/names/value` has no `7`; it is a list whose last index is 1; the nearest pointer is `/outputs/names/value`

        error: the IR has no `resources`; did you mean `/nodes/farm/properties/count`?

        error: `/nodes/farm` has no `0`; did you mean `/nodes/farm/nested/nodes/0/nested/nodes/disk/properties/size`?

        error: a pointer starts with `/`; did you mean `/outputs/names`?

        error: name one value, or the node or section that holds it
    "#]],
    );
}

#[test]
fn a_pointer_may_mean_several_values_or_one_that_is_only_written() {
    check(
        &FARM_FILES,
        &["/nodes/farm", "/nodes/farm/type"],
        Options::new().defaults(true),
        expect![[r#"
        /nodes/farm

        main.yaml:6   its values
        main.yaml:9   ├─ property count of farm = 2
        main.yaml:4   │  ← input count = 2
        main.yaml:4   │  ← default of count = 2
        main.yaml:10  └─ property resource_def of farm = {type: "server.yaml", properties: {name: "web-%index%", size…
        main.yaml:3      └─ properties.size: input size = 5
        main.yaml:3         ← default of size = 5

        /nodes/farm/type = "OS::Heat::ResourceGroup"

        main.yaml:7  as it is declared, or as the compiler works it out
    "#]],
    );
}

#[test]
fn no_secret_is_printed_even_if_it_is_revealed() {
    let main = "heat_template_version: 2021-04-16
parameters:
  key: {type: string, hidden: true, default: hunter1}
  keys: {type: json, hidden: true, default: {hunter2: hunter3}}
  table: {type: json, default: {a: 1}}
resources:
  app: {type: inner.yaml, properties: {token: hunter4}}
outputs:
  login: {value: {user: root, password: {get_param: key}}}
  merged: {value: {map_merge: [{get_param: table}, {get_param: keys}]}}
  chosen: {value: {get_param: [table, {get_param: key}]}}
  token: {value: {get_attr: [app, token]}}
";
    let inner = format!(
        "{HOT}parameters: {{token: {{type: string, hidden: true, default: hunter5}}}}\noutputs: {{token: {{value: {{get_param: token}}}}}}"
    );
    let files = [
        ("main.yaml", main),
        ("inner.yaml", &inner),
        ("first.yaml", "parameter_defaults: {key: hunter6, token: hunter7}"),
        ("second.yaml", "parameter_defaults: {key: hunter8}"),
    ];
    let options = Options::new().environment("first.yaml").environment("second.yaml").defaults(true);
    let pointers = [
        "/inputs",
        "/outputs",
        "/nodes/app",
        "/nodes/app/nested/inputs",
        "/inputs/key/default",
        "/inputs/keys/default/x",
        "/inputs/keys/value/x",
        "/outputs/merged/value/x",
        "/outputs/login/value/x",
        "/outputs/merged/x",
    ];
    for (pointer, reveal) in pointers.into_iter().flat_map(|pointer| [(pointer, true), (pointer, false)]) {
        let tree = explain(&files, pointer, Detail::All, &options.clone().reveal(reveal));
        assert!(!tree.contains("hunter"), "{tree}");
    }
    check(
        &files,
        &["/outputs/login", "/outputs/token"],
        options.clone().reveal(true),
        expect![[r#"
        /outputs/login = {user: "root", password: (secret)}

        main.yaml:9    output login = {user: "root", password: (secret)}
        main.yaml:3    └─ password: input key = (secret)
        second.yaml:1     ├─ parameter_defaults key = (secret)
        first.yaml:1      ├─ lost: parameter_defaults key = (secret)
        main.yaml:3       └─ lost: default of key = (secret)

        /outputs/token = (secret)

        main.yaml:12  output token = (secret)
        inner.yaml:3  ← output token of app = (secret)
        inner.yaml:2  ← input token of app = (secret)
        main.yaml:7     ├─ property token of app = (secret)
        first.yaml:1    ├─ lost: parameter_defaults token = (secret)
        inner.yaml:2    └─ lost: default of token = (secret)
    "#]],
    );
    check(
        &files,
        &["/inputs/key"],
        options,
        expect![[r#"
        /inputs/key is not known yet
        It waits for secret key.

        main.yaml:3    input key has no value
        second.yaml:1  ├─ without --reveal, unused: parameter_defaults key = (secret)
        first.yaml:1   ├─ without --reveal, unused: parameter_defaults key = (secret)
        main.yaml:3    └─ without --reveal, unused: default of key = (secret)
    "#]],
    );
}

#[test]
fn a_revealed_credential_is_not_printed() {
    let main = "tosca_definitions_version: tosca_simple_yaml_1_3
repositories: {store: {url: 'https://example.com', credential: {user: me, token: hunter2}}}
topology_template: {node_templates: {vm: {type: Compute}}}";
    check(
        &[("main.yaml", main)],
        &["/repositories/store"],
        Options::new().reveal(true),
        expect![[r#"
        /repositories/store = {url: "https://example.com"}

          as it is declared, or as the compiler works it out
    "#]],
    );
}

/// Each value holds the one before it twice.
fn doubling(levels: usize) -> String {
    let value = |level| format!("{{get_attr: [v{level}, value]}}");
    let level =
        |it| format!("  v{}: {{type: OS::Heat::Value, properties: {{value: [{1}, {1}]}}}}\n", it + 1, value(it));
    format!(
        "resources:\n  v0: {{type: OS::Heat::Value, properties: {{value: 1}}}}\n{}",
        String::from_iter((0..levels).map(level))
    )
}

#[test]
fn a_branch_that_is_repeated_is_shown_once() {
    check_hot(
        &doubling(3),
        &["/nodes/v3/properties/value"],
        expect![[r#"
        /nodes/v3/properties/value = [[[1, 1], [1, 1]], [[1, 1], [1, 1]]]

        main.yaml:6  property value of v3 = [[[1, 1], [1, 1]], [[1, 1], [1, 1]]]
        main.yaml:5  ├─ property value of v2 = [[1, 1], [1, 1]]
        main.yaml:4  │  ├─ property value of v1 = [1, 1]
        main.yaml:3  │  │  ├─ property value of v0 = 1
        main.yaml:3  │  │  └─ property value of v0 = 1
        main.yaml:4  │  └─ property value of v1 = [1, 1] (see above)
        main.yaml:5  └─ property value of v2 = [[1, 1], [1, 1]] (see above)
    "#]],
    );
}

#[test]
fn a_wide_or_long_tree_is_folded_unless_all_is_asked_for() {
    let link =
        |it| format!("  v{}: {{type: OS::Heat::Value, properties: {{value: {{get_attr: [v{it}, value]}}}}}}\n", it + 1);
    let chain = format!("{HOT}{}{}", doubling(0), String::from_iter((0..2000).map(link)));
    let lines = |files: &[(&str, &str)], pointer, options: &Options| {
        [Detail::Short, Detail::All].map(|detail| explain(files, pointer, detail, options).lines().count())
    };
    assert_eq!(lines(&[("main.yaml", &chain)], "/nodes/v2000/properties/value", &Options::new()), [46, 2003]);
    let options = Options::new().input("count", "100").defaults(true);
    assert_eq!(lines(&FARM_FILES, "/outputs/disks", &options), [24, 205]);
}

#[test]
fn the_command_writes_json_and_keeps_warnings_out_of_the_tree() {
    let main = format!(
        "{HOT}parameters:\n  \"a\\e\": {{type: string, default: x}}\noutputs:\n  a: {{value: [{{get_param: \"a\\e\"}}]}}\n"
    );
    let sandbox = Sandbox::with(&[("main.yaml", &main), ("env.yaml", "parameter_defaults: {unused: 1}")]);
    expect![[r#"
        /outputs/a = [?]
        It waits for input a\u{1b}.

        main.yaml:5  output a = [?]
        main.yaml:3  └─ input a\u{1b} has no value
        main.yaml:3     └─ without --defaults, unused: default of a\u{1b} = "x"
    "#]]
    .assert_eq(&sandbox.run("why main.yaml /outputs/a -e env.yaml").clean().stdout);
    expect![[r#"{"pointer":"/outputs/a","shortened":false,"hops":[{"kind":"output","name":"a","file":"main.yaml","line":5,"column":7,"value":[{"$unknown":["input a\u001b"]}],"waits":["input a\u001b"],"from":[{"role":"part","hop":1}]},{"kind":"input","name":"a\u001b","file":"main.yaml","line":3,"column":3,"value":{"$unknown":["input a\u001b"]},"waits":["input a\u001b"],"from":[{"role":"unused","hop":2}]},{"kind":"default","name":"a\u001b","file":"main.yaml","line":3,"column":25,"value":"x"}]}"#]].assert_eq(&sandbox.run("why main.yaml /outputs/a --format json").clean().json().to_string());
    sandbox.run("why main.yaml /outputs/b").check(
        2,
        expect![[r#"
        error: `/outputs` has no `b`; did you mean `/outputs/a`?
    "#]],
    );
    let broken = sandbox.run("why main.yaml /outputs/a --input b=1");
    assert_eq!((broken.status, &*broken.stdout), (Some(1), ""));
}

#[test]
fn a_default_is_traced_apart_from_the_value() {
    check(
        &FARM_FILES,
        &["/inputs/size/default"],
        Options::new().environment("site.yaml"),
        expect![[r#"
        /inputs/size/default = 15

        main.yaml:3  default of size = 15
        site.yaml:4  ├─ parameter_defaults size = 15
        main.yaml:3  └─ lost: default of size = 5
    "#]],
    );
}

#[test]
fn a_pointer_leads_into_a_list_or_map_that_is_undecided_as_it_does_for_show() {
    let body = "parameters: {name: {type: string}, on: {type: boolean}, size: {type: number, default: 1}}
outputs:
  list: {value: [{if: [{get_param: 'on'}, a]}, {get_param: size}]}
  map: {value: {a: {if: [{get_param: 'on'}, 0]}, b: {get_param: size}}}
"
    .replace("on: {", "'on': {");
    check_hot(
        &body,
        &["/outputs/list/value/1", "/outputs/map/value/b"],
        expect![[r#"
        /outputs/list/value/1 = 1

        main.yaml:2  input size = 1
        main.yaml:2  ← default of size = 1

        /outputs/map/value/b = 1

        main.yaml:2  input size = 1
        main.yaml:2  ← default of size = 1
    "#]],
    );
}
