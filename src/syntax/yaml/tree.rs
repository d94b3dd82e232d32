//! The tree, as a flat arena. Nodes lie in the order in which they start in the file.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use saphyr_parser::ScalarStyle;

use crate::base::diag::Diagnostic;
use crate::base::source::{FileId, Span};
use crate::base::value::{Text, Value};

const MOST_RESERVED: usize = 1 << 23;

/// A node's identity within its document. An alias has that of the node it names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    List,
    Map,
}

#[derive(Debug)]
pub(super) struct Record {
    pub shape: Shape,
    /// Where a list's items lie among the document's children, or a map's keys and values in turn. For a scalar, it
    /// starts at its position among the texts.
    pub content: Range<u32>,
    pub line: u32,
    pub column: u32,
    pub len: u32,
    /// `Plain` for a list or a map.
    pub style: ScalarStyle,
    pub tagged: bool,
}

const _: () = assert!(size_of::<Record>() <= 24);

/// A parsed file.
#[derive(Debug)]
pub struct Document {
    pub(super) file: FileId,
    pub(super) root: NodeId,
    pub(super) records: Vec<Record>,
    pub(super) children: Vec<NodeId>,
    pub(super) texts: Vec<Text>,
    pub(super) tags: FxHashMap<NodeId, Text>,
    /// The lists and maps that have several parents, each with its value in either dialect once that is asked for.
    pub(super) shared: FxHashMap<NodeId, [OnceLock<Value>; 2]>,
    /// Each key that a map repeats: the later place, the first place, and the key. The later value is in the tree.
    pub(super) duplicates: Vec<(Span, Span, Text)>,
    /// The values that a repeated key replaces. Nothing reads them, so nothing can tell which of them are secrets.
    pub overridden: Vec<Span>,
    pub(super) collection_keys: Vec<NodeId>,
    pub(super) beyond_pyyaml: Vec<Diagnostic>,
    pub(super) is_json: bool,
    /// The bytes that its aliases add.
    pub aliased_size: u64,
}

impl Document {
    pub(super) fn empty(file: FileId, is_json: bool) -> Self {
        Self {
            file,
            root: NodeId::default(),
            records: Vec::new(),
            children: Vec::new(),
            texts: Vec::new(),
            tags: FxHashMap::default(),
            shared: FxHashMap::default(),
            duplicates: Vec::new(),
            overridden: Vec::new(),
            collection_keys: Vec::new(),
            beyond_pyyaml: Vec::new(),
            is_json,
            aliased_size: 0,
        }
    }

    /// Makes room for about as many nodes as a text has. Growing step by step would leave as much again behind.
    pub(super) fn reserve_for(&mut self, text: &str) {
        let signs = |sign: u8| memchr::memchr_iter(sign, text.as_bytes()).count();
        let nodes = (2 * signs(b':') + signs(b',') + signs(b'-') + signs(b'[')).min(MOST_RESERVED);
        self.records.reserve_exact(nodes);
        self.children.reserve_exact(nodes);
    }

    pub fn root(&self) -> Node<'_> {
        self.node(self.root)
    }

    /// The node with an id that came from this document.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { document: self, id }
    }

    /// The node with just this span. Of a key and the empty value that borrows its span, it is the key.
    pub fn node_at(&self, span: Span) -> Option<Node<'_>> {
        let start = (span.line, span.column);
        let first = self.records.partition_point(|record| (record.line, record.column) < start);
        (first..self.records.len())
            .map(|index| self.node(NodeId(index as u32)))
            .take_while(|node| node.start() == start)
            .find(|node| node.span() == span)
    }

    /// The nodes from the root down to the last one that starts at or before a place.
    ///
    /// The place may lie past that node's end, as a cursor does where the next word is about to be typed.
    pub fn path_at(&self, line: u32, column: u32) -> Vec<Node<'_>> {
        let started = self.started_by(line, column);
        let mut path = vec![self.root()];
        while let Some(&parent) = path.last() {
            let written_here = |id: &&NodeId| **id > parent.id && (id.0 as usize) < started;
            let Some(&child) = parent.children().iter().filter(written_here).max() else { break };
            let (child, before) = (self.node(child), self.node(NodeId(child.0 - 1)));
            let borrows_span = before.id != parent.id && before.span() == child.span();
            let is_on_key =
                borrows_span && line == child.span().line && column <= child.span().column + child.span().len;
            path.push(if is_on_key { before } else { child });
        }
        path
    }

    /// The last node that starts at a place or before it. Unlike a path, this takes no time by the size of a map.
    pub fn last_started(&self, line: u32, column: u32) -> Option<Node<'_>> {
        self.started_by(line, column).checked_sub(1).map(|index| self.node(NodeId(index as u32)))
    }

    fn started_by(&self, line: u32, column: u32) -> usize {
        self.records.partition_point(|record| (record.line, record.column) <= (line, column))
    }
}

