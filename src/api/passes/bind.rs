//! Reads the values that `--input` and `--inputs` give, each as its input's declared type asks.

use std::sync::Arc;

use crate::base::diag::{Code, Diagnostic, Leniency, Severity, message};
use crate::base::source::{Location, Role, Span};
use crate::base::value::{Kind, SchemaId, Text, Value};
use crate::front::hot;
use crate::ir::{Conversion, Language, Named, Unit};
use crate::session::{Bindings, Given, Request, Session};
use crate::syntax::yaml::{self, Document, Shape, Typing};

/// Reads a file of inputs or state, and reports what is wrong with its YAML.
pub(super) fn open_data(session: &mut Session<'_>, at: &Location, typing: Typing) -> Option<Arc<Document>> {
    let named_at = session.flag_span(&session.sources.display_name_of(at));
    let (_, document) = session.open(at, Role::Data, named_at)?;
    session.sink.extend(document.repeated_keys(Severity::Warning).chain(document.faults(typing)));
    Some(document)
}

/// Adds to what the environments give, and reports every name that no input has. Gives the environments'
/// values that it has replaced.
pub(super) fn add_given(
    session: &mut Session<'_>,
    language: Language,
    unit: &Unit,
    request: &Request,
    bindings: &mut Bindings,
) -> Named<Given> {
    let from_environments = bindings.given.clone();
    let mut binder = Binder { session, language, unit, request, bindings };
    request.input_files.iter().for_each(|at| binder.add_file(at));
    request.inputs.iter().for_each(|(name, text)| binder.add_flag(name, text));
    binder.check_names();
    if language == Language::Tosca {
        binder.refuse_nulls();
    }
    let is_replaced =
        |name: &Text, given: &Given| !given.value.is_null() && bindings.given[name].value_at != given.value_at;
    from_environments.into_iter().filter(|(name, given)| is_replaced(name, given)).collect()
}

struct Binder<'a, 'l> {
    session: &'a mut Session<'l>,
    language: Language,
    unit: &'a Unit,
    request: &'a Request,
    bindings: &'a mut Bindings,
}

impl Binder<'_, '_> {
    fn add_file(&mut self, at: &Location) {
        let typing = if self.language == Language::Hot { Typing::Heat } else { Typing::Tosca };
        let Some(document) = open_data(self.session, at, typing) else { return };
        let root = document.root();
        if root.shape() != Shape::Map && !root.is_null() {
            let message = format!("inputs must be a map from names to values, but this is {}", root.described());
            self.session.sink.push(Diagnostic::error(Code::WrongShape, Span { len: 0, ..root.span() }, message));
        }
        for (key, node) in root.entries() {
            let name = key.text().cloned().unwrap_or_default();
            let value = match self.language {
                Language::Hot => node.to_value(Typing::Heat),
                Language::Tosca => self.read(node, self.schema(&name)),
            };
            self.give(name, Given { value, name_at: key.span(), value_at: node.span() });
        }
    }

    fn add_flag(&mut self, name: &Text, text: &Text) {
        let (name_at, value_at) = (self.session.flag_span(name), self.session.flag_span(text));
        let schema = self.schema(name);
        let kind = schema.map(|schema| self.session.catalog.schema(schema).kind).unwrap_or_default();
        let mut faults = Vec::new();
        // Heat converts text by a parameter's type itself.
        let document = (self.language == Language::Tosca && !is_text(kind))
            .then(|| self.session.parse(value_at.file, &mut faults));
        let value = match document {
            Some(Some(document)) => self.read(document.root(), schema),
            Some(None) if matches!(kind, Kind::List | Kind::Map | Kind::Range) => {
                self.session.sink.extend(faults);
                Value::Invalid
            }
            _ => text.into(),
        };
        self.give(name.clone(), Given { value, name_at, value_at });
    }

    fn give(&mut self, name: Text, given: Given) {
        let Some(earlier) = self.bindings.given.insert(name.clone(), given) else { return };
        let replaced = self.bindings.replaced.get_or_default(name);
        if replaced.last().is_none_or(|last| last.value_at != earlier.value_at) {
            replaced.push(earlier);
        }
    }

