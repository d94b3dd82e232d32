//! The node templates, relationship templates and groups of a service, each with its type and the templates it copies.

use std::rc::Rc;

use crate::base::diag::{Code, Diagnostic, Leniency};
use crate::base::limits::Limit;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::Table;
use crate::front::tosca::grammar::{last, text};
use crate::front::tosca::types::Types;
use crate::front::tosca::types::flat::Type;
use crate::ir::{Directive, Named};
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

#[derive(Clone)]
pub struct Template<'d> {
    pub key: Node<'d>,
    pub ty: Rc<Type<'d>>,
    /// The keynames of the templates that it copies, and then its own.
    pub layers: Vec<Fields<'d>>,
}

impl<'d> Template<'d> {
    pub fn get(&self, keyname: &str) -> Option<Node<'d>> {
        last(&self.layers, keyname)
    }

    /// Each requirement that it or a template that it copies assigns, by its name and its body.
    pub fn assignments(&self) -> impl Iterator<Item = (Node<'d>, Node<'d>)> + Clone {
        self.layers.iter().flat_map(|layer| layer.entries("requirements"))
    }

    /// The bodies of those [`assignments`](Self::assignments) that have this name.
    pub fn assignments_of(&self, name: Node<'d>) -> impl Iterator<Item = Node<'d>> {
        let is_named = move |&(key, body): &(Node<'d>, Node<'d>)| requirement_named(key, body).text() == name.text();
        self.assignments().filter(is_named).map(|(_, body)| body)
    }

    pub fn has_directive(&self, directive: Directive) -> bool {
        self.get("directives").is_some_and(|all| all.items().any(|it| Directive::named(&text(it)) == Some(directive)))
    }
}

/// What names the requirement of an assignment. Where a dialect has `type_requirement`, the key is only a label.
pub(super) fn requirement_named<'d>(key: Node<'d>, body: Node<'d>) -> Node<'d> {
    body.get("type_requirement").filter(|name| name.text().is_some() && !name.is_null()).unwrap_or(key)
}

pub(super) fn read_all<'d>(
    types: &mut Types<'d, '_>,
    entries: impl IntoIterator<Item = (Node<'d>, Node<'d>)>,
    table: &Table,
    category: Category,
) -> Named<Template<'d>> {
    let unknown = Type::broken("".into());
    let read = |(key, body)| {
        (
            types.reader.name(key),
            Template { key, ty: unknown.clone(), layers: vec![types.reader.read(table, key, body)] },
        )
    };
    let mut all: Named<_> = entries.into_iter().map(read).collect();
    for index in 0..all.len() {
        let copied = copied_layers(&mut types.reader, &all, index);
        let template = &mut all[index];
        template.layers.splice(..0, copied.clone().unwrap_or_default());
        template.ty = types.of_entity(category, template.get("type"), template.get("type_version"));
        // Only a dialect lets a group go without.
        if template.get("type").is_none() && category == Category::Group && !template.layers[0].is_broken("type") {
            template.ty = types.root(category, template.key);
        }
        if copied.is_none() {
            template.ty = Type::broken(template.ty.name.clone());
        }
    }
    all
}

/// The layers that a template copies, the farthest first; nothing after a fault.
fn copied_layers<'d>(reader: &mut Reader<'d, '_>, all: &Named<Template<'d>>, index: usize) -> Option<Vec<Fields<'d>>> {
    let own = |index: usize| all[index].layers.last();
    let mut path = vec![index];
    while let Some(name) = own(*path.last()?)?.get("copy") {
        let Some(source) = all.get_index_of(&text(name)) else {
            let message = format!("no template is named `{}`", text(name));
            reader.report(reader.unknown(Code::UnknownNode, name, message, all.keys()));
            return None;
        };
        if path.contains(&source) {
            // The first template in the cycle speaks for all.
            if source == index && path.iter().all(|&other| other >= index) {
                let cycle =
                    Diagnostic::error(Code::BadCopy, name.span(), format!("`{}` is a copy of itself", text(name)));
                reader.report(cycle.help("copy a template that is no copy"));
            }
            return None;
        }
        if let Err(exceeded) = reader.session.limits.check(Limit::Depth, path.len() as u64 - 1) {
            reader.report(Diagnostic::exceeded(exceeded, all[index].key.span()));
            return None;
        }
        path.push(source);
    }
    if let Some(name) = own(index)?.get("copy") {
        note_copy(reader, name, &all[path[1]]);
    }
    path[1..].iter().rev().map(|&source| own(source).cloned()).collect()
}

fn note_copy<'d>(reader: &mut Reader<'d, '_>, name: Node<'d>, source: &Template<'d>) {
    reader.link(name, source.key);
    if source.get("copy").is_some() {
        let message = format!("`{}` is itself a copy, so it cannot be copied", text(name));
        reader.report(Diagnostic::lenient(Leniency::CopyOfCopy, name.span(), message).help("copy the original"));
    }
}
