//! Paths of the machine: how they relate, and where they lead once links are followed.

use std::io;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// What the path of a URL spells with `%`.
pub const ESCAPED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The URL of an absolute path.
pub fn file_url(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path =
        if cfg!(windows) { format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/")).into() } else { path };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED_IN_PATH))
}

/// `path` without `.`, and with each `..` taken out along with the name before it.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match (component, tidy.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    tidy
}

/// The way from `folder` to `target`, with `/` between the names. Both are absolute and tidy.
pub fn relative(folder: &Path, target: &Path) -> String {
    let shared = folder.components().zip(target.components()).take_while(|(left, right)| left == right).count();
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = target.components().skip(shared).map(|name| name.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// A folder's absolute path, free of links. The empty path is the current folder.
pub fn real_folder(folder: &Path) -> io::Result<PathBuf> {
    let real = Path::new(".").join(folder).canonicalize()?;
    if real.is_dir() { Ok(real) } else { Err(io::ErrorKind::NotADirectory.into()) }
}

/// `path` with the links among its folders followed. A file that is a link keeps its own name and neighbours.
pub fn in_real_folder(path: &Path) -> PathBuf {
    let followed =
        path.parent().zip(path.file_name()).and_then(|(folder, name)| Some(real_folder(folder).ok()?.join(name)));
    followed.unwrap_or_else(|| path.to_owned())
}

/// The file to which `path` leads, if it is a link. Unlike a canonical path, this stays relative where it can.
pub fn followed(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    // A link that leads nowhere, or in a circle, does not exist.
    while path.exists()
        && let Ok(target) = path.read_link()
        && let target = path.with_file_name("").join(target)
        && target.exists()
    {
        path = target;
    }
    path
}

/// The top of the git work tree that holds `folder`, which is absolute.
pub fn work_tree(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// What may be read when no `--root` is given: the git work tree, else the current folder, else the entry's.
pub fn default_root(entry_folder: &Path) -> io::Result<PathBuf> {
    let entry_folder = real_folder(entry_folder)?;
    let work_tree = work_tree(&entry_folder).map(Path::to_owned);
    let current = || real_folder(Path::new("")).ok().filter(|current| entry_folder.starts_with(current));
    Ok(work_tree.or_else(current).unwrap_or(entry_folder))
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
