//! Gives each file its path in the package. No path tells where the sources lay, or what their own folders were called.
//!
//! Files that name each other by relative paths form a *tree*: the entry's, that of a `-I` folder, or a server's. The
//! entry's lies at the top of the package, and each other one in a folder of its own.

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;

use crate::base::source::{Location, Root, named_paths};

/// Holds the trees that are not the entry's.
const OTHERS: &str = "Imports";
/// Stands for a folder that files climb out of with `..`.
const CLIMBED: &str = "Definitions";

/// A path in a tree, whose root is the tree's number. It may start with `..`.
pub type Place = Location;

/// For a path that counts from the top of the package, wherever the entry comes to lie.
const TOP: Root = Root(usize::MAX);

#[derive(Default)]
pub struct Layout {
    /// What each starts from. The entry is asked for first.
    trees: IndexSet<Start>,
}

#[derive(PartialEq, Eq, Hash)]
enum Start {
    Folder(Root),
    /// A scheme, a host and a port, and a query.
    Server(String, String),
}

impl Layout {
    pub fn place_of(&mut self, at: &Location) -> Place {
        let (start, path) = match (at.root(), at.url()) {
            (Some(root), _) => (Start::Folder(root), at.path().into()),
            (None, url) => {
                let query = url.as_deref().and_then(|url| url.split_once('?')).unwrap_or_default().1.to_owned();
                (Start::Server(at.join("/").name(), query), percent_decode_str(at.path()).decode_utf8_lossy())
            }
        };
        // Standard input has no name.
        Location::new(Root(self.trees.insert_full(start).0), if path == "-" { "service.yaml" } else { &path })
    }

    /// Where `name` will lead to the artifact that was `found`. It counts from the first of two `files`, or else from the
    /// second, or from the top.
    pub fn place_of_artifact(&mut self, name: &str, found: &Location, files: [&Location; 2]) -> Place {
        let (own, folders) = (self.place_of(found), files.map(|file| self.place_of(file).folder()));
        let paths = named_paths(name);
        let is_spelt_so = |path: &&String| Location::new(TOP, path).file_name() == own.file_name();
        let path = paths.iter().find(is_spelt_so).or(paths.first()).map_or(name, String::as_str);
        if path.starts_with('/') {
            Location::new(TOP, path)
        } else if folders.iter().any(|folder| folder.join(path) == own) {
            own
        } else if *found == Location::new(Root::ENTRY, path) && !found.path().starts_with("..") {
            Location::new(TOP, path)
        } else {
            folders[0].join(path)
        }
    }

    /// The path of each place. A tree gets as many folders around it as its files climb out of.
    pub fn paths(&self, places: &[Place]) -> Vec<String> {
        let mut folders = Vec::new();
        for tree in 0..self.trees.len() {
            let own = Vec::from_iter(places.iter().filter(|place| place.root() == Some(Root(tree))));
            let mut folder = Location::new(TOP, "");
            for height in (1..=own.iter().map(|place| climb(place).0).max().unwrap_or_default()).rev() {
                let beside = own.iter().map(|place| climb(place)).filter(|(climbed, _)| *climbed == height);
                folder = folder.join(&unused(CLIMBED, &Vec::from_iter(beside.map(|(_, name)| name.to_owned()))));
            }
            folders.push(folder);
        }
        let path_in = |folders: &[Location], place: &Place| match place.root().and_then(|tree| folders.get(tree.0)) {
            Some(folder) => folder.join(place.path()),
            None => place.clone(),
        };
        let at_top = places.iter().filter(|place| matches!(place.root(), Some(Root(0) | TOP)));
        let others = unused(OTHERS, &Vec::from_iter(at_top.map(|it| climb(&path_in(&folders, it)).1.to_owned())));
        let (mut names, mut numbered) = (Vec::new(), 0);
        for (tree, start) in self.trees.iter().enumerate().skip(1) {
            let name = match start {
                Start::Server(origin, _) => origin.split('/').nth(2).unwrap_or_default().replace([':', '[', ']'], "_"),
                Start::Folder(_) if places.iter().any(|place| place.root() == Some(Root(tree))) => {
                    numbered += 1;
                    numbered.to_string()
                }
                Start::Folder(_) => continue,
            };
            let name = unused(&name, &names);
            folders[tree] = Location::new(TOP, &format!("{others}/{name}/{}", folders[tree].path()));
            names.push(name);
        }
        places.iter().map(|place| path_in(&folders, place).path().to_owned()).collect()
    }
}

/// How often a place starts with `..`, and the name that follows.
fn climb(place: &Place) -> (usize, &str) {
    let mut names = place.path().split('/').enumerate();
    names.find(|(_, name)| *name != "..").unwrap_or((place.path().split('/').count(), ""))
}

/// `name`, with a number if it is taken. Some disks tell no letter case.
fn unused(name: &str, taken: &[String]) -> String {
    let candidates = (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name}-{number}") });
    candidates.into_iter().find(|it| !taken.iter().any(|other| other.eq_ignore_ascii_case(it))).unwrap_or_default()
}
