//! Which fields the IR has gained since snapshots were first taken, so that an older snapshot is not held to them.
//!
//! The IR's schema tells a field from a name or a key that an author chose. A field is called by the nearest field
//! around it and its own name, as in `nodes.type`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::tree::Tree;

/// The fields that every snapshot knows. This list is part of the snapshots' format, and never changes.
const FIRST_FIELDS: &str = include_str!("first_fields.txt");
/// Stands for the field around the top level.
const TOP: &str = "ir";
/// The schema's definitions in which every key is the author's.
const VALUES: [&str; 3] = ["#/$defs/Value", "#/$defs/KnownValue", "#/$defs/Call"];

static SCHEMA: LazyLock<Json> = LazyLock::new(crate::ir::schema);

/// The fields of today's IR that are not among the first ones.
pub static ADDED_FIELDS: LazyLock<BTreeSet<String>> = LazyLock::new(|| &all_fields() - &first_fields());

fn first_fields() -> BTreeSet<String> {
    let records = FIRST_FIELDS.lines().filter_map(|line| line.split_once(": "));
    records.flat_map(|(holder, names)| names.split(' ').map(move |name| format!("{holder}.{name}"))).collect()
}

fn all_fields() -> BTreeSet<String> {
    let (mut fields, mut seen) = (BTreeSet::new(), FxHashSet::default());
    let mut pending = vec![(TOP, &*SCHEMA)];
    while let Some((holder, schema)) = pending.pop() {
        for form in forms(schema).into_iter().filter(|form| seen.insert((holder, std::ptr::from_ref(*form)))) {
            for (name, field) in form["properties"].as_object().into_iter().flatten() {
                fields.insert(format!("{holder}.{name}"));
                pending.push((name, field));
            }
            pending.extend(members(form).map(|member| (holder, member)));
        }
    }
    fields
}

/// A schema with all that it refers to or offers as an alternative.
fn forms(schema: &'static Json) -> Vec<&'static Json> {
    let reference = schema["$ref"].as_str().filter(|target| !VALUES.contains(target));
    let definition = reference.and_then(|target| SCHEMA.pointer(target.trim_start_matches('#')));
    let alternatives = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|word| schema[word].as_array()).flatten();
    definition.into_iter().chain(alternatives).flat_map(forms).chain([schema]).collect()
}

/// The schema of a list's items, or of the entries of a map by name.
fn members(form: &Json) -> impl Iterator<Item = &Json> {
    [&form["items"], &form["additionalProperties"]].into_iter().filter(|member| member.is_object())
}

/// A whole view without some of its fields.
pub(super) fn without(view: &Tree, fields: &BTreeSet<String>) -> Tree {
    prune(view, TOP, &SCHEMA, fields)
}

fn prune(tree: &Tree, holder: &str, schema: &'static Json, fields: &BTreeSet<String>) -> Tree {
    let forms = forms(schema);
    let member = forms.iter().find_map(|form| members(form).next());
    let prune_member = |part: &Tree| member.map_or_else(|| part.clone(), |member| prune(part, holder, member, fields));
    match tree {
        Tree::List(list) => Tree::list(list.parts.iter().map(prune_member)),
        Tree::Map(map) => Tree::map(map.parts.iter().filter_map(|(key, part)| {
            let kept = match forms.iter().find_map(|form| form["properties"].get(key.as_str())) {
                Some(_) if fields.contains(&format!("{holder}.{key}")) => return None,
                Some(field) => prune(part, key, field, fields),
                None => prune_member(part),
            };
            Some((key.clone(), kept))
        })),
        _ => tree.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::{build, write};

    #[test]
    fn the_ir_has_lost_no_field() {
        assert_eq!(&first_fields() - &all_fields(), BTreeSet::new());
    }

    #[test]
    fn a_field_is_left_out_at_any_depth_and_a_name_or_key_like_it_stays() {
        let view = r#"{"nodes": {"count": {
            "count": 2,
            "properties": {"count": 1, "nodes": {"a": {"count": 1}}},
            "nested": {"nodes": {"b": {"type": "B", "count": 3}}}
        }}}"#;
        let pruned = without(&build::from_json(view).unwrap(), &["nodes.count".to_owned()].into());
        assert_eq!(
            write::brief(&pruned, 1000),
            r#"{"nodes": {"count": {"properties": {"count": 1, "nodes": {"a": {"count": 1}}}, "nested": {"nodes": {"b": {"type": "B"}}}}}}"#
        );
    }
}
