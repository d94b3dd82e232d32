use expect_test::{Expect, expect};

use super::*;
use crate::ir::{Edge, Expr, Language, Op, Slot};

/// Nodes by name, and edges as `from>to`, each on a line of its own. A `?` after either makes it undecided.
pub fn unit(nodes: &str, edges: &str) -> Unit {
    let condition = |word: &str| word.ends_with('?').then(|| Expr::call(Op::Condition, Vec::new(), Span::default()));
    let nodes = nodes.split_whitespace().map(|word| {
        let condition = condition(word).map(|expr| Box::new(Slot::untyped(expr, Span::default())));
        (word.trim_end_matches('?').into(), Node { condition, ..Node::default() })
    });
    let edges = edges.split_whitespace().zip(1..).map(|(word, line)| {
        let (from, to) = word.trim_end_matches('?').split_once('>').unwrap();
        let edge = Edge::new(from.into(), to.into(), EdgeKind::DependsOn, Span { line, ..Span::default() });
        Edge { conditions: condition(word).into_iter().collect(), ..edge }
    });
    Unit { nodes: nodes.collect(), edges: edges.collect(), ..Unit::default() }
}

pub fn arranged(mut unit: Unit, language: Language) -> Unit {
    arrange_alone(&mut unit, language);
    unit
}

fn arrange_alone(unit: &mut Unit, language: Language) -> Sink {
    let (rules, limits, mut sink) = (crate::eval::semantics(language), Limits::default(), Sink::default());
    arrange(unit, rules, &Catalog::default(), &limits, &mut Tally::new(&limits), &mut sink);
    sink
}

fn check(mut unit: Unit, language: Language, expected: Expect) {
    let sink = arrange_alone(&mut unit, language);
    let mut report = format!("order {:?}\ncycles {:?}\n", unit.order, unit.cycles).replace('"', "");
    for Diagnostic { span, severity, message, labels, trail, .. } in sink.finish() {
        let message = message.as_str();
        report += &format!("{}: {severity:?}: {message}\n", span.line);
        report.extend(labels.iter().chain(&trail).map(|(span, text)| format!("  {}: {text}\n", span.line)));
    }
    expected.assert_eq(&report);
}

#[test]
fn each_node_comes_as_early_as_it_can_in_the_order_of_declaration() {
    check(
        unit("e d c b a", "e>c e>a c>a d>b d>b d>gone"),
        Language::Hot,
        expect![[r#"
        order [[b, a], [d, c], [e]]
        cycles []
    "#]],
    );
}

#[test]
fn a_tosca_cycle_warns_and_shares_a_wave() {
    let edges = "top>pong ping>pong pong>ping ping>base other>base";
    check(
        unit("top ping other pong base", edges),
        Language::Tosca,
        expect![[r#"
        order [[base], [ping, other, pong], [top]]
        cycles [[ping, pong]]
        2: Warning: `ping` and `pong` wait for each other
          3: `pong` waits for `ping` here
    "#]],
    );
}

#[test]
fn each_hot_cycle_is_one_error() {
    check(
        unit("a b c d", "a>b b>c c>a d>d"),
        Language::Hot,
        expect![[r#"
        order [[a, b, c, d]]
        cycles [[a, b, c], [d]]
        1: Error: `a`, `b` and `c` wait for each other
          2: `b` waits for `c` here
          3: `c` waits for `a` here
        4: Error: `d` waits for itself
    "#]],
    );
}

#[test]
fn a_cycle_that_a_condition_may_break_warns() {
    check(
        unit("a b? c d", "a>b b>a c>d d>c?"),
        Language::Hot,
        expect![[r#"
        order [[a, b, c, d]]
        cycles [[a, b], [c, d]]
        1: Warning: `a` and `b` wait for each other
          2: `b` waits for `a` here
        3: Warning: `c` and `d` wait for each other
          4: `d` waits for `c` here
    "#]],
    );
}

#[test]
fn an_undecided_node_does_not_excuse_a_cycle_beside_it() {
    check(
        unit("a b c?", "a>c c>b a>b b>a"),
        Language::Hot,
        expect![[r#"
        order [[a, b, c]]
        cycles [[a, b, c]]
        3: Error: `a` and `b` wait for each other
          4: `b` waits for `a` here
    "#]],
    );
}

#[test]
fn a_nested_cycle_is_an_error_only_where_its_unit_is_taken() {
    let mut outer = unit("taken open?", "");
    outer.nodes[0].nested = Some(unit("a", "a>a").into());
    outer.nodes[1].nested = Some(unit("b", "b>b").into());
    outer.member = Some(Box::new(Node { nested: Some(unit("c", "c>c").into()), ..Node::default() }));
    check(
        outer,
        Language::Hot,
        expect![[r#"
            order [[taken, open]]
            cycles []
            1: Error: `a` waits for itself
              1: nested in `taken`
            1: Warning: `b` waits for itself
              1: nested in `open`
            1: Warning: `c` waits for itself
              1: nested in `member`
        "#]],
    );
}

#[test]
fn a_long_chain_and_a_wide_star_need_no_stack() {
    const COUNT: usize = 100_000;
    let nodes: String = (0..COUNT).map(|node| format!("{node} ")).collect();
    let waves = |awaited: fn(usize) -> usize| {
        let edges: String = (1..COUNT).map(|node| format!("{node}>{} ", awaited(node))).collect();
        arranged(unit(&nodes, &edges), Language::Tosca).order.len()
    };
    assert_eq!((waves(|node| node - 1), waves(|_| 0)), (COUNT, 2));
}
