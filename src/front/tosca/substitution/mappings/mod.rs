//! A service's `substitution_mappings` (TOSCA 1.3 §3.8.8 to §3.8.13, 2.0 §15).

pub mod direct;
mod requirements;

use std::rc::Rc;

use self::direct::free_name;
use super::Purpose;
use crate::base::diag::{Code, Diagnostic, Leniency, Severity};
use crate::base::value::{Kind, Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::templates::MAPPINGS;
use crate::front::tosca::grammar::{pair, text, written};
use crate::front::tosca::service;
use crate::front::tosca::service::mapped::unwrapped;
use crate::front::tosca::service::{Service, workflow};
use crate::front::tosca::types::definition::Definition;
use crate::front::tosca::types::flat::Type;
use crate::front::tosca::types::member::Member;
use crate::front::tosca::types::values::filter::joined;
use crate::front::tosca::types::values::rule::Test;
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::values::{call, filter};
use crate::front::tosca::types::{Types, member};
use crate::ir::{Mappings, Named, Op, Output, Slot};
use crate::syntax::grammar;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::{Node, Shape};

/// What a property of the substituted node is mapped to.
enum Mapped<'d> {
    Input(Node<'d>),
    Constant(Node<'d>),
    /// A property of a node, as 1.2 allows.
    Path(Node<'d>),
}

/// The property or the attribute that a key of the mappings means.
struct MappedMember<'d> {
    name: Node<'d>,
    /// If it belongs to a capability or a relationship.
    path: Option<Value>,
    /// Nothing for a path to those of all relationships, whose values make a list.
    definition: Option<Rc<Definition<'d>>>,
}

/// What a node must meet for a service to substitute it, if anything.
pub(super) fn filter<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    key: Node<'d>,
    body: Node<'d>,
) -> Option<Test> {
    let fields = types.reader.read(&MAPPINGS, key, body);
    let ty = types.named(Category::Node, fields.get("node_type"));
    let mut tests = Vec::from_iter(
        fields.get("substitution_filter").map(|filter| filter::lower(types, scope, filter, "SELF", Some(&ty))),
    );
    for (name, body) in fields.entries("properties") {
        if let (Mapped::Constant(value), Some(property)) =
            (mapped_to(&types.reader, body), ty.properties.get(&text(name)))
        {
            tests.extend(filter::property_test(
                types,
                scope,
                &["SELF".into()],
                name,
                &Fields::short("equal", value),
                &property.ty,
            ));
        }
    }
    (!tests.is_empty()).then(|| joined(tests, key))
}

fn mapped_to<'d>(reader: &Reader<'d, '_>, body: Node<'d>) -> Mapped<'d> {
    let inner = unwrapped(body);
    let only = |keyname| if body.len() == 1 { body.get(keyname) } else { None };
    let input = only("get_input").unwrap_or(inner);
    match lone(input) {
        Some(name)
            if !reader.has(Feature::ValuesInMappings, body)
                || input.id() != body.id()
                || body.shape() == Shape::List =>
        {
            Mapped::Input(name)
        }
        _ if inner.shape() == Shape::List || !reader.has(Feature::ValuesInMappings, body) => Mapped::Path(inner),
        _ => Mapped::Constant(only("value").unwrap_or(body)),
    }
}

/// An attribute that is mapped straight to a node's gets an entry in `outputs`, with a number if its name is taken.
pub(super) fn lower<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    purpose: Purpose,
    key: Node<'d>,
    body: Node<'d>,
    outputs: &mut Named<Output>,
) -> Mappings {
    // For its faults alone: the test belongs to the node that is substituted.
    filter(types, service.scope(), key, body);
    let fields = types.reader.read(&MAPPINGS, key, body);
    let ty = types.named(Category::Node, fields.get("node_type"));
    let mut mappings = Mappings {
        node_type: types.publish(&ty),
        substitution_filter: fields.get("substitution_filter").map(written),
        details: details(None, &fields, COMMON),
        ..Mappings::default()
    };
    for (key, body) in fields.entries("properties") {
        map_property(types, service, purpose, &ty, key, body, &mut mappings);
    }
    for (key, body) in fields.entries("attributes") {
        let attribute = mapped_member(&mut types.reader, &ty, key, Member::Attribute);
        let Some(output) = mapped_output(types, service, purpose, &attribute, unwrapped(body), outputs) else {
            continue;
        };
        match attribute.path {
            Some(path) => mappings.attribute_paths.push((path, output)),
            None => mappings.attributes.extend([(text(attribute.name), output)]),
        }
    }
    for (name, body) in fields.entries("capabilities") {
        check_mapped(&mut types.reader, &ty, Member::Capability, name);
        check_capability_mapping(types, service, ty.capabilities.get(&text(name)), unwrapped(body));
        mappings.capabilities.insert(text(name), service.mapping(&types.reader, unwrapped(body)));
    }
    mappings.requirements = requirements::lower(types, service, &ty, &fields);
    for (name, body) in fields.entries("interfaces") {
        check_mapped(&mut types.reader, &ty, Member::Interface, name);
        mappings.interfaces.insert(text(name), mapped_operations(&mut types.reader, service, &ty, name, body));
    }
    mappings
}

