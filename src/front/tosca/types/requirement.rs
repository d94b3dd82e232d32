//! What a node type says of a requirement (TOSCA 1.3 §3.7.3, 2.0 §8.4).

use std::rc::Rc;

use super::Type;
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::value::{Text, Value};
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::details::{COMMON, details};
use crate::front::tosca::grammar::tables::definitions::{RELATIONSHIP, REQUIREMENT};
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::front::tosca::{text, written};
use crate::syntax::yaml::Node;

/// The capability that a requirement asks of its target.
#[derive(Clone, Default)]
pub enum Wanted {
    #[default]
    Any,
    Type(Id),
    Name(Text),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CountRange {
    pub lower: u64,
    /// `u64::MAX` for `UNBOUNDED`.
    pub upper: u64,
}

impl CountRange {
    pub const ANY: Self = Self { lower: 0, upper: u64::MAX };
}

#[derive(Clone)]
pub struct RequirementDefinition<'d> {
    pub key: Node<'d>,
    pub capability: Wanted,
    pub node: Option<Id>,
    pub relationship: Option<Rc<Type<'d>>>,
    /// Its own and those it inherits, all of which must hold.
    pub filters: Vec<Node<'d>>,
    pub range: CountRange,
    pub details: Option<Value>,
}

impl<'d> RequirementDefinition<'d> {
    /// One that asks nothing.
    pub fn open(key: Node<'d>) -> Self {
        Self {
            key,
            capability: Wanted::Any,
            node: None,
            relationship: None,
            filters: Vec::new(),
            range: CountRange::ANY,
            details: None,
        }
    }
}

