//! Reads a `toscac.toml`, and reports all that is wrong with it, each at its place.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use glob::Pattern;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::de::{DeTable, DeValue};

use super::config::{Listing, ListingIndex, Project, Settings, Target, absolute};
use super::inputs::Input;
use super::toml::{Key, Toml, Value};
use crate::api::{
    Options, {self},
};
use crate::base::diag::{Code, Diagnostic, did_you_mean, listed};
use crate::base::limits::{Limit, Limits};
use crate::base::source::{Role, Sources, Span};
use crate::host::paths::{leaves, real_folder, work_tree};
use crate::host::{Given, Host};

/// The keys that may stand both at the top and in an entry.
const SETTINGS: &[&str] = &[
    "environments",
    "inputs",
    "input-files",
    "secrets",
    "defaults",
    "complete",
    "include",
    "root",
    "map-url",
    "substitute",
    "resource-types",
    "strict",
    "allow",
    "deny",
    "limits",
];
const TOP_KEYS: &[&str] = &["entry", "exclude"];
const ENTRY_KEYS: &[&str] = &["path", "name"];
/// What only the person who runs the command may decide.
const FLAGS_ONLY: &[&str] = &["allow-network", "reveal"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The user named the file.
    Named,
    /// It came with the tree, so its paths must stay in its git work tree or, outside one, in its folder.
    Found,
}

pub fn read(path: &Path, trust: Trust) -> Result<Project, Vec<api::Diagnostic>> {
    let name = path.to_string_lossy();
    let unopenable = |reason: io::Error| {
        let message = api::Error::opening(path)(reason).to_string();
        vec![api::Diagnostic::about_file(Code::UnreadableFile, name.to_string(), message)]
    };
    let (mut host, limits) = (Host::detached(), Limits::default());
    let at = Given::on_disk(path.to_owned()).rereadable(&limits).and_then(|it| host.admit(&it)).map_err(unopenable)?;
    let spelt_folder = path.parent().unwrap_or(path);
    let folder = real_folder(spelt_folder).map_err(unopenable)?;
    let boundary = (trust == Trust::Found).then(|| work_tree(&folder).unwrap_or(&folder));
    if boundary.is_some_and(|boundary| leaves(boundary, path)) {
        return Err(unopenable(io::Error::other("it is a link that leads out of its project")));
    }

    let mut sources = Sources::new(&host, &limits);
    let loaded = sources.load(&at, Role::Data);
    let publish = |faults| api::publish(faults, &sources, &name).into_iter().map(without_empty_quote).collect();
    let file = loaded.map_err(|error| publish(vec![Diagnostic::unloadable(&error, Span::default())]))?;
    let text = sources.text(file);
    let mut reader = Reader { toml: Toml::new(file, &text), spelt_folder, boundary };
    let table = reader.toml.parse();
    let (listings, if_unmatched) = reader.listings(&table);
    let exclusions = table.get("exclude").and_then(|value| reader.exclusions(value)).unwrap_or_else(Gitignore::empty);
    let shared = reader.settings(&table, TOP_KEYS);
    reader.toml.finish().map_err(publish)?;
    let (index, if_unmatched) = (ListingIndex::of(&listings), publish(if_unmatched));
    Ok(Project { file: path.to_owned(), folder, shared, listings, index, if_unmatched, exclusions })
}

/// Only the marked text of a line is quoted, as the rest may be a secret. Where none is marked, nothing is left.
fn without_empty_quote(mut fault: api::Diagnostic) -> api::Diagnostic {
    fault.place.excerpt.take_if(|excerpt| excerpt.marked.is_empty());
    fault
}

struct Reader<'r> {
    toml: Toml<'r>,
    spelt_folder: &'r Path,
    boundary: Option<&'r Path>,
}

