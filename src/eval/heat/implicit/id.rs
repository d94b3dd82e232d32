//! The ids that a resource's properties name, in a form that is equal exactly where the ids are known to be.

use rustc_hash::FxHashMap;

use super::reader::{Case, Reader, each, is_unset, known};
use crate::base::value::Value;
use crate::ir::{Expr, Node, Op, Unit};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Id {
    /// Null or empty. To Heat this equals itself, like any other value.
    Unset,
    Known(Value),
    /// The resource of this name, by its id or by its attribute `name`.
    Resource(Value),
    /// Whatever this lookup turns out to give.
    Reference(Op, Vec<Value>),
}

/// Where a resource names an id. Each list of names has the current one first, and then those that it replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Site {
    Property(&'static [&'static str]),
    /// In the map that a property holds, if it holds one.
    Field(&'static str, &'static [&'static str]),
    /// In each map of a list.
    EachItem(&'static str, &'static [&'static str]),
    /// In the first map of a list.
    FirstItem(&'static str, &'static [&'static str]),
}

pub(super) struct Ids<'u> {
    reader: Reader<'u>,
    /// The resources that are known to have an id or a name. Folding has put those in the place of references.
    owners: FxHashMap<&'u Value, Vec<Id>>,
}

impl<'u> Ids<'u> {
    pub fn new(unit: &'u Unit) -> Self {
        let mut owners: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (name, node) in &unit.nodes {
            let state = node.state.as_ref().and_then(|state| known(&state.expr));
            let reported = state
                .into_iter()
                .flat_map(|it| [it.field("id"), it.field("attributes").and_then(|it| it.field("name"))]);
            for id in reported.flatten().chain(node.external_id.as_ref().and_then(|id| known(&id.expr))) {
                owners.entry(id).or_default().push(Id::Resource(name.into()));
            }
        }
        Self { reader: Reader::new(unit), owners }
    }

    /// The ids that a node may name at a site, without those of which nothing can be told yet.
    pub fn at(&self, site: Site, node: &Node) -> Vec<Case<Id>> {
        let reader = &self.reader;
        let in_map = |map: &Expr, names| self.first_set(names, &|name| reader.field(map, name));
        let in_items = |list, names, most| {
            let items = each(reader.property(node, list), |list| reader.items(list, most));
            each(items, |item| in_map(item, names))
        };
        match site {
            Site::Property(names) => self.first_set(names, &|name| reader.property(node, name)),
            Site::Field(map, names) => {
                each(reader.property(node, map), |map| if is_unset(map) { Vec::new() } else { in_map(map, names) })
            }
            Site::EachItem(list, names) => in_items(list, names, usize::MAX),
            Site::FirstItem(list, names) => in_items(list, names, 1),
        }
    }

    /// The cases in which a property is absent or empty.
    pub fn lacks(&self, node: &Node, name: &str) -> Vec<Case<Expr>> {
        self.reader.property(node, name).into_iter().filter(|case| is_unset(&case.it)).collect()
    }

    fn first_set(&self, names: &[&str], read: &dyn Fn(&str) -> Vec<Case<Expr>>) -> Vec<Case<Id>> {
        let Some((name, older)) = names.split_first() else { return vec![Case::certain(Id::Unset)] };
        each(read(name), |expr| {
            if is_unset(expr) {
                self.first_set(older, read)
            } else {
                self.of(expr).into_iter().map(Case::certain).collect()
            }
        })
    }

    fn of(&self, expr: &Expr) -> Vec<Id> {
        let Some(value) = known(expr) else { return Vec::from_iter(reference(expr)) };
        let owners = self.owners.get(value).into_iter().flatten().cloned();
        std::iter::once(Id::Known(value.clone())).chain(owners).collect()
    }
}

fn reference(expr: &Expr) -> Option<Id> {
    let call = expr.as_call()?;
    let args: Vec<_> = call.args.iter().map(|arg| known(arg).cloned()).collect::<Option<_>>()?;
    let steps = Vec::from_iter(args.iter().skip(1).map(|step| step.as_str().unwrap_or_default()));
    match (&call.op, &steps[..]) {
        (Op::GetResource, []) | (Op::GetAttr | Op::GetAttrThenSelect, ["name"] | ["show", "id" | "name"]) => {
            args.first().cloned().map(Id::Resource)
        }
        (Op::GetParam | Op::GetAttr | Op::GetAttrThenSelect, _) => Some(Id::Reference(call.op.clone(), args)),
        _ => None,
    }
}
