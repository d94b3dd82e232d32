//! Lowers one template to a unit.

mod arguments;
mod calls;
mod conditions;
mod constraints;
mod early;
mod logins;
mod parameters;
mod resources;
mod values;

use std::sync::Arc;

use conditions::Context;
pub use parameters::{PSEUDO_PARAMETERS, TYPES as PARAMETER_TYPES, is_pseudo_parameter};
use values::Guard;

use super::environment::{Provider, Surroundings};
use super::keynames::{OUTPUT, TEMPLATE};
use super::providers::Providers;
use super::{CLOUDFORMATION_KEYS, Version, reading};
use crate::base::diag::{Code, Diagnostic, Leniency, Severity};
use crate::base::source::Span;
use crate::base::value::{Kind, Text};
use crate::front::hot::version;
use crate::ir::{Expr, Named, Output, Slot, Unit};
use crate::session::Session;
use crate::syntax::grammar::{self, Fields, Table};
use crate::syntax::yaml::{Document, Node};

/// A lowered file.
pub struct Template {
    pub unit: Arc<Unit>,
    registered: Vec<Registered>,
}

/// What the registry made of one resource's type.
struct Registered {
    resource: Text,
    type_name: Text,
    provider: Provider,
}

impl Template {
    /// Whether the file would be lowered to just this in these surroundings.
    pub fn holds_in(&self, providers: &Providers, around: Surroundings<'_>) -> bool {
        self.registered.iter().all(|it| providers.registered(&it.type_name, &it.resource, around) == it.provider)
    }
}

/// Lowers the entry, and reports what is wrong with it.
pub fn entry(session: &mut Session<'_>, providers: &mut Providers, document: &Document) -> (Version, Unit) {
    let mut lowering = Lowering::new(session, providers, Surroundings::default(), Vec::new());
    let unit = lowering.template(document);
    lowering.session.sink.extend(lowering.found);
    (lowering.version, unit)
}

/// Lowers a nested file, if it could be parsed. What is wrong with it follows `faults` in the unit.
pub fn nested(
    session: &mut Session<'_>,
    providers: &mut Providers,
    document: Option<&Document>,
    around: Surroundings<'_>,
    faults: Vec<Diagnostic>,
) -> Template {
    let mut lowering = Lowering::new(session, providers, around, faults);
    let unit = document.map_or_else(broken, |document| lowering.template(document));
    Template { unit: Arc::new(Unit { faults: lowering.found, ..unit }), registered: lowering.registered }
}

/// The unit of a file that could not be read.
pub fn broken() -> Unit {
    Unit { broken: true, ..Unit::default() }
}

/// Where a template declares each of its names.
#[derive(Default)]
struct Declared {
    parameters: Named<Span>,
    parameter_kinds: Named<Kind>,
    conditions: Named<Span>,
    resources: Named<Span>,
    /// Whether the section of conditions is lost, so that none can be called unknown.
    lacks_conditions: bool,
}

struct Lowering<'a, 'l> {
    session: &'a mut Session<'l>,
    providers: &'a mut Providers,
    around: Surroundings<'a>,
    version: Version,
    declared: Declared,
    guard: Guard,
    context: Context,
    /// Whether references order the creation, as those of an output do not.
    in_resource: bool,
    found: Vec<Diagnostic>,
    registered: Vec<Registered>,
}

impl<'a, 'l> Lowering<'a, 'l> {
    fn new(
        session: &'a mut Session<'l>,
        providers: &'a mut Providers,
        around: Surroundings<'a>,
        found: Vec<Diagnostic>,
    ) -> Self {
        Self {
            session,
            providers,
            around,
            version: Version::LATEST,
            declared: Declared::default(),
            guard: Guard::Unguarded,
            context: Context::Value,
            in_resource: false,
            found,
            registered: Vec::new(),
        }
    }