impl Reader<'_> {
    /// Each `[[entry]]`, and the error for the case that it matches nothing.
    fn listings(&mut self, top: &DeTable<'_>) -> (Vec<Listing>, Vec<Diagnostic>) {
        let tables = top.get("entry").map_or(&[][..], |value| self.toml.items(value, "tables, each under `[[entry]]`"));
        tables.iter().filter_map(|value| self.listing(value)).unzip()
    }

    fn exclusions(&mut self, value: &Value<'_>) -> Option<Gitignore> {
        let mut builder = GitignoreBuilder::new("");
        for item in self.toml.items(value, "strings") {
            if let Some(Err(error)) = self.toml.string(item).map(|line| builder.add_line(None, line)) {
                self.toml.fault(item.span(), error.to_string(), None);
            }
        }
        builder.build().map_err(|error| self.toml.fault(value.span(), error.to_string(), None)).ok()
    }

    fn listing(&mut self, value: &Value<'_>) -> Option<(Listing, Diagnostic)> {
        let table = self.toml.expect(value, "a table", DeValue::as_table)?;
        let (faults, settings) = (self.toml.fault_count(), self.settings(table, ENTRY_KEYS));
        let name = table.get("name").and_then(|name| self.name(name));
        let Some(path) = table.get("path") else {
            // An unknown key may well be the misspelt `path`.
            if self.toml.fault_count() == faults {
                self.toml.fault(value.span(), "an entry needs a `path`".to_owned(), None);
            }
            return None;
        };
        let message = format!("`{}` matches no template or CSAR", self.toml.string(path)?);
        let unmatched = Diagnostic::error(Code::BadConfig, self.toml.span(path.span()), message)
            .help("a path starts from the folder of this file");
        Some((Listing { target: self.target(path)?, name, settings }, unmatched))
    }

    /// A name becomes part of a snapshot's file name.
    fn name(&mut self, value: &Value<'_>) -> Option<String> {
        let name = self.toml.string(value)?;
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter)) {
            self.toml.fault(
                value.span(),
                "an entry's name is made of letters, digits, `-`, `_` and `.`".to_owned(),
                None,
            );
        }
        Some(name.to_owned())
    }

    fn target(&mut self, value: &Value<'_>) -> Option<Target> {
        let text = self.toml.string(value)?;
        if !text.contains(['*', '?', '[']) || self.spelt_folder.join(text).exists() {
            return Some(Target::Path(absolute(&self.path(value)?)));
        }
        let glob = Pattern::new(text.trim_start_matches("./").trim_end_matches('/'));
        glob.map(Target::Glob)
            .map_err(|it| self.toml.fault(value.span(), format!("this is no glob: {}", it.msg), None))
            .ok()
    }

    /// Reads the [`SETTINGS`], and reports any key that is neither one of them nor among `others`.
    fn settings(&mut self, table: &DeTable<'_>, others: &[&str]) -> Settings {
        let mut settings = Settings::default();
        for (key, value) in table.iter().filter(|(key, _)| !others.contains(&key.get_ref().as_ref())) {
            match key.get_ref().as_ref() {
                "inputs" => {
                    let inputs = self.toml.entries(value).into_iter();
                    settings.inputs = inputs
                        .map(|(name, it)| Input::new(name.get_ref(), self.toml.span(name.span()), it.get_ref()))
                        .collect();
                }
                name if SETTINGS.contains(&name) => settings.options = self.setting(name, value, settings.options),
                _ => self.unknown_key(key, others),
            }
        }
        settings
    }

    fn setting(&mut self, key: &str, value: &Value<'_>, options: Options) -> Options {
        match key {
            "environments" => self.each(value, Self::path).fold(options, Options::environment),
            "input-files" => self.each(value, Self::path).fold(options, Options::inputs),
            "resource-types" => self.each(value, Self::path).fold(options, Options::resource_types),
            "include" => self.each(value, Self::path).fold(options, Options::include),
            "secrets" => self.each(value, |reader, item| reader.toml.string(item)).fold(options, Options::secret),
            "allow" => self.each(value, Self::code).fold(options, Options::allow),
            "deny" => self.each(value, Self::code).fold(options, Options::deny),
            "root" => self.path(value).into_iter().fold(options, Options::root),
            "defaults" => options.defaults(self.toml.boolean(value)),
            "complete" => options.complete(self.toml.boolean(value)),
            "strict" => options.strict(self.toml.boolean(value)),
            "map-url" => self.table(value, options, Self::url_folder),
            "substitute" => self.table(value, options, Self::substitute),
            "limits" => self.table(value, options, Self::limit),
            _ => unreachable!("`{key}` is no setting"),
        }
    }

    fn table(
        &mut self,
        value: &Value<'_>,
        options: Options,
        add: fn(&mut Self, &Key<'_>, &Value<'_>, Options) -> Options,
    ) -> Options {
        self.toml.entries(value).into_iter().fold(options, |options, (key, value)| add(self, key, value, options))
    }

    fn url_folder(&mut self, prefix: &Key<'_>, folder: &Value<'_>, options: Options) -> Options {
        self.path(folder).into_iter().fold(options, |options, folder| options.map_url(&**prefix.get_ref(), folder))
    }

    fn substitute(&mut self, node: &Key<'_>, choice: &Value<'_>, options: Options) -> Options {
        let node = &**node.get_ref();
        match choice.get_ref() {
            DeValue::Boolean(true) => options.substitute(node),
            _ if self.toml.expect(choice, "a path or `true`", DeValue::as_str).is_none() => options,
            _ => self.path(choice).into_iter().fold(options, |options, file| options.substitute_with(node, file)),
        }
    }

    fn limit(&mut self, name: &Key<'_>, bound: &Value<'_>, options: Options) -> Options {
        self.known("limit", name.get_ref(), name.span(), Limit::ALL.iter().map(|limit| limit.name()));
        let bound = self.toml.expect(bound, "a whole number that is not negative", |value| {
            value.as_integer().and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok())
        });
        options.limit(&**name.get_ref(), bound.unwrap_or_default())
    }

    fn unknown_key(&mut self, key: &Key<'_>, others: &[&str]) {
        let name = key.get_ref().as_ref();
        let help = match name.replace('_', "-").as_str() {
            flag if FLAGS_ONLY.contains(&flag) => format!("only the flag `--{flag}` turns this on"),
            "entries" => "each entry is a table under `[[entry]]`".to_owned(),
            _ if TOP_KEYS.contains(&name) => "move it above the first table".to_owned(),
            _ if ENTRY_KEYS.contains(&name) => "move it under an `[[entry]]`".to_owned(),
            _ => did_you_mean(name, others.iter().chain(SETTINGS))
                .unwrap_or_else(|| format!("the keys are {}", listed(others.iter().chain(SETTINGS)))),
        };
        self.toml.fault(key.span(), format!("there is no key `{name}` here"), Some(help));
    }

    fn code<'v>(&mut self, value: &'v Value<'_>) -> Option<&'v str> {
        let name = self.toml.string(value)?;
        self.known("code", name, value.span(), Code::ALL.iter().map(|code| code.name()));
        Some(name)
    }

    fn known(&mut self, kind: &str, name: &str, at: Range<usize>, all: impl Iterator<Item = &'static str> + Clone) {
        if all.clone().all(|known| known != name) {
            self.toml.fault(at, format!("no {kind} is named `{name}`"), did_you_mean(name, all));
        }
    }

    /// The path as it opens from the current folder. One that is missing fails only the runs that need it.
    fn path(&mut self, value: &Value<'_>) -> Option<PathBuf> {
        let text = self.toml.string(value)?;
        let path = self.spelt_folder.join(text);
        let problem = match self.boundary {
            Some(boundary) if leaves(boundary, &path) => "leads out of the project",
            Some(_) if path.exists() && !path.is_file() && !path.is_dir() => "is not a regular file",
            _ => return Some(path),
        };
        let help = "give it as a flag or, if you trust this file, name the file with `--config`";
        self.toml.fault(value.span(), format!("`{text}` {problem}"), Some(help.to_owned()));
        None
    }

    fn each<'v, 't, T>(
        &mut self,
        value: &'v Value<'t>,
        read: impl Fn(&mut Self, &'v Value<'t>) -> Option<T>,
    ) -> std::vec::IntoIter<T> {
        Vec::from_iter(self.toml.items(value, "strings").iter().filter_map(|item| read(self, item))).into_iter()
    }
}
