//! Declares what stands at the top level of every file.

use std::rc::Rc;

use super::{Names, Refinement, lookup};
use crate::base::diag::{Diagnostic, Leniency, Severity};
use crate::base::source::{FileId, Span};
use crate::front::tosca::files::is_built_in;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::FILE;
use crate::front::tosca::grammar::text;
use crate::syntax::grammar;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// Declares what all files hold. It reads no declaration's body.
pub fn declare_all<'d>(reader: &mut Reader<'d, '_>) -> Names<'d> {
    let mut names = Names::new(reader.files.has_gaps);
    for (&id, file) in &reader.files.all {
        let fields = Rc::new(grammar::read(&FILE, file.version, Span::start_of(id), file.document.root(), reader));
        let file_name = reader.session.sources.ir_name(id).to_owned();
        let is_apart = !is_built_in(id) && !reader.files.root_namespace.contains(&id);
        for category in Category::ALL {
            names.has_gaps |= fields.is_broken(category.section());
            for (key, body) in fields.entries(category.section()) {
                let name = reader.name(key);
                let yields = is_apart && reader.files.is_normative_name(&name) && names.reserve(name.clone());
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
