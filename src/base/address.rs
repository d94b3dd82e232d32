//! The one name of a node, or of one of its instances, at any depth.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

/// The way from the top level down, such as `app[0]/db`. A nested unit has the address of the node around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address(Arc<[Step]>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Step {
    pub node: SmolStr,
    /// Which instance of a node with a `count`. Without it, the step stands for all of them.
    pub index: Option<u32>,
}

impl Address {
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// The address of a node in the unit at this one.
    pub fn join(&self, node: &SmolStr) -> Self {
        self.0.iter().cloned().chain([Step { node: node.clone(), index: None }]).collect()
    }

    /// The address of the node of which this is one instance.
    pub fn without_last_index(&self) -> Self {
        let mut steps = self.0.to_vec();
        steps.last_mut().into_iter().for_each(|last| last.index = None);
        steps.into_iter().collect()
    }

    /// The nodes on the way, whichever their instances.
    pub fn names(&self) -> Vec<SmolStr> {
        self.0.iter().map(|step| step.node.clone()).collect()
    }
}

impl FromIterator<Step> for Address {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.node)?;
        self.index.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            write!(f, "{}{step}", if position == 0 { "" } else { "/" })?;
        }
        Ok(())
    }
}
