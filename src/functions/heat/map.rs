//! The functions that make maps. Each moves unknown values along without looking at them.

use super::{Argument, Form, Function, HeatFn, MANY, SOME_MAP, spelling};
use crate::base::diag::{Problem, message};
use crate::base::value::{Entries, Kind, Value, python};
use crate::base::versions::hot::Version::{Mitaka, Newton};
use crate::functions::{Cost, Outcome};

pub const MAP_MERGE: Function = Function::new("map_merge", |args, _| merge(args))
    .spelt(&[spelling("map_merge", Form::ListOrCall(0, MANY), "[MAP…]").since(Mitaka)])
    .when_computed(HeatFn::MapMergeComputed)
    .costs(Cost::Moves);
/// As in `map_merge: {repeat: …}`.
pub const MAP_MERGE_COMPUTED: Function =
    Function::new("map_merge", |args, _| merge(&args.only()?)).variant("computed").costs(Cost::Moves);
pub const MAP_REPLACE: Function = Function::new("map_replace", |args, _| replace(&args.spread()))
    .spelt(&[spelling("map_replace", Form::ListOrCall(2, 2), "[MAP, {keys: MAP, values: MAP}]").since(Newton)])
    .costs(Cost::Moves);

const MAP_OR_NULL: &[Kind] = &[Kind::Map, Kind::Null];

fn merge(maps: &Argument) -> Outcome {
    // To Python, the empty text that a `json` parameter may hold is a sequence without items.
    let listed = if maps.value.as_str() == Some("") { Some(&[][..]) } else { maps.list("its argument")? };
    maps.items().try_for_each(|map| map.expect(MAP_OR_NULL, "an item"))?;
    let Some(maps) = listed.filter(|maps| !maps.iter().any(Value::is_opaque)) else { return Ok(SOME_MAP) };
    let filled = Vec::from_iter(maps.iter().filter(|map| python::truthy(map)));
    if let [only] = filled[..] {
        return Ok(only.clone());
    }
    let mut filled = filled.into_iter().filter_map(Value::as_map);
    let mut merged = filled.next().map(|first| Entries::clone(first)).unwrap_or_default();
    for map in filled {
        merged.extend(map.iter().map(|(key, value)| (key.clone(), value.clone())));
    }
    Ok(merged.into())
}

fn replace(args: &Argument) -> Outcome {
    if args.list("its argument")?.is_none() {
        return Ok(SOME_MAP);
    }
    let [input, changes] = args.exactly(["map", "{keys, values}"])?;
    input.expect(MAP_OR_NULL, "what it changes")?;
    changes.expect(MAP_OR_NULL, "its replacements")?;
    changes.allow_keys(&["keys", "values"])?;
    changes.entries().try_for_each(|(_, table)| table.expect(MAP_OR_NULL, "a table of replacements"))?;
    let (keys, values) = (changes.field("keys"), changes.field("values").map(|table| table.value));
    if input.value.is_opaque() || changes.value.is_opaque() || keys.is_some_and(|keys| keys.value.is_opaque()) {
        return Ok(SOME_MAP);
    }
    let mut output = Entries::default();
    for (key, entry) in input.entries() {
        let renamed = keys.as_ref().and_then(|keys| keys.field(&python::json_key(key)));
        let key = match renamed.filter(|name| !name.value.is_null()) {
            Some(name) if name.value.is_opaque() => return Ok(SOME_MAP),
            Some(name) => new_key(&name, key, input.value, &output)?,
            None => key.clone(),
        };
        output.insert(key, values.map_or_else(|| entry.value.clone(), |table| new_value(entry.value, table)));
    }
    Ok(output.into())
}

fn new_key(name: &Argument, old: &Value, input: &Value, output: &Entries) -> Result<Value, Problem> {
    if name.is_collection() {
        return Err(name.unfit("a string", "a new key"));
    }
    let key = Value::from(python::json_key(name.value));
    let is_in_input = name.value != old && input.as_map().is_some_and(|input| input.contains_key(name.value));
    if is_in_input || output.contains_key(&key) {
        let complaint = message!("cannot rename {} to {}, which collides with another key", old, key);
        return Err(name.fault(complaint));
    }
    Ok(key)
}

fn new_value(old: &Value, table: &Value) -> Value {
    match table {
        _ if old.as_list().is_some() || old.as_map().is_some() || !python::truthy(table) => old.clone(),
        Value::Map(table) if !old.is_opaque() => python::get(table, old).unwrap_or(old).clone(),
        _ => Value::UNKNOWN,
    }
}
