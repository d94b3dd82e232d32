//! What the name of an artifact's file tells: where the file lies, its digest, and a type for its extension.

use rustc_hash::FxHashMap;

use super::Types;
use crate::base::diag::{Code, Diagnostic, Severity};
use crate::base::source::{Algorithm, FileId, LoadError, Location, Root, is_url};
use crate::base::value::Text;
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::category::Category;
use crate::front::tosca::grammar::feature::Feature;
use crate::front::tosca::grammar::{one_or_more, text};
use crate::front::tosca::names::Id;
use crate::session::Reference;
use crate::syntax::yaml::Node;

/// What is known of the files that artifacts name, so that each is read once.
#[derive(Default)]
pub struct ArtifactFiles {
    by_name: FxHashMap<(FileId, Text), Result<Found, LoadError>>,
    types_by_extension: FxHashMap<(FileId, Text), Option<Id>>,
    /// How often a file was asked for.
    pub asked: usize,
}

#[derive(Clone)]
pub struct Found {
    pub at: Location,
    pub path: Text,
    /// A folder has none.
    pub sha256: Option<Text>,
}

/// The first artifact type that lists the file's extension.
pub(super) fn type_by_extension<'d>(types: &mut Types<'d, '_>, file: Node<'d>) -> Option<Id> {
    let extension = Text::from(file.text()?.rsplit_once('.')?.1);
    let has_normative = types.reader.has(Feature::NormativeTypes, file);
    let lists_it = |&id: &Id| {
        let declared = &types.names[id];
        let extensions = declared.source.and_then(|(_, body)| body.get("file_ext"));
        declared.category == Category::Artifact
            && (has_normative || declared.is_authored())
            && declared.file() != types.reader.files.borrowed
            && one_or_more(extensions).any(|it| text(it) == extension)
    };
    let key = (file.span().file, extension.clone());
    *types.artifact_files.types_by_extension.entry(key).or_insert_with(|| types.names.ids().find(lists_it))
}

/// Text that is no path of a local file, such as a URL, a command or an image's name, is not missed.
pub(super) fn find<'d>(types: &mut Types<'d, '_>, file: Node<'d>) -> Option<Found> {
    types.artifact_files.asked += 1;
    let key = (file.span().file, text(file));
    if key.1.is_empty() || is_url(&key.1) && !key.1.starts_with("file:") {
        return None;
    }
    if !types.artifact_files.by_name.contains_key(&key) {
        let found = read_file(&mut types.reader, key.0, &key.1);
        types.artifact_files.by_name.insert(key.clone(), found);
    }
    let error = match &types.artifact_files.by_name[&key] {
        Ok(found) => {
            let at = file.span();
            types.reader.session.note(|| Reference::Artifact { at, name: key.1, found: found.at.clone() });
            return Some(found.clone());
        }
        Err(error) => error,
    };
    if key.1.contains(['.', '/']) && !key.1.contains([' ', '\n', ':']) {
        let unloadable = Diagnostic::unloadable(error, file.span());
        let missing = Diagnostic { severity: Severity::Warning, code: Code::MissingArtifact, ..unloadable };
        if types.usage.is_of_service {
            types.reader.session.note(|| Reference::MissingArtifact(missing.clone().into()));
        }
        types.reader.report(missing);
    }
    None
}

/// A path counts from the file that names it. Packages also count from their top, and from the entry.
fn read_file(reader: &mut Reader<'_, '_>, from: FileId, name: &str) -> Result<Found, LoadError> {
    let sources = &mut reader.session.sources;
    let at = sources.find_rooted(from, name).or_else(|error| {
        let from_top =
            sources.find_rooted(FileId::ENTRY, &format!("/{name}")).ok().filter(|at| at.root() == Some(Root::ENTRY));
        sources.find_rooted(FileId::ENTRY, name).ok().or(from_top).ok_or(error)
    })?;
    let sha256 = sources.digest(&at, Algorithm::Sha256).ok().map(Text::from);
    let entry = sources.location(FileId::ENTRY).filter(|entry| entry.root() == at.root());
    let path =
        entry.map_or_else(|| sources.ir_name_of(&at), |entry| at.url().unwrap_or_else(|| entry.folder().way_to(&at)));
    Ok(Found { at, path: path.into(), sha256 })
}
