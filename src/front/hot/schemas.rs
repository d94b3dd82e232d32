//! Heat's constraints as rules, and the schemas that many parameters and properties share.

use rustc_hash::FxHashMap;

use crate::base::diag::listed;
use crate::base::source::Span;
use crate::base::value::{Kind, SchemaId, Text, Value};
use crate::functions::HeatFn;
use crate::ir::{Catalog, Conversion, Expr, Op, Rule, Schema};

/// Adds each schema that has neither rules nor parts to the catalog only once.
#[derive(Default)]
pub struct Schemas {
    plain: FxHashMap<(Text, Kind, Conversion), SchemaId>,
}

impl Schemas {
    /// For a catalog that was read from an IR.
    pub fn of(catalog: &Catalog) -> Self {
        let plain = (0..).zip(&catalog.schemas).filter_map(|(id, schema)| Some((plain_key(schema)?, SchemaId(id))));
        Self { plain: plain.collect() }
    }

    pub fn add(&mut self, catalog: &mut Catalog, schema: Schema) -> SchemaId {
        match plain_key(&schema) {
            Some(key) => *self.plain.entry(key).or_insert_with(|| catalog.add(schema)),
            None => catalog.add(schema),
        }
    }
}

fn plain_key(schema: &Schema) -> Option<(Text, Kind, Conversion)> {
    let is_plain = schema.rules.is_empty() && schema.fields.is_none() && schema.entry.is_none();
    is_plain.then(|| (schema.name.clone(), schema.kind, schema.conversion))
}

/// A schema that converts as the property of a resource type does, with neither rules nor parts.
pub fn of_property(name: &str, kind: Kind) -> Schema {
    Schema { name: name.into(), kind, conversion: Conversion::HeatProperty, ..Schema::default() }
}

/// The function that tests the constraint with this keyname.
pub fn constraint(keyname: &str) -> Option<HeatFn> {
    match Op::spelt(keyname, "constraint")? {
        Op::Heat(function) => Some(function),
        _ => None,
    }
}

/// `at` is the place of the constraint's argument, unless it is built in.
pub fn rule(constraint: HeatFn, argument: Value, at: Option<Span>) -> Rule {
    let demand = demand(&constraint, &argument).into();
    let place = at.unwrap_or_default();
    let test = Expr::call(constraint, vec![Expr::call(Op::Value, Vec::new(), place), Expr::Const(argument)], place);
    Rule { test, demand, description: None, at }
}

fn demand(constraint: &HeatFn, argument: &Value) -> String {
    let part = |name| argument.field(name).cloned().unwrap_or_default();
    let bounds = |lead| match (part("min"), part("max")) {
        (min, Value::Null) => format!("at least {min}"),
        (Value::Null, max) => format!("at most {max}"),
        (min, max) if min == max => format!("exactly {min}"),
        (min, max) => format!("{lead}{min} to {max}"),
    };
    match constraint {
        HeatFn::Range => format!("be {}", bounds("from ")),
        HeatFn::Length => format!("have a length of {}", bounds("")),
        HeatFn::Modulo => format!("leave {} when divided by {}", part("offset"), part("step")),
        HeatFn::AllowedValues => {
            format!("be one of {}", listed(argument.as_list().unwrap_or_default().iter().map(Value::to_string)))
        }
        HeatFn::AllowedPattern => format!("match {}", argument.quoted()),
        _ => format!("be a valid {}", argument.quoted()),
    }
}
