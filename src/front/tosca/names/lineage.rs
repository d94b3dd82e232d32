//! Which type derives from which. A lineage of any length is walked in a loop, and a cycle is cut where it closes.

use std::rc::Rc;

use super::Id;
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::text;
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

impl<'d> Lowerer<'d, '_> {
    /// The type that a scalar names, if there is one.
    pub fn find_type(&mut self, category: Category, name: Node<'d>) -> Option<Id> {
        let id = self.look_up(category, name.text()?, name)?;
        self.trace(id);
        Some(id)
    }

    /// As [`find_type`](Self::find_type), and reports if there is none.
    pub fn resolve_type(&mut self, category: Category, name: Node<'d>) -> Option<Id> {
        let id = self.find_type(category, name);
        if id.is_none() && name.text().is_some() {
            self.report_undeclared(category, name);
        }
        id
    }

    /// Reads the keynames of a type and of its ancestors, and finds each one's parent.
    pub fn trace(&mut self, id: Id) {
        let mut path = Vec::new();
        let mut next = Parent::Some(id);
        while let Parent::Some(id) = next
            && self.names[id].parent == Parent::Untraced
        {
            self.names[id].parent = Parent::Tracing;
            next = self.parent_of(id);
            path.push((id, next));
        }
        for (id, parent) in path.into_iter().rev() {
            self.names[id].parent = parent;
            if let Parent::Some(parent) = parent {
                self.names[id].kind = self.names[parent].kind;
            }
        }
    }

    fn parent_of(&mut self, id: Id) -> Parent {
        let (category, Some((key, body))) = (self.names[id].category, self.names[id].source) else {
            return Parent::None;
        };
        let fields = Rc::new(match category {
            Category::Interface => self.read_interface(category.table(), key, body),
            Category::Repository => self.read_or_short(category.table(), "url", key, body),
            _ => self.read(category.table(), key, body),
        });
        self.names[id].fields = fields.clone();
        let Some(written) = fields.get("derived_from") else {
            return if fields.is_broken("derived_from") { Parent::Broken } else { self.implied_parent(id, key) };
        };
        match self.look_up(category, &text(written), written) {
            Some(parent) if self.names[parent].parent == Parent::Tracing => {
                let message = match text(key) {
                    name if parent == id => format!("`{name}` derives from itself"),
                    name => format!("`{name}` derives from itself, by way of `{}`", text(written)),
                };
                self.report(Diagnostic::error(Code::TypeCycle, written.span(), message).help("give it another parent"));
                Parent::Broken
            }
            Some(parent) => Parent::Some(parent),
            None => {
                self.report_undeclared(category, written);
                Parent::Broken
            }
        }
    }

    /// The OASIS test assertions for 1.0 ask for a warning for just three kinds of type.
    fn implied_parent(&mut self, id: Id, key: Node<'d>) -> Parent {
        let category = self.names[id].category;
        let root = category.root().and_then(|root| self.normative(category, root, key));
        let Some(root) = root.filter(|&root| self.names[root].parent != Parent::Tracing) else { return Parent::None };
        let is_advised = matches!(category, Category::Artifact | Category::Interface | Category::Capability);
        if is_advised && self.names[id].is_authored() {
            let message = format!("`{}` names no parent", text(key));
            let help = format!("add `derived_from: {}`", self.names[root].name);
            self.report(Diagnostic::warning(Code::MissingParent, key.span(), message).help(help));
        }
        Parent::Some(root)
    }

    /// A traced type and its ancestors, itself first.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| {
            if let Parent::Some(parent) = self.names[id].parent { Some(parent) } else { None }
        })
    }

    /// A type whose lineage is broken may derive from anything.
    pub fn derives(&self, id: Id, ancestor: Id) -> bool {
        self.lineage(id).any(|id| id == ancestor || self.names[id].parent == Parent::Broken)
    }

    /// Reports a type, named at `at`, that does not derive from the one it takes the place of.
    pub fn check_narrows(&mut self, id: Option<Id>, inherited: Option<Id>, at: Node<'_>, severity: Severity) {
        let Some((id, inherited)) = id.zip(inherited).filter(|&(id, inherited)| !self.derives(id, inherited)) else {
            return;
        };
        let (name, inherited) = (&self.names[id].name, &self.names[inherited].name);
        let message = format!("`{name}` does not derive from `{inherited}`, which the definition asks for");
        let help = format!("name `{inherited}`, or a type that derives from it");
        self.report(Diagnostic::new(severity, Code::BadRefinement, at.span(), message).help(help));
    }
}
