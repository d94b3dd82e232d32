//! The resource types of Heat 27, and a cloud's own. A type is parsed when a template first uses it.

mod describe;
mod facts;
mod migrate;
mod rules;
mod support;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub use describe::ResourceType;
use facts::TypeFacts;
use rustc_hash::FxHashMap;

use super::schemas::Schemas;
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::{Location, Role, Span};
use crate::base::value::Text;
use crate::ir::{Catalog, Named, Program};
use crate::session::Session;

/// Each type's name and its facts, sorted.
static EMBEDDED: LazyLock<Vec<(&str, &str)>> =
    LazyLock::new(|| include_str!("types.tsv").lines().filter_map(|line| line.split_once('\t')).collect());

/// The names that `custom_constraint` takes.
pub fn custom_constraints() -> impl Iterator<Item = &'static str> {
    include_str!("constraints.txt").lines()
}

fn embedded(name: &str) -> Option<&'static str> {
    EMBEDDED.binary_search_by_key(&name, |(name, _)| name).ok().map(|index| EMBEDDED[index].1)
}

fn embedded_facts(name: &str) -> Option<TypeFacts> {
    serde_json::from_str(embedded(name)?).ok()
}

/// Completes an IR that was read with what toscac knows of Heat's types.
pub fn migrate(program: &mut Program) {
    migrate::migrate(program);
    for (name, info) in &mut program.catalog.types {
        Arc::make_mut(info).rules = rules::of_type(name);
    }
}

#[derive(Default)]
pub struct ResourceTypes {
    /// Where one is also embedded, that tells only what the cloud does not print.
    cloud: Named<TypeFacts>,
    /// Whether a file of types could not be read, so that no type can be called unknown.
    pub incomplete: bool,
    used: FxHashMap<Text, Rc<ResourceType>>,
}

impl ResourceTypes {
    /// Reads the files that `--resource-types` names.
    pub fn read(session: &mut Session<'_>, files: &[Location]) -> Self {
        let mut types = Self::default();
        for at in files {
            match read_file(session, at) {
                Ok(read) => types.cloud.extend(read),
                Err(error) => {
                    session.sink.push(*error);
                    types.incomplete = true;
                }
            }
        }
        types
    }

    pub fn contains(&self, name: &str) -> bool {
        self.cloud.contains_key(name) || embedded(name).is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.cloud.keys().map(Text::as_str).chain(EMBEDDED.iter().map(|(name, _)| *name))
    }

    /// The type of that name, which is then in the catalog.
    pub fn get(&mut self, name: &Text, schemas: &mut Schemas, catalog: &mut Catalog) -> Option<Rc<ResourceType>> {
        if let Some(used) = self.used.get(name) {
            return Some(used.clone());
        }
        let facts = match (self.cloud.get(name).cloned(), embedded_facts(name)) {
            (Some(listed), Some(own)) => listed.completed_by(own),
            (listed, own) => listed.or(own)?,
        };
        let described = Rc::new(ResourceType::describe(name, facts, embedded(name).is_some(), schemas, catalog));
        Arc::make_mut(&mut catalog.types[name]).rules = rules::of_type(name);
        self.used.insert(name.clone(), described.clone());
        Some(described)
    }
}

fn read_file(session: &mut Session<'_>, at: &Location) -> Result<Named<TypeFacts>, Box<Diagnostic>> {
    let file = session.sources.load(at, Role::Data).map_err(|error| {
        let flag = format!("--resource-types {}", session.sources.display_name_of(at));
        Diagnostic::unloadable(&error, session.flag_span(&flag))
    })?;
    let text = session.sources.text(file);
    serde_json::from_str(&text).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let column = line.char_indices().take_while(|(offset, _)| *offset < error.column()).count();
        let span = Span { file, line: error.line().max(1) as u32, column: column.max(1) as u32, len: 1 };
        let help = "write a JSON map from each type's name to what \
                    `openstack orchestration resource type show -f json` prints";
        let message = format!("these resource types cannot be read: {error}");
        Box::new(Diagnostic::error(Code::WrongShape, span, message).help(help))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Behaviour;

    #[test]
    fn every_embedded_type_can_be_found_and_read() {
        let (mut types, mut schemas, mut catalog) = (ResourceTypes::default(), Schemas::default(), Catalog::default());
        let read: Vec<_> =
            EMBEDDED.iter().filter_map(|(name, _)| types.get(&Text::new(name), &mut schemas, &mut catalog)).collect();
        assert_eq!(read.len(), 201);
        assert_eq!(read.iter().filter(|read| read.behaviour == Behaviour::None).count(), 33);
    }
}
