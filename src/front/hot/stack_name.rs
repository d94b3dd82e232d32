//! Heat names a nested stack after the resources that lead to it, and holds that name to the rules for any stack's.

use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::value::Text;

const LONGEST: usize = 255;

/// What the name of the resource at `path`, which is declared at `at`, does to the name of its stack.
pub fn fault(path: &[Text], at: Span) -> Option<Diagnostic> {
    let (name, around) = path.split_last()?;
    let error = |why: String| {
        Diagnostic::error(Code::WrongShape, at, format!("this name goes into that of a nested stack, which {why}"))
    };
    if let Some(letter) = name.chars().find(|letter| !letter.is_ascii_alphanumeric() && !"_-.".contains(*letter)) {
        return Some(error(format!("cannot hold {letter:?}")).help("use ASCII letters, digits, `_`, `-` and `.`"));
    }
    // The top stack's name has at least one letter, and a `-` stands before each further part.
    let before = 1 + around.iter().map(|name| 1 + name.len()).sum::<usize>();
    if before <= LONGEST && before + 1 + name.len() > LONGEST {
        let error = error(format!("is then longer than {LONGEST} characters"));
        return Some(error.help("shorten it, or the names of the resources around it"));
    }
    None
}
