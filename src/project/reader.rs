//! Reads a `toscac.toml`, and reports all that is wrong with it, each at its place.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use glob::Pattern;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::config::{Listing, Project, Settings, Target, absolute};
use super::inputs::Input;
use crate::api::{self, Options};
use crate::diag::{Code, Diagnostic, did_you_mean, listed};
use crate::host::paths::{real_folder, work_tree};
use crate::host::{Given, Host};
use crate::limits::{Limit, Limits};
use crate::source::{FileId, Role, Sources, Span};
use crate::yaml::first_impostor;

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

type Key<'t> = Spanned<DeString<'t>>;
type Value<'t> = Spanned<DeValue<'t>>;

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
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
    let mut reader = Reader { file, text: &text, line_starts, spelt_folder, boundary, faults: Vec::new() };
    let (shared, listings, exclusions) = reader.document();
    if !reader.faults.is_empty() {
        reader.faults.sort_by_key(|fault| fault.span);
        return Err(publish(reader.faults));
    }
    let (listings, unmatched): (Vec<_>, Vec<_>) = listings.into_iter().unzip();
    let listings = listings.into_iter().zip::<Vec<_>>(publish(unmatched));
    let listings = listings.map(|((target, name, settings), unmatched)| Listing { target, name, settings, unmatched });
    Ok(Project { file: path.to_owned(), folder: folder.clone(), shared, listings: listings.collect(), exclusions })
}

/// Only the marked text of a line is quoted, as the rest may be a secret. Where none is marked, nothing is left.
fn without_empty_quote(mut fault: api::Diagnostic) -> api::Diagnostic {
    fault.place.excerpt.take_if(|excerpt| excerpt.marked.is_empty());
    fault
}

/// Whether `path`, or the folder from which its own references start, lies outside `boundary` once links are followed.
/// Of a path that does not exist, the part that does is judged.
pub fn leaves(boundary: &Path, path: &Path) -> bool {
    let path = Path::new(".").join(path);
    let is_outside = |path: &Path| {
        path.ancestors().find_map(|part| part.canonicalize().ok()).is_none_or(|real| !real.starts_with(boundary))
    };
    is_outside(&path) || !path.is_dir() && path.parent().is_some_and(is_outside)
}

/// An `[[entry]]`, and the error for the case that it matches nothing.
type Listed = ((Target, Option<String>, Settings), Diagnostic);

