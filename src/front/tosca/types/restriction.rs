//! The lists of valid types: what may stand at the other end of a capability, a relationship, a group or a policy.

use std::rc::Rc;

use super::Types;
use super::flat::Type;
use crate::base::diag::{Diagnostic, Leniency, listed};
use crate::base::value::Text;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::{one_or_more, text};
use crate::front::tosca::names::Id;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restriction {
    Sources,
    Capabilities,
    Targets,
    Relationships,
    /// A group's members, or a policy's targets.
    Members,
}

/// In the field, `valid_target_types` also holds node types.
const RESTRICTIONS: &[(&str, Restriction, &[Category])] = &[
    ("valid_source_types", Restriction::Sources, &[Category::Node]),
    ("valid_source_node_types", Restriction::Sources, &[Category::Node]),
    ("valid_target_types", Restriction::Capabilities, &[Category::Capability, Category::Node]),
    ("valid_capability_types", Restriction::Capabilities, &[Category::Capability]),
    ("valid_target_node_types", Restriction::Targets, &[Category::Node]),
    ("valid_relationship_types", Restriction::Relationships, &[Category::Relationship]),
    ("members", Restriction::Members, &[Category::Node]),
    ("targets", Restriction::Members, &[Category::Node, Category::Group]),
];

/// A type's list for each [`Restriction`].
#[derive(Clone, Default)]
pub struct Restrictions([Option<Rc<[Id]>>; 5]);

impl Restrictions {
    /// Nothing if any type will do.
    fn get(&self, which: Restriction) -> Option<&[Id]> {
        self.0[which as usize].as_deref().filter(|allowed| !allowed.is_empty())
    }
}

/// The lists among `fields`, which must narrow those of `outer`, and else the `inherited` ones.
pub(super) fn read_all<'d>(
    types: &mut Types<'d, '_>,
    inherited: &Restrictions,
    outer: &Type<'d>,
    fields: &Fields<'d>,
) -> Restrictions {
    let mut all = inherited.clone();
    for &(keyname, which, categories) in RESTRICTIONS {
        if let Some(list) = fields.get(keyname) {
            all.0[which as usize] = restrict(types, outer, which, list, categories);
        }
    }
    all
}

/// Nothing if a name in the list is unknown, as then nothing can be ruled out.
fn restrict<'d>(
    types: &mut Types<'d, '_>,
    ty: &Type<'d>,
    which: Restriction,
    list: Node<'d>,
    of: &[Category],
) -> Option<Rc<[Id]>> {
    let allowed = one_or_more(Some(list)).map(|name| {
        let found = of.iter().find_map(|&category| types.find(category, name));
        let id = found.or_else(|| {
            types.usage.dispense_with(name.span());
            types.resolve(of[0], name)
        })?;
        if !types.reader.forgives(Leniency::WidenedTypeList, name) && !allows(types, ty, which, Some(id)) {
            let message = format!("`{}` widens the inherited list, which may only be narrowed", text(name));
            let widened = Diagnostic::lenient(Leniency::WidenedTypeList, name.span(), message);
            types.reader.report(widened.help(allowed(types, ty, which)));
        }
        Some(id)
    });
    allowed.collect::<Vec<_>>().into_iter().collect()
}

/// An unknown type is allowed everywhere.
pub fn allows(types: &Types<'_, '_>, ty: &Type<'_>, which: Restriction, other: Option<Id>) -> bool {
    let both = ty.restrictions.get(which).zip(other);
    both.is_none_or(|(allowed, other)| allowed.iter().any(|&ancestor| types.names.derives(other, ancestor)))
}

pub fn names(types: &Types<'_, '_>, ty: &Type<'_>, which: Restriction) -> Vec<Text> {
    ty.restrictions.get(which).unwrap_or_default().iter().map(|&id| types.names[id].name.clone()).collect()
}

/// The advice for what a restriction does not allow.
pub fn allowed(types: &Types<'_, '_>, ty: &Type<'_>, which: Restriction) -> String {
    let names = names(types, ty, which);
    format!("the types that are allowed are {}, and those derived from them", listed(names))
}
