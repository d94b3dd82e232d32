//! Declares what stands at the top level of every file.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Names, Refinement, lookup};
use crate::base::diag::{Diagnostic, Habit, Leniency, Severity};
use crate::base::source::{FileId, Span};
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::FILE;
use crate::front::tosca::grammar::text;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// Declares what all files hold. It reads no declaration's body.
pub fn declare_all<'d>(reader: &mut Reader<'d, '_>) -> Names<'d> {
    let mut names = Names::new(reader.files.has_gaps);
    let outranked = outranked_versions(reader);
    for (&id, file) in &reader.files.all {
        let (start, root) = (Span::start_of(id), file.document.root());
        let fields = Rc::new(reader.files.dialect.read(&FILE, file.version, start, root, |_| true, reader));
        let file_name = reader.session.sources.ir_name(id).to_owned();
        let is_apart = !is_built_in(id) && !reader.files.root_namespace.contains(&id);
        for category in Category::ALL {
            names.has_gaps |= fields.is_broken(category.section());
            for (key, body) in fields.entries(category.section()) {
                let name = reader.name(key);
                let is_second = is_apart && reader.files.is_normative_name(&name) || outranked.contains(&key.span());
                let yields = is_second && names.reserve(name.clone());
                names.declare(category, key, body, &file_name);
                if yields {
                    names.free(name);
                }
            }
        }
        check_header(reader, id, &fields);
        names.roots.insert(id, fields);
    }
    declare_service_functions(reader, &mut names);
    names
}

/// The types that leave their plain name to another version, for which the entry's nodes or policies ask.
fn outranked_versions(reader: &Reader<'_, '_>) -> FxHashSet<Span> {
    let entry = reader.files.all[&FileId::ENTRY].document.root();
    let Some(service) = entry.get("topology_template").filter(|_| reader.follows(Habit::VersionedTypes)) else {
        return FxHashSet::default();
    };
    let sections = ["node_templates", "policies"].into_iter().filter_map(|section| service.get(section));
    let templates = sections.flat_map(|all| all.entries().chain(all.items().filter_map(Node::single)));
    let asked = templates.filter_map(|(_, body)| Some((body.get("type")?.text()?, body.get("type_version")?.text()?)));
    let asked = FxHashMap::from_iter(asked);
    let roots = reader.files.all.values().map(|file| file.document.root());
    let types = roots.flat_map(|root| ["node_types", "policy_types"].map(|section| root.get(section))).flatten();
    let (chosen, others): (Vec<_>, Vec<_>) = (types.flat_map(Node::entries))
        .filter(|(key, _)| asked.contains_key(&text(*key)))
        .partition(|(key, body)| body.get("version").and_then(Node::text) == asked.get(&text(*key)).copied());
    let chosen = FxHashSet::from_iter(chosen.into_iter().map(|(key, _)| text(key)));
    others.into_iter().filter(|(key, _)| chosen.contains(&text(*key))).map(|(key, _)| key.span()).collect()
}

fn check_header<'d>(reader: &mut Reader<'d, '_>, file: FileId, fields: &Fields<'d>) {
    reader.metadata(fields.get("metadata"));
    let version = fields.get("metadata").and_then(|metadata| metadata.get("template_version"));
    reader.check_version(version, Severity::Lenient(Leniency::MalformedTemplateVersion));
    if let Some(((profile, _), (service, _))) = fields.entry("profile").zip(fields.entry("service_template")) {
        reader.report(
            Diagnostic::lenient(
                Leniency::ServiceInProfile,
                service.span(),
                "a profile cannot have a `service_template`",
            )
            .label(profile.span(), "this makes the file a profile")
            .help("move the service to a file that imports the profile"),
        );
    }
    if let Some(definitions) = fields.get("dsl_definitions")
        && !reader.forgives(Leniency::UnanchoredDefinition, definitions)
    {
        check_anchors(reader, file, definitions);
    }
}

/// TOSCA 2.0 §6.3. A node's span starts at its anchor.
fn check_anchors<'d>(reader: &mut Reader<'d, '_>, file: FileId, definitions: Node<'d>) {
    let source = reader.session.sources.text(file);
    let lines: Vec<_> = source.lines().collect();
    for (key, body) in definitions.entries() {
        let Span { line, column, .. } = body.span();
        let first = lines.get(line as usize - 1).and_then(|line| line.chars().nth(column as usize - 1));
        if !matches!(first, Some('&' | '!')) {
            let message = format!("`{}` has no anchor, so nothing can use it", text(key));
            let unusable = Diagnostic::lenient(Leniency::UnanchoredDefinition, key.span(), message);
            reader.report(unusable.help(format!("write `{0}: &{0}`", text(key))));
        }
    }
}

/// Declares the functions that services define. One whose name is known refines that function instead.
fn declare_service_functions<'d>(reader: &mut Reader<'d, '_>, names: &mut Names<'d>) {
    for &file in reader.files.all.keys() {
        let section = names.roots[&file].get("service_template").and_then(|service| service.get("functions"));
        for (key, body) in section.into_iter().flat_map(Node::entries) {
            let name = reader.name(key);
            match lookup::imported(reader, names, Category::Function, &name, key) {
                Some(function) => names.refinements.push(Refinement { function, key, body }),
                None => names.declare(Category::Function, key, body, reader.session.sources.ir_name(file)),
            }
        }
    }
}
