//! Tells in which entity of a file a place lies, such as `resources.web`.

use std::path::Path;

use crate::api::Place;
use crate::app::project::recognize::text_of;
use crate::base::limits::Limits;
use crate::base::source::FileId;
use crate::base::value::Text;
use crate::syntax::yaml::{self, Node};

/// The section and the name in it. A key further down may be part of a secret.
const KEYS: usize = 2;

/// The line and the column at which each starts, in their order, with its keys.
#[derive(Default)]
pub struct Entities(Vec<((u32, u32), Vec<Text>)>);

impl Entities {
    /// None if the file cannot be read.
    pub fn of(file: &Path) -> Self {
        let (limits, mut entities) = (Limits::default(), Self::default());
        if let Some(document) = yaml::parse(&text_of(file, &limits), FileId::ENTRY, &limits, &mut Vec::new()) {
            entities.add_parts(document.root(), &[]);
        }
        entities
    }

    /// A fault of the file as a whole lies in none, whatever stands in its first line.
    pub fn at(&self, place: &Place) -> String {
        if (place.end_line, place.end_column) == (1, 1) {
            return String::new();
        }
        let started = self.0.partition_point(|(start, _)| *start <= (place.line, place.column));
        self.0[..started].last().map(|(_, keys)| keys.join(".")).unwrap_or_default()
    }

    fn add_parts(&mut self, node: Node<'_>, keys: &[Text]) {
        for item in node.items() {
            self.add(item, item, keys.to_vec());
        }
        for (key, value) in node.entries() {
            let is_service =
                |name: &Text| keys.is_empty() && matches!(&**name, "topology_template" | "service_template");
            self.add(key, value, keys.iter().chain(key.text().filter(|name| !is_service(name))).cloned().collect());
        }
    }

    fn add(&mut self, first: Node<'_>, value: Node<'_>, keys: Vec<Text>) {
        let start = (first.span().line, first.span().column);
        // What an alias stands for belongs to the entity in which it is written.
        if self.0.last().is_none_or(|(last, _)| *last <= start) {
            self.0.push((start, keys.clone()));
            if keys.len() < KEYS {
                self.add_parts(value, &keys);
            }
        }
    }
}