fn map_property<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    purpose: Purpose,
    ty: &Type<'d>,
    key: Node<'d>,
    body: Node<'d>,
    mappings: &mut Mappings,
) {
    let property = mapped_member(&mut types.reader, ty, key, Member::Property);
    match mapped_to(&types.reader, body) {
        Mapped::Input(name) => {
            let input = input_named(&mut types.reader, service, name);
            if let Some((property, input)) = property.definition.as_deref().zip(input) {
                check_mapped_type(types, purpose, property, input, name);
            }
            match property.path {
                Some(path) => mappings.property_paths.push((path, text(name))),
                None => mappings.properties.extend([(text(property.name), text(name))]),
            }
        }
        Mapped::Path(path) if !types.reader.has(Feature::ValuesInMappings, path) => {
            types.reader.expect(grammar::Shape::Name, "a mapped input", path);
        }
        Mapped::Constant(_) | Mapped::Path(_) => {
            mappings.other_properties.extend([(text(property.name), written(body))])
        }
    }
}

fn mapped_member<'d>(reader: &mut Reader<'d, '_>, ty: &Type<'d>, key: Node<'d>, member: Member) -> MappedMember<'d> {
    let steps: Vec<_> = key.items().collect();
    let (holder, name, path) = match (steps.first().map(|&first| text(first)).as_deref(), &steps[..]) {
        (None, _) => (Some(ty), key, None),
        (Some("CAPABILITY"), &[_, capability, name]) => {
            check_mapped(reader, ty, Member::Capability, capability);
            (ty.capabilities.get(&text(capability)).map(Rc::as_ref), name, Some(written(key)))
        }
        (Some("RELATIONSHIP"), &[keyword, requirement, ref index @ .., name]) if is_index(index) => {
            check_mapped(reader, ty, Member::Requirement, requirement);
            let index = index.first().map_or(Value::Int(0), |&index| written(index));
            let path = Value::list([written(keyword), written(requirement), index, written(name)]);
            (ty.requirements.get(&text(requirement)).and_then(|it| it.relationship.as_deref()), name, Some(path))
        }
        _ => {
            let message = format!("this path leads to no {} of the node", member.noun());
            let help = "write `[CAPABILITY, capability, name]` or `[RELATIONSHIP, requirement, index, name]`";
            reader.report(Diagnostic::error(Code::BadPath, key.span(), message).help(help));
            (None, key, None)
        }
    };
    if let Some(holder) = holder {
        check_mapped(reader, holder, member, name);
    }
    let is_single = steps.iter().all(|&step| text(step) != "ALL");
    let definition =
        if is_single { holder.and_then(|holder| holder.definition(member, &text(name))).cloned() } else { None };
    MappedMember { name, path, definition }
}

/// TOSCA 2.0 §15.2 and §15.3. Where the service stands in for a node, the values that pass are checked instead.
fn check_mapped_type<'d>(
    types: &mut Types<'d, '_>,
    purpose: Purpose,
    from: &Definition<'d>,
    to: &Definition<'d>,
    at: Node<'d>,
) {
    if purpose == Purpose::TopLevel && !types.may_fit(&from.ty, &to.ty) {
        let [given, expected] = [from, to].map(|it| types.kind(&it.ty).described());
        let message =
            format!("`{}` is {given}, but is mapped to `{}`, which is {expected}", text(from.key), text(to.key));
        types.reader.report(
            Diagnostic::lenient(Leniency::MappingOfOtherType, at.span(), message).help("give both the same type"),
        );
    }
}

/// Packages in the field map names that their node type does not declare.
fn check_mapped<'d>(reader: &mut Reader<'d, '_>, ty: &Type<'d>, member: Member, name: Node<'d>) {
    member::check(reader, ty, member, name, Severity::Lenient(Leniency::UndeclaredMapping));
}

fn input_named<'a, 'd>(
    reader: &mut Reader<'d, '_>,
    service: &'a Service<'d>,
    name: Node<'d>,
) -> Option<&'a Definition<'d>> {
    let found = service.inputs.get(&text(name));
    match found {
        Some(input) => reader.link(name, input.key),
        None if service.fields.is_broken("inputs") => {}
        None => {
            let message = format!("no input is named `{}`", text(name));
            reader.report(reader.unknown(Code::UnknownInput, name, message, service.inputs.keys()));
        }
    }
    found.map(Rc::as_ref)
}

