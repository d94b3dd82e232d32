//! The faults that a tree is known to have, so that only new ones fail a check.
//!
//! A fault is known by its file, the entity that it lies in, its code and its message, and never by its line.

mod entities;
mod fault;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::entities::Entities;
use self::fault::Fault;
use crate::api::Diagnostic;
use crate::base::diag::Code;
use crate::base::printable::printable_json;
use crate::base::sort;
use crate::host::paths::{in_real_folder, relative};

const VERSION: u64 = 1;
const VERSION_KEY: &str = "toscac_baseline";
/// The codes whose messages name files, by paths that depend on the current folder.
const ABOUT_FILES: &[Code] = &[
    Code::UnreadableFile,
    Code::BadEncoding,
    Code::BadArchive,
    Code::MissingArtifact,
    Code::UnverifiedFile,
    Code::DigestMismatch,
];

#[derive(Debug, thiserror::Error)]
pub enum BadBaseline {
    #[error("it has no key `{VERSION_KEY}`, so it is no baseline")]
    Foreign,
    #[error("it has the format {0}, which only a later toscac reads")]
    Newer(u64),
    #[error("it is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}

pub struct Baseline {
    /// Absolute. Files are named from here.
    folder: PathBuf,
    /// By file. A fault that occurs twice is there twice.
    faults: BTreeMap<String, Vec<Fault>>,
}

/// All that a baseline of any version surely has.
#[derive(Deserialize)]
struct Versioned {
    toscac_baseline: Option<u64>,
}

#[derive(Deserialize)]
struct Stored {
    faults: BTreeMap<String, Vec<Fault>>,
}

impl Baseline {
    /// One that lists nothing, for the file at `path`.
    pub fn empty(path: &Path) -> Self {
        Self { folder: in_real_folder(path).parent().map(Path::to_owned).unwrap_or_default(), faults: BTreeMap::new() }
    }

    /// `bytes` are those of the file at `path`.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, BadBaseline> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let version = match serde_json::from_str::<Versioned>(&text) {
            Ok(Versioned { toscac_baseline }) if text.trim_start().starts_with('{') => toscac_baseline,
            _ => version_of_damaged(&text),
        };
        match version {
            Some(VERSION) => Ok(Self { faults: serde_json::from_str::<Stored>(&text)?.faults, ..Self::empty(path) }),
            Some(later) if later > VERSION => Err(BadBaseline::Newer(later)),
            _ => Err(BadBaseline::Foreign),
        }
    }

    /// Whether a baseline may list it. Past a limit, any number of faults may have gone unseen.
    pub fn can_list(diagnostic: &Diagnostic) -> bool {
        diagnostic.code != Code::LimitExceeded.name()
    }

    pub fn len(&self) -> usize {
        self.faults.values().map(Vec::len).sum()
    }

    pub fn add(&mut self, diagnostics: &[Diagnostic]) {
        for (file, fault) in self.faults_of(diagnostics) {
            self.faults.entry(file).or_default().push(fault);
        }
        self.faults.values_mut().for_each(|faults| sort::ascending(faults));
    }

    /// Strikes each diagnostic that is listed off the list, and gives the others.
    pub fn strike_off(&mut self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let found = self.faults_of(&diagnostics);
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        for (position, (file, fault)) in found.iter().enumerate().filter(|(it, _)| Self::can_list(&diagnostics[*it])) {
            by_file.entry(file).or_default().push((position, fault));
        }
        let mut is_listed = vec![false; found.len()];
        for (file, faults) in by_file {
            let Some(listed) = self.faults.get_mut(file) else { continue };
            fault::strike_off(listed, faults).into_iter().for_each(|position| is_listed[position] = true);
        }
        diagnostics.into_iter().zip(is_listed).filter(|(_, is_listed)| !is_listed).map(|(it, _)| it).collect()
    }

    /// One fault a line.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let files = self.faults.iter().map(|(file, faults)| {
            let lines = Vec::from_iter(faults.iter().map(|fault| format!("\n      {}", line_of(fault))));
            format!("\n    {}: [{}\n    ]", line_of(file), lines.join(","))
        });
        let files = Vec::from_iter(files).join(",");
        write!(out, "{{\n  \"{VERSION_KEY}\": {VERSION},\n  \"faults\": {{{files}\n  }}\n}}\n")
    }

    fn faults_of(&self, diagnostics: &[Diagnostic]) -> Vec<(String, Fault)> {
        let mut files = FxHashMap::default();
        let faults = diagnostics.iter().map(|Diagnostic { code, message, place, .. }| {
            let (name, entities) = files
                .entry(&place.file)
                .or_insert_with(|| (self.name_of(&place.file), Entities::of(place.file.as_ref())));
            let entity = entities.at(place);
            (name.clone(), Fault { entity, code: (*code).to_owned(), message: portable(code, message) })
        });
        faults.collect()
    }

    /// A URL or a flag keeps its name. The member of an archive is named through that.
    fn name_of(&self, file: &str) -> String {
        let path = Path::new(file);
        let Some(on_disk) = path.ancestors().find(|part| part.is_file()) else { return file.to_owned() };
        let member = path.strip_prefix(on_disk).unwrap_or(path);
        relative(&self.folder, &PathBuf::from_iter(in_real_folder(on_disk).iter().chain(member)))
    }
}

/// The latest that it states, if it starts as a baseline does. Another text may only speak of one.
fn version_of_damaged(text: &str) -> Option<u64> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("<<<<<<<"));
    lines.next().filter(|first| first.starts_with('{'))?;
    let number = |rest: &str| {
        let value = rest.trim_start().strip_prefix(':')?.trim_start();
        value.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    };
    text.split(&format!("\"{VERSION_KEY}\"")).skip(1).filter_map(number).max()
}

fn line_of(value: &impl Serialize) -> String {
    printable_json(&json!(value).to_string())
}

/// The message without what depends on where the tree lies, or on where the command runs.
fn portable(code: &str, message: &str) -> String {
    match Code::named(code) {
        Some(Code::OutsideRoot) => "a file lies outside the folders that may be read".to_owned(),
        Some(code) if ABOUT_FILES.contains(&code) => {
            let pieces = message.split('`').enumerate();
            let short =
                pieces.map(|(index, it)| it.rsplit(['/', '\\']).next().filter(|_| index % 2 == 1).unwrap_or(it));
            Vec::from_iter(short).join("`")
        }
        _ => message.to_owned(),
    }
}
