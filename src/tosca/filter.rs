//! Node filters and substitution filters, as boolean expressions. In 2.0 a filter already is one.

use std::rc::Rc;

use super::category::Category;
use super::lowerer::Lowerer;
use super::member::Member;
use super::rule::Test;
use super::schema::Ty;
use super::tables::definitions::CONSTRAINT;
use super::tables::templates::{CAPABILITY_FILTER, NODE_FILTER};
use super::types::Type;
use super::{text, written};
use crate::diag::Severity;
use crate::grammar::{self, Fields};
use crate::program::{Expr, Op};
use crate::value::{Kind, Text};
use crate::yaml::{Node, Shape};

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

impl<'d> Lowerer<'d, '_> {
    /// `entity` is the keyword for the node that is tested, and `ty` as much as is known of its type.
    pub fn filter(&mut self, filter: Node<'d>, entity: &str, ty: Option<&Type<'d>>) -> Test {
        if self.is_2_0(filter) {
            return Test {
                expr: self.condition(filter, Kind::Any),
                demand: format!("{} must hold", written(filter).quoted()),
            };
        }
        let fields = self.read(&NODE_FILTER, filter, filter);
        let mut tests = self.property_filters(&fields, &[entity.into()], ty);
        for (key, body) in self.filter_entries(&fields, "capabilities") {
            let (name, capability) = match ty.and_then(|ty| ty.capabilities.get(&text(key))) {
                Some(capability) => (text(key), Some(capability.clone())),
                None => match self.find_type(Category::Capability, key).map(|id| self.flatten(id)) {
                    Some(capability) => (capability.name.clone(), Some(capability)),
                    None => (text(key), None),
                },
            };
            let fields = self.read(&CAPABILITY_FILTER, key, body);
            tests.extend(self.property_filters(&fields, &[entity.into(), name], capability.as_deref()));
        }
        joined(tests, filter)
    }

    /// The specification asks for a list, and its examples also use a map.
    fn filter_entries(&mut self, fields: &Fields<'d>, keyname: &str) -> Vec<(Node<'d>, Node<'d>)> {
        if let Some(list) = fields.get(keyname).filter(|list| list.shape() == Shape::List) {
            self.expect(grammar::Shape::NamedList, format_args!("`{keyname}`"), list);
        }
        fields.entries(keyname).collect()
    }

    /// TOSCA 1.3 §3.6.4.
    fn property_filters(&mut self, fields: &Fields<'d>, holder: &[Text], ty: Option<&Type<'d>>) -> Vec<Test> {
        let mut tests = Vec::new();
        for (key, body) in self.filter_entries(fields, "properties") {
            let definition = ty.and_then(|ty| ty.properties.get(&text(key)));
            if let Some(ty) = ty {
                // A type derived from it may have the property.
                self.check_member(ty, Member::Property, key, Severity::Warning);
            }
            let ty = definition.map_or_else(Rc::default, |definition| definition.ty.clone());
            let is_clause = |node: Node<'_>| node.single().is_some() && !self.looks_like_call(node);
            let clauses: Vec<_> =
                if body.items().len() > 0 && body.items().all(is_clause) { body.items().collect() } else { vec![body] };
            for clause in clauses {
                let is_value = clause.single().is_none() || self.looks_like_call(clause);
                let constraint =
                    if is_value { Fields::short("equal", clause) } else { self.read(&CONSTRAINT, clause, clause) };
                tests.extend(self.property_test(holder, key, &constraint, &ty));
            }
        }
        tests
    }

    /// A constraint on the property `name` of what the path `holder` leads to.
    pub fn property_test(&mut self, holder: &[Text], name: Node<'d>, constraint: &Fields<'d>, ty: &Ty) -> Option<Test> {
        let path = holder.iter().cloned().chain([text(name)]).map(Expr::constant).collect();
        let subject = Expr::call(Op::GetProperty, path, name.span());
        let test = self.constraint(constraint, subject, ty)?;
        Some(Test { demand: format!("`{}` must {}", text(name), test.demand), ..test })
    }
}