fn mapped_output<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    purpose: Purpose,
    mapped: &MappedMember<'d>,
    body: Node<'d>,
    outputs: &mut Named<Output>,
) -> Option<Text> {
    let attribute = mapped.name;
    let Some(name) = lone(body) else {
        types.reader.expect(grammar::Shape::Names, "a mapped attribute", body).then_some(())?;
        let op = if types.reader.has(Feature::Paths, body) { Op::GetAttributeByPath } else { Op::GetAttribute };
        let value = Slot::untyped(call::lower(types, service.scope(), op, body, Kind::Any), body.span());
        let output =
            Output { type_name: None, description: None, value, condition: None, details: None, at: attribute.span() };
        let name = free_name(text(attribute), outputs);
        outputs.insert(name.clone(), output);
        return Some(name);
    };
    match service.outputs.get(&text(name)) {
        Some(output) => {
            types.reader.link(name, output.key);
            if let Some(attribute) = &mapped.definition {
                check_mapped_type(types, purpose, output, attribute, name);
            }
        }
        None if service.fields.is_broken("outputs") => {}
        None => {
            let message = format!("no output is named `{}`", text(name));
            types.reader.report(types.reader.unknown(Code::UnknownOutput, name, message, service.outputs.keys()));
        }
    }
    Some(text(name))
}

/// TOSCA 1.3 §3.8.13, 2.0 §15.4. `promised` is the capability of the substituted type.
fn check_capability_mapping<'d>(
    types: &mut Types<'d, '_>,
    service: &Service<'d>,
    promised: Option<&Rc<Type<'d>>>,
    body: Node<'d>,
) {
    match pair(body) {
        Some((node, name)) => {
            let Some(node) = service::node_named(&mut types.reader, service, node) else { return };
            let severity = Severity::Lenient(Leniency::MappingOfMissingCapability);
            member::check(&mut types.reader, &node.ty, Member::Capability, name, severity);
            if let Some((offered, promised)) = node.ty.capabilities.get(&text(name)).zip(promised)
                && offered
                    .id
                    .zip(promised.id)
                    .is_some_and(|(offered, promised)| !types.names.derives(offered, promised))
            {
                let message =
                    format!("`{}` is a `{}`, so it cannot stand for a `{}`", text(name), offered.name, promised.name);
                let unfit = Diagnostic::lenient(Leniency::MappingOfOtherType, name.span(), message);
                types.reader.report(unfit.help("map a capability of that type, or of one derived from it"));
            }
        }
        None if body.shape() == Shape::Map && types.reader.has(Feature::ValuesInMappings, body) => {}
        None => types.reader.report(no_pair(body, "capability")),
    }
}

fn mapped_operations<'d>(
    reader: &mut Reader<'d, '_>,
    service: &Service<'d>,
    ty: &Type<'d>,
    name: Node<'d>,
    body: Node<'d>,
) -> Named<Text> {
    if body.shape() != Shape::Map {
        let message = "an interface is mapped by naming a workflow for each operation";
        reader.report(
            Diagnostic::lenient(Leniency::MalformedInterfaceMapping, body.span(), message)
                .help("write it like `{create: deploy}`"),
        );
    }
    let interface = ty.interfaces.get(&text(name)).filter(|interface| !interface.is_open);
    for (operation, workflow) in body.entries() {
        let known = interface.map(|it| it.operations.keys().chain(it.notifications.keys()));
        if let Some(known) = known.filter(|known| !known.clone().any(|it| *it == text(operation))) {
            let message = format!("the interface `{}` has no operation `{}`", text(name), text(operation));
            let unknown = reader.unknown(Code::UnknownOperation, operation, message, known);
            reader.report(Diagnostic { severity: Severity::Lenient(Leniency::UndeclaredMapping), ..unknown });
        }
        workflow::named(reader, service, workflow);
    }
    body.entries().map(|(operation, workflow)| (text(operation), text(workflow))).collect()
}

/// Whether these steps of a path are an index, which may be left out.
fn is_index(steps: &[Node<'_>]) -> bool {
    steps.len() <= 1
        && steps.iter().all(|&it| text(it) == "ALL" || written(it).as_int().is_some_and(|index| index >= 0))
}

/// A name, which may stand alone in a list.
fn lone(body: Node<'_>) -> Option<Node<'_>> {
    let name = if body.len() == 1 { body.items().next().unwrap_or(body) } else { body };
    name.text().and(Some(name))
}

fn no_pair(body: Node<'_>, noun: &str) -> Diagnostic {
    Diagnostic::error(Code::WrongShape, body.span(), format!("a {noun} is mapped to a node and its {noun}"))
        .help(format!("write it like `[node, {noun}]`"))
}