/// One node of a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'d> {
    pub(super) document: &'d Document,
    id: NodeId,
}

impl<'d> Node<'d> {
    pub fn id(self) -> NodeId {
        self.id
    }

    /// From its anchor or tag, if any, to its last character. An empty value has its key's span.
    pub fn span(self) -> Span {
        let &Record { line, column, len, .. } = self.record();
        Span { file: self.document.file, line, column, len }
    }

    pub fn shape(self) -> Shape {
        self.record().shape
    }

    /// A scalar's text before it is given a type: `1.10` stays `1.10`, and an empty value is empty.
    pub fn text(self) -> Option<&'d Text> {
        let record = self.record();
        (record.shape == Shape::Scalar).then(|| &self.document.texts[record.content.start as usize])
    }

    /// The tag, spelt as `!!str` or `!local`.
    pub fn tag(self) -> Option<&'d Text> {
        if self.record().tagged { self.document.tags.get(&self.id) } else { None }
    }

    /// Whether it is a scalar whose type is told from its text alone: no quotes, no block and no tag.
    pub fn is_plain(self) -> bool {
        let record = self.record();
        self.shape() == Shape::Scalar && record.style == ScalarStyle::Plain && !record.tagged
    }

    /// A list's items; none for anything else.
    pub fn items(self) -> impl ExactSizeIterator<Item = Node<'d>> + DoubleEndedIterator + Clone + use<'d> {
        self.children_of(Shape::List).iter().map(move |&id| self.document.node(id))
    }

    pub fn item(self, index: usize) -> Option<Node<'d>> {
        self.children_of(Shape::List).get(index).map(|&id| self.document.node(id))
    }

    /// A map's keys and values, with `<<` merged in and each key once; none for anything else.
    pub fn entries(
        self,
    ) -> impl ExactSizeIterator<Item = (Node<'d>, Node<'d>)> + DoubleEndedIterator + Clone + use<'d> {
        let (pairs, _) = self.children_of(Shape::Map).as_chunks();
        pairs.iter().map(move |&[key, value]| (self.document.node(key), self.document.node(value)))
    }

    /// The number of items or entries; 0 for a scalar.
    pub fn len(self) -> usize {
        self.items().len() + self.entries().len()
    }

    /// The value under a key. This scans the map, so index a large one that is asked often.
    pub fn get(self, key: &str) -> Option<Node<'d>> {
        self.entry(key).map(|(_, value)| value)
    }

    pub fn entry(self, key: &str) -> Option<(Node<'d>, Node<'d>)> {
        self.entries().find(|(other, _)| other.text().is_some_and(|text| text == key))
    }

    /// The entry of a map that has just one.
    pub fn single(self) -> Option<(Node<'d>, Node<'d>)> {
        let mut entries = self.entries();
        if entries.len() == 1 { entries.next() } else { None }
    }

    /// The node that is written next. After a key, that is its value unless the value is an alias.
    pub fn following(self) -> Option<Node<'d>> {
        let next = self.id.0 + 1;
        (self.document.records.len() > next as usize).then(|| self.document.node(NodeId(next)))
    }

    /// What it is, with its article, for a message.
    pub fn described(self) -> &'static str {
        match self.shape() {
            Shape::List => "a list",
            Shape::Map => "a map",
            Shape::Scalar => self.scalar(super::Typing::Tosca).kind().described(),
        }
    }

    pub(super) fn record(self) -> &'d Record {
        &self.document.records[self.id.0 as usize]
    }

    pub(super) fn children(self) -> &'d [NodeId] {
        let Record { shape, content, .. } = self.record();
        if *shape == Shape::Scalar {
            &[]
        } else {
            &self.document.children[content.start as usize..content.end as usize]
        }
    }

    fn children_of(self, shape: Shape) -> &'d [NodeId] {
        if self.shape() == shape { self.children() } else { &[] }
    }

    fn start(self) -> (u32, u32) {
        (self.record().line, self.record().column)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.start();
        write!(f, "{} at {line}:{column}", self.described())
    }
}
