//! Properties that take the id of a thing, and are given a resource's bare name, or a resource of another kind.

use super::kinds::Kind;
use super::tree::{MOST_HOPS, Place, place_in};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::source::Span;
use crate::base::value::{SchemaId, Value};
use crate::base::work::{self, Meter};
use crate::functions::HeatFn;
use crate::ir::{Behaviour, Call, Catalog, Expr, Node, Op, Schema, Unit};
use crate::session::Session;

pub fn check(session: &mut Session<'_>, meter: &mut Meter, catalog: &Catalog, place: &Place<'_>) {
    for (_, node) in place.nodes().filter(|(_, node)| node.behaviour != Behaviour::Value) {
        let own = catalog.types.get(node.provider_or_type()).and_then(|info| info.schema).map(|id| catalog.schema(id));
        let parameters = node.nested.as_ref().filter(|_| node.behaviour == Behaviour::Template).map(|it| &it.inputs);
        for (name, slot) in node.properties.named().into_iter().flatten() {
            let declared = parameters.and_then(|inputs| inputs.get(name)?.schema);
            let Some(schema) = declared.or_else(|| field(own.as_ref()?, name)) else { continue };
            Search { session, meter, catalog, place, node, at: slot.at, path: Vec::new() }
                .value(name, &slot.expr, schema);
        }
    }
}

/// A former name takes what the present one does.
fn field(record: &Schema, name: &str) -> Option<SchemaId> {
    let fields = record.fields.as_ref()?;
    let present = fields.values().find(|field| field.formerly.as_deref() == Some(name));
    Some(present.or(fields.get(name))?.schema)
}

/// Through one property.
struct Search<'s, 'l> {
    session: &'s mut Session<'l>,
    meter: &'s mut Meter,
    catalog: &'s Catalog,
    place: &'s Place<'s>,
    node: &'s Node,
    at: Span,
    /// Innermost last.
    path: Vec<Value>,
}

impl Search<'_, '_> {
    fn value(&mut self, key: &str, expr: &Expr, schema: SchemaId) {
        let schema = self.catalog.schema(schema);
        if let Some(kind) = self.kind_of(key, &schema) {
            return self.ids(key, expr, kind);
        }
        match (schema.entry, &schema.fields) {
            (Some(item), _) => self.each_part(expr, |this, _, part| this.value(key, part, item)),
            (_, Some(_)) => self.each_part(expr, |this, key, part| {
                if let Some((key, schema)) = key.and_then(|key| Some((key, field(&schema, key)?))) {
                    this.value(key, part, schema);
                }
            }),
            _ => {}
        }
    }

    fn each_part(&mut self, expr: &Expr, mut visit: impl FnMut(&mut Self, Option<&str>, &Expr)) {
        let parts = expr.as_known().map_or_else(|| expr.parts().count(), |value| value.parts().count());
        if self.meter.spend(work::PART * parts as u64).is_err() {
            return;
        }
        let mut enter = |step: Value, part| {
            self.path.push(step.clone());
            visit(self, step.as_str(), part);
            self.path.pop();
        };
        match &expr.opened() {
            Expr::List(items) => (0..).zip(items.iter()).for_each(|(index, item)| enter(Value::Int(index), item)),
            Expr::Map(entries) => {
                entries.iter().for_each(|(key, part)| enter(key.as_const().cloned().unwrap_or_default(), part));
            }
            _ => {}
        }
    }

    fn kind_of(&self, key: &str, schema: &Schema) -> Option<&'static Kind> {
        let tests = schema.rules.iter().filter_map(|rule| rule.test.as_call());
        let mut custom = tests.filter(|test| test.op == Op::Heat(HeatFn::CustomConstraint));
        let constrained = custom.find_map(|test| Kind::of_constraint(test.args.last()?.as_const()?.as_str()?));
        let is_plugin = self.node.behaviour == Behaviour::Runtime;
        constrained.or_else(|| Kind::of_key(self.node.provider_or_type(), key).filter(|_| is_plugin))
    }

    /// One id, or a list of them.
    fn ids(&mut self, key: &str, expr: &Expr, kind: &Kind) {
        let warning = match expr {
            Expr::Const(Value::Str(name)) => self.bare_name(name, kind),
            Expr::Call(_) => self.wrong_kind(self.place, expr, (key, kind), &mut { MOST_HOPS }),
            _ => return self.each_part(expr, |this, _, item| this.ids(key, item, kind)),
        };
        warning.into_iter().for_each(|warning| self.place.report(self.session, warning));
    }

    fn bare_name(&self, name: &str, kind: &Kind) -> Option<Diagnostic> {
        let target = self.place.template().unit.nodes.get(name).filter(|it| kind.is_made_by(it.provider_or_type()))?;
        let given_name = target.properties.named()?.get("name").map(|slot| slot.expr.as_const());
        let may_be_so_named = given_name.is_some_and(|it| it.is_none_or(|it| it.as_str() == Some(name)));
        let at = place_in(self.session, self.at, &Vec::from_iter(self.path.iter().rev().cloned()))?;
        let is_literal = self.session.document(at.file)?.node_at(at)?.text().is_some_and(|text| text == name);
        (is_literal && !may_be_so_named && target.external_id.is_none()).then(|| {
            let noun = kind.noun;
            let message = message!("Heat looks for {noun} named `{name}` in the cloud, and does not take the resource");
            Diagnostic::warning(Code::NameForReference, at, message)
                .help(message!("write `{{get_resource: {name}}}`"))
                .label(target.at, "the resource is declared here")
        })
    }

    /// Follows a value out through the parameters that have passed it in.
    fn wrong_kind(&self, place: &Place<'_>, expr: &Expr, taker: (&str, &Kind), hops: &mut u32) -> Option<Diagnostic> {
        let call = expr.as_call()?;
        *hops = hops.checked_sub(1)?;
        match call.op {
            Op::GetResource => self.misreference(place.unit, call, taker),
            Op::If => call.args.iter().skip(1).find_map(|branch| self.wrong_kind(place, branch, taker, hops)),
            Op::GetParam | Op::MemberIndex => {
                place.follow(call, &mut |place, it| self.wrong_kind(place, it, taker, hops))
            }
            _ => None,
        }
    }

    fn misreference(&self, unit: &Unit, call: &Call, (key, wanted): (&str, &Kind)) -> Option<Diagnostic> {
        let (name, target) = unit.nodes.get_key_value(call.args.first()?.as_const()?.as_str()?)?;
        let (noun, found) = (wanted.noun, Kind::made_by(target.provider_or_type()).filter(|it| *it != wanted)?.noun);
        let others = self.session.sink.may_search(unit.nodes.len()).then_some(&unit.nodes).into_iter().flatten();
        let mut fitting = others.filter(|(_, node)| wanted.is_made_by(node.provider_or_type()));
        let only = fitting.next().filter(|_| fitting.next().is_none());
        let message = message!("`{key}` takes {noun}, but `{name}` is {found}");
        let warning =
            Diagnostic::warning(Code::WrongReference, call.at, message).label(target.at, "it is declared here");
        Some(warning.help_if(only.map(|(only, _)| message!("did you mean `{only}`?"))))
    }
}
