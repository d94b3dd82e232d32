//! Turns saphyr's events into a [`Document`], without recursion.
//!
//! saphyr's spans run on over blanks and comments. Here each is cut back to the node's last character.

use std::ops::Range;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::cursor::Cursor;
use super::draft::{Draft, Spot};
use super::syntax::SyntaxError;
use super::texts::Recent;
use super::tree::Record;
use super::within::{after_properties, has_made_up_break, quoted_len};
use super::{Document, Node, NodeId, Purpose, Shape, Typing, characters, entries, oddity};
use crate::base::diag::{Code, Diagnostic, message};
use crate::base::limits::{Limit, Limits};
use crate::base::sort;
use crate::base::source::Span;

/// What a node counts for in [`Limit::AliasSize`], beside its text.
const NODE_SIZE: u64 = 8;

pub(super) enum Failure {
    Syntax(SyntaxError),
    /// The text is well-formed, but cannot be taken.
    Refused(Box<Diagnostic>),
}

/// The extent of a subtree with its aliases written out.
#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    depth: u64,
}

/// A list or a map whose end is still to come.
struct Open {
    id: NodeId,
    start: Spot,
    anchor: usize,
    /// Where its children start among the pending ones.
    first_child: usize,
    in_brackets: bool,
    extent: Extent,
}

struct Builder<'a> {
    draft: &'a Draft<'a>,
    purpose: Purpose,
    limits: &'a Limits,
    document: Document,
    texts: Recent,
    open: Vec<Open>,
    /// The children of all that is open. Once nothing is, the root.
    pending: Vec<NodeId>,
    /// An anchor is entered when its node is complete, so an alias to an absent one lies inside its own node.
    anchors: FxHashMap<usize, (NodeId, Extent)>,
    /// The index after the last character that belongs to a node.
    end: usize,
    /// The scalar with which the file ends, if that is a block.
    final_block: Option<NodeId>,
    warnings: Vec<Diagnostic>,
}

type Step = Result<(), Box<Diagnostic>>;

/// The number of a node's anchor, which is 0 if it has none, and its tag.
type Properties<'t> = (usize, Option<&'t Tag>);

