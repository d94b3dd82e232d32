//! What may stand where a scalar does. Completion offers all of it; hover and definition pick the one that is written.

use super::query::{Query, Typing, declarations};
use super::spot::{Level, Step};
use crate::base::value::{Kind, SchemaId};
use crate::base::versions::hot::SPELLINGS;
use crate::front::{hot, tosca};
use crate::ir::VERSION_KEYS;
use crate::session::Symbol;
use crate::syntax::grammar::Shape;
use crate::syntax::yaml::Node;

/// The sections of the symbols that no template declares.
pub const KEYNAMES: &str = "keynames";
pub const FUNCTIONS: &str = "functions";
pub const WORDS: &str = "words";

/// Each section of types, and the other keynames under which a `type` is one of them.
const TYPED: &[(&str, &[&str])] = &[
    (Symbol::RESOURCE_TYPES, &["resources"]),
    ("node_types", &["node_templates"]),
    ("relationship_types", &["relationship_templates", "relationship"]),
    ("capability_types", &["capabilities"]),
    ("interface_types", &["interfaces"]),
    ("artifact_types", &["artifacts", "primary", "dependencies"]),
    ("group_types", &["groups"]),
    ("policy_types", &["policies"]),
    (
        "data_types",
        &["properties", "attributes", "inputs", "outputs", "entry_schema", "key_schema", "arguments", "result"],
    ),
];

pub fn types_under(keyname: &str) -> &'static str {
    TYPED.iter().find(|(section, others)| *section == keyname || others.contains(&keyname)).map_or("", |row| row.0)
}

pub fn words<'w>(all: impl IntoIterator<Item = &'w str>) -> Vec<Symbol> {
    all.into_iter().map(|word| Symbol::new(WORDS, word)).collect()
}

pub fn parts(owner: Option<Symbol>, sections: &[&str]) -> Vec<Symbol> {
    let all = owner.iter().flat_map(|owner| owner.parts.iter());
    all.filter(|part| sections.contains(&part.section)).cloned().collect()
}

