//! Imports by `name:version`, of the file under `-I` that has this `template_name` and `template_version`.

use super::Files;
use super::import::Wish;
use super::profile::{self, Shelves};
use crate::base::diag::{Code, Diagnostic, Leniency, did_you_mean, listed};
use crate::base::limits::Limits;
use crate::base::value::Text;
use crate::session::Session;

const KEYS: [&str; 3] = ["metadata", "template_name", "template_version"];

/// Whether an import names an archive, and not a path or a URL.
pub fn is_named(reference: &str) -> bool {
    reference.split_once(':').is_some_and(|(name, _)| name != "file") && !reference.contains('/')
}

impl Files {
    pub(super) fn import_archive(&mut self, session: &mut Session<'_>, wish: Wish) {
        let (name, version) = wish.name.split_once(':').unwrap_or_default();
        let (name, version) = (name.trim(), version.trim());
        let built_in = self.dialect.types.archive;
        if built_in == Some((name, version)) {
            return;
        }
        let shelves = self.archives.get_or_insert_with(|| Shelves::search(session, "archives", identity));
        let found = shelves.find(session, &format!("{name}:{version}").into());
        if let (None, Some((_, own))) = (&found, built_in.filter(|(other, _)| *other == name)) {
            let message = format!("no file has the version `{version}` of `{name}`, so the built-in types are taken");
            let other = Diagnostic::lenient(Leniency::OtherArchiveVersion, wish.at, message);
            return self
                .report(session, vec![other.help(format!("write `{name}:{own}`, or give its folder with `-I`"))]);
        }
        let found = found.ok_or_else(|| {
            let may_advise = shelves.may_advise(session);
            let names = || may_advise.then(|| shelves.names()).into_iter().flatten();
            let versions = listed(names().filter_map(|it| it.strip_prefix(name)?.strip_prefix(':')));
            let known = names().map(Text::to_string).chain(built_in.map(|(name, it)| format!("{name}:{it}")));
            let message = format!("no file has the name `{name}` and the version `{version}`");
            Diagnostic::error(Code::UnreadableFile, wish.at, message)
                .help("name the folder that holds it with `-I DIR`")
                .help_if(did_you_mean(&wish.name, known))
                .help_if((!versions.is_empty()).then(|| format!("the folders of `-I` have it as {versions}")))
                .into()
        });
        self.open(session, wish, found, None);
    }
}

/// A file's `name:version`. If its layout allows, only the entries that hold those are parsed.
pub fn identity(content: &str, limits: &Limits) -> Option<Text> {
    let stated_in = |text: &str| {
        let document = profile::parsed(text, limits)?;
        let root = document.root();
        let get = |key| root.get("metadata").and_then(|metadata| metadata.get(key)).or(root.get(key))?.text();
        Some(format!("{}:{}", get("template_name")?, get("template_version")?).into())
    };
    content.contains("template_version").then_some(())?;
    let head = KEYS.map(|key| profile::entry_of(content, key).unwrap_or_default()).join("\n");
    stated_in(&head).or_else(|| stated_in(content))
}
