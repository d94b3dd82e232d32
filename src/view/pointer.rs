//! Follows a JSON Pointer that the user wrote, and tells what is wrong with one that leads nowhere.

use super::tree::Tree;
use crate::base::diag::{did_you_mean, listed, nearest};
use crate::ir::Pointer;

/// Why a pointer leads nowhere, and what to write instead.
#[derive(Debug, thiserror::Error)]
#[error("{fault}; {advice}")]
pub struct BadPointer {
    fault: String,
    advice: String,
    /// The length of the part that leads somewhere.
    reached: usize,
}

impl BadPointer {
    /// With the `nearest` pointer that leads somewhere. If that mends the wrong step, it is all the advice there is.
    pub fn offering(self, nearest: &str) -> Self {
        let advice = match nearest {
            "" => self.advice,
            _ if nearest.len() > self.reached => format!("did you mean `{nearest}`?"),
            _ => format!("{}; the nearest pointer is `{nearest}`", self.advice),
        };
        Self { advice, ..self }
    }
}

/// The steps that are easily left out, as the sources do not have them.
const UNWRITTEN: [&[&str]; 7] =
    [&["value"], &["properties"], &["nodes"], &["nested"], &["nested", "nodes"], &["operations"], &["relationship"]];
/// What the sources call the sections of the IR.
const SECTIONS: [(&str, &str); 3] = [("resources", "nodes"), ("node_templates", "nodes"), ("parameters", "inputs")];

/// The pointer with its slips mended and its missing steps put in, as far as it then leads.
pub fn nearest_to(root: &Tree, pointer: &str) -> String {
    let (mut tree, mut found) = (root, String::new());
    for step in pointer.split('/').filter(|step| !step.is_empty()) {
        let key = Pointer::unescaped(step);
        let behind = |way: &[&str], key: &str| {
            let part = part(way.iter().try_fold(tree, |tree, step| tree.field(step))?, key)?;
            Some((
                way.iter().chain([&key]).map(|step| format!("/{}", Pointer::escaped(step))).collect::<String>(),
                part,
            ))
        };
        let renamed = SECTIONS.iter().find(|(written, _)| *written == key).map(|(_, section)| *section);
        let next = behind(&[], &key)
            .or_else(|| behind(&[], renamed?))
            .or_else(|| UNWRITTEN.iter().find_map(|way| behind(way, renamed.unwrap_or(&key))))
            .or_else(|| behind(&[], nearest(&key, tree.entries().iter().map(|(key, _)| key))?));
        match next {
            Some((steps, part)) => (tree, found) = (part, found + &steps),
            None if step.ends_with("_template") => {}
            None => break,
        }
    }
    found
}

fn part<'t>(tree: &'t Tree, key: &str) -> Option<&'t Tree> {
    tree.field(key).or_else(|| tree.items().get(key.parse::<usize>().ok()?))
}

pub fn follow(root: &Tree, pointer: &str) -> Result<Tree, BadPointer> {
    if !(pointer.is_empty() || pointer.starts_with('/')) {
        return Err(BadPointer {
            fault: "a pointer starts with `/`".into(),
            advice: format!("did you mean `/{pointer}`?"),
            reached: 0,
        });
    }
    let (mut tree, mut reached) = (root, 0);
    for step in pointer.split('/').skip(1) {
        tree = part(tree, &Pointer::unescaped(step)).ok_or_else(|| dead_end(tree, &pointer[..reached], step))?;
        reached += 1 + step.len();
    }
    Ok(tree.clone())
}

fn dead_end(tree: &Tree, reached: &str, step: &str) -> BadPointer {
    let why = match tree {
        Tree::Unknown(names) => format!("it is not known yet, and waits for {}", listed(names.iter())),
        Tree::Scalar(value) => format!("it is {}", value.kind().described()),
        _ if step.is_empty() => "leave out the `/` after it".to_owned(),
        _ if tree.is_leaf() => "it is empty".to_owned(),
        Tree::List(_) => format!("it is a list whose last index is {}", tree.items().len() - 1),
        Tree::Map(_) => {
            let keys = || tree.entries().iter().map(|(key, _)| Pointer::escaped(key));
            did_you_mean(step, keys()).unwrap_or_else(|| format!("it has {}", listed(keys())))
        }
    };
    let subject = if reached.is_empty() { "the IR".to_owned() } else { format!("`{reached}`") };
    BadPointer { fault: format!("{subject} has no `{step}`"), advice: why, reached: reached.len() }
}
