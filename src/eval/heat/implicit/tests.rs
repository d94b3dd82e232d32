use expect_test::{Expect, expect};

use crate::base::limits::Limits;
use crate::base::source::{FileId, Span};
use crate::eval::graph::tests::arranged;
use crate::functions::HeatFn;
use crate::ir::{Edge, EdgeKind, Expr, Language, Node, Op, Properties, Slot, Unit};
use crate::syntax::yaml::{self, Shape, Typing};

/// `$x` stands for `get_resource`, `^x` for `get_param`, and `_` for a call of which nothing can be told.
fn expr(node: yaml::Node<'_>, references: &mut Vec<String>) -> Expr {
    let call = |op, name: &str| Expr::call(op, vec![Expr::constant(name)], Span::default());
    match (node.shape(), node.text().and_then(|text| text.split_at_checked(1))) {
        (Shape::List, _) => Expr::list(node.items().map(|item| expr(item, references)).collect()),
        (Shape::Map, _) => {
            Expr::map(node.entries().map(|(key, value)| (expr(key, references), expr(value, references))).collect())
        }
        (_, Some(("$", name))) => {
            references.push(name.into());
            call(Op::GetResource, name)
        }
        (_, Some(("^", name))) => call(Op::GetParam, name),
        (_, Some(("_", _))) => call(HeatFn::Yaql.into(), ""),
        _ => Expr::Const(node.scalar(Typing::Heat)),
    }
}

/// Each line is `name Type: properties`, where a type without `::` is Neutron's.
fn check(resources: &str, expected: Expect) {
    let document = yaml::parse(resources, FileId::ENTRY, &Limits::default(), &mut Vec::new()).unwrap();
    let mut unit = Unit::default();
    for (key, value) in document.root().entries() {
        let (name, kind) = key.text().unwrap().split_once(' ').unwrap();
        let mut references = Vec::new();
        let slots = value.entries().map(|(key, value)| {
            (key.text().unwrap().clone(), Slot::untyped(expr(value, &mut references), value.span()))
        });
        let properties = Properties::Named(slots.collect());
        let type_name = if kind.contains("::") { kind.into() } else { format!("OS::Neutron::{kind}").into() };
        unit.nodes.insert(name.into(), Node { type_name, properties, ..Node::default() });
        unit.edges.extend(
            references.into_iter().map(|to| Edge::new(name.into(), to.into(), EdgeKind::Reference, key.span())),
        );
    }
    // A second run must find the same edges, and not add them again.
    let unit = arranged(arranged(unit, Language::Hot), Language::Hot);
    let implicit = unit.edges.iter().filter(|edge| edge.kind == EdgeKind::Implicit);
    expected.assert_eq(&implicit.map(|edge| format!("{}>{}", edge.from, edge.to)).collect::<Vec<_>>().join(" "));
}

#[test]
fn ids_are_equal_by_value_or_by_what_they_refer_to() {
    check(
        "
        new Subnet: {network: $net}
        old Subnet: {network_id: public}
        input Subnet: {network: ^net}
        computed Subnet: {network: _}
        a Port: {network_id: $net}
        b Port: {network: public}
        c Port: {network: ^net}
        d Port: {network: _}
        e Port: {network: $other}",
        expect!["a>new b>old c>input"],
    );
}

#[test]
fn a_server_waits_for_every_subnet_if_it_names_no_network() {
    check(
        "
        one Subnet: {network: $net}
        two Subnet: {network: public}
        external Subnet: {}
        named OS::Nova::Server: {networks: [{uuid: $net}]}
        unnamed OS::Nova::Server: {networks: [{port: $port}]}
        undecided OS::Nova::Server: {networks: [_]}
        unconnected OS::Nova::Server: {}",
        expect!["named>one named>external unnamed>one unnamed>two unnamed>external"],
    );
}

#[test]
fn gateways_and_routes_wait_for_their_router_s_parts() {
    check(
        "
        subnet Subnet: {network: public}
        router Router: {external_gateway_info: {network: public}}
        inner Router: {}
        leg RouterInterface: {router_id: $inner, subnet: office}
        gateway RouterGateway: {router_id: $inner, network: public}
        route ExtraRoute: {router_id: $inner}
        routes ExtraRouteSet: {router: $inner}
        address FloatingIP: {floating_network_id: public}
        external FloatingIP: {}
        table AWS::EC2::RouteTable: {VpcId: $vpc}
        attachment AWS::EC2::VPCGatewayAttachment: {VpcId: $vpc}",
        expect![
            "router>subnet gateway>subnet gateway>leg route>leg route>gateway routes>leg address>router address>gateway attachment>table"
        ],
    );
}

#[test]
fn a_floating_address_waits_for_the_interfaces_that_serve_its_port() {
    check(
        "
        subnet Subnet: {network: $net}
        first RouterInterface: {subnet: $subnet}
        second RouterInterface: {subnet_id: office}
        by_port RouterInterface: {port: other}
        fixed Port: {network: elsewhere, fixed_ips: [{subnet_id: $subnet}, {subnet: office}]}
        bare Port: {network: $net}
        a FloatingIP: {port_id: $fixed}
        b FloatingIP: {port_id: $bare}
        c FloatingIPAssociation: {port_id: $fixed}
        d FloatingIPPortForward: {internal_port: $bare}",
        expect!["bare>subnet a>first a>second b>first b>by_port c>first"],
    );
}
