//! Declares what stands at the top level of every file.

use std::rc::Rc;

use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::source::{FileId, Span, without_password};
use crate::front::tosca::files::repository;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::tables::{FILE, REPOSITORY};
use crate::front::tosca::lowerer::Lowerer;
use crate::front::tosca::types::sweep;
use crate::front::tosca::{text, written};
use crate::ir::{Named, Repository};
use crate::syntax::grammar::{
    Fields, {self},
};
use crate::syntax::yaml::Node;

impl<'d> Lowerer<'d, '_> {
    /// Also checks all that an author declared, used or not.
    pub fn declare_all(&mut self) {
        for (&id, file) in &self.files.all {
            let fields = Rc::new(grammar::read(&FILE, file.version, Span::start_of(id), file.document.root(), self));
            let file_name = self.session.sources.ir_name(id).to_owned();
            let is_apart = !id.is_data() && !self.files.root_namespace.contains(&id);
            for category in Category::ALL {
                self.names.has_gaps |= fields.is_broken(category.section());
                for (key, body) in fields.entries(category.section()) {
                    let name = self.name(key);
                    let yields = is_apart && self.files.is_normative_name(&name) && self.names.reserve(name.clone());
                    self.names.declare(category, key, body, &file_name);
                    if yields {
                        self.names.free(name);
                    }
                }
            }
            self.check_header(id, &fields);
            self.roots.insert(id, fields);
        }
        let refinements = self.declare_service_functions();
        sweep::check_declarations(self);
        for (id, key, body) in refinements {
            self.refine_function(id, key, body);
        }
        self.check_defaults();
    }

    fn check_header(&mut self, file: FileId, fields: &Fields<'d>) {
        self.metadata(fields.get("metadata"));
        let version = fields.get("metadata").and_then(|metadata| metadata.get("template_version"));
        self.check_version(version.filter(|&version| !self.is_2_0(version)), Severity::Lenient);
        if let Some(((profile, _), (service, _))) = fields.entry("profile").zip(fields.entry("service_template")) {
            self.report(
                Diagnostic::lenient(
                    Code::MisplacedKeyname,
                    service.span(),
                    "a profile cannot have a `service_template`",
                )
                .label(profile.span(), "this makes the file a profile")
                .help("move the service to a file that imports the profile"),
            );
        }
        if let Some(definitions) = fields.get("dsl_definitions").filter(|&definitions| self.is_2_0(definitions)) {
            self.check_anchors(file, definitions);
        }
    }

    /// TOSCA 2.0 §6.3. A node's span starts at its anchor.
    fn check_anchors(&mut self, file: FileId, definitions: Node<'d>) {
        let source = self.session.sources.text(file);
        let lines: Vec<_> = source.lines().collect();
        for (key, body) in definitions.entries() {
            let Span { line, column, .. } = body.span();
            let first = lines.get(line as usize - 1).and_then(|line| line.chars().nth(column as usize - 1));
            if !matches!(first, Some('&' | '!')) {
                let message = format!("`{}` has no anchor, so nothing can use it", text(key));
                let unusable = Diagnostic::lenient(Code::WrongShape, key.span(), message);
                self.report(unusable.help(format!("write `{0}: &{0}`", text(key))));
            }
        }
    }

    /// Those of all files.
    pub fn repositories(&mut self) -> Named<Repository> {
        let mut all = Named::default();
        for id in self.names.ids() {
            if let (Category::Repository, Some((key, body))) = (self.names[id].category, self.names[id].source) {
                all.insert(self.names[id].name.clone(), self.repository(key, body));
            }
        }
        all
    }

    pub fn repository(&mut self, key: Node<'d>, body: Node<'d>) -> Repository {
        let fields = self.read_or_short(&REPOSITORY, "url", key, body);
        Repository {
            url: without_password(&fields.text("url").unwrap_or_default()).into(),
            description: fields.text("description"),
            metadata: self.metadata(fields.get("metadata")),
            credential: fields.get("credential").map(if self.reveals { written } else { repository::without_secrets }),
        }
    }
}