/// The document, with the warnings about it.
pub(super) fn build(
    draft: &Draft<'_>,
    purpose: Purpose,
    limits: &Limits,
) -> Result<(Document, Vec<Diagnostic>), Failure> {
    let mut builder = Builder {
        draft,
        purpose,
        limits,
        document: Document::empty(draft.file(), draft.is_json() && purpose != Purpose::HeatEnvironment),
        texts: Recent::default(),
        open: Vec::new(),
        pending: Vec::new(),
        anchors: FxHashMap::default(),
        end: 0,
        final_block: None,
        warnings: Vec::new(),
    };
    builder.document.reserve_for(draft.text());
    for event in Parser::new(Cursor::new(draft.text())) {
        let (event, span) = event.map_err(|error| builder.syntax_error(&error))?;
        builder.take(event, span.start.into(), span.end.index()).map_err(Failure::Refused)?;
    }
    Ok(builder.finish())
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, start: Spot, end: usize) -> Step {
        match event {
            Event::Scalar(text, style, anchor, tag) => self.scalar(&text, style, (anchor, tag.as_deref()), start, end),
            Event::SequenceStart(anchor, tag) => {
                let first = if start.index == end { self.first_dash(start) } else { start };
                self.begin(Shape::List, (anchor, tag.as_deref()), first, start.index..end)
            }
            Event::MappingStart(anchor, tag) => {
                self.begin(Shape::Map, (anchor, tag.as_deref()), start, start.index..end)
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(start.index),
            Event::Alias(anchor) => self.alias(anchor, start, end),
            Event::DocumentEnd => self.end_document(),
            Event::DocumentStart(_) if !self.pending.is_empty() => {
                self.document.note_beyond_pyyaml(self.draft.span(start, end), oddity::FINAL_MARKER);
                Ok(())
            }
            Event::Nothing | Event::StreamStart | Event::StreamEnd | Event::DocumentStart(_) => Ok(()),
        }
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        (anchor, tag): Properties<'_>,
        start: Spot,
        end: usize,
    ) -> Step {
        let is_absent = style == ScalarStyle::Plain && text.is_empty() && anchor == 0 && tag.is_none();
        let span = if is_absent {
            self.absent_span(start)
        } else {
            self.end = self.scalar_end(style, start.index, end);
            self.draft.span(start, self.end)
        };
        if style == ScalarStyle::Plain && text.starts_with(':') && self.open.iter().any(|open| open.in_brackets) {
            self.document.note_beyond_pyyaml(span, oddity::LEADING_COLON);
        }
        let text = match style {
            ScalarStyle::Literal | ScalarStyle::Folded => self.block(text, end),
            ScalarStyle::Plain if !self.draft.is_ascii() && !text.is_ascii() => {
                let follows_key = self.waiting_key().is_some_and(|key| key.span().line == span.line);
                self.warnings.extend(characters::check_plain(text, span, follows_key)?);
                text
            }
            _ => text,
        };
        let content = self.texts.keep(text, &mut self.document.texts);
        let id = self.add(Shape::Scalar, content, style, tag, span);
        self.attach(id, anchor, Extent { size: NODE_SIZE + text.len() as u64, depth: 0 });
        Ok(())
    }

    /// A block scalar's text, without the line break that saphyr makes up where the file ends without one.
    fn block<'t>(&mut self, text: &'t str, end: usize) -> &'t str {
        let rest = self.draft.from(end);
        if rest.trim_ascii_start().is_empty() {
            self.final_block = Some(self.next_id());
        }
        let is_made_up = |_: &&str| rest.is_empty() && has_made_up_break(self.draft.text(), text);
        text.strip_suffix('\n').filter(is_made_up).unwrap_or(text)
    }

    /// The key whose value comes next.
    fn waiting_key(&self) -> Option<Node<'_>> {
        let parent = self.open.last().filter(|parent| self.is_map(parent))?;
        let (_, unpaired) = self.pending[parent.first_child..].as_chunks::<2>();
        unpaired.first().map(|&key| self.document.node(key))
    }

    fn scalar_end(&self, style: ScalarStyle, start: usize, end: usize) -> usize {
        if style == ScalarStyle::Plain {
            return end;
        }
        let content = after_properties(self.draft.between(start, end));
        let len = match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => quoted_len(content).unwrap_or(content.len()),
            _ => content.trim_ascii_end().len(),
        };
        end - content[len..].chars().count()
    }

    /// A value that is left out borrows its key's span, and an item its dash.
    fn absent_span(&mut self, at: Spot) -> Span {
        let Some(parent) = self.open.last() else { return Span::start_of(self.draft.file()) };
        if let Some(span) = self.waiting_key().filter(|key| key.id().0 + 1 == self.next_id().0).map(Node::span) {
            self.end += usize::from(self.draft.from(self.end).starts_with(':'));
            return span;
        }
        let dash = if self.is_map(parent) { None } else { self.dash_before(at) };
        self.end = self.end.max(dash.map_or(0, |dash| dash.index + 1));
        self.draft.span(dash.unwrap_or(at), self.end)
    }

    /// saphyr starts a list that stands at its key's column after the first dash.
    fn first_dash(&self, start: Spot) -> Spot {
        let under_key = self.open.last().is_some_and(|parent| self.is_map(parent));
        under_key.then(|| self.dash_before(start)).flatten().unwrap_or(start)
    }

    /// The first dash on a place's line that lies before it and belongs to no node yet.
    fn dash_before(&self, at: Spot) -> Option<Spot> {
        let from = self.end.max(at.at_column(0).index);
        let skipped = self.draft.between(from, at.index).chars().position(|character| character != ' ')?;
        let dash = at.at_column(at.column.checked_sub(at.index - from - skipped)?);
        self.draft.from(dash.index).starts_with('-').then_some(dash)
    }

    fn begin(&mut self, shape: Shape, (anchor, tag): Properties<'_>, start: Spot, event: Range<usize>) -> Step {
        let span = self.draft.span(start, start.index + 1);
        self.check(Limit::Depth, self.open.len() as u64 + 1, span)?;
        let in_brackets = after_properties(self.draft.between(event.start, event.end)).starts_with(['[', '{']);
        self.end = self.end.max(start.index);
        let id = self.add(shape, 0, ScalarStyle::Plain, tag, span);
        let extent = Extent { size: NODE_SIZE, depth: 1 };
        self.open.push(Open { id, start, anchor, first_child: self.pending.len(), in_brackets, extent });
        Ok(())
    }

    fn close(&mut self, at: usize) -> Step {
        let Some(open) = self.open.pop() else { return Ok(()) };
        if open.in_brackets {
            self.end = at + 1;
        }
        let first = self.document.children.len() as u32;
        let written = &self.pending[open.first_child..];
        if self.is_map(&open) {
            entries::settle(&mut self.document, written, self.purpose.typing())?;
        } else {
            self.document.children.extend_from_slice(written);
        }
        let content = first..self.document.children.len() as u32;
        let record = &mut self.document.records[open.id.0 as usize];
        (record.content, record.len) = (content, self.draft.span(open.start, self.end).len);
        if self.purpose.typing() == Typing::Heat {
            entries::follow_tag(&mut self.document, open.id)?;
        }
        self.pending.truncate(open.first_child);
        self.attach(open.id, open.anchor, open.extent);
        Ok(())
    }

    fn alias(&mut self, anchor: usize, start: Spot, end: usize) -> Step {
        let span = self.draft.span(start, end);
        let Some(&(id, extent)) = self.anchors.get(&anchor) else {
            let message = message!("{} stands inside the value that it names", self.draft.between(start.index, end));
            return Err(Box::new(Diagnostic::error(Code::YamlSyntax, span, message)));
        };
        self.document.aliased_size = self.document.aliased_size.saturating_add(extent.size);
        self.check(Limit::AliasSize, self.document.aliased_size, span)?;
        self.check(Limit::Depth, self.open.len() as u64 + extent.depth, span)?;
        self.end = end;
        self.document.share(id);
        self.attach(id, 0, extent);
        Ok(())
    }

    /// Drops an empty document, and refuses a second one that is not.
    fn end_document(&mut self) -> Step {
        let Some(root) = self.pending.last().map(|&id| self.document.node(id)) else { return Ok(()) };
        if root.is_plain() && root.text().is_some_and(|text| text.is_empty()) {
            self.anchors.retain(|_, (id, _)| *id != root.id());
            self.document.records.truncate(root.id().0 as usize);
            self.pending.pop();
        } else if self.pending.len() > 1 {
            let error =
                Diagnostic::error(Code::YamlSyntax, Span { len: 1, ..root.span() }, "a second document starts here");
            return Err(Box::new(error.help("a file holds one document: remove the `---` above, or split the file")));
        }
        Ok(())
    }

    fn finish(mut self) -> (Document, Vec<Diagnostic>) {
        self.document.root = self.pending.pop().unwrap_or_else(|| {
            let empty = self.texts.keep("", &mut self.document.texts);
            self.add(Shape::Scalar, empty, ScalarStyle::Plain, None, Span::start_of(self.draft.file()))
        });
        // Heat's client strips a template's ends before it parses it, though not an environment's.
        if let Some(id) = self.final_block
            && self.purpose == Purpose::HeatTemplate
            && let Some(text) = self.document.node(id).text().cloned()
        {
            let stripped = self.texts.keep(text.trim_end(), &mut self.document.texts);
            self.document.records[id.0 as usize].content = stripped..stripped;
        }
        sort::ascending(&mut self.document.duplicates);
        (self.document, self.warnings)
    }

    fn next_id(&self) -> NodeId {
        NodeId(self.document.records.len() as u32)
    }

    fn is_map(&self, open: &Open) -> bool {
        self.document.node(open.id).shape() == Shape::Map
    }

    fn add(&mut self, shape: Shape, content: u32, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> NodeId {
        let id = self.next_id();
        if let Some(tag) = tag {
            let name = format!("{}{}", tag.handle, tag.suffix);
            let short = name.strip_prefix("tag:yaml.org,2002:").map(|suffix| format!("!!{suffix}"));
            self.document.tags.insert(id, short.unwrap_or(name).into());
        }
        let Span { line, column, len, .. } = span;
        self.document.records.push(Record {
            shape,
            content: content..content,
            line,
            column,
            len,
            style,
            tagged: tag.is_some(),
        });
        id
    }

    /// Hands a complete node to its parent.
    fn attach(&mut self, id: NodeId, anchor: usize, extent: Extent) {
        if anchor != 0 {
            self.anchors.insert(anchor, (id, extent));
        }
        if let Some(Open { extent: parent, .. }) = self.open.last_mut() {
            *parent =
                Extent { size: parent.size.saturating_add(extent.size), depth: parent.depth.max(extent.depth + 1) };
        }
        self.pending.push(id);
    }

    fn check(&self, limit: Limit, amount: u64, span: Span) -> Step {
        self.limits.check(limit, amount).map_err(|exceeded| Box::new(Diagnostic::exceeded(exceeded, span)))
    }

    fn syntax_error(&self, error: &saphyr_parser::ScanError) -> Failure {
        let mut brackets = self.open.iter().filter(|open| open.in_brackets).map(|open| open.start);
        Failure::Syntax(SyntaxError {
            message: error.info().into(),
            at: (*error.marker()).into(),
            understood: brackets.clone().next().map_or(self.end, |outermost| outermost.index),
            bracket: brackets.next_back(),
        })
    }
}
