//! Finds the services that could stand in for each node, and lowers those that evaluation may come to choose.

pub mod demands;
mod mappings;
pub mod notations;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use self::demands::Demands;
use self::mappings::direct;
use crate::base::diag::{Code, Diagnostic, did_you_mean};
use crate::base::source::FileId;
use crate::base::value::Text;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::text;
use crate::front::tosca::names::Id;
use crate::front::tosca::service::{Service, service_of, unit};
use crate::front::tosca::types::values::scope::Scope;
use crate::front::tosca::types::{Types, definition};
use crate::ir::{Directive, Slot, Substitution, Unit};
use crate::session::{Expand, Session, Site};
use crate::syntax::yaml::Node;

/// The lowered candidates, by their files' names.
#[derive(Default)]
pub struct Substitutes(FxHashMap<Text, Arc<Unit>>);

impl Expand for Substitutes {
    fn unit(&mut self, _: &mut Session<'_>, file: &Text, _: Site<'_>) -> Arc<Unit> {
        self.0.get(file).cloned().unwrap_or_else(|| Arc::new(Unit { broken: true, ..Unit::default() }))
    }
}

/// What a service is lowered for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    TopLevel,
    Substitute,
}

/// A service that has `substitution_mappings`.
struct Offer<'d> {
    node_type: Option<Id>,
    /// The name and the body of its mappings.
    mappings: (Node<'d>, Node<'d>),
}

/// The offers of all files, and those of imported files by the type that they name.
#[derive(Default)]
struct Offers<'d> {
    by_file: FxHashMap<FileId, Offer<'d>>,
    by_type: FxHashMap<Id, Vec<FileId>>,
}

/// The entry's unit and all its possible substitutes. The first `imported` files are those that the entry reaches.
pub fn lower(types: &mut Types<'_, '_>, entry: FileId, imported: usize, demands: &Demands) -> (Unit, Substitutes) {
    let offers = offers_of(types, entry, imported, demands);
    let mut wanted = IndexSet::new();
    let unit = linked_unit(types, entry, Purpose::TopLevel, &offers, demands, &mut wanted);
    let mut substitutes = Substitutes::default();
    let mut next = 0;
    while let Some(&file) = wanted.get_index(next) {
        // Its faults count only if it is chosen.
        types.reader.withhold();
        let mut nested = linked_unit(types, file, Purpose::Substitute, &offers, &Demands::default(), &mut wanted);
        nested.faults = types.reader.take_withheld();
        substitutes.0.insert(types.reader.session.sources.ir_name(file).into(), Arc::new(nested));
        next += 1;
    }
    (unit, substitutes)
}

fn offers_of<'d>(types: &mut Types<'d, '_>, entry: FileId, imported: usize, demands: &Demands) -> Offers<'d> {
    let mut offers = Offers::default();
    for (index, &file) in types.reader.files.all.keys().enumerate() {
        let files = types.reader.files;
        if file == entry || file == FileId::ENTRY || files.parents.contains(&file) || files.all[&file].is_in_catalogue {
            continue;
        }
        let Some((key, service)) = service_of(&types.names.root(file)) else { continue };
        let Some(mappings) = service.entry("substitution_mappings") else {
            let message = "the service of an imported file adds no nodes";
            let help = "give it `substitution_mappings` to have it stand in for a node, or move its types to a file of their own";
            types.reader.report(Diagnostic::warning(Code::IgnoredService, key.span(), message).help(help));
            continue;
        };
        let node_type = mappings.1.get("node_type").and_then(|name| types.resolve(Category::Node, name));
        let is_imported = index < imported || demands.values().all(|demand| demand.file != Some(file));
        if let Some(id) = node_type
            && is_imported
        {
            offers.by_type.entry(id).or_default().push(file);
        }
        offers.by_file.insert(file, Offer { node_type, mappings });
    }
    offers
}

/// A file's unit, in which each node knows its candidates. Those of a node to substitute are added to `wanted`.
fn linked_unit<'d>(
    types: &mut Types<'d, '_>,
    file: FileId,
    purpose: Purpose,
    offers: &Offers<'d>,
    demands: &Demands,
    wanted: &mut IndexSet<FileId>,
) -> Unit {
    let (mut unit, service) = unit::lower(types, file, &Vec::from_iter(demands.keys()));
    if let Some((key, body)) = service.fields.entry("substitution_mappings") {
        unit.substitution_mappings =
            Some(Box::new(mappings::lower(types, &service, purpose, key, body, &mut unit.outputs)));
    }
    notations::spell_out(&mut unit, &types.reader.session.catalog);
    check_demands(types, &service, offers, demands);
    if purpose == Purpose::Substitute {
        direct::pass_mapped_properties(types, &service, &mut unit);
    }
    for (name, node) in &mut unit.nodes {
        let (template, demand) = (&service.nodes[name], demands.get(name));
        let chosen = demand.and_then(|demand| demand.file);
        let offered = template.ty.id.and_then(|id| offers.by_type.get(&id)).into_iter().flatten().copied();
        let candidates: Vec<_> =
            chosen.map_or_else(|| offered.filter(|&other| other != file).collect(), |file| vec![file]);
        let is_abstract = node.has_directive(Directive::Substitute);
        if template.ty.is_broken || candidates.is_empty() && !is_abstract {
            continue;
        }
        let mut substitution = Substitution { demanded: demand.is_some(), ..Substitution::default() };
        for candidate in candidates {
            let name = Text::from(types.reader.session.sources.ir_name(candidate));
            if let Some(offer) = offers.by_file.get(&candidate)
                && is_abstract
                && chosen.is_none()
            {
                add_filter(types, service.scope(), &mut substitution, &name, offer);
            }
            wanted.extend(is_abstract.then_some(candidate));
            substitution.candidates.push(name);
        }
        node.substitution = Some(Box::new(substitution));
    }
    definition::check_defaults(types, service.scope());
    types.finish_schemas();
    unit.checks = types.take_checks();
    unit
}

fn add_filter<'d>(
    types: &mut Types<'d, '_>,
    scope: Scope<'_, 'd>,
    substitution: &mut Substitution,
    file: &Text,
    offer: &Offer<'d>,
) {
    let (key, body) = offer.mappings;
    if let Some(test) = mappings::filter(types, scope, key, body) {
        substitution.filters.insert(file.clone(), Slot::untyped(test.expr, key.span()));
        substitution.demands.insert(file.clone(), test.demand.into());
    }
}

fn check_demands<'d>(types: &mut Types<'d, '_>, service: &Service<'d>, offers: &Offers<'d>, demands: &Demands) {
    for (name, demand) in demands {
        let Some(template) = service.nodes.get(name) else {
            let unknown =
                Diagnostic::error(Code::UnknownNode, demand.at, format!("no node template is named `{name}`"));
            types.reader.report(unknown.help_if(did_you_mean(name, service.nodes.keys())));
            continue;
        };
        let Some((file, id)) = demand.file.zip(template.ty.id) else { continue };
        let fits = |offer: &Offer<'_>| offer.node_type.is_none_or(|offered| types.names.derives(offered, id));
        if !offers.by_file.get(&file).is_some_and(fits) {
            let file = types.reader.session.sources.display_name(file);
            let message = format!("`{file}` cannot substitute `{}`", text(template.key));
            let help = format!("its `substitution_mappings` must name the node type `{}`", template.ty.name);
            types.reader.report(Diagnostic::error(Code::NoSubstitute, template.key.span(), message).help(help));
        }
    }
}
