//! What may come next in a path through TOSCA's entities, in a call or in a mapping.
//!
//! It goes by types, and by the target that a requirement names. It matches no requirement.

use super::choices::{parts, words};
use super::query::{Query, Typing};
use super::spot::{Level, text};
use crate::front::tosca::Version;
use crate::session::Symbol;
use crate::syntax::yaml::Node;

const ALL: &str = "ALL";
const CAPABILITY: &str = "CAPABILITY";
const RELATIONSHIP: &str = "RELATIONSHIP";
const SELF: &str = "SELF";
const SOURCE: &str = "SOURCE";
const TARGET: &str = "TARGET";

/// A node, as far as it is known: its type, and its template.
#[derive(Clone, Default)]
struct End<'d> {
    ty: Option<Symbol>,
    template: Option<Node<'d>>,
}

/// A relationship, as far as it is known.
#[derive(Default)]
struct Link<'d> {
    ty: Option<Symbol>,
    source: End<'d>,
    target: End<'d>,
    capability: Option<Symbol>,
}

/// Where a path has led.
enum Stop<'d> {
    Node(End<'d>),
    Relationship(Box<Link<'d>>),
    Capability(Option<Symbol>),
    /// After a keyword that takes the name of one of a node's capabilities or requirements.
    Naming(End<'d>, &'static str),
    /// A property, an interface or the like.
    Other(Symbol),
}

impl<'a> Query<'a> {
    /// What may follow `path`, which is to end in a member of one of the `sections`.
    pub fn next_in_path(&self, path: &[&str], sections: &[&str]) -> Vec<Symbol> {
        let [first, rest @ ..] = path else { return self.entities() };
        let Some(stop) = self.start(first).and_then(|start| rest.iter().try_fold(start, |at, it| self.step(at, it)))
        else {
            return Vec::new();
        };
        let has_just_named = |keyword| path.len() > 2 && path[path.len() - 2] == keyword;
        let (holder, keywords, may_pick) = match stop {
            Stop::Naming(end, section) => return parts(end.ty, &[section]),
            Stop::Node(End { ty, template }) => {
                let is_counted = template.is_some_and(|template| template.get("count").is_some());
                (ty, &[CAPABILITY, RELATIONSHIP][..], is_counted && rest.is_empty() && *first != SELF)
            }
            Stop::Relationship(link) => (link.ty, &[SOURCE, TARGET, CAPABILITY][..], has_just_named(RELATIONSHIP)),
            Stop::Capability(ty) => (ty, &[RELATIONSHIP][..], false),
            Stop::Other(part) => (Some(part), &[][..], false),
        };
        if self.is_1_x() {
            return parts(holder, &[sections, &["capabilities", "requirements"]].concat());
        }
        let may_pick = may_pick || rest.last() == Some(&RELATIONSHIP);
        [parts(holder, sections), words(keywords.iter().copied().chain(may_pick.then_some(ALL)))].concat()
    }

    /// Nothing unless the scalar is a step of what an operation's output, or a part of a substituted type, is mapped to.
    pub fn in_mapping(&self) -> Option<Vec<Symbol>> {
        let trail = self.spot.trail();
        let item = self.word.steps.last().filter(|step| step.key.is_none())?;
        let before = Vec::from_iter(item.from.items().take_while(|step| step.id() != item.to.id()).map(text));
        let is_of_operation = trail.iter().any(|it| matches!(*it, "interfaces" | "interface_types" | "workflows"));
        match (&trail[..], &before[..]) {
            ([.., "outputs"] | [.., "outputs", "mapping"], _) if is_of_operation => {
                Some(self.next_in_path(&before, &["attributes", "properties"]))
            }
            ([.., "substitution_mappings", "capabilities" | "requirements"], []) => {
                Some(self.declared(&["node_templates"]))
            }
            ([.., "substitution_mappings", section @ ("capabilities" | "requirements")], [node]) => {
                Some(parts(self.type_of_template(node), &[section]))
            }
            _ => None,
        }
    }

    fn is_1_x(&self) -> bool {
        matches!(self.typing, Typing::Tosca(version) if version < Version::V2_0)
    }

    fn entities(&self) -> Vec<Symbol> {
        let keywords = [SELF, "HOST", SOURCE, TARGET].into_iter().take(if self.is_1_x() { 4 } else { 1 });
        [self.declared(&["node_templates", "relationship_templates"]), words(keywords)].concat()
    }

    fn start(&self, name: &str) -> Option<Stop<'a>> {
        match name {
            SELF => self.own_entity(),
            SOURCE | TARGET => self.step(self.own_entity()?, name),
            _ if let Some(node) = self.template_named(name) => Some(Stop::Node(node)),
            _ => Some(Stop::lone_relationship(self.type_of_template(name))),
        }
    }

    /// What `SELF` means at the scalar.
    fn own_entity(&self) -> Option<Stop<'a>> {
        let levels = &self.spot.levels;
        let (level, ty) = levels.iter().find_map(|level| Some((level, self.type_of(level)?)))?;
        let is_of_relationship = |level: &Level<'_>| matches!(level.keyname, "relationship" | "node_filter");
        let requirement =
            levels.array_windows().find(|[it, next]| it.keyname == "requirements" && is_of_relationship(next));
        let node = End { ty: Some(ty.clone()), template: level.body.filter(|_| level.keyname == "node_templates") };
        Some(match (level.keyname, requirement) {
            ("node_templates" | "node_types", Some([requirement, _])) => self.relationship(node, requirement.name)?,
            ("node_templates" | "node_types", None) => Stop::Node(node),
            ("relationship_templates" | "relationship_types", _) => Stop::lone_relationship(Some(ty)),
            ("capability_types", _) => Stop::Capability(Some(ty)),
            _ => Stop::Other(ty),
        })
    }

    fn step(&self, from: Stop<'a>, step: &str) -> Option<Stop<'a>> {
        // A call that computes an index has no text.
        let is_pick = step == ALL || step.bytes().all(|byte| byte.is_ascii_digit());
        Some(match (from, step) {
            (from, _) if is_pick => from,
            (Stop::Node(end), CAPABILITY) => Stop::Naming(end, "capabilities"),
            (Stop::Node(end), RELATIONSHIP) => Stop::Naming(end, "requirements"),
            (Stop::Naming(end, "requirements"), _) => self.relationship(end, step)?,
            (Stop::Naming(end, _), _) => Stop::Capability(part(end.ty.as_ref(), "capabilities", step)),
            (Stop::Node(end), _) if self.is_1_x() && part(end.ty.as_ref(), "requirements", step).is_some() => {
                self.step(self.relationship(end, step)?, TARGET)?
            }
            (Stop::Relationship(link), SOURCE) => Stop::Node(link.source),
            (Stop::Relationship(link), TARGET) => Stop::Node(link.target),
            (Stop::Relationship(link), CAPABILITY) => Stop::Capability(link.capability),
            (Stop::Capability(_), RELATIONSHIP) => Stop::lone_relationship(None),
            (Stop::Relationship(link), _) => self.inside(&link.ty?, step)?,
            (Stop::Node(End { ty, .. }) | Stop::Capability(ty), _) => self.inside(&ty?, step)?,
            (Stop::Other(holder), _) => self.inside(&holder, step)?,
        })
    }

    fn inside(&self, holder: &Symbol, name: &str) -> Option<Stop<'a>> {
        let part = holder.parts.iter().find(|part| part.name == name)?.clone();
        // Unlike a schema, a data type tells where its properties are declared.
        let declared = part.type_name.as_ref().and_then(|name| self.type_called("data_types", name)).map(|ty| ty.parts);
        let fields = || part.schema.map(|schema| Symbol::fields(schema, &self.session.catalog).into());
        Some(Stop::Other(Symbol { parts: declared.or_else(fields).unwrap_or(part.parts.clone()), ..part }))
    }

    /// That of a node's requirement. What its first assignment says wins over its definition.
    fn relationship(&self, source: End<'a>, requirement: &str) -> Option<Stop<'a>> {
        let defined = part(source.ty.as_ref(), "requirements", requirement)?;
        let mut assignments = source.template.and_then(|it| it.get("requirements")).into_iter().flat_map(Node::items);
        let assigned = assignments.find_map(|item| item.get(requirement));
        let written = |key| assigned?.get(key).map(|it| it.get("type").unwrap_or(it)).map(text);

        let node = written("node").or(assigned.map(text).filter(|name| !name.is_empty()));
        let node = node.or(defined.type_name.as_deref()).unwrap_or_default();
        let target =
            self.template_named(node).unwrap_or(End { ty: self.type_called("node_types", node), template: None });
        let named = written("relationship")
            .and_then(|name| self.type_called("relationship_types", name).or_else(|| self.type_of_template(name)));
        let wanted = defined.parts.iter().find(|part| part.section == "capability").map(|part| part.name.as_str());
        let capability = written("capability").or(wanted).and_then(|name| {
            part(target.ty.as_ref(), "capabilities", name).or_else(|| self.type_called("capability_types", name))
        });
        let ty = named.or_else(|| part(Some(&defined), "relationship", "relationship"));
        Some(Stop::Relationship(Box::new(Link { ty, source, target, capability })))
    }

    fn template_named(&self, name: &str) -> Option<End<'a>> {
        let template = self.service().get("node_templates")?.get(name)?;
        Some(End { ty: self.type_of_template(name), template: Some(template) })
    }

    /// A definition has its type's own name, to which this file may have to add a prefix.
    fn type_called(&self, section: &str, name: &str) -> Option<Symbol> {
        let all = || self.index.types(self.file, section);
        let is_prefixed = |ty: &&Symbol| ty.name.strip_suffix(name).is_some_and(|prefix| prefix.ends_with(':'));
        all().find(|ty| ty.name == name).or_else(|| all().find(is_prefixed)).cloned()
    }
}

impl Stop<'_> {
    /// One whose ends are not known.
    fn lone_relationship(ty: Option<Symbol>) -> Self {
        Self::Relationship(Box::new(Link { ty, ..Link::default() }))
    }
}

fn part(holder: Option<&Symbol>, section: &str, name: &str) -> Option<Symbol> {
    holder?.parts.iter().find(|part| part.section == section && part.name == name).cloned()
}
