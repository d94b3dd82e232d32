//! The functions of TOSCA 2.0, whose calls are marked by `$` (§10.1), and the signatures of custom ones (§10.4).

use super::values::{Expected, call};
use crate::base::diag::{Code, Diagnostic, nearest};
use crate::base::value::{Kind, Text};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::{FUNCTION, SIGNATURE};
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::front::tosca::{is_set, text, written};
use crate::ir::{Expr, Op, Signature, ToscaFn};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// §10.2.
pub const BUILT_IN: &[Op] = &[
    Op::GetInput,
    Op::GetPropertyByPath,
    Op::GetAttributeByPath,
    Op::GetArtifact,
    Op::Value,
    Op::NodeIndex,
    Op::RelationshipIndex,
    Op::AvailableAllocation,
    Op::And,
    Op::Or,
    Op::Tosca(ToscaFn::Not),
    Op::Tosca(ToscaFn::Xor),
    Op::Tosca(ToscaFn::Equal),
    Op::Tosca(ToscaFn::GreaterThan),
    Op::Tosca(ToscaFn::GreaterOrEqual),
    Op::Tosca(ToscaFn::LessThan),
    Op::Tosca(ToscaFn::LessOrEqual),
    Op::Tosca(ToscaFn::ValidValues),
    Op::Tosca(ToscaFn::Matches),
    Op::Tosca(ToscaFn::HasSuffix),
    Op::Tosca(ToscaFn::HasPrefix),
    Op::Tosca(ToscaFn::Contains),
    Op::Tosca(ToscaFn::HasEntry),
    Op::Tosca(ToscaFn::HasKey),
    Op::Tosca(ToscaFn::HasAllEntries),
    Op::Tosca(ToscaFn::HasAllKeys),
    Op::Tosca(ToscaFn::HasAnyEntry),
    Op::Tosca(ToscaFn::HasAnyKey),
    Op::Tosca(ToscaFn::Length),
    Op::Tosca(ToscaFn::ConcatSequences),
    Op::Tosca(ToscaFn::Join),
    Op::Tosca(ToscaFn::Token),
    Op::Tosca(ToscaFn::Union),
    Op::Tosca(ToscaFn::Intersection),
    Op::Tosca(ToscaFn::Sum),
    Op::Tosca(ToscaFn::Difference),
    Op::Tosca(ToscaFn::Product),
    Op::Tosca(ToscaFn::Quotient),
    Op::Tosca(ToscaFn::Remainder),
    Op::Tosca(ToscaFn::Round),
    Op::Tosca(ToscaFn::Floor),
    Op::Tosca(ToscaFn::Ceil),
];

/// The keynames that say which calls a signature takes, and what they give.
const TYPING: [&str; 4] = ["arguments", "optional_arguments", "variadic", "result"];

/// The name in `$name`, or in `$name$suffix`. Other text that starts with `$`, such as `${HOME}`, names nothing.
fn marked_name(text: &str) -> Option<&str> {
    let rest =
        text.strip_prefix('$').filter(|rest| rest.starts_with(|first: char| first.is_alphabetic() || first == '_'))?;
    let is_name = rest.chars().all(|letter| letter.is_alphanumeric() || "_-.:$".contains(letter));
    rest.split('$').next().filter(|_| is_name)
}