impl Query<'_> {
    /// What the scalar stands for.
    pub fn meaning(&self) -> Option<Symbol> {
        let choices = if self.word.entry.is_some() { self.keys() } else { self.values() };
        choices.into_iter().find(|symbol| symbol.name == self.word.text())
    }

    /// The keys of the map that the way leads to.
    pub fn keys(&self) -> Vec<Symbol> {
        let keynames = self.spot.keynames.iter().map(|(name, shape)| Symbol {
            description: Some(format!("takes {}", shape.described()).into()),
            ..Symbol::new(KEYNAMES, name)
        });
        let is_top = self.spot.rest.iter().all(|step| step.key.is_none());
        let named = match (self.typing, &self.spot.trail()[..]) {
            (Typing::Unknown, _) if self.word.steps.is_empty() => {
                VERSION_KEYS.iter().map(|(key, _)| Symbol::new(KEYNAMES, key)).collect()
            }
            (Typing::Environment, ["parameters" | "parameter_defaults" | "parameter_merge_strategies"]) if is_top => {
                self.all_parameters()
            }
            (Typing::Environment, ["resource_registry"]) if is_top => self.types(Symbol::RESOURCE_TYPES),
            (Typing::Tosca(version), [.., "interfaces"]) if !self.spot.keynames.is_empty() => {
                let owner = if version < tosca::Version::V1_3 { self.owner() } else { None };
                parts(owner, &["operations"])
            }
            _ if let Some((member, [])) = self.member() => parts(Some(member), &["properties"]),
            (_, [.., section]) if self.spot.keynames.is_empty() && is_top => parts(self.owner(), &[section]),
            _ => self.expected().map(|schema| Symbol::fields(schema, &self.session.catalog)).unwrap_or_default(),
        };
        keynames.chain(named).chain(self.call_keys()).collect()
    }

    /// The scalars that may stand at the end of the way.
    pub fn values(&self) -> Vec<Symbol> {
        if let Some(arguments) = self.arguments().or_else(|| self.in_mapping()) {
            return arguments;
        }
        match (self.expected(), self.spot.shape) {
            _ if matches!(self.in_member_definition(), Some((_, [Step { key: Some("type"), .. }]))) => {
                self.types(Symbol::RESOURCE_TYPES)
            }
            (Some(schema), _) => self.allowed_by(schema),
            _ if self.spot.rest.iter().any(|step| step.key.is_some()) => Vec::new(),
            (None, Some(Shape::Boolean)) => words(["true", "false"]),
            (None, _) => self.names(),
        }
    }

    fn names(&self) -> Vec<Symbol> {
        let in_service = self.spot.levels.first().is_some_and(|level| level.keyname.ends_with("_template"));
        let nodes = || self.declared(&["node_templates"]);
        match &self.spot.trail()[..] {
            ["tosca_definitions_version"] => words(tosca::Version::ALL.map(tosca::Version::name)),
            ["heat_template_version"] => words(SPELLINGS.iter().flat_map(|(_, all)| all.iter().copied())),
            ["imports", "profile"] => words(tosca::profile_names(self.session).iter().map(|name| name.as_str())),
            ["parameters", "type"] => words(hot::PARAMETER_TYPES.map(|(name, _)| name)),
            ["parameter_groups", "parameters"] => self.declared(&["parameters"]),
            ["resources", "depends_on"] => self.declared(&["resources"]),
            ["resources" | "outputs", "condition"] => self.declared(&["conditions"]),
            [.., "custom_constraint"] => words(hot::custom_constraints()),
            [.., holder, "type" | "derived_from"] => self.types(types_under(holder)),
            [.., "entry_schema" | "key_schema"] => self.types("data_types"),
            [.., "relationship"] => {
                [self.declared(&["relationship_templates"]), self.types("relationship_types")].concat()
            }
            [.., "requirements"] if self.spot.keynames.is_empty() => Vec::new(),
            [.., "requirements"] if in_service => nodes(),
            [.., "node"] if in_service => [nodes(), self.types("node_types")].concat(),
            [.., "members"] if in_service => nodes(),
            [.., "targets" | "target"] if in_service => self.declared(&["node_templates", "groups"]),
            [.., "node_templates", "copy"] => nodes(),
            [.., "relationship_templates", "copy"] => self.declared(&["relationship_templates"]),
            [.., "steps", "on_success" | "on_failure"] => self.declared_around("workflows", "steps"),
            [.., "capabilities"] if in_service || self.spot.keynames.is_empty() => Vec::new(),
            [.., "requirements" | "capabilities" | "capability" | "valid_target_types" | "valid_capability_types"] => {
                self.types("capability_types")
            }
            [.., "node" | "node_type" | "members" | "targets"]
            | [.., "valid_source_types" | "valid_source_node_types" | "valid_target_node_types"] => {
                self.types("node_types")
            }
            [.., "valid_relationship_types"] => self.types("relationship_types"),
            [.., "repository"] => self.types("repositories"),
            _ => Vec::new(),
        }
    }

    /// What the entity around the scalar that stands under `keyname` declares.
    pub fn declared_around(&self, keyname: &str, section: &'static str) -> Vec<Symbol> {
        let holder = self.spot.levels.iter().find(|level| level.keyname == keyname).and_then(|level| level.body);
        holder.map(|holder| declarations(holder, section)).unwrap_or_default()
    }

    /// What describes the innermost entity on the way: its type, or its definition in the type around it.
    fn owner(&self) -> Option<Symbol> {
        self.spot.levels.iter().filter(|level| level.body.is_some()).fold(None, |outer, level| {
            let is_defined = |part: &&Symbol| part.section == level.keyname && part.name == level.name;
            let defined = outer.as_ref().and_then(|outer: &Symbol| outer.parts.iter().find(is_defined));
            self.type_of(level).filter(|it| defined.is_none() || !it.parts.is_empty()).or(defined.cloned())
        })
    }

    /// The type that an entity is or has.
    pub fn type_of(&self, level: &Level<'_>) -> Option<Symbol> {
        match types_under(level.keyname) {
            section if section == level.keyname => self.types(section).into_iter().find(|it| it.name == level.name),
            _ if level.keyname == "substitution_mappings" => {
                self.type_named("node_types", level.body?.get("node_type")?)
            }
            section => self.type_named(section, level.body?.get("type")?),
        }
    }

    /// The definition of a group's member, if the way leads into one, and the steps below it.
    fn in_member_definition(&self) -> Option<(Node<'_>, &[Step<'_>])> {
        match (&self.spot.trail()[..], self.spot.rest) {
            (["resources", "properties"], [Step { key: Some("resource_def" | "resource"), to, .. }, below @ ..]) => {
                Some((*to, below))
            }
            _ => None,
        }
    }

    /// The type of a group's member, if the way leads into that member's properties, and the steps below them.
    fn member(&self) -> Option<(Symbol, &[Step<'_>])> {
        let (definition, [Step { key: Some("properties"), .. }, below @ ..]) = self.in_member_definition()? else {
            return None;
        };
        Some((self.type_named(Symbol::RESOURCE_TYPES, definition.get("type")?)?, below))
    }

    /// The schema of the value at the end of the way.
    fn expected(&self) -> Option<SchemaId> {
        let (level, catalog) = (self.spot.levels.last()?, &self.session.catalog);
        let (owner, steps) = self.member().map_or((self.owner(), self.spot.rest), |(it, steps)| (Some(it), steps));
        let [first, below @ ..] = steps else { return None };
        let named =
            |all: Vec<Symbol>, step: &Step<'_>| all.into_iter().find(|it| Some(it.name.as_str()) == step.key)?.schema;
        below.iter().try_fold(named(parts(owner, &[level.keyname]), first)?, |schema, step| {
            named(Symbol::fields(schema, catalog), step).or(catalog.schema(schema).entry)
        })
    }

    fn allowed_by(&self, schema: SchemaId) -> Vec<Symbol> {
        let schema = self.session.catalog.schema(schema);
        if schema.kind == Kind::Boolean {
            return words(["true", "false"]);
        }
        let tests = schema.rules.iter().filter_map(|rule| rule.test.as_call());
        let lists = tests.filter(|test| matches!(test.op.name(), "allowed_values" | "valid_values"));
        let allowed = lists.filter_map(|test| test.args.last()?.as_const()?.as_list()).next_back().unwrap_or_default();
        allowed.iter().map(|value| Symbol::new(WORDS, &value.to_string())).collect()
    }

    /// The type of the members of the group with that name.
    pub fn type_of_members(&self, name: &str) -> Option<Symbol> {
        let properties = self.root.get("resources")?.get(name)?.get("properties")?;
        let definition = properties.get("resource_def").or(properties.get("resource"))?;
        self.type_named(Symbol::RESOURCE_TYPES, definition.get("type")?)
    }

    /// The type of the template or resource of that name.
    pub fn type_of_template(&self, name: &str) -> Option<Symbol> {
        let sections = ["resources", "node_templates", "relationship_templates", "groups"];
        sections.into_iter().find_map(|keyname| {
            let body = self.service().get(keyname)?.get(name)?;
            self.type_of(&Level { keyname, name, body: Some(body) })
        })
    }
}
