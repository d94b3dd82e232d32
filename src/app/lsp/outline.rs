//! The outline of a file: its sections, and the names that it declares in them.

use gen_lsp_types::{Range, SymbolKind, Uri};
use serde_json::{Value, json};

use super::lines::{BYTE_ORDER_MARK, Lines};
use super::mend::without_faults;
use super::query::Typing;
use super::spot::text;
use super::workspace::Workspace;
use crate::base::limits::Limits;
use crate::base::printable::printable;
use crate::base::source::{FileId, LineIndex};
use crate::syntax::yaml::{self, Node};

/// The keynames under which a file, or a type in it, declares names.
const SECTIONS: &[(SymbolKind, &[&str])] = &[
    (SymbolKind::Variable, &["parameters", "parameter_defaults", "inputs", "outputs"]),
    (SymbolKind::Boolean, &["conditions"]),
    (SymbolKind::Object, &["resources", "node_templates", "relationship_templates", "groups", "policies"]),
    (SymbolKind::Function, &["workflows", "functions"]),
    (SymbolKind::Package, &["repositories"]),
    (SymbolKind::Class, &["resource_registry"]),
];
const MEMBERS: &[(SymbolKind, &[&str])] = &[
    (SymbolKind::Property, &["properties", "attributes"]),
    (SymbolKind::Field, &["capabilities", "requirements", "artifacts"]),
    (SymbolKind::Interface, &["interfaces"]),
    (SymbolKind::Method, &["operations", "notifications", "steps"]),
];

/// A tree if the editor `can_nest`, and otherwise a list. Lines that do not parse are passed over.
pub fn outline(workspace: &Workspace, uri: &Uri, can_nest: bool) -> Option<Vec<Value>> {
    let whole = without_faults(workspace.buffers.find(uri)?.1.text.clone(), 0)?;
    let text = whole.trim_start_matches(BYTE_ORDER_MARK);
    let document = yaml::parse(text, FileId::ENTRY, &Limits::default(), &mut Vec::new())?;
    if matches!(Typing::of(document.root(), FileId::data(0)), Typing::Unknown) {
        return None;
    }
    let tree = Outliner { lines: Lines::new(&whole), index: LineIndex::new(text) }.sections(document.root());
    Some(if can_nest { tree } else { flat(tree, &Value::Null, uri) })
}

struct Outliner<'t> {
    lines: Lines<'t>,
    index: LineIndex<&'t str>,
}

impl Outliner<'_> {
    fn sections(&self, holder: Node<'_>) -> Vec<Value> {
        let sections = holder.entries().filter_map(|(key, body)| {
            let is_of_types = text(key).ends_with("_types");
            let children = match kind_in(SECTIONS, key).or(is_of_types.then_some(SymbolKind::Class)) {
                Some(kind) => self.names(body, kind, is_of_types || text(key) == "workflows"),
                None if matches!(text(key), "topology_template" | "service_template") => self.sections(body),
                None => return None,
            };
            Some(self.symbol(key, body, SymbolKind::Namespace, children))
        });
        sections.collect()
    }

    fn names(&self, section: Node<'_>, kind: SymbolKind, has_members: bool) -> Vec<Value> {
        let entries = section.entries().chain(section.items().filter_map(Node::single));
        let symbols = entries.filter(|(key, _)| !text(*key).trim().is_empty()).map(|(key, body)| {
            // What an alias brings lies elsewhere, and a child must lie within its parent.
            let members = body.entries().filter(|(_, part)| has_members && part.span() > key.span());
            let members = members.filter_map(|(key, part)| Some(self.names(part, kind_in(MEMBERS, key)?, false)));
            let mut symbol = self.symbol(key, body, kind, members.flatten().collect());
            if let Some(type_name) = body.get("type").or(body.get("derived_from")).and_then(Node::text) {
                symbol["detail"] = printable(type_name).into();
            }
            symbol
        });
        symbols.collect()
    }

    fn symbol(&self, key: Node<'_>, body: Node<'_>, kind: SymbolKind, children: Vec<Value>) -> Value {
        let end = [key, body].map(|node| self.index.bytes_of(node.span()).end);
        let name = self.lines.range(key.span());
        let range = Range::new(name.start, self.lines.position(self.index.position(end[0].max(end[1]))));
        json!({"name": printable(text(key)), "kind": kind, "range": range, "selectionRange": name, "children": children})
    }
}

fn kind_in(table: &[(SymbolKind, &[&str])], key: Node<'_>) -> Option<SymbolKind> {
    table.iter().find(|(_, keynames)| keynames.contains(&text(key))).map(|(kind, _)| *kind)
}

fn flat(symbols: Vec<Value>, container: &Value, uri: &Uri) -> Vec<Value> {
    let each = symbols.into_iter().flat_map(|mut symbol| {
        let children = symbol["children"].as_array_mut().map(std::mem::take).unwrap_or_default();
        let (name, location) = (&symbol["name"], json!({"uri": uri, "range": symbol["range"]}));
        let own = json!({"name": name, "kind": symbol["kind"], "location": location, "containerName": container});
        std::iter::once(own).chain(flat(children, name, uri))
    });
    each.collect()
}
