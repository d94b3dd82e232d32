//! Node filters and substitution filters, as boolean expressions. In 2.0 a filter already is one.

use std::rc::Rc;

use super::rule::Test;
use super::scope::Scope;
use super::{call, rule};
use crate::base::diag::Severity;
use crate::base::value::{Kind, Text};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::definitions::CONSTRAINT;
use crate::front::tosca::grammar::tables::templates::{CAPABILITY_FILTER, NODE_FILTER};
use crate::front::tosca::grammar::{text, written};
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::schema::Ty;
use crate::front::tosca::types::{Types, member};
use crate::ir::{Expr, Op};
use crate::syntax::grammar;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// The type that all nodes of 1.x derive from, which so says nothing of a target's capabilities.
const ROOT: &str = "tosca.nodes.Root";

/// `entity` is the keyword for the node that is tested, and `ty` as much as is known of its type.
pub fn lower<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    filter: Node<'d>,
    entity: &str,
    ty: Option<&Type<'d>>,
) -> Test {
    lower_among(types, scope, filter, entity, ty, std::iter::empty())
}

/// As [`lower`], for one that is tried on nodes of the types `peers`. These say what `ty` does not.
pub fn lower_among<'t, 'd>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    filter: Node<'d>,
    entity: &str,
    ty: Option<&Type<'d>>,
    peers: impl Iterator<Item = &'t Type<'d>> + Clone,
) -> Test
where
    'd: 't,
{
    if !types.reader.has(Feature::ConstraintClauses, filter) {
        return Test {
            expr: rule::condition(types, scope, filter, Kind::Any),
            demand: format!("{} must hold", written(filter).quoted()),
        };
    }
    let fields = types.reader.read(&NODE_FILTER, filter, filter);

    let mut tests = property_filters(types, scope, &fields, &[entity.into()], ty, peers.clone());
    for (key, body) in filter_entries(&mut types.reader, &fields, "capabilities") {
        let fields = types.reader.read(&CAPABILITY_FILTER, key, body);
        let name = text(key);
        let named = ty.and_then(|ty| ty.capabilities.get(&name));
        if let (None, Some(id)) = (named, types.find(Category::Capability, key)) {
            let capability = types.flatten(id);
            let holder = [entity.into(), capability.name.clone()];
            let own = property_filters(types, scope, &fields, &holder, Some(&capability), std::iter::empty());
            // One capability must pass all of these, so they stay apart from the others, however few they are.
            let (exprs, demands): (_, Vec<_>) = own.into_iter().map(|test| (test.expr, test.demand)).unzip();
            if !demands.is_empty() {
                tests.push(Test { expr: Expr::call(Op::And, exprs, key.span()), demand: demands.join(", and ") });
            }
            continue;
        }
        if let Some(ty) = ty.filter(|ty| ty.name != ROOT) {
            // A type derived from it may have the capability.
            member::check(&mut types.reader, ty, Member::Capability, key, Severity::Warning);
        }
        let others = peers.clone().filter_map(|ty| ty.capabilities.get(&name)).map(Rc::as_ref);
        tests.extend(property_filters(
            types,
            scope,
            &fields,
            &[entity.into(), name.clone()],
            named.map(Rc::as_ref),
            others,
        ));
    }
    joined(tests, filter)
}

/// The specification asks for a list, and its examples also use a map.
fn filter_entries<'d>(reader: &mut Reader<'d, '_>, fields: &Fields<'d>, keyname: &str) -> Vec<(Node<'d>, Node<'d>)> {
    if let Some(list) = fields.get(keyname).filter(|list| list.shape() == Shape::List) {
        reader.expect(grammar::Shape::NamedList, format_args!("`{keyname}`"), list);
    }
    fields.entries(keyname).collect()
}

/// TOSCA 1.3 §3.6.4. `others` are the types of what the filter may be tried on.
fn property_filters<'t, 'd>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    fields: &Fields<'d>,
    holder: &[Text],
    ty: Option<&Type<'d>>,
    others: impl Iterator<Item = &'t Type<'d>> + Clone,
) -> Vec<Test>
where
    'd: 't,
{
    let mut tests = Vec::new();
    for (key, body) in filter_entries(&mut types.reader, fields, "properties") {
        let definition = ty.and_then(|ty| ty.properties.get(&text(key)));
        if let Some(ty) = ty {
            // A type derived from it may have the property.
            member::check(&mut types.reader, ty, Member::Property, key, Severity::Warning);
        }
        let mut ty = definition.map(|definition| definition.ty.clone());
        if ty.is_none() && has_respelt_number(body) {
            let first = others.clone().find_map(|other| other.properties.get(&text(key)));
            ty = first.map(|it| it.ty.clone()).filter(|ty| matches!(types.kind(ty), Kind::Version | Kind::String));
        }
        let ty = ty.unwrap_or_default();
        let is_clause = |node: Node<'_>| node.single().is_some() && !call::looks_like_call(&types.reader, node);
        let clauses: Vec<_> =
            if body.items().len() > 0 && body.items().all(is_clause) { body.items().collect() } else { vec![body] };
        for clause in clauses {
            let is_value = clause.single().is_none() || call::looks_like_call(&types.reader, clause);
            let constraint =
                if is_value { Fields::short("equal", clause) } else { types.reader.read(&CONSTRAINT, clause, clause) };
            tests.extend(property_test(types, scope, holder, key, &constraint, &ty));
        }
    }
    tests
}

/// A constraint on the property `name` of what the path `holder` leads to.
pub fn property_test<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    holder: &[Text],
    name: Node<'d>,
    constraint: &Fields<'d>,
    ty: &Ty,
) -> Option<Test> {
    let path = holder.iter().cloned().chain([text(name)]).map(Expr::constant).collect();
    let subject = Expr::call(Op::GetProperty, path, name.span());
    let test = rule::constraint(types, scope, constraint, subject, ty)?;
    Some(Test { demand: format!("`{}` must {}", text(name), test.demand), ..test })
}

/// True if all the tests are.
pub fn all_of(mut tests: Vec<Expr>, at: Node<'_>) -> Expr {
    match tests.len() {
        0 => Expr::constant(true),
        1 => tests.remove(0),
        _ => Expr::call(Op::And, tests, at.span()),
    }
}

pub fn joined(tests: Vec<Test>, at: Node<'_>) -> Test {
    let (exprs, demands): (_, Vec<_>) = tests.into_iter().map(|test| (test.expr, test.demand)).unzip();
    Test { expr: all_of(exprs, at), demand: demands.join(", and ") }
}

/// Whether a constraint holds a number such as `14.10`, which as a version or as text is not `14.1`.
fn has_respelt_number(node: Node<'_>) -> bool {
    match node.text() {
        Some(spelt) => written(node).as_number().is_some() && written(node).to_string() != *spelt,
        None => node.items().chain(node.entries().map(|(_, value)| value)).any(has_respelt_number),
    }
}
