//! Reads one item of `imports`, in any of its notations. It looks for no file.

use crate::base::diag::{Code, Diagnostic, Leniency};
use crate::base::source::{Span, is_url};
use crate::base::value::Text;
use crate::base::versions::tosca::Version;
use crate::front::tosca::dialects::Dialect;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::tables::IMPORT;
use crate::front::tosca::grammar::text;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// An import as it is written.
pub struct Wish {
    /// Its place in the list.
    pub position: usize,
    pub name: Text,
    pub at: Span,
    pub origin: Origin,
    pub prefix: Option<Text>,
    pub uri: Option<Text>,
}

pub enum Origin {
    Reference,
    Profile,
    /// With its name, and where that is written.
    Repository(Text, Span),
}

impl Wish {
    /// Nothing after a fault, which is reported.
    pub fn read(
        item: Node<'_>,
        position: usize,
        dialect: &Dialect,
        version: Version,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let body = without_name(item, version, found);
        let (fields, reference) = if body.text().is_some() && !body.is_null() {
            (Fields::default(), body)
        } else {
            let fields = dialect.read(&IMPORT, version, item.span(), body, |_| true, found);
            let reference = ["file", "url", "profile"].into_iter().find_map(|name| fields.get(name))?;
            (fields, reference)
        };
        let (name, has_url) = (text(reference), fields.get("url").is_some());
        let mut refuse = |at: Node<'_>, message| {
            let error = Diagnostic::error(Code::MisplacedKeyname, at.span(), message);
            found.push(error.help("keep only one of them"));
            None
        };
        let origin = match (fields.entry("profile"), fields.get("repository")) {
            (Some((key, _)), repository) if repository.is_some() || has_url => {
                return refuse(key, "an import of a profile takes no `url` and no `repository`");
            }
            (None, Some(repository)) if has_url && is_url(&name) && !name.starts_with("file:") => {
                return refuse(repository, "an import of a whole URL takes no `repository`");
            }
            (Some(_), _) => Origin::Profile,
            (None, Some(repository)) => Origin::Repository(text(repository), repository.span()),
            (None, None) => Origin::Reference,
        };
        let prefix = fields.text("namespace").or_else(|| fields.text("namespace_prefix"));
        Some(Self { position, name, at: reference.span(), origin, prefix, uri: fields.text("namespace_uri") })
    }
}

/// Up to 1.2, an import may stand under a name that nothing refers to.
fn without_name<'d>(item: Node<'d>, version: Version, found: &mut Vec<Diagnostic>) -> Node<'d> {
    let is_name =
        |key: Node<'_>| Feature::NamedImports.is_in(version) && IMPORT.rows.iter().all(|row| row.name != text(key));
    let Some((name, body)) = item.single().filter(|(key, _)| is_name(*key)) else { return item };
    let named = Diagnostic::lenient(Leniency::NamedImport, name.span(), "an import has no name in TOSCA 1.3");
    found.push(named.help("write the path alone, or under `file`"));
    body
}
