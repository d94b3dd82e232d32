//! `toscac graph`.

use expect_test::expect;

use crate::sandbox::Sandbox;

#[test]
fn nested_units_are_clusters_and_kinds_of_edges_differ() {
    expect![[r##"
        digraph service {
          graph [fontname="Helvetica", fontsize=10, fontcolor="#555555", labeljust=l, style=rounded, color="#999999"]
          node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", fillcolor="#eef3f8", color="#4a6078"]
          edge [fontname="Helvetica", fontsize=9, arrowsize=0.7]
          n0 [label="network\nOS::Neutron::Net"]
          n1 [label="subnet\nOS::Neutron::Subnet"]
          n2 [label="database\nOS::Nova::Server"]
          n3 [label="uploads\nOS::Swift::Container"]
          subgraph cluster_4 {
            label="web"
            n4 [label="web\nOS::Heat::ResourceGroup", fillcolor="#cfe0f0"]
            subgraph cluster_5 {
              label="server.yaml"
              n5 [label="0\nserver.yaml", fillcolor="#cfe0f0"]
              n6 [label="settings\nOS::Heat::Value"]
              n7 [label="server\nOS::Nova::Server"]
              n7 -> n6 [label=" reference ", style=dashed, color="#0072b2", fontcolor="#0072b2"]
              n5 -> n6 [style=invis, weight=0]
              n5 -> n7 [style=invis, weight=0]
            }
            n4 -> n5 [style=invis, weight=0]
          }
          n1 -> n0 [label=" reference ", style=dashed, color="#0072b2", fontcolor="#0072b2"]
          n2 -> n0 [label=" reference ", style=dashed, color="#0072b2", fontcolor="#0072b2"]
          n4 -> n1 [label=" reference ", style=dashed, color="#0072b2", fontcolor="#0072b2"]
          n4 -> n2 [label=" reference ", style=dashed, color="#0072b2", fontcolor="#0072b2"]
          n4 -> n3 [label=" depends_on ", style=solid, color="#333333", fontcolor="#333333"]
          n2 -> n1 [label=" implicit ", style=dotted, color="#b84f00", fontcolor="#b84f00"]
        }
    "##]].assert_eq(&Sandbox::shop().run("graph shop.yaml --defaults").clean().stdout);
}

#[test]
fn a_unit_below_the_depth_is_counted() {
    expect![[r##"
        flowchart TD
          classDef undecided stroke-dasharray: 5 4
          n0("network<br>OS#58;#58;Neutron#58;#58;Net")
          n1("subnet<br>OS#58;#58;Neutron#58;#58;Subnet")
          n2("database<br>OS#58;#58;Nova#58;#58;Server")
          n3("uploads<br>OS#58;#58;Swift#58;#58;Container")
          subgraph u4 ["web"]
            n4("web<br>OS#58;#58;Heat#58;#58;ResourceGroup")
            n5("#42;<br>server.yaml<br>2 inside"):::undecided
          end
          n1 -.->|"reference"| n0
          linkStyle 0 stroke: #0072b2
          n2 -.->|"reference"| n0
          linkStyle 1 stroke: #0072b2
          n4 -.->|"reference"| n1
          linkStyle 2 stroke: #0072b2
          n4 -.->|"reference"| n2
          linkStyle 3 stroke: #0072b2
          n4 -->|"depends_on"| n3
          linkStyle 4 stroke: #333333
          n2 -.->|"implicit"| n1
          linkStyle 5 stroke: #b84f00
    "##]]
    .assert_eq(&Sandbox::shop().run("graph shop.yaml --format mermaid --depth 1").clean().stdout);
}

#[test]
fn a_requirement_labels_its_edge() {
    let main = "
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: {type: Compute}
    db: {type: DBMS, requirements: [host: vm]}
    web: {type: WebServer, requirements: [host: Compute]}
";
    let drawn = Sandbox::with(&[("main.yaml", main)]).run("graph main.yaml --format mermaid");
    expect![[r#"
        flowchart TD
          classDef undecided stroke-dasharray: 5 4
          n0("vm<br>tosca.nodes.Compute")
          n1("db<br>tosca.nodes.DBMS")
          n2("web<br>tosca.nodes.WebServer")
          n1 -->|"host"| n0
          linkStyle 0 stroke: #333333
          n2 ==>|"host (matched)"| n0
          linkStyle 1 stroke: #007a5a
    "#]]
    .assert_eq(&drawn.clean().stdout);
}

#[test]
fn any_name_stays_text() {
    let names = ["\"]; x", "a\nb\u{1b}", "<b>&amp;", "`*x*`", "end", "%%{init}%%", "#35;", "\\N\\", "direction LR"];
    let nodes = names.map(|name| format!("  {}: {{type: OS::Heat::None}}\n", serde_json::json!(name))).concat();
    let sandbox = Sandbox::with(&[("main.yaml", &format!("heat_template_version: 2021-04-16\nresources:\n{nodes}"))]);
    let drawn = ["dot", "mermaid"].map(|format| sandbox.run(&format!("graph main.yaml --format {format}")).stdout);
    let lines = drawn.iter().flat_map(|text| text.split_inclusive('\n')).filter(|line| line.contains("None"));
    let lines = lines.map(str::trim_start);
    expect![[r##"
        n0 [label="\"]; x\nOS::Heat::None"]
        n1 [label="a\\nb\\u{1b}\nOS::Heat::None"]
        n2 [label="<b>&amp;amp;\nOS::Heat::None"]
        n3 [label="`*x*`\nOS::Heat::None"]
        n4 [label="end\nOS::Heat::None"]
        n5 [label="%%{init}%%\nOS::Heat::None"]
        n6 [label="#35;\nOS::Heat::None"]
        n7 [label="\\N\\\nOS::Heat::None"]
        n8 [label="direction LR\nOS::Heat::None"]
        n0("#34;#93;#59; x<br>OS#58;#58;Heat#58;#58;None")
        n1("a#92;nb#92;u#123;1b#125;<br>OS#58;#58;Heat#58;#58;None")
        n2("#60;b#62;#38;amp#59;<br>OS#58;#58;Heat#58;#58;None")
        n3("#96;#42;x#42;#96;<br>OS#58;#58;Heat#58;#58;None")
        n4("end<br>OS#58;#58;Heat#58;#58;None")
        n5("#37;#37;#123;init#125;#37;#37;<br>OS#58;#58;Heat#58;#58;None")
        n6("#35;35#59;<br>OS#58;#58;Heat#58;#58;None")
        n7("#92;N#92;<br>OS#58;#58;Heat#58;#58;None")
        n8("direction#32;LR<br>OS#58;#58;Heat#58;#58;None")
    "##]]
    .assert_eq(&String::from_iter(lines));
}
