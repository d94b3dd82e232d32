//! A zip file or tarball as a tree of files. Nothing is unpacked to the disk, so no member's name can do harm.

mod gzip;
mod shelved;
mod sparse;
mod tarball;
mod writer;
mod zipped;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, SeekFrom};
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use self::shelved::Shelved;
use self::tarball::Tarball;
pub use self::writer::Writer;
use self::zipped::Zipped;
use super::{Given, Store};
use crate::base::diag::{Code, Diagnostic, Leniency};
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::source::{Consumer, Depth, LoadError, Location, Root, Span};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Why an archive, or a member of it, cannot be read.
#[derive(Debug)]
pub enum Unpackable {
    Damaged(String),
    Compression(&'static str),
    TooLarge(Exceeded),
}

impl From<io::Error> for Unpackable {
    fn from(error: io::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl Unpackable {
    pub(super) fn reason(&self) -> String {
        self.diagnostic(Span::default()).message.into()
    }

    pub fn diagnostic(&self, span: Span) -> Diagnostic {
        match self {
            Self::Damaged(reason) => {
                Diagnostic::error(Code::BadArchive, span, format!("the archive is damaged: {reason}"))
                    .help("if it was cut off on its way, fetch it again")
            }
            Self::Compression(method) => {
                Diagnostic::error(Code::BadArchive, span, format!("the archive is compressed with {method}"))
                    .help("pack it as a zip file, or as a tarball with gzip or no compression")
            }
            Self::TooLarge(exceeded) => Diagnostic::exceeded(*exceeded, span),
        }
    }
}

/// A fault in the packing that reading gets past.
pub enum Oddity {
    Escapes(String),
    /// A zip file does not tell which name it repeats.
    Repeated(Option<String>),
    Wrapped(String),
}

impl Oddity {
    pub fn diagnostic(&self, span: Span) -> Diagnostic {
        let warning = |message| Diagnostic::warning(Code::BadArchive, span, message);
        match self {
            Self::Escapes(name) => warning(format!("the member `{name}` leads out of the archive, and is ignored")),
            Self::Repeated(name) => {
                let member = name.as_ref().map_or("a member".to_owned(), |name| format!("`{name}`"));
                warning(format!("the archive holds {member} more than once; the last one counts"))
            }
            Self::Wrapped(name) => Diagnostic::lenient(
                Leniency::WrappedPackage,
                span,
                format!("the whole CSAR lies in the folder `{name}`"),
            )
            .help("pack the folder's content rather than the folder"),
        }
    }
}

enum Member {
    Held(Arc<[u8]>),
    /// Read on demand, by its number in the archive.
    Packed(usize),
    /// A symbolic link, with its text.
    Link(String),
    HardLink(Location),
}

/// A format that can unpack one member.
trait Packing {
    fn unpack(&mut self, index: usize, consume: Consumer) -> Result<(), Unpackable>;
}

/// Bounds what an archive unpacks to beyond its own size: a bomb is refused, and a package of large images is not.
struct Allowance {
    limits: Limits,
    packed_size: u64,
    /// The members that were unpacked on demand, and their size in all.
    charged: FxHashSet<usize>,
    unpacked: u64,
}

impl Allowance {
    fn check(&self, unpacked: u64) -> Result<(), Unpackable> {
        self.limits.check(Limit::ArchiveSize, unpacked.saturating_sub(self.packed_size)).map_err(Unpackable::TooLarge)
    }

    /// Counts a member's size, once however often it is read.
    fn charge(&mut self, index: usize, size: u64) -> Result<(), Unpackable> {
        if !self.charged.contains(&index) {
            self.check(self.unpacked.saturating_add(size))?;
            self.unpacked = self.unpacked.saturating_add(size);
            self.charged.insert(index);
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.limits.get(Limit::ArchiveSize).saturating_add(self.packed_size)
    }
}

/// An archive's table of contents.
#[derive(Default)]
struct Contents {
    members: BTreeMap<Location, Member>,
    /// Those of the members that may be run.
    executables: FxHashSet<Location>,
    oddities: Vec<Oddity>,
}

/// The location of a member. Archivers on Windows separate folders with `\`.
fn member_location(name: &str) -> Location {
    Location::new(Root::ENTRY, &name.replace('\\', "/"))
}

fn escapes(at: &Location) -> bool {
    at.path().split('/').next() == Some("..")
}

impl Contents {
    fn insert(&mut self, name: &str, member: Member) {
        let at = member_location(name);
        let is_litter =
            at.path().starts_with("__MACOSX/") || at.file_name().starts_with("._") || at.file_name() == ".DS_Store";
        if escapes(&at) {
            self.oddities.push(Oddity::Escapes(name.to_owned()));
        } else if !is_litter && self.members.insert(at, member).is_some() {
            self.oddities.push(Oddity::Repeated(Some(name.to_owned())));
        }
    }

    fn note_mode(&mut self, name: &str, mode: Option<u32>) {
        self.executables.extend(mode.is_some_and(super::may_run).then(|| member_location(name)));
    }

    /// The folder that holds every member, if a folder was packed instead of its content.
    fn wrapper(&self) -> Option<Location> {
        let (name, _) = self.members.keys().next()?.path().split_once('/')?;
        let folder = Location::new(Root::ENTRY, name);
        (name != "TOSCA-Metadata" && self.members.keys().all(|at| at.below(&folder).is_some())).then_some(folder)
    }
}

pub struct Archive {
    name: String,
    /// The folder in the archive at which the CSAR starts.
    top: Location,
    members: BTreeMap<Location, Member>,
    executables: FxHashSet<Location>,
    packing: RefCell<Box<dyn Packing>>,
}

type Opened = Result<(Archive, Vec<Oddity>), Unpackable>;

impl Archive {
    /// Nothing if the first bytes of `file` are not those of an archive.
    pub fn open(file: &Given, limits: &Limits) -> io::Result<Option<Opened>> {
        let mut content = file.open()?;
        let mut head = Vec::new();
        content.by_ref().take(512).read_to_end(&mut head)?;
        let packed_size = content.seek(SeekFrom::End(0))?;
        let allowance = Allowance { limits: limits.clone(), packed_size, charged: FxHashSet::default(), unpacked: 0 };
        let mut contents = Contents::default();
        let packing = match head.as_slice() {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Zipped::open(content, allowance, &mut contents),
            [0x1f, 0x8b, ..] => Tarball::gzipped(content, allowance).open(&mut contents),
            [b'B', b'Z', b'h', _, 0x31, 0x41, ..] => Err(Unpackable::Compression("bzip2")),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Err(Unpackable::Compression("xz")),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Err(Unpackable::Compression("zstd")),
            _ if tarball::starts_with_header(&head) => Tarball::plain(content, allowance).open(&mut contents),
            _ => return Ok(None),
        };
        Ok(Some(packing.map(|packing| {
            let wrapper = contents.wrapper();
            contents.oddities.extend(wrapper.iter().map(|folder| Oddity::Wrapped(folder.name())));
            let top = wrapper.unwrap_or_else(|| Location::new(Root::ENTRY, ""));
            let Contents { members, executables, oddities } = contents;
            (Self { name: file.name(), top, members, executables, packing: RefCell::new(packing) }, oddities)
        })))
    }

    /// Where in the archive `at` leads when all links are followed. Nothing if one leads out, or in a circle.
    fn follow(&self, at: &Location) -> Option<Location> {
        let whole = self.top.join(at.path());
        let (mut reached, mut links) = (Location::new(Root::ENTRY, ""), 0);
        let mut ahead: Vec<_> = whole.path().rsplit('/').collect();
        while let Some(name) = ahead.pop() {
            let next = reached.join(name);
            let target = match self.members.get(&next) {
                Some(Member::Link(target)) => target,
                Some(Member::HardLink(target)) => {
                    reached = Location::new(Root::ENTRY, "");
                    target.path()
                }
                _ if escapes(&next) => return None,
                _ => {
                    reached = next;
                    continue;
                }
            };
            links += 1;
            if links > MOST_LINKS || target.starts_with('/') {
                return None;
            }
            ahead.extend(target.rsplit('/'));
        }
        Some(reached)
    }

    /// The members below a folder of the archive, by their path from it.
    fn below<'a>(&'a self, folder: &'a Location) -> impl Iterator<Item = &'a str> {
        let same_start = self.members.range(folder.clone()..).map(|(at, _)| at);
        same_start.take_while(|at| at.path().starts_with(folder.path())).filter_map(|at| at.below(folder))
    }

    /// As on a disk, the links among the folders are followed, and a file that is a link keeps its own name.
    fn real_name(&self, at: &Location) -> Option<Location> {
        let real = match at.file_name() {
            "" => self.top.clone(),
            name => self.follow(&at.folder())?.join(name),
        };
        let exists = self.members.contains_key(&real) || self.below(&real).next().is_some();
        exists.then(|| Location::new(Root::ENTRY, real.below(&self.top).unwrap_or_default()))
    }
}

impl Store for Archive {
    fn identify(&self, at: &Location) -> Result<Location, LoadError> {
        if escapes(at) {
            let (name, boundary) = (at.name(), "the archive".to_owned());
            return Err(LoadError::OutsideRoot { name, boundary, advice: "pack the file into the archive" });
        }
        self.real_name(at).ok_or_else(|| LoadError::not_found(self.spell(at)))
    }

    fn read(&self, at: &Location, consume: Consumer) -> Result<(), LoadError> {
        let member = self.follow(&self.identify(at)?).and_then(|real| self.members.get(&real));
        let outcome = match member {
            Some(Member::Held(content)) => consume(&mut &**content).map_err(Unpackable::from),
            Some(Member::Packed(index)) => self.packing.borrow_mut().unpack(*index, consume),
            _ => return Err(LoadError::other(self.spell(at), "it is a folder, or a link to no file in the archive")),
        };
        outcome.map_err(|error| match error {
            Unpackable::TooLarge(exceeded) => LoadError::PastLimit { name: self.spell(at), exceeded },
            _ => LoadError::other(self.spell(at), error.reason()),
        })
    }

    fn list(&self, folder: &Location, depth: Depth) -> Vec<Location> {
        let Some(real) = self.follow(folder) else { return Vec::new() };
        self.below(&real).map(|path| folder.join(path)).filter(|file| depth.reaches(folder, file)).collect()
    }

    fn is_executable(&self, at: &Location) -> bool {
        self.follow(at).is_some_and(|real| self.executables.contains(&real))
    }

    fn spell(&self, at: &Location) -> String {
        match self.top.join(at.path()).path() {
            "" => self.name.clone(),
            member => format!("{}/{member}", self.name),
        }
    }
}
