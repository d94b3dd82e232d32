//! What Heat's environments forbid an update to do.

use serde::{Deserialize, Serialize};

use super::Named;
use crate::base::value::Text;

/// An entry under the `resources` of a `resource_registry`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Restriction {
    /// The names of the resources that it is for, as a glob.
    pub pattern: Text,
    /// `update`, `replace`, both or neither.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Text>,
    /// For what is nested in these resources. Of two entries with one key, the later counts, and last of all that under
    /// the resource's own name.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub nested: Named<Restriction>,
}

impl Restriction {
    /// Whether it, or an entry within it, forbids anything.
    pub fn forbids(&self) -> bool {
        !self.actions.is_empty() || self.nested.values().any(Self::forbids)
    }
}
