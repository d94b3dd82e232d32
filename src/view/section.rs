//! What each part of an IR is to a view. A key means something only by its place: a node may well be named `at`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Unit,
    Source,
    Node,
    Requirement,
    Substitution,
    Type,
    Workflow,
    Step,
    Edge,
    /// An input, an output or a fault.
    Declared,
    /// A list, or a map by name.
    Each(&'static Section),
    /// A list whose order says nothing.
    Set(&'static Section),
    /// What follows from the rest, so that comparing it would tell each change twice.
    Derived,
    Data,
}

impl Section {
    /// The section of a map's entry, or nothing if a view leaves that out.
    pub fn under(self, key: &str) -> Option<Self> {
        Some(match (self, key) {
            (Self::Each(each) | Self::Set(each), _) => *each,
            (Self::Data | Self::Derived, _) => self,
            (_, "at" | "schema")
            | (Self::Unit, "schemas" | "functions" | "assertions")
            | (Self::Source, "files")
            | (Self::Type, "properties" | "attributes") => return None,
            (Self::Unit, "source") => Self::Source,
            (Self::Unit, "nodes") => Self::Each(&Self::Node),
            (Self::Unit, "member") => Self::Node,
            (Self::Unit, "edges") => Self::Set(&Self::Edge),
            (Self::Unit, "types") => Self::Each(&Self::Type),
            (Self::Unit, "workflows") => Self::Each(&Self::Workflow),
            (Self::Unit, "inputs" | "outputs") => Self::Each(&Self::Declared),
            (Self::Unit, "order" | "left_out" | "cycles" | "needs" | "sensitive") => Self::Derived,
            (Self::Unit | Self::Node, "faults") => Self::Set(&Self::Declared),
            (Self::Node, "nested") => Self::Unit,
            (Self::Node, "requirements") => Self::Each(&Self::Requirement),
            (Self::Node, "substitution") => Self::Substitution,
            (Self::Workflow, "steps") => Self::Each(&Self::Step),
            (Self::Requirement | Self::Substitution, "candidates")
            | (Self::Step, "on_success" | "on_failure")
            | (Self::Type, "requirements") => Self::Set(&Self::Data),
            _ => Self::Data,
        })
    }

    /// The section of a list's items.
    pub fn of_items(self) -> Self {
        if let Self::Each(each) | Self::Set(each) = self { *each } else { self }
    }
}
