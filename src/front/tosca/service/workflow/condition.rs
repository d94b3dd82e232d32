//! What is asked at run time, as a boolean expression: preconditions, the filters of steps and the conditions of
//! triggers (TOSCA 1.3 §3.6.24 and §3.6.25, 2.0 §13.2 and §16.5).

use std::rc::Rc;

use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::Kind;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::definitions::CONSTRAINT;
use crate::front::tosca::grammar::{text, written};
use crate::front::tosca::service::activity::Target;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::schema::Ty;
use crate::front::tosca::types::values::filter::all_of;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::values::{call, rule};
use crate::front::tosca::types::{Types, member};
use crate::functions::ToscaFn;
use crate::ir::{Expr, Op, Slot};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// A condition in both forms that the IR has.
#[derive(Default)]
pub struct Guard {
    /// The test itself in 2.0, and the clauses as written in 1.x.
    pub written: Option<Slot>,
    pub test: Option<Slot>,
}

/// `target` is whose attributes the clauses of 1.x name.
pub(super) fn guard<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    condition: Option<Node<'d>>,
    target: &Target<'_, 'd>,
) -> Guard {
    let Some(node) = condition else { return Guard::default() };
    let slot = |expr| Some(Slot::untyped(expr, node.span()));
    if types.reader.has(Feature::ConstraintClauses, node) {
        return Guard {
            written: slot(Expr::Const(written(node))),
            test: slot(all_clauses(types, scope, target, node)),
        };
    }
    let test = match node.shape() {
        Shape::List => {
            all_of(node.items().map(|clause| rule::condition(types, scope, clause, Kind::Any)).collect(), node)
        }
        _ => rule::condition(types, scope, node, Kind::Any),
    };
    Guard { written: slot(test.clone()), test: slot(test) }
}

/// In 1.x, a trigger's clauses may stand under `constraint`. Tools also take free text there, which gives no test.
pub fn of_trigger<'d>(types: &mut Types<'d, '_>, scope: Scope<'_, 'd>, trigger: &Fields<'d>) -> Guard {
    let condition = trigger.get("condition");
    if condition.is_some_and(|node| !types.reader.has(Feature::ConstraintClauses, node)) {
        return guard(types, scope, condition, &Target::Unknown);
    }
    let is_nested = |node: Node<'_>| node.shape() != Shape::Scalar;
    let clauses = condition.map(|node| node.get("constraint").unwrap_or(node)).or(trigger.get("constraint"));
    let clauses = clauses.filter(|&node| {
        is_nested(node) && node.items().all(is_nested) && node.entries().all(|(_, value)| is_nested(value))
    });
    let written = condition.map(|node| Slot::untyped(Expr::Const(written(node)), node.span()));
    Guard { written, ..guard(types, scope, clauses, &Target::Unknown) }
}

/// The condition clauses of 1.x, which test attributes of `SELF`.
fn all_clauses<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    target: &Target<'_, 'd>,
    clauses: Node<'d>,
) -> Expr {
    all_of(each_clause(types, scope, target, clauses), clauses)
}

/// The items of a list of clauses, or the entries of one.
fn each_clause<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    target: &Target<'_, 'd>,
    clauses: Node<'d>,
) -> Vec<Expr> {
    types.reader.spend(1 + clauses.len());
    match clauses.shape() {
        Shape::List => clauses.items().map(|clause| all_clauses(types, scope, target, clause)).collect(),
        Shape::Map => clauses.entries().map(|(key, body)| lower_clause(types, scope, target, key, body)).collect(),
        Shape::Scalar => {
            let message = format!("a condition clause must be a map, but this is {}", clauses.described());
            let help = "write it like `state: [{equal: started}]`";
            types.reader.report(Diagnostic::error(Code::WrongShape, clauses.span(), message).help(help));
            vec![Expr::INVALID]
        }
    }
}

fn lower_clause<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    target: &Target<'_, 'd>,
    key: Node<'d>,
    body: Node<'d>,
) -> Expr {
    match text(key).as_str() {
        "and" | "assert" => all_clauses(types, scope, target, body),
        "or" => Expr::call(Op::Or, each_clause(types, scope, target, body), body.span()),
        // §3.6.25.2.3: it holds if one of its clauses does not.
        "not" => Expr::call(ToscaFn::Not, vec![all_clauses(types, scope, target, body)], body.span()),
        _ => assertion(types, scope, target, key, body),
    }
}

/// A bare value is one to be equal to, as in a node filter.
fn assertion<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    target: &Target<'_, 'd>,
    attribute: Node<'d>,
    body: Node<'d>,
) -> Expr {
    let ty = type_of(&mut types.reader, target, attribute);
    let subject =
        Expr::call(Op::GetAttribute, vec![Expr::constant("SELF"), Expr::constant(text(attribute))], attribute.span());
    let clauses: Vec<_> = if body.shape() == Shape::List { body.items().collect() } else { vec![body] };
    let mut tests = Vec::new();
    for clause in clauses {
        let is_value = clause.shape() != Shape::Map || call::looks_like_call(&types.reader, clause);
        let fields =
            if is_value { Fields::short("equal", clause) } else { types.reader.read(&CONSTRAINT, clause, clause) };
        for one in CONSTRAINT.rows.iter().filter_map(|row| Some(Fields::short(row.name, fields.get(row.name)?))) {
            tests.extend(rule::constraint(types, scope, &one, subject.clone(), &ty).map(|test| test.expr));
        }
    }
    all_of(tests, body)
}

/// An orchestrator may know further attributes, so one that is not declared only warns.
fn type_of<'d>(reader: &mut Reader<'d, '_>, target: &Target<'_, 'd>, attribute: Node<'d>) -> Rc<Ty> {
    let templates = target.templates();
    let declared = templates.iter().find_map(|it| it.ty.definition(Member::Attribute, &text(attribute)));
    if let (None, Some(first)) = (declared, templates.first()) {
        member::check(reader, &first.ty, Member::Attribute, attribute, Severity::Warning);
    }
    declared.map(|definition| definition.ty.clone()).unwrap_or_default()
}
