//! Which of the imported types a service uses, so that a fault in any other need not stop it.

use rustc_hash::FxHashSet;

use super::Types;
use super::definition::Definition;
use super::schema::Ty;
use crate::base::source::{FileId, Span};
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::names::Id;
use crate::session::Unused;

#[derive(Default)]
pub struct Usage {
    /// Whether it is a service that asks for types, and not another type.
    pub is_of_service: bool,
    types: FxHashSet<Id>,
    /// Those of inputs, any part of which a deployer may set.
    given: Vec<Id>,
    /// The unknown names of types in parts that a service may leave alone.
    dispensable: FxHashSet<Span>,
    needed: FxHashSet<Span>,
}

impl Usage {
    pub fn note_type(&mut self, id: Id) {
        if self.is_of_service {
            self.types.insert(id);
        }
    }

    /// Notes an unknown type that matters only if it comes to be [needed](Self::need).
    pub fn dispense_with(&mut self, name: Span) {
        if !self.is_of_service && name.file != FileId::ENTRY {
            self.dispensable.insert(name);
        }
    }

    pub fn need(&mut self, name: Span) {
        if self.is_of_service {
            self.needed.insert(name);
        }
    }

    pub fn note_input(&mut self, ty: &Ty) {
        with_parts(ty, &mut self.given);
    }

    /// Notes that a value has this type.
    pub fn note_value(&mut self, ty: &Ty) {
        ty.id().into_iter().for_each(|id| self.note_type(id));
        ty.lost.into_iter().for_each(|name| self.need(name));
    }
}

/// It is called once the services are lowered. The entry's own types count as used.
pub fn unused(types: &Types<'_, '_>) -> Unused {
    let is_imported = |file: &FileId| *file != FileId::ENTRY && !is_built_in(*file);
    let files = types.reader.files.all.iter().filter(|(file, _)| is_imported(file));
    let sections = files.flat_map(|(_, file)| file.document.root().entries()).map(|(key, _)| (key.span(), false));
    let mut parts = Vec::from_iter(sections);
    if parts.is_empty() {
        return Unused::default();
    }
    let own = types.names.ids().filter(|&id| types.names[id].file() == Some(FileId::ENTRY));
    let given = with_all_they_hold(types, types.usage.given.clone(), |_| true);
    let named = types.usage.types.iter().copied().chain(own).chain(given);
    let used = with_all_they_hold(types, named.collect(), |definition| definition.value.is_some());
    parts.extend(types.names.ids().filter(|&id| types.names[id].category.type_kind().is_some()).filter_map(|id| {
        let (key, _) = types.names[id].source?;
        is_imported(&key.span().file).then(|| (key.span(), !used.contains(&id)))
    }));
    Unused { parts, names: &types.usage.dispensable - &types.usage.needed }
}

fn with_parts(ty: &Ty, all: &mut Vec<Id>) {
    all.extend(ty.id());
    ty.entry.iter().chain(&ty.key).for_each(|part| with_parts(part, all));
}

/// Some types with their ancestors, their capabilities and interfaces, and the types of the values that they may hold.
fn with_all_they_hold(
    types: &Types<'_, '_>,
    mut pending: Vec<Id>,
    is_held: fn(&Definition<'_>) -> bool,
) -> FxHashSet<Id> {
    let mut used = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if !used.insert(id) {
            continue;
        }
        pending.extend(types.names.lineage(id).nth(1));
        let Some(ty) = types.flat.get(&id) else { continue };
        pending.extend(ty.capabilities.values().filter_map(|it| it.id));
        pending.extend(ty.interfaces.values().filter_map(|it| it.type_id));
        let definitions = ty.properties.values().chain(ty.attributes.values()).filter(|it| is_held(it));
        definitions.map(|it| &it.ty).chain(&ty.data).for_each(|ty| with_parts(ty, &mut pending));
    }
    used
}