impl<'d> Lowerer<'d, '_> {
    pub fn define_requirement(
        &mut self,
        inherited: Option<&Rc<RequirementDefinition<'d>>>,
        key: Node<'d>,
        body: Node<'d>,
        has_gaps: bool,
    ) -> RequirementDefinition<'d> {
        let fields = self.read_or_short(&REQUIREMENT, "capability", key, body);
        let mut definition =
            inherited.map_or_else(|| RequirementDefinition::open(key), |it| RequirementDefinition::clone(it));
        definition.key = key;
        definition.details = details(definition.details.as_ref(), &fields, COMMON);
        // Types for 1.x, the normative ones too, redefine requirements freely.
        let narrowed = inherited.filter(|_| self.is_2_0(key));
        if let Some(name) = fields.get("node") {
            definition.node = self.resolve_type(Category::Node, name);
            self.check_narrows(definition.node, narrowed.and_then(|it| it.node), name, Severity::Error);
        }
        match fields.get("capability") {
            Some(name) => {
                definition.capability = self.wanted_capability(name, definition.node);
                if let Some(inherited) = narrowed {
                    self.check_wanted_narrows(&definition.capability, &inherited.capability, name, Severity::Error);
                }
            }
            None if inherited.is_some() || has_gaps || fields.is_broken("capability") => {}
            None => self.report_missing(&REQUIREMENT, "capability", key, self.lenient_in_1_x(key)),
        }
        if let Some((owner, body)) = fields.entry("relationship") {
            definition.relationship = Some(self.define_relationship(definition.relationship.as_ref(), owner, body));
        }
        if let Some(filter) = fields.get("node_filter") {
            self.filter(filter, "TARGET", None);
            definition.filters.push(filter);
        }
        match fields.get("occurrences").or(fields.get("count_range")) {
            Some(range) => {
                definition.range = self.narrowed_range(range, narrowed.map(|it| it.range)).unwrap_or(definition.range)
            }
            None if inherited.is_some() || self.is_2_0(key) || fields.is_broken("occurrences") => {}
            None => definition.range = CountRange { lower: 1, upper: 1 },
        }
        definition
    }

    /// TOSCA 2.0 §8.4.1 and §8.5.2: a capability type may be narrowed, and a capability's name must stay.
    pub fn check_wanted_narrows(&mut self, wanted: &Wanted, defined: &Wanted, at: Node<'d>, severity: Severity) {
        match (wanted, defined) {
            (Wanted::Type(id), Wanted::Type(defined)) => self.check_narrows(Some(*id), Some(*defined), at, severity),
            (Wanted::Type(_) | Wanted::Name(_), Wanted::Name(defined)) if *defined != text(at) => {
                let message = format!("the definition asks for the capability `{defined}`, which cannot be changed");
                self.report(
                    Diagnostic::lenient(Code::BadRefinement, at.span(), message).help("leave `capability` out"),
                );
            }
            _ => {}
        }
    }

    /// TOSCA 2.0 §8.4. A type derived from the `node` may still have the capability, so this only warns.
    pub fn check_wanted_nodes(&mut self, node_type: Id) {
        let ty = self.flatten(node_type);
        for (key, _) in self.names[node_type].fields.clone().entries("requirements") {
            let Some(definition) = ty.requirements.get(&text(key)).filter(|_| self.is_2_0(key)) else { continue };
            let (Some(node), Wanted::Type(wanted)) = (definition.node, &definition.capability) else { continue };
            let node = self.flatten(node);
            if !node.is_broken && !node.capabilities.iter().any(|it| self.meets(&it, &definition.capability)) {
                let message = format!("`{}` has no capability of type `{}`", node.name, self.names[*wanted].name);
                let unfit = Diagnostic::warning(Code::UnfitTarget, key.span(), message);
                self.report(unfit.help("name a `node` that has the `capability`"));
            }
        }
    }

    /// A capability type, or else the name of a capability of the target's type.
    fn wanted_capability(&mut self, name: Node<'d>, node: Option<Id>) -> Wanted {
        if let Some(id) = self.find_type(Category::Capability, name) {
            return Wanted::Type(id);
        }
        // The target's type may be the one that is being flattened, so only its keynames are looked at.
        let declares = |id| self.names[id].fields.entries("capabilities").any(|(key, _)| text(key) == text(name));
        if node.is_some_and(|node| self.lineage(node).any(declares)) {
            return Wanted::Name(text(name));
        }
        self.report_undeclared(Category::Capability, name);
        Wanted::Any
    }

    fn define_relationship(
        &mut self,
        inherited: Option<&Rc<Type<'d>>>,
        owner: Node<'d>,
        body: Node<'d>,
    ) -> Rc<Type<'d>> {
        let fields = self.read_or_short(&RELATIONSHIP, "type", owner, body);
        if inherited.is_none() && fields.get("type").is_none() && !fields.is_broken("type") {
            self.report_missing(&RELATIONSHIP, "type", owner, Severity::Error);
        }
        let inherited = inherited.filter(|_| self.is_2_0(body) || fields.get("type").is_none());
        let mut relationship = self.retype(Category::Relationship, inherited, fields.get("type"));
        self.check_only_refines(&relationship, &fields);
        self.refine(&mut relationship, &fields);
        Rc::new(relationship)
    }

    fn narrowed_range(&mut self, node: Node<'d>, inherited: Option<CountRange>) -> Option<CountRange> {
        let range = self.count_range(node)?;
        if inherited.is_some_and(|outer| range.lower < outer.lower || range.upper > outer.upper) {
            let wider =
                Diagnostic::lenient(Code::BadRefinement, node.span(), "this range is wider than the inherited one");
            self.report(wider.help("a refinement may only narrow it"));
        }
        Some(range)
    }

    pub fn count_range(&mut self, node: Node<'d>) -> Option<CountRange> {
        let bound = |item| written(item).as_int().and_then(|bound| u64::try_from(bound).ok());
        let upper = |item| if text(item) == "UNBOUNDED" { Some(u64::MAX) } else { bound(item) };
        let bounds =
            if let [first, last] = node.items().collect::<Vec<_>>()[..] { bound(first).zip(upper(last)) } else { None };
        let range = bounds.filter(|(lower, upper)| lower <= upper).map(|(lower, upper)| CountRange { lower, upper });
        if range.is_none() {
            let message = "a count range is two integers from 0 up, the lower one first";
            self.report(
                Diagnostic::error(Code::WrongShape, node.span(), message)
                    .help("write it like `[1, 1]` or `[0, UNBOUNDED]`"),
            );
        }
        range
    }
}
