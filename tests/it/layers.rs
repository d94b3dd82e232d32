//! Holds the code to the map in `docs/architecture.md`, and keeps circles out of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// One path in a source file, both as they lie under `src/`.
struct Import {
    file: PathBuf,
    target: PathBuf,
}

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The paths that start with `crate` or `super`, each down to its last module. Tests and comments do not count.
fn imports() -> Vec<Import> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(source()).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        let file = path.strip_prefix(source()).unwrap();
        if file.extension().is_none_or(|it| it != "rs") || file.with_extension("").iter().any(|part| part == "tests") {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join(" ");
        let module = if file.ends_with("mod.rs") { file.parent().unwrap().to_owned() } else { file.with_extension("") };
        let targets = paths(&code).into_iter().map(|path| follow(&module, &path));
        found.extend(targets.map(|target| Import { file: file.to_owned(), target }));
    }
    found
}

/// A list in braces gives one path for each of its items.
fn paths(code: &str) -> Vec<String> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let mut found = Vec::new();
    for (start, _) in starts.filter(|(start, _)| !code[..*start].ends_with(is_in_path)) {
        let (head, rest) = code[start..].split_at(code[start..].find(|letter| !is_in_path(letter)).unwrap());
        match rest.strip_prefix('{').and_then(|list| list.split_once('}')) {
            Some((items, _)) => found.extend(items.split(',').map(|item| format!("{head}{}", item.trim()))),
            None => found.push(head.to_owned()),
        }
    }
    found
}

fn follow(module: &Path, path: &str) -> PathBuf {
    let mut target = module.to_owned();
    for step in path.split("::") {
        match step {
            "crate" => target.clear(),
            "super" => drop(target.pop()),
            _ if [step, &format!("{step}.rs")].iter().any(|it| source().join(&target).join(it).exists()) => {
                target.push(step)
            }
            _ => break,
        }
    }
    target
}

/// For each row of the map, the folders that it may import from.
fn map() -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let names = |cell: &str| Vec::from_iter(cell.split('`').skip(1).step_by(2).map(PathBuf::from));
    let page = include_str!("../../docs/architecture.md");
    let rows =
        page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2).take_while(|line| line.starts_with('|'));
    rows.map(|row| Vec::from_iter(row.split('|'))).map(|cells| (names(cells[1]).remove(0), names(cells[3]))).collect()
}

#[test]
fn a_folder_imports_only_what_the_map_allows() {
    let map = map();
    let row_of = |path: &Path| path.ancestors().find_map(|folder| map.get_key_value(folder));
    let mut faults = BTreeSet::new();
    for Import { file, target } in imports().iter().filter(|import| import.file.components().count() > 1) {
        let (own, _) = row_of(file).unwrap_or_else(|| panic!("the map lacks {}", file.display()));
        // A subfolder may also import what the folders around it may.
        let mut allowed = file.ancestors().filter_map(|folder| map.get(folder)).flatten().chain([own]);
        let is_around =
            own.starts_with(target) || own.parent().is_some_and(|it| row_of(target).is_some_and(|(row, _)| row == it));
        if !is_around && !allowed.any(|folder| target.starts_with(folder)) {
            faults.insert(format!("{} imports {}", file.display(), target.display()));
        }
    }
    assert_eq!(faults, BTreeSet::new());
}

#[test]
fn no_folders_import_each_other() {
    let mut graph = DiGraph::<PathBuf, ()>::new();
    let mut nodes = BTreeMap::new();
    for Import { file, target } in imports() {
        let shared = file.iter().zip(&target).take_while(|(a, b)| a == b).count();
        let siblings = [&file, &target].map(|path| PathBuf::from_iter(path.iter().take(shared + 1)));
        if siblings.iter().all(|path| path.components().count() > shared && source().join(path).is_dir()) {
            let [from, to] = siblings.map(|path| *nodes.entry(path.clone()).or_insert_with(|| graph.add_node(path)));
            graph.update_edge(from, to, ());
        }
    }
    assert!(graph.edge_count() > 20, "few imports were found");
    let circles = kosaraju_scc(&graph).into_iter().filter(|circle| circle.len() > 1);
    let named =
        Vec::from_iter(circles.map(|circle| Vec::from_iter(circle.into_iter().map(|node| graph[node].clone()))));
    assert_eq!(named, Vec::<Vec<PathBuf>>::new());
}