struct Reader<'r> {
    file: FileId,
    text: &'r str,
    line_starts: Vec<usize>,
    spelt_folder: &'r Path,
    boundary: Option<&'r Path>,
    faults: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn document(&mut self) -> (Settings, Vec<Listed>, Gitignore) {
        let table = DeTable::parse(self.text).map(Spanned::into_inner).unwrap_or_else(|error| {
            // The text at fault may be a secret that lacks its quotes, so none of it is marked.
            let start = error.span().map_or(0, |range| range.start);
            let advice = self.text.get(start..).and_then(|rest| first_impostor(rest.lines().next()?));
            self.fault(start..start, format!("this is not valid TOML: {}", error.message()), advice.map(str::to_owned));
            DeTable::new()
        });
        let listings = table.get("entry").map_or(&[][..], |value| self.items(value, "tables, each under `[[entry]]`"));
        let listings = listings.iter().filter_map(|value| self.listing(value)).collect();
        let exclusions = table.get("exclude").and_then(|value| self.exclusions(value));
        (self.settings(&table, TOP_KEYS), listings, exclusions.unwrap_or_else(Gitignore::empty))
    }

    fn exclusions(&mut self, value: &Value<'_>) -> Option<Gitignore> {
        let mut builder = GitignoreBuilder::new("");
        for item in self.items(value, "strings") {
            if let Some(Err(error)) = self.string(item).map(|line| builder.add_line(None, line)) {
                self.fault(item.span(), error.to_string(), None);
            }
        }
        builder.build().map_err(|error| self.fault(value.span(), error.to_string(), None)).ok()
    }

    fn listing(&mut self, value: &Value<'_>) -> Option<Listed> {
        let table = self.expect(value, "a table", DeValue::as_table)?;
        let (faults, settings) = (self.faults.len(), self.settings(table, ENTRY_KEYS));
        let name = table.get("name").and_then(|name| self.name(name));
        let Some(path) = table.get("path") else {
            // An unknown key may well be the misspelt `path`.
            if self.faults.len() == faults {
                self.fault(value.span(), "an entry needs a `path`".to_owned(), None);
            }
            return None;
        };
        let message = format!("`{}` matches no template or CSAR", self.string(path)?);
        let unmatched = Diagnostic::error(Code::BadConfig, self.span(path.span()), message)
            .help("a path starts from the folder of this file");
        Some(((self.target(path)?, name, settings), unmatched))
    }

    /// A name becomes part of a snapshot's file name.
    fn name(&mut self, value: &Value<'_>) -> Option<String> {
        let name = self.string(value)?;
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter)) {
            self.fault(value.span(), "an entry's name is made of letters, digits, `-`, `_` and `.`".to_owned(), None);
        }
        Some(name.to_owned())
    }

    fn target(&mut self, value: &Value<'_>) -> Option<Target> {
        let text = self.string(value)?;
        if !text.contains(['*', '?', '[']) || self.spelt_folder.join(text).exists() {
            return Some(Target::Path(absolute(&self.path(value)?)));
        }
        let glob = Pattern::new(text.trim_start_matches("./").trim_end_matches('/'));
        glob.map(Target::Glob).map_err(|it| self.fault(value.span(), format!("this is no glob: {}", it.msg), None)).ok()
    }

    /// Reads the [`SETTINGS`], and reports any key that is neither one of them nor among `others`.
    fn settings(&mut self, table: &DeTable<'_>, others: &[&str]) -> Settings {
        let mut settings = Settings::default();
        for (key, value) in table.iter().filter(|(key, _)| !others.contains(&key.get_ref().as_ref())) {
            match key.get_ref().as_ref() {
                "inputs" => {
                    let inputs = self.entries(value).into_iter();
                    settings.inputs = inputs
                        .map(|(name, it)| Input::new(name.get_ref(), self.span(name.span()), it.get_ref()))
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
            "secrets" => self.each(value, Self::string).fold(options, Options::secret),
            "allow" => self.each(value, Self::code).fold(options, Options::allow),
            "deny" => self.each(value, Self::code).fold(options, Options::deny),
            "root" => self.path(value).into_iter().fold(options, Options::root),
            "defaults" => options.defaults(self.boolean(value)),
            "complete" => options.complete(self.boolean(value)),
            "strict" => options.strict(self.boolean(value)),
            _ => self.entries(value).into_iter().fold(options, |options, pair| self.pair(key, pair, options)),
        }
    }

    /// One line of the table under `key`.
    fn pair(&mut self, key: &str, (name, value): (&Key<'_>, &Value<'_>), options: Options) -> Options {
        let text = name.get_ref().as_ref();
        match (key, value.get_ref()) {
            ("map-url", _) => self.path(value).into_iter().fold(options, |options, it| options.map_url(text, it)),
            ("substitute", DeValue::Boolean(true)) => options.substitute(text),
            ("substitute", _) => {
                self.path(value).into_iter().fold(options, |options, it| options.substitute_with(text, it))
            }
            _ => {
                self.known("limit", text, name.span(), Limit::ALL.iter().map(|limit| limit.name()));
                let number = self.expect(value, "a whole number that is not negative", |value| {
                    value.as_integer().and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok())
                });
                options.limit(text, number.unwrap_or_default())
            }
        }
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
        self.fault(key.span(), format!("there is no key `{name}` here"), Some(help));
    }

    fn code<'v>(&mut self, value: &'v Value<'_>) -> Option<&'v str> {
        let name = self.string(value)?;
        self.known("code", name, value.span(), Code::ALL.iter().map(|code| code.name()));
        Some(name)
    }

    fn known(&mut self, kind: &str, name: &str, at: Range<usize>, all: impl Iterator<Item = &'static str> + Clone) {
        if all.clone().all(|known| known != name) {
            self.fault(at, format!("no {kind} is named `{name}`"), did_you_mean(name, all));
        }
    }

    /// The path as it opens from the current folder. One that is missing fails only the runs that need it.
    fn path(&mut self, value: &Value<'_>) -> Option<PathBuf> {
        let text = self.string(value)?;
        let path = self.spelt_folder.join(text);
        let problem = match self.boundary {
            Some(boundary) if leaves(boundary, &path) => "leads out of the project",
            Some(_) if path.exists() && !path.is_file() && !path.is_dir() => "is not a regular file",
            _ => return Some(path),
        };
        let help = "give it as a flag or, if you trust this file, name the file with `--config`";
        self.fault(value.span(), format!("`{text}` {problem}"), Some(help.to_owned()));
        None
    }

    fn each<'v, 't, T>(
        &mut self,
        value: &'v Value<'t>,
        read: impl Fn(&mut Self, &'v Value<'t>) -> Option<T>,
    ) -> std::vec::IntoIter<T> {
        Vec::from_iter(self.items(value, "strings").iter().filter_map(|item| read(self, item))).into_iter()
    }

    fn items<'v, 't>(&mut self, value: &'v Value<'t>, of: &str) -> &'v [Value<'t>] {
        self.expect(value, &format!("an array of {of}"), DeValue::as_array).map_or(&[], |items| items)
    }

    fn entries<'v, 't>(&mut self, value: &'v Value<'t>) -> Vec<(&'v Key<'t>, &'v Value<'t>)> {
        self.expect(value, "a table", DeValue::as_table).into_iter().flatten().collect()
    }

    fn string<'v>(&mut self, value: &'v Value<'_>) -> Option<&'v str> {
        self.expect(value, "a string", DeValue::as_str)
    }

    fn boolean(&mut self, value: &Value<'_>) -> bool {
        self.expect(value, "`true` or `false`", DeValue::as_bool).unwrap_or_default()
    }

    fn expect<'v, 't, T>(
        &mut self,
        value: &'v Value<'t>,
        what: &str,
        read: impl FnOnce(&'v DeValue<'t>) -> Option<T>,
    ) -> Option<T> {
        read(value.get_ref()).or_else(|| {
            let start = value.span().start;
            self.fault(start..start, format!("this setting must be {what}"), None);
            None
        })
    }

    fn fault(&mut self, at: Range<usize>, message: String, help: Option<String>) {
        self.faults.push(Diagnostic::error(Code::BadConfig, self.span(at), message).help_if(help));
    }

    fn span(&self, bytes: Range<usize>) -> Span {
        let line = self.line_starts.partition_point(|start| *start <= bytes.start);
        let length = |range| self.text.get(range).map_or(0, |text: &str| text.chars().count() as u32);
        let column = length(self.line_starts[line - 1]..bytes.start) + 1;
        Span { file: self.file, line: line as u32, column, len: length(bytes) }
    }
}
