//! The names that are in scope, and what to tell an author who wrote another.

use rustc_hash::FxHashMap;

use super::{Id, Names, lookup};
use crate::base::diag::{Code, Diagnostic, Severity, did_you_mean};
use crate::base::value::Text;
use crate::base::versions::tosca::Version;
use crate::front::tosca::dialects::normative::{self, TypeSet};
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::text;
use crate::syntax::yaml::Node;

pub fn report_undeclared<'d>(reader: &mut Reader<'d, '_>, names: &mut Names<'d>, category: Category, node: Node<'_>) {
    report_undeclared_as(reader, names, category, node, Severity::Error);
}

pub fn report_undeclared_as<'d>(
    reader: &mut Reader<'d, '_>,
    names: &mut Names<'d>,
    category: Category,
    node: Node<'_>,
    severity: Severity,
) {
    if names.has_gaps {
        return;
    }
    let code = if category == Category::Repository { Code::UnknownRepository } else { Code::UnknownType };
    let message = format!("no {} is named `{}`", category.noun(), text(node));
    let help = if reader.may_search_types() { advice_on(reader, names, category, node) } else { None };
    reader.report(Diagnostic::new(severity, code, node.span(), message).help_if(help));
}

fn advice_on<'d>(
    reader: &mut Reader<'d, '_>,
    names: &mut Names<'d>,
    category: Category,
    node: Node<'_>,
) -> Option<String> {
    let name = text(node);
    let other = Category::ALL.into_iter().find(|&other| lookup::look_up(reader, names, other, &name, node).is_some());
    let spellings = spellings(reader, names, category, node);
    let qualified = spellings.iter().find(|it| it.rsplit_once([':', '.']).is_some_and(|(_, last)| last == name));
    let is_built_in_1_x = normative::short_names(&TypeSet::of(reader.files.dialect.types.layers.iter().copied(), 3))
        .iter()
        .any(|(_, short, full)| name == *short || name == *full)
        || Names::primitive(&name, Version::V1_3).is_some();
    (other.map(|other| format!("`{name}` is among the `{}`", other.section())))
        .or_else(|| qualified.map(|spelling| format!("did you mean `{spelling}`?")))
        .or_else(|| {
            let advice = "TOSCA 2.0 has no implicit types: define it, or import a profile that does";
            (!reader.has(Feature::NormativeTypes, node) && is_built_in_1_x).then(|| advice.to_owned())
        })
        .or_else(|| did_you_mean(&name, &spellings))
        .or_else(|| {
            let catalogue = if reader.files.dialect.is_standard() { "" } else { ", in the template or by `--import`" };
            Some(format!("declare it under `{}`, or import the file that does{catalogue}", category.section()))
        })
}

/// The ways in which the declarations of a category can be named where `at` is written.
pub fn spellings<'d>(reader: &Reader<'d, '_>, names: &Names<'d>, category: Category, at: Node<'_>) -> Vec<Text> {
    in_scope(reader, names, category, at).into_iter().map(|(spelling, _)| spelling).collect()
}

/// Each of the [`spellings`], with what it names.
pub fn in_scope<'d>(reader: &Reader<'d, '_>, names: &Names<'d>, category: Category, at: Node<'_>) -> Vec<(Text, Id)> {
    let version = reader.version(at);
    let imports = reader.files.all[&at.span().file].imports.iter();
    let prefixes: FxHashMap<_, _> = imports.filter_map(|it| Some((it.file, it.prefix.as_ref()?))).collect();
    let mut spellings = Vec::new();
    for id in names.ids().filter(|&id| names[id].category == category) {
        let declared = &names[id];
        let name = declared.source.map_or_else(|| declared.name.clone(), |(key, _)| text(key));
        let prefix = declared.file().and_then(|file| prefixes.get(&file));
        match declared.file() {
            None => spellings.extend(Names::primitive(&name, version).map(|_| (name, id))),
            Some(file) if is_built_in(file) && !Feature::NormativeTypes.is_in(version) => {}
            Some(file) if is_built_in(file) => {
                let shorts = reader.files.short_names.iter().filter(|(.., full)| *full == name);
                spellings.push((name.clone(), id));
                spellings.extend(shorts.map(|(_, short, _)| (short.clone(), id)));
            }
            Some(_) => spellings.push((prefix.map_or(name.clone(), |it| format!("{it}:{name}").into()), id)),
        }
    }
    spellings
}
