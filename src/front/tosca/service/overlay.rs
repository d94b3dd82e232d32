//! A service that is laid over those of its parents.

use super::service_of;
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::FileId;
use crate::front::tosca::grammar::tables::templates::SERVICE;
use crate::front::tosca::grammar::text;
use crate::front::tosca::types::Types;
use crate::ir::Named;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// The sections whose entries are merged. All others are those of the lowest service.
const MERGED: [&str; 3] = ["inputs", "node_templates", "outputs"];

/// The keynames of a file's service, after those of the services below it.
pub struct Layers<'d>(Vec<Fields<'d>>);

impl<'d> Layers<'d> {
    pub fn read(types: &mut Types<'d, '_>, file: FileId) -> Self {
        let parents = types.reader.files.parents_of(file);
        let mut all = Vec::new();
        for &file in parents.iter().rev().chain([&file]) {
            let Some((key, body)) = service_of(&types.names.root(file)) else { continue };
            let is_dropped = |key: &Node<'_>| {
                let name = text(*key);
                name != "description" && !MERGED.contains(&&*name) && SERVICE.rows.iter().any(|row| row.name == name)
            };
            for key in body.entries().map(|(key, _)| key).filter(|key| !all.is_empty() && is_dropped(key)) {
                let message = format!("`{}` is not laid over the parent, so it is left out", text(key));
                let dropped = Diagnostic::warning(Code::IgnoredService, key.span(), message);
                types.reader.report(dropped.help("move it to the parent"));
            }
            all.push(types.reader.read(&SERVICE, key, body));
        }
        Self(all)
    }

    /// An upper entry takes the place of the whole lower one of its name.
    pub fn entries(&self, section: &str) -> Vec<(Node<'d>, Node<'d>)> {
        let all = self.0.iter().flat_map(|layer| layer.entries(section));
        if self.0.len() == 1 {
            return all.collect();
        }
        Named::from_iter(all.map(|(key, body)| (text(key), (key, body)))).into_values().collect()
    }

    /// The keynames of the whole. A merged section has only its topmost entries here.
    pub fn into_fields(self, lacks_parent: bool) -> Fields<'d> {
        let over = |lower: Fields<'d>, upper: Fields<'d>| {
            MERGED.into_iter().fold(lower, |all, name| all.with(name, upper.entry(name)))
        };
        let fields = self.0.into_iter().reduce(over).unwrap_or_default();
        if lacks_parent { fields.with_broken(&MERGED) } else { fields }
    }
}
