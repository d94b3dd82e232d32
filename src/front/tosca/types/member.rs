//! The named parts of a type, and the one report of a name that a type lacks.

use std::rc::Rc;

use super::definition::Definition;
use super::flat::Type;
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::Text;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::text;
use crate::ir::Named;
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Property,
    /// Every property is also an attribute.
    Attribute,
    Capability,
    Requirement,
    Interface,
}

impl Member {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Capability => "capability",
            Self::Requirement => "requirement",
            Self::Interface => "interface",
        }
    }

    fn code(self) -> Code {
        match self {
            Self::Property => Code::UnknownProperty,
            Self::Attribute => Code::UnknownAttribute,
            Self::Capability => Code::UnknownCapability,
            Self::Requirement => Code::UnknownRequirement,
            Self::Interface => Code::UnknownInterface,
        }
    }
}

impl<'d> Type<'d> {
    /// That of a property or an attribute.
    pub fn definition(&self, member: Member, name: &str) -> Option<&Rc<Definition<'d>>> {
        match self.attributes.get(name) {
            Some(attribute) if member == Member::Attribute => Some(attribute),
            _ => self.properties.get(name),
        }
    }

    pub fn has(&self, member: Member, name: &str) -> bool {
        match member {
            Member::Property | Member::Attribute => self.definition(member, name).is_some(),
            Member::Capability => self.capabilities.contains_key(name),
            Member::Requirement => self.requirements.contains_key(name),
            Member::Interface => self.interfaces.contains_key(name),
        }
    }

    pub fn names(&self, member: Member) -> impl Iterator<Item = &Text> + Clone {
        fn keys_if<T>(is_meant: bool, all: &Named<T>) -> impl Iterator<Item = &Text> + Clone {
            all.keys().take(if is_meant { all.len() } else { 0 })
        }
        keys_if(member == Member::Attribute, &self.attributes)
            .chain(keys_if(matches!(member, Member::Property | Member::Attribute), &self.properties))
            .chain(keys_if(member == Member::Capability, &self.capabilities))
            .chain(keys_if(member == Member::Requirement, &self.requirements))
            .chain(keys_if(member == Member::Interface, &self.interfaces))
    }
}

/// The error for a name that a type lacks. A broken type may have any.
pub(super) fn lacking(reader: &Reader<'_, '_>, ty: &Type<'_>, member: Member, name: Node<'_>) -> Option<Diagnostic> {
    (!ty.is_broken && !ty.has(member, &text(name))).then(|| {
        let message = format!("`{}` has no {} `{}`", ty.name, member.noun(), text(name));
        reader.unknown(member.code(), name, message, ty.names(member))
    })
}

/// Reports a name that a type lacks, and tells whether it did not.
pub fn check(reader: &mut Reader<'_, '_>, ty: &Type<'_>, member: Member, name: Node<'_>, severity: Severity) -> bool {
    let Some(unknown) = lacking(reader, ty, member, name) else { return true };
    reader.report(Diagnostic { severity, ..unknown });
    false
}