    /// TOSCA data, with the text of each version and string kept whole: `1.10` is no number there.
    fn read(&mut self, node: yaml::Node<'_>, schema: Option<SchemaId>) -> Value {
        let Some(schema) = schema.map(|id| self.session.catalog.schema(id)) else {
            return node.to_value(Typing::Tosca);
        };
        match (node.shape(), node.text(), schema.kind) {
            (Shape::List, ..) => Value::list(node.items().map(|item| self.read(item, schema.entry))),
            (Shape::Map, ..) => Value::map(node.entries().map(|(key, value)| {
                let field = schema.fields.as_ref().zip(key.text()).and_then(|(fields, name)| fields.get(name));
                (self.read(key, schema.key), self.read(value, field.map(|field| field.schema).or(schema.entry)))
            })),
            (_, Some(text), Kind::Version) if !node.is_null() => text.into(),
            (_, Some(text), Kind::String)
                if schema.conversion == Conversion::Tosca1 && node.scalar(Typing::Tosca).as_number().is_some() =>
            {
                let found = node.described();
                let message = message!("a string is expected, but this is {found}");
                let leniency = Diagnostic::lenient(Leniency::NumberForString, node.span(), message);
                self.session.sink.push(leniency.help("put it in quotes"));
                text.into()
            }
            _ => node.scalar(Typing::Tosca),
        }
    }

    fn schema(&self, name: &str) -> Option<SchemaId> {
        self.unit.inputs.get(name)?.schema
    }

    fn check_names(&mut self) {
        let inputs = &self.unit.inputs;
        for (name, given) in &self.bindings.given {
            // The value under a wrong name may well be a secret too.
            if inputs.get(name).is_none_or(|input| self.request.is_secret(name, input.hidden)) {
                self.session.sources.conceal(given.value_at);
            }
            // An IR lists only the pseudo parameters that something reads.
            let is_pseudo = self.language == Language::Hot && hot::is_pseudo_parameter(name);
            if inputs.contains_key(name) || is_pseudo || self.unit.broken {
                continue;
            }
            let run_together = if given.value.is_null() { name.split_once([':', '=', ' ']) } else { None };
            let error = if let Some((meant, _)) = run_together.filter(|(meant, _)| inputs.contains_key(*meant)) {
                self.session.sources.conceal(given.name_at);
                let message = message!("the name `{meant}` and its value are read as one key");
                Diagnostic::error(Code::UnknownInput, given.name_at, message).help("put `: ` between them")
            } else {
                Diagnostic::undeclared(Code::UnknownInput, given.name_at, "input", name, inputs.keys())
                    .help_if(advice_on_wrapper(name, &given.value, self.language))
            };
            self.session.sink.push(error);
        }
    }

    /// TOSCA 1.x lets null stand for a value of any type. For a required input, it is what `port:` or `port=$UNSET` leave.
    fn refuse_nulls(&mut self) {
        for (name, given) in self.bindings.given.iter_mut().filter(|(_, given)| given.value.is_null()) {
            let schema = self.unit.inputs.get(name).filter(|input| !input.optional).and_then(|input| input.schema);
            if schema.is_some_and(|id| !matches!(self.session.catalog.schema(id).kind, Kind::Any | Kind::Null)) {
                let message = format!("input `{name}` is required, but the value that it is given is empty");
                let error = Diagnostic::error(Code::MissingInput, given.name_at, message);
                self.session.sink.push(error.help("give it a value, or leave it out"));
                given.value = Value::Invalid;
            }
        }
    }
}

fn is_text(kind: Kind) -> bool {
    matches!(kind, Kind::String | Kind::Bytes | Kind::Version | Kind::Timestamp | Kind::Scalar)
}

/// For a file of inputs that is laid out as an environment, or as the section of a template.
fn advice_on_wrapper(name: &str, value: &Value, language: Language) -> Option<String> {
    value.as_map()?;
    match (name, language) {
        ("parameters" | "parameter_defaults", Language::Hot) => Some("a Heat environment is passed with `-e`".into()),
        ("parameters" | "inputs", _) => Some(format!("write the names at the top, with no `{name}` above them")),
        _ => None,
    }
}
