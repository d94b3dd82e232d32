//! Lowers parameters and their groups.

use super::Lowering;
use crate::base::diag::{Code, Diagnostic, did_you_mean, listed};
use crate::base::source::Span;
use crate::base::value::{Entries, Kind, SchemaId, Text, Value, python};
use crate::front::hot::keynames::{PARAMETER, PARAMETER_GROUP};
use crate::front::hot::reading;
use crate::ir::{Conversion, Expr, Input, Named, Rule, Schema, Slot, Unit};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Typing};

pub const TYPES: [(&str, Kind); 5] = [
    ("string", Kind::String),
    ("number", Kind::Number),
    ("comma_delimited_list", Kind::List),
    ("json", Kind::Any),
    ("boolean", Kind::Boolean),
];
/// What authors write for those types, coming from other languages.
const MISNOMERS: &[(&[&str], &str)] = &[
    (&["str", "text"], "string"),
    (&["int", "integer", "float"], "number"),
    (&["list", "array"], "comma_delimited_list"),
    (&["map", "dict", "object"], "json"),
    (&["bool"], "boolean"),
];
pub const PSEUDO_PARAMETERS: [&str; 3] = ["OS::stack_name", "OS::stack_id", "OS::project_id"];

pub fn is_pseudo_parameter(name: &str) -> bool {
    PSEUDO_PARAMETERS.contains(&name)
}

impl Lowering<'_, '_> {
    pub(super) fn parameters(&mut self, template: &Fields<'_>, unit: &mut Unit) {
        for (key, declaration) in template.entries("parameters") {
            unit.inputs.insert(reading::name(key), self.parameter(key, declaration));
        }
        let schema = Some(self.parameter_schema(TYPES[0], Vec::new()));
        let pseudo = Input { type_name: Some(TYPES[0].0.into()), schema, pseudo: true, ..Input::default() };
        for name in PSEUDO_PARAMETERS {
            unit.inputs.get_or_insert_with(Text::new_static(name), || pseudo.clone());
        }
    }

    fn parameter(&mut self, key: Node<'_>, declaration: Node<'_>) -> Input {
        let fields = self.read(&PARAMETER, key.span(), declaration);
        self.refuse_empty(&PARAMETER, "tags", declaration);
        let declared = fields.get("type").and_then(|written| self.parameter_type(written));
        let constraints = fields.items("constraints");
        let rules: Vec<_> = constraints.filter_map(|constraint| self.constraint(constraint, declared?)).collect();
        let default = fields.get("default").filter(|default| !default.is_null());
        let schema = declared.map(|declared| self.parameter_schema(declared, rules));
        let unused_schema = schema.zip(default).and_then(|(schema, default)| {
            let lesser = self.session.catalog.schema(schema).for_unused_default(default.text().map(Text::as_str))?;
            Some(self.providers.schemas.add(&mut self.session.catalog, lesser))
        });
        let hidden = fields.get("hidden").is_some_and(|hidden| python::truthy(&hidden.to_value(Typing::Heat)));
        if hidden && let Some(default) = fields.get("default") {
            self.session.sources.conceal(default.span());
        }
        // Without a type, nothing can be said of what the default is converted to.
        let read = |default: Node<'_>| declared.map_or(Value::Invalid, |_| default.to_value(Typing::Heat));
        let details: Entries = ["label", "tags", "immutable"]
            .into_iter()
            .filter_map(|name| Some((name.into(), fields.get(name)?.to_value(Typing::Heat))))
            .collect();
        Input {
            type_name: fields.text("type"),
            description: reading::prose(fields.get("description")),
            default: default.map(|it| Slot::new(Expr::Const(read(it)), unused_schema, it.span())),
            schema,
            hidden,
            details: (!details.is_empty()).then(|| details.into()),
            at: key.span(),
            ..Input::default()
        }
    }

    fn parameter_type(&mut self, node: Node<'_>) -> Option<(&'static str, Kind)> {
        let written = node.text()?.as_str();
        let declared = TYPES.into_iter().find(|(name, _)| *name == written);
        if declared.is_none() {
            let names = TYPES.map(|(name, _)| name);
            let meant = MISNOMERS.iter().find(|(others, _)| others.contains(&written));
            let message = format!("a parameter cannot have the type `{written}`");
            let error = Diagnostic::error(Code::UnknownType, node.span(), message)
                .help(format!("the types are {}", listed(names)))
                .help_if(did_you_mean(written, names))
                .help_if(meant.map(|(_, meant)| format!("did you mean `{meant}`?")));
            self.found.push(error);
        }
        declared
    }

    fn parameter_schema(&mut self, (name, kind): (&'static str, Kind), rules: Vec<Rule>) -> SchemaId {
        let (name, conversion) = (Text::new_static(name), Conversion::HeatParameter);
        let schema = Schema { name, kind, conversion, rules, ..Schema::default() };
        self.providers.schemas.add(&mut self.session.catalog, schema)
    }

    pub(super) fn parameter_groups(&mut self, groups: Node<'_>) -> Value {
        let mut grouped = Named::default();
        for group in groups.items() {
            let fields = self.read_leniently(&PARAMETER_GROUP, "parameters", group.span(), group);
            fields.items("parameters").for_each(|member| self.group_member(member, &mut grouped));
        }
        groups.to_value(Typing::Heat)
    }

    fn group_member(&mut self, member: Node<'_>, grouped: &mut Named<Span>) {
        let (name, at) = (reading::name(member), member.span());
        if let Some(&declared_at) = self.declared.parameters.get(&name) {
            self.session.link(at, declared_at);
        } else if !is_pseudo_parameter(&name) {
            let error = Diagnostic::error(Code::UnknownInput, at, format!("no parameter is named `{name}`"))
                .help("declare it under `parameters`, or remove it from the group");
            return self.found.push(error.help_if(self.session.sink.suggest(&name, self.declared.parameters.keys())));
        }
        if let Some(first) = grouped.insert(name.clone(), at) {
            let error = Diagnostic::error(Code::DuplicateName, at, format!("`{name}` is already in a group"));
            self.found.push(error.label(first, "it is listed here").help("list each parameter once"));
        }
    }
}
