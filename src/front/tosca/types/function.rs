//! The signatures of custom functions (TOSCA 2.0 §10.4).

use super::values::scope::Scope;
use super::{Types, artifact, schema};
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::without_password;
use crate::base::value::Value;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::{FUNCTION, SIGNATURE};
use crate::front::tosca::grammar::{is_set, text, written};
use crate::front::tosca::names::{Id, Refinement};
use crate::ir::Signature;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// The keynames that say which calls a signature takes, and what they give.
const TYPING: [&str; 4] = ["arguments", "optional_arguments", "variadic", "result"];

/// Signatures are matched by position: a known one may get another implementation, and new ones may follow.
pub(super) fn refine<'d>(types: &mut Types<'d, '_>, Refinement { function: id, key, body }: Refinement<'d>) {
    let declared = types.names[id].source.and_then(|(_, body)| body.get("signatures"));
    let mut declared = declared.into_iter().flat_map(Node::items);
    let function = types.reader.read(&FUNCTION, key, body);
    for (index, body) in function.items("signatures").enumerate() {
        let (known, signature) = (declared.next(), read_signature(types, &function, body));
        let is_changed = |&(key, value): &(Node<'_>, Node<'_>)| {
            TYPING.contains(&text(key).as_str())
                && known.is_some_and(|it| it.get(&text(key)).map(written) != Some(written(value)))
        };
        if let Some((key, _)) = body.entries().find(is_changed) {
            let message = "only the `implementation` of a known signature can be changed";
            let help = "write `{}` for each signature that stays, and add new ones after those";
            types.reader.report(Diagnostic::error(Code::BadRefinement, key.span(), message).help(help));
        }
        let all = types.reader.session.catalog.functions.get_or_default(types.names[id].name.clone());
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
pub(super) fn declare<'d>(types: &mut Types<'d, '_>, id: Id, key: Node<'d>, body: Node<'d>) {
    let fields = types.reader.read(&FUNCTION, key, body);
    if let Some(empty) = fields.get("signatures").filter(|list| list.len() == 0) {
        let message = format!("the function `{}` needs at least one signature", text(key));
        types.reader.report(Diagnostic::error(Code::WrongShape, empty.span(), message));
    }
    let signatures: Vec<_> =
        fields.items("signatures").map(|signature| read_signature(types, &fields, signature)).collect();
    if !signatures.is_empty() {
        types.reader.session.catalog.functions.insert(types.names[id].name.clone(), signatures);
    }
}

fn read_signature<'d>(types: &mut Types<'d, '_>, function: &Fields<'d>, body: Node<'d>) -> Signature {
    let fields = types.reader.read(&SIGNATURE, body, body);
    if let Some(implementation) = fields.get("implementation") {
        artifact::implementation_definition(types, Scope::OF_TYPES, implementation);
    }
    let mut schema = |definition| {
        let ty = schema::schema_definition(types, Scope::OF_TYPES, None, definition, definition);
        types.schema(&ty)
    };
    Signature {
        arguments: fields.items("arguments").map(&mut schema).collect(),
        optional_arguments: fields.items("optional_arguments").map(&mut schema).collect(),
        variadic: is_set(&fields, "variadic"),
        result: fields.get("result").map(schema),
        implementation: fields.get("implementation").map(|body| without_logins(&written(body))),
        details: details(details(None, function, COMMON).as_ref(), &fields, COMMON),
    }
}

fn without_logins(value: &Value) -> Value {
    match value {
        Value::Str(text) => without_password(text).as_ref().into(),
        Value::List(items) => Value::list(items.iter().map(without_logins)),
        Value::Map(map) => Value::map(map.iter().map(|(key, value)| (key.clone(), without_logins(value)))),
        other => other.clone(),
    }
}
