//! The functions that HOT took over from CloudFormation, and that have no like among its own.

use std::collections::BTreeMap;

use super::{Argument, Form, Function, SOME_LIST, SOME_MAP, SOME_STRING, spelling};
use crate::base::diag::message;
use crate::base::value::{Kind, Value, python};
use crate::base::versions::hot::Version::Kilo;
use crate::functions::{Context, Cost, Material, Outcome};

pub const SELECT: Function = Function::new("Fn::Select", select)
    .spelt(&[spelling("Fn::Select", Form::List(2, 2), "[INDEX, LIST]")
        .replaced_by("a path in `get_param` or `get_attr`")
        .until(Kilo)])
    .costs(Cost::Moves)
    .works_on(Material::AfterFirst);
/// Heat leaves the text as it is.
pub const BASE64: Function =
    Function::new("Fn::Base64", |args, _| Ok(args.only()?.text("its argument")?.map_or(SOME_STRING, Value::from)))
        .spelt(&[spelling("Fn::Base64", Form::Name, "TEXT").replaced_by("the text itself")])
        .gives_text();
/// Never known: only a cloud can tell.
pub const GET_AZS: Function =
    Function::new("Fn::GetAZs", |_, _| Ok(SOME_LIST))
        .spelt(&[spelling("Fn::GetAZs", Form::Any, "REGION").replaced_by("a parameter")]);
pub const MEMBER_LIST_TO_MAP: Function = Function::new("Fn::MemberListToMap", from_member_list).spelt(&[spelling(
    "Fn::MemberListToMap",
    Form::List(3, 3),
    "[KEY, VALUE, LIST]",
)
.replaced_by("a `json` parameter")]);

/// `Fn::Select` reads a string as JSON, and gives the empty string for what is not there.
fn select(args: &Argument, _: &mut Context) -> Outcome {
    let [index, source] = args.exactly(["index", "collection"])?;
    let collection = match source.value.as_str() {
        Some("") => Value::Null,
        Some(text) => python::from_json(text).map_err(|why| source.fault(message!("reads a string as JSON: {why}")))?,
        None => source.value.clone(),
    };
    let found = match &collection {
        Value::Null => Some(None),
        Value::Map(map) => index.text("its index into a map")?.map(|key| map.field(key)),
        Value::List(list) => index.integer("its index into a list")?.map(|index| python::item(list, index)),
        _ if collection.is_opaque() && matches!(collection.kind(), Kind::Any | Kind::String) => None,
        _ if source.is_collection() => None,
        _ => return Err(source.unfit("a list or a map", "what it selects from")),
    };
    Ok(found.map_or(Value::UNKNOWN, |entry| entry.cloned().unwrap_or_else(|| "".into())))
}

/// Reads items like `.member.0.Name=key` and `.member.0.Value=door`, and passes over those of other forms.
fn from_member_list(args: &Argument, _: &mut Context) -> Outcome {
    let [key_name, value_name, list] = args.exactly(["key name", "value name", "list"])?;
    let names = key_name.text("its key name")?.zip(value_name.text("its value name")?);
    list.list("its members")?;
    let mut members = BTreeMap::<u64, BTreeMap<&str, &str>>::new();
    for item in list.items() {
        let Some(text) = item.text("a member")? else { continue };
        let (path, value) = text.split_once('=').ok_or_else(|| item.unfit("NAME=VALUE", "a member"))?;
        let place = path.strip_prefix(".member.").and_then(|rest| rest.split_once('.'));
        if let Some((Ok(index), name)) = place.map(|(index, name)| (index.parse(), name)) {
            members.entry(index).or_default().insert(name, value);
        }
    }
    let (Some((key_name, value_name)), true) = (names, list.value.is_known()) else { return Ok(SOME_MAP) };
    Ok(Value::map(
        members
            .values()
            .filter_map(|fields| Some((*fields.get(key_name.as_str())?, (*fields.get(value_name.as_str())?).into()))),
    ))
}
