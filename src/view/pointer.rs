//! Follows a JSON Pointer that the user wrote, and tells what is wrong with one that leads nowhere.

use super::tree::Tree;
use crate::base::diag::{did_you_mean, listed};
use crate::ir::Pointer;

/// Why a pointer leads nowhere, and what to write instead.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadPointer(String);

pub fn follow(root: &Tree, pointer: &str) -> Result<Tree, BadPointer> {
    if !(pointer.is_empty() || pointer.starts_with('/')) {
        return Err(BadPointer(format!("a pointer starts with `/`; did you mean `/{pointer}`?")));
    }
    let (mut tree, mut reached) = (root, 0);
    for step in pointer.split('/').skip(1) {
        let key = step.replace("~1", "/").replace("~0", "~");
        let part = tree.field(&key).or_else(|| tree.items().get(key.parse::<usize>().ok()?));
        tree = part.ok_or_else(|| dead_end(tree, &pointer[..reached], step))?;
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
    BadPointer(format!("{subject} has no `{step}`; {why}"))
}
