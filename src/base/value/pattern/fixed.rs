//! Patterns that are part of this program, and so need no limits.

use super::{Metered, Syntax};
use crate::base::limits::{Exceeded, Limit, Limits};

/// A pattern that is known to be well formed, and to backtrack little.
pub struct Fixed(Metered);

impl Fixed {
    pub fn new(source: &str) -> Self {
        let pattern = Metered::new(source, Syntax::Python, &Limits::default(), &mut 0).expect("it is well formed");
        Self(Metered { backtracking: Exceeded { limit: Limit::Backtracking, bound: u64::MAX }, ..pattern })
    }

    /// If it matches the whole text: that text, and then what each group took. One that took no part is empty.
    pub fn groups<'a>(&self, text: &'a str) -> Option<Vec<&'a str>> {
        let groups = self.0.find(text, 0..=0, super::Goal::At(text.len()), &mut 0).ok()??;
        Some(groups.into_iter().map(|bytes| &text[bytes.unwrap_or_default()]).collect())
    }
}
