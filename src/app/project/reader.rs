//! Reads a `toscac.toml`, and reports all that is wrong with it, each at its place.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{io, slice, vec};

use glob::Pattern;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::de::{DeTable, DeValue};

use super::config::{Layer, Listing, ListingIndex, Project, Target, absolute};
use super::inputs::Input;
use super::toml::{Key, Toml, Value};
use crate::api::settings::{Form, SETTINGS, Setting};
use crate::api::{self, Source};
use crate::base::diag::{Code, Codes, Diagnostic, did_you_mean, listed};
use crate::base::limits::{Limit, Limits};
use crate::base::source::{Role, Sources, Span};
use crate::base::versions::tosca::DIALECTS;
use crate::host::paths::{leaves, real_folder, work_tree};
use crate::host::{Given, Host};

const TOP_KEYS: &[&str] = &["entry", "exclude"];
const ENTRY_KEYS: &[&str] = &["path", "name"];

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

/// Whether it is a switch that only the person who runs the command may turn on.
fn is_only_a_flag(name: &str) -> bool {
    SETTINGS.iter().any(|it| it.flag.long == name && it.key.is_none() && matches!(it.form, Form::Switch(_)))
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
    fn settings(&mut self, table: &DeTable<'_>, others: &[&str]) -> Layer {
        let mut layer = Layer::default();
        for (key, value) in table.iter().filter(|(key, _)| !others.contains(&key.get_ref().as_ref())) {
            match SETTINGS.iter().find(|setting| setting.key == Some(key.get_ref())) {
                Some(setting) => self.setting(setting, value, &mut layer),
                None => self.unknown_key(key, others),
            }
        }
        layer
    }

    fn setting(&mut self, setting: &Setting, value: &Value<'_>, Layer { options, inputs }: &mut Layer) {
        match setting.form {
            Form::Switch(put) => put(options, self.toml.boolean(value)),
            Form::Text(put) => self.each(setting, value, Self::text).for_each(|text| put(options, text)),
            Form::Code(put) => self.each(setting, value, Self::code).for_each(|code| put(options, code)),
            Form::Dialect(put) => self.each(setting, value, Self::dialect).for_each(|name| put(options, name)),
            Form::File(put) => self.each(setting, value, Self::path).for_each(|file| put(options, file.into())),
            Form::Folder(put) => self.each(setting, value, Self::path).for_each(|folder| put(options, folder)),
            Form::Input(_) => inputs.extend(self.table(value, Self::input).map(|(_, input)| input)),
            Form::Limit(put) => self.table(value, Self::limit).for_each(|entry| put(options, entry)),
            Form::NameAndFolder(put) => {
                self.table(value, |reader, _, folder| reader.path(folder)).for_each(|entry| put(options, entry));
            }
            Form::NameAndMaybeFile(put) => {
                self.table(value, |reader, _, file| reader.file_or_true(file)).for_each(|entry| put(options, entry));
            }
        }
    }

    /// The items of an array or, for a setting that keeps only one, the value itself.
    fn each<T>(
        &mut self,
        setting: &Setting,
        value: &Value<'_>,
        read: fn(&mut Self, &Value<'_>) -> Option<T>,
    ) -> vec::IntoIter<T> {
        let items = if setting.is_repeatable { self.toml.items(value, "strings") } else { slice::from_ref(value) };
        Vec::from_iter(items.iter().filter_map(|item| read(self, item))).into_iter()
    }

    fn table<T>(
        &mut self,
        value: &Value<'_>,
        read: fn(&mut Self, &Key<'_>, &Value<'_>) -> Option<T>,
    ) -> vec::IntoIter<(String, T)> {
        let entries = self.toml.entries(value).into_iter();
        Vec::from_iter(entries.filter_map(|(key, it)| Some((key.get_ref().to_string(), read(self, key, it)?))))
            .into_iter()
    }

    /// Unlike a flag's, it has a type and a place of its own.
    fn input(&mut self, name: &Key<'_>, value: &Value<'_>) -> Option<Input> {
        Some(Input::new(name.get_ref(), self.toml.span(name.span()), value.get_ref()))
    }

    fn file_or_true(&mut self, choice: &Value<'_>) -> Option<Option<Source>> {
        if choice.get_ref().as_bool() == Some(true) {
            return Some(None);
        }
        self.toml.expect(choice, "a path or `true`", DeValue::as_str)?;
        Some(Some(self.path(choice)?.into()))
    }

    fn limit(&mut self, name: &Key<'_>, bound: &Value<'_>) -> Option<u64> {
        self.known("limit", name.get_ref(), name.span(), Limit::ALL.iter().map(|limit| limit.name()));
        self.toml.expect(bound, "a whole number that is not negative", |value| {
            value.as_integer().and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok())
        })
    }

    fn unknown_key(&mut self, key: &Key<'_>, others: &[&str]) {
        let name = key.get_ref().as_ref();
        let keys = || others.iter().copied().chain(SETTINGS.iter().filter_map(|setting| setting.key));
        let help = match name.replace('_', "-").as_str() {
            flag if is_only_a_flag(flag) => format!("only the flag `--{flag}` turns this on"),
            "entries" => "each entry is a table under `[[entry]]`".to_owned(),
            _ if TOP_KEYS.contains(&name) => "move it above the first table".to_owned(),
            _ if ENTRY_KEYS.contains(&name) => "move it under an `[[entry]]`".to_owned(),
            _ => did_you_mean(name, keys()).unwrap_or_else(|| format!("the keys are {}", listed(keys()))),
        };
        self.toml.fault(key.span(), format!("there is no key `{name}` here"), Some(help));
    }

    fn text(&mut self, value: &Value<'_>) -> Option<String> {
        self.toml.string(value).map(str::to_owned)
    }

    fn code(&mut self, value: &Value<'_>) -> Option<String> {
        let name = self.toml.string(value)?;
        self.known("code", name, value.span(), Code::ALL.iter().map(|code| code.name()).chain([Codes::ALL]));
        Some(name.to_owned())
    }

    fn dialect(&mut self, value: &Value<'_>) -> Option<String> {
        let name = self.toml.string(value)?;
        self.known("dialect", name, value.span(), DIALECTS.into_iter());
        Some(name.to_owned())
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
}
