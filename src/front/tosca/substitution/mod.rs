//! Finds the services that could stand in for each node, and lowers those that evaluation may come to choose.

pub mod mappings;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::base::diag::{Code, Diagnostic, did_you_mean};
use crate::base::source::{FileId, Role, Span};
use crate::base::value::Text;
use crate::front::tosca::files::Files;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::names::Id;
use crate::front::tosca::service::{Service, service_of};
use crate::front::tosca::text;
use crate::ir::{Directive, Named, Slot, Substitution, Unit};
use crate::session::{Expand, Place, Request, Session};
use crate::syntax::yaml::Node;

/// The nodes that `--substitute` names.
pub type Demands = Named<Demand>;

pub struct Demand {
    /// The only candidate, if the flag names one.
    file: Option<FileId>,
    at: Span,
}

/// The lowered candidates, by their files' names.
#[derive(Default)]
pub struct Substitutes(FxHashMap<Text, Arc<Unit>>);

impl Expand for Substitutes {
    fn unit(&mut self, _: &mut Session<'_>, file: &Text, _: Place<'_>) -> Arc<Unit> {
        self.0.get(file).cloned().unwrap_or_else(|| Arc::new(Unit { broken: true, ..Unit::default() }))
    }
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

/// Loads the services that a CSAR offers without an import (TOSCA 2.0 §17.2.1).
pub fn add_other_definitions(session: &mut Session<'_>, files: &mut Files, request: &Request) {
    for location in &request.other_definitions {
        if let Some((file, document)) = session.open(location, Role::Template, Span::start_of(FileId::ENTRY)) {
            files.add(session, file, document);
        }
    }
}

/// Loads the files that the flags name. A flag whose file cannot be read is dropped, after its error.
pub fn demands(session: &mut Session<'_>, files: &mut Files, request: &Request) -> Demands {
    let demands = request.substitutes.iter().filter_map(|(node, location)| {
        let at = session.flag_span(&format!("--substitute {node}"));
        let Some(location) = location else { return Some((node.clone(), Demand { file: None, at })) };
        let (file, document) = session.open(location, Role::Template, at)?;
        files.add(session, file, document).then(|| (node.clone(), Demand { file: Some(file), at }))
    });
    demands.collect()
}

impl<'d> Lowerer<'d, '_> {
    /// The entry's unit and all its possible substitutes. The first `imported` files are those that the entry reaches.
    pub fn services(&mut self, entry: FileId, imported: usize, demands: &Demands) -> (Unit, Substitutes) {
        let offers = self.offers(entry, imported, demands);
        let mut wanted = IndexSet::new();
        let unit = self.linked_unit(entry, &offers, demands, &mut wanted);
        let mut substitutes = Substitutes::default();
        let mut next = 0;
        while let Some(&file) = wanted.get_index(next) {
            self.faults = Some(Vec::new());
            let mut nested = self.linked_unit(file, &offers, &Demands::default(), &mut wanted);
            nested.faults = self.faults.take().unwrap_or_default();
            substitutes.0.insert(self.session.sources.ir_name(file).into(), Arc::new(nested));
            next += 1;
        }
        (unit, substitutes)
    }

    fn offers(&mut self, entry: FileId, imported: usize, demands: &Demands) -> Offers<'d> {
        let mut offers = Offers::default();
        for (index, &file) in self.files.all.keys().enumerate().filter(|(_, file)| **file != entry) {
            let Some((key, service)) = service_of(&self.roots[&file]) else { continue };
            let Some(mappings) = service.entry("substitution_mappings") else {
                let message = "the service of an imported file adds no nodes";
                let help = "give it `substitution_mappings` to have it stand in for a node, or move its types to a file of their own";
                self.report(Diagnostic::warning(Code::IgnoredService, key.span(), message).help(help));
                continue;
            };
            let node_type = mappings.1.get("node_type").and_then(|name| self.resolve_type(Category::Node, name));
            let is_imported = index < imported || demands.values().all(|demand| demand.file != Some(file));
            if let Some(id) = node_type.filter(|_| is_imported) {
                offers.by_type.entry(id).or_default().push(file);
            }
            offers.by_file.insert(file, Offer { node_type, mappings });
        }
        offers
    }

    /// A file's unit, in which each node knows its candidates. Those of a node to substitute are added to `wanted`.
    fn linked_unit(
        &mut self,
        file: FileId,
        offers: &Offers<'d>,
        demands: &Demands,
        wanted: &mut IndexSet<FileId>,
    ) -> Unit {
        let (mut unit, service) = self.unit(file, demands);
        self.check_demands(&service, offers, demands);
        if self.faults.is_some() {
            self.pass_mapped_properties(&service, &mut unit);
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
                let name = Text::from(self.session.sources.ir_name(candidate));
                if let Some(offer) = offers.by_file.get(&candidate).filter(|_| is_abstract && chosen.is_none()) {
                    self.add_filter(&mut substitution, &name, offer);
                }
                wanted.extend(is_abstract.then_some(candidate));
                substitution.candidates.push(name);
            }
            node.substitution = Some(Box::new(substitution));
        }
        self.check_defaults();
        self.finish_schemas();
        unit.checks = std::mem::take(&mut self.checks);
        unit
    }

    fn add_filter(&mut self, substitution: &mut Substitution, file: &Text, offer: &Offer<'d>) {
        let (key, body) = offer.mappings;
        if let Some(test) = self.substitution_filter(key, body) {
            substitution.filters.insert(file.clone(), Slot::untyped(test.expr, key.span()));
            substitution.demands.insert(file.clone(), test.demand.into());
        }
    }

    fn check_demands(&mut self, service: &Service<'d>, offers: &Offers<'d>, demands: &Demands) {
        for (name, demand) in demands {
            let Some(template) = service.nodes.get(name) else {
                let unknown =
                    Diagnostic::error(Code::UnknownNode, demand.at, format!("no node template is named `{name}`"));
                self.report(unknown.help_if(did_you_mean(name, service.nodes.keys())));
                continue;
            };
            let Some((file, id)) = demand.file.zip(template.ty.id) else { continue };
            let fits = |offer: &Offer<'_>| offer.node_type.is_none_or(|offered| self.derives(offered, id));
            if !offers.by_file.get(&file).is_some_and(fits) {
                let file = self.session.sources.display_name(file);
                let message = format!("`{file}` cannot substitute `{}`", text(template.key));
                let help = format!("its `substitution_mappings` must name the node type `{}`", template.ty.name);
                self.report(Diagnostic::error(Code::NoSubstitute, template.key.span(), message).help(help));
            }
        }
    }
}
