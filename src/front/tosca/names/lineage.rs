//! Which type derives from which. A lineage of any length is walked in a loop, and a cycle is cut where it closes.

use std::rc::Rc;

use super::{Id, Names, advice, lookup};
use crate::base::diag::{Code, Diagnostic, Habit};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parent {
    Untraced,
    /// On the path that is being traced.
    Tracing,
    None,
    Some(Id),
    /// Lost to a fault that was reported.
    Broken,
}

/// Reads the keynames of a type and of its ancestors, and finds each one's parent.
pub fn trace<'d>(reader: &mut Reader<'d, '_>, names: &mut Names<'d>, id: Id) {
    let mut path = Vec::new();
    let mut next = Parent::Some(id);
    while let Parent::Some(id) = next
        && names[id].parent == Parent::Untraced
    {
        names.declared[id.0].parent = Parent::Tracing;
        next = parent_of(reader, names, id);
        path.push((id, next));
    }
    for (id, parent) in path.into_iter().rev() {
        names.declared[id.0].parent = parent;
        if let Parent::Some(parent) = parent {
            names.declared[id.0].kind = names[parent].kind;
        }
    }
}

fn parent_of<'d>(reader: &mut Reader<'d, '_>, names: &mut Names<'d>, id: Id) -> Parent {
    let (category, Some((key, body))) = (names[id].category, names[id].source) else {
        return Parent::None;
    };
    let fields = Rc::new(match category {
        Category::Interface => reader.read_interface(category.table(), key, body),
        Category::Repository => reader.read_or_short(category.table(), "url", key, body),
        _ => reader.read(category.table(), key, body),
    });
    names.declared[id.0].fields = fields.clone();
    let Some(written) = fields.get("derived_from") else {
        return if fields.is_broken("derived_from") { Parent::Broken } else { implied_parent(reader, names, id, key) };
    };
    match lookup::look_up_or_akin(reader, names, category, written) {
        Some(parent) if names[parent].parent == Parent::Tracing => {
            let message = match text(key) {
                name if parent == id => format!("`{name}` derives from itself"),
                name => format!("`{name}` derives from itself, by way of `{}`", text(written)),
            };
            reader.report(Diagnostic::error(Code::TypeCycle, written.span(), message).help("give it another parent"));
            Parent::Broken
        }
        Some(parent) => Parent::Some(parent),
        None if reader.follows(Habit::AnyRoot) && text(written).ends_with(".Root") => {
            implied_parent(reader, names, id, key)
        }
        None => {
            advice::report_undeclared(reader, names, category, written);
            Parent::Broken
        }
    }
}

/// The OASIS test assertions for 1.0 ask for a warning for just three kinds of type.
fn implied_parent<'d>(reader: &mut Reader<'d, '_>, names: &mut Names<'d>, id: Id, key: Node<'d>) -> Parent {
    let category = names[id].category;
    let root = category.root().and_then(|root| lookup::normative(reader, names, category, root, key));
    let Some(root) = root.filter(|&root| names[root].parent != Parent::Tracing) else { return Parent::None };
    let is_advised = matches!(category, Category::Artifact | Category::Interface | Category::Capability);
    if is_advised && names[id].is_authored() && reader.files.dialect.is_standard() {
        let message = format!("`{}` names no parent", text(key));
        let help = format!("add `derived_from: {}`", names[root].name);
        reader.report(Diagnostic::warning(Code::MissingParent, key.span(), message).help(help));
    }
    Parent::Some(root)
}