    fn template(&mut self, document: &Document) -> Unit {
        let root = document.root();
        self.found.extend(reading::yaml_faults(document));
        match root.get("heat_template_version").map(version::read) {
            Some(Ok(version)) => self.version = version,
            Some(Err(error)) => self.found.push(*error),
            None if root.get("resources").or(root.get("parameters")).or(root.get("outputs")).is_some() => {}
            None => {
                self.found.push(no_template(root));
                return broken();
            }
        }
        let lax = ["parameter_groups", "parameters", "resources", "outputs"];
        let fields = reading::sections(&TEMPLATE, self.version, root, lax, &mut self.found);
        self.refuse_empty(&TEMPLATE, "conditions", root);
        self.declare(&fields);
        let mut unit = Unit {
            description: reading::prose(fields.get("description")),
            input_groups: fields.get("parameter_groups").map(|groups| self.parameter_groups(groups)),
            broken: ["parameters", "resources", "outputs"].iter().any(|name| reading::is_lost(&fields, root, name)),
            ..Unit::default()
        };
        self.parameters(&fields, &mut unit);
        for (key, definition) in fields.entries("conditions") {
            unit.conditions.insert(reading::name(key), self.definition(definition));
        }
        self.in_resource = true;
        fields.entries("resources").for_each(|(key, resource)| self.resource(key, resource, &mut unit));
        self.in_resource = false;
        early::warn_of_late_steps(&mut unit);
        for (key, output) in fields.entries("outputs") {
            unit.outputs.insert(reading::name(key), self.output(key, output));
        }
        unit
    }

    fn read<'d>(&mut self, table: &Table<Version>, owner: Span, node: Node<'d>) -> Fields<'d> {
        grammar::read(table, self.version, owner, node, &mut self.found)
    }

    /// Reads an entity of which Heat asks only for the keyname `needed`, so that beside it an unknown one only warns.
    fn read_leniently<'d>(&mut self, table: &Table<Version>, needed: &str, owner: Span, node: Node<'d>) -> Fields<'d> {
        let reported = self.found.len();
        let fields = self.read(table, owner, node);
        if node.get(needed).is_some() {
            let unknown = self.found[reported..].iter_mut().filter(|it| it.code == Code::UnknownKeyname);
            unknown.for_each(|it| it.severity = Severity::Lenient(Leniency::UnreadKeyname));
        }
        fields
    }

    fn refuse_empty(&mut self, table: &Table<Version>, keyname: &str, entity: Node<'_>) {
        let rows = table.rows_in(self.version).filter(|row| row.name == keyname);
        reading::refuse_empty(rows, entity, &mut self.found);
    }

    fn declare(&mut self, fields: &Fields<'_>) {
        let names = |section| fields.entries(section).map(|(key, _)| (reading::name(key), key.span())).collect();
        let kinds = fields.entries("parameters").filter_map(|(key, parameter)| {
            let written = reading::word(parameter.get("type")?);
            Some((reading::name(key), PARAMETER_TYPES.iter().find(|(name, _)| *name == written)?.1))
        });
        self.declared = Declared {
            parameters: names("parameters"),
            parameter_kinds: kinds.collect(),
            conditions: names("conditions"),
            resources: names("resources"),
            lacks_conditions: fields.is_broken("conditions"),
        };
    }

    fn output(&mut self, key: Node<'_>, output: Node<'_>) -> Output {
        // Heat looks at the other keynames only to make a resource type of a template.
        let fields = if self.around.path.is_empty() {
            self.read_leniently(&OUTPUT, "value", key.span(), output)
        } else {
            self.read(&OUTPUT, key.span(), output)
        };
        let condition = output.get("condition").and(fields.get("condition"));
        let condition = condition.map(|node| Slot::untyped(self.condition(node), node.span()));
        let guard = if condition.is_some() { Guard::Unparsed } else { Guard::Unguarded };
        let value = match fields.get("value") {
            Some(value) => self.guarded(guard, |this| this.slot(value)),
            None => Slot::untyped(Expr::INVALID, key.span()),
        };
        let description = reading::prose(fields.get("description"));
        Output { type_name: None, description, value, condition, details: None, at: key.span() }
    }
}

fn no_template(root: Node<'_>) -> Diagnostic {
    let is_cloudformation = CLOUDFORMATION_KEYS.iter().any(|key| root.get(key).is_some());
    let help = if is_cloudformation {
        "toscac does not read CloudFormation's format; rewrite the file in HOT"
    } else {
        "a template starts with a line such as `heat_template_version: 2021-04-16`"
    };
    Diagnostic::error(Code::UnknownVersion, Span::start_of(root.span().file), "this file is no HOT template").help(help)
}