impl<'d> Lowerer<'d, '_> {
    /// A scalar that starts with `$`: an escape, a call without arguments, or just text.
    pub fn marked_text(&mut self, node: Node<'d>, spelt: &Text) -> Expr {
        match marked_name(spelt) {
            Some(name) => Expr::call(self.function(name, node), Vec::new(), node.span()),
            None => Expr::constant(if spelt.starts_with("$$") { &spelt[1..] } else { spelt }),
        }
    }

    /// The call that a map is, or nothing for a literal.
    pub fn marked_call(&mut self, node: Node<'d>, expected: &Expected<'d>) -> Option<Expr> {
        let marked = node.entries().find_map(|(key, argument)| Some((marked_name(key.text()?)?, key, argument)));
        let Some((name, key, argument)) = marked else { return self.unmarked_call(node, expected) };
        if node.len() > 1 {
            let message = format!("the call `${name}` must be the only entry of its map");
            let help = format!("for a key that starts with a dollar sign, write `$${name}`");
            self.report(Diagnostic::error(Code::AmbiguousCall, key.span(), message).help(help));
            return Some(Expr::INVALID);
        }
        let op = self.function(name, key);
        Some(self.call(op, argument, if let Expected::Argument(tested) = expected { *tested } else { Kind::Any }))
    }

    /// A 1.x call is a literal here, which is worth a warning. Where no map can stand, that is the one error.
    fn unmarked_call(&mut self, node: Node<'d>, expected: &Expected<'d>) -> Option<Expr> {
        let (key, argument) = node.single()?;
        let name = key.text().filter(|name| call::is_function(name))?;
        let is_declared = matches!(expected, Expected::Record(record) if record.properties.contains_key(name));
        if is_declared || name == "token" && argument.shape() != Shape::List {
            return None;
        }
        let is_misfit = matches!(expected, Expected::Scalar(_) | Expected::Quantity(_) | Expected::List(_));
        let report = if is_misfit { Diagnostic::error } else { Diagnostic::warning };
        let message = format!("`{name}` is read as a key of a map, not as a call");
        self.report(report(Code::AmbiguousCall, key.span(), message).help(format!("TOSCA 2.0 writes `${name}`")));
        is_misfit.then_some(Expr::INVALID)
    }

    /// A declared function takes the place of a built-in one of its name.
    fn function(&mut self, name: &str, at: Node<'d>) -> Op {
        if let Some(id) = self.look_up(Category::Function, &name.into(), at) {
            return Op::Custom(self.names[id].name.clone());
        }
        if let Some(op) = BUILT_IN.iter().find(|op| op.name() == name) {
            return op.clone();
        }
        if name == "in_range" {
            let dropped =
                Diagnostic::lenient(Code::UnknownFunction, at.span(), "TOSCA 2.0 has no function `$in_range`");
            self.report(dropped.help("join `$greater_or_equal` and `$less_or_equal` with `$and`"));
            return ToscaFn::InRange.into();
        }
        if !self.names.has_gaps {
            let declared = if self.may_search_types() { self.spellings(Category::Function, at) } else { Vec::new() };
            let known = BUILT_IN.iter().map(|op| Text::from(op.name())).chain(declared);
            let unspaced =
                name.split_once(':').filter(|(function, _)| BUILT_IN.iter().any(|op| op.name() == *function));
            let message =
                format!("the function `${name}` is neither built in nor declared, so its call stays unresolved");
            self.report(
                Diagnostic::warning(Code::UnknownFunction, at.span(), message)
                    .help(format!("declare it under `functions`, or write `$${name}` for text"))
                    .help_if(nearest(name, known).map(|meant| format!("did you mean `${meant}`?")))
                    .help_if(
                        unspaced.map(|(function, rest)| format!("put a space after the colon: `${function}: {rest}`")),
                    ),
            );
        }
        Op::Custom(name.into())
    }

    /// Declares the functions that services define. One whose name is known refines that function, and is given back.
    pub fn declare_service_functions(&mut self) -> Vec<(Id, Node<'d>, Node<'d>)> {
        let mut refinements = Vec::new();
        for &file in self.files.all.keys() {
            let section = self.roots[&file].get("service_template").and_then(|service| service.get("functions"));
            for (key, body) in section.into_iter().flat_map(Node::entries) {
                let name = self.name(key);
                match self.imported(Category::Function, &name, key) {
                    Some(id) => refinements.push((id, key, body)),
                    None => self.names.declare(Category::Function, key, body, self.session.sources.ir_name(file)),
                }
            }
        }
        refinements
    }

    /// Signatures are matched by position: a known one may get another implementation, and new ones may follow.
    pub fn refine_function(&mut self, id: Id, key: Node<'d>, body: Node<'d>) {
        let declared = self.names[id].source.and_then(|(_, body)| body.get("signatures"));
        let mut declared = declared.into_iter().flat_map(Node::items);
        let function = self.read(&FUNCTION, key, body);
        for (index, body) in function.items("signatures").enumerate() {
            let (known, signature) = (declared.next(), self.signature(&function, body));
            let is_changed = |&(key, value): &(Node<'_>, Node<'_>)| {
                TYPING.contains(&text(key).as_str())
                    && known.is_some_and(|it| it.get(&text(key)).map(written) != Some(written(value)))
            };
            if let Some((key, _)) = body.entries().find(is_changed) {
                let message = "only the `implementation` of a known signature can be changed";
                let help = "write `{}` for each signature that stays, and add new ones after those";
                self.report(Diagnostic::error(Code::BadRefinement, key.span(), message).help(help));
            }
            let all = self.session.catalog.functions.entry(self.names[id].name.clone()).or_default();
            match all.get_mut(index) {
                Some(known) => {
                    known.implementation = signature.implementation.or(known.implementation.take());
                    known.details = signature.details.or(known.details.take());
                }
                None => all.push(signature),
            }
        }
    }

    /// Enters a custom function's signatures into the catalog.
    pub fn declare_function(&mut self, id: Id, key: Node<'d>, body: Node<'d>) {
        let fields = self.read(&FUNCTION, key, body);
        if let Some(empty) = fields.get("signatures").filter(|list| list.len() == 0) {
            let message = format!("the function `{}` needs at least one signature", text(key));
            self.report(Diagnostic::error(Code::WrongShape, empty.span(), message));
        }
        let signatures: Vec<_> =
            fields.items("signatures").map(|signature| self.signature(&fields, signature)).collect();
        if !signatures.is_empty() {
            self.session.catalog.functions.insert(self.names[id].name.clone(), signatures);
        }
    }

    fn signature(&mut self, function: &Fields<'d>, body: Node<'d>) -> Signature {
        let fields = self.read(&SIGNATURE, body, body);
        if let Some(implementation) = fields.get("implementation") {
            self.implementation_definition(implementation);
        }
        let mut schema = |definition| {
            let ty = self.schema_definition(None, definition, definition);
            self.schema(&ty)
        };
        Signature {
            arguments: fields.items("arguments").map(&mut schema).collect(),
            optional_arguments: fields.items("optional_arguments").map(&mut schema).collect(),
            variadic: is_set(&fields, "variadic"),
            result: fields.get("result").map(schema),
            implementation: fields.get("implementation").map(written),
            details: details(details(None, function, COMMON).as_ref(), &fields, COMMON),
        }
    }
}
