//! The bounds on what one run may spend. Each lies well above what real templates need.

macro_rules! limits {
    ($($variant:ident $name:literal $default:literal $meaning:literal,)*) => {
        /// One bound on a run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit { $(#[doc = $meaning] $variant,)* }

        impl Limit {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that `--limit NAME=N` takes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            pub fn default_value(self) -> u64 {
                match self { $(Self::$variant => $default,)* }
            }
        }
    };
}

limits! {
    FileSize "file-size" 268_435_456 "bytes in one source file",
    ArchiveSize "archive-size" 536_870_912 "bytes that unpacking adds to one archive",
    Downloads "downloads" 1_000 "files downloaded",
    DownloadSize "download-size" 268_435_456 "bytes downloaded in all",
    DownloadTime "download-time" 120 "seconds spent on downloads in all",
    Depth "depth" 200 "levels of lists and maps in a file or a value",
    AliasSize "alias-size" 67_108_864 "bytes that YAML aliases add to all files",
    ValueSize "value-size" 67_108_864 "bytes in one computed value",
    Work "work" 800_000_000 "steps of evaluation in all",
    Nesting "nesting" 64 "levels of nested units",
    Units "units" 100_000 "nested units in all",
    NestedParts "nested-parts" 500_000 "nodes, inputs and outputs in all nested units together",
    OutputSize "output-size" 1_073_741_824 "bytes in the IR, a plan or one list of tasks",
    Expansion "expansion" 10_000_000 "definitions and values once TOSCA's inheritance and copies are spelt out",
    GroupSize "group-size" 20_000 "members of one group",
    ImplicitEdges "implicit-edges" 2_000_000 "edges that Heat's resource types add in all",
    YaqlSteps "yaql-steps" 10_000_000 "steps of one yaql expression",
    YaqlDepth "yaql-depth" 2_000 "levels of calls and lazy sequences in one yaql expression",
    Backtracking "backtracking" 1_000_000 "backtracking steps of one pattern match",
    Diagnostics "diagnostics" 1_000 "diagnostics reported",
}

impl Limit {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|limit| limit.name() == name)
    }
}

/// The value of every [`Limit`] in a run.
#[derive(Clone, Debug)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Limits {
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    pub fn set(&mut self, limit: Limit, value: u64) {
        self.0[limit as usize] = value;
    }

    pub fn check(&self, limit: Limit, amount: u64) -> Result<(), Exceeded> {
        let bound = self.get(limit);
        if amount <= bound { Ok(()) } else { Err(Exceeded { limit, bound }) }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self(std::array::from_fn(|index| Limit::ALL[index].default_value()))
    }
}

/// A limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the limit `{}` is exceeded: more than {bound} {}", limit.name(), limit.meaning())]
pub struct Exceeded {
    pub limit: Limit,
    pub bound: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_each_limit_as_it_is() {
        let in_thousands = |number: u64| {
            let digits = number.to_string().into_bytes();
            Vec::from_iter(digits.rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
        };
        let row = |limit: &Limit| {
            format!("| `{}` | {} | {} |\n", limit.name(), in_thousands(limit.default_value()), limit.meaning())
        };
        let table = format!("| --- | ---: | --- |\n{}\n", String::from_iter(Limit::ALL.iter().map(row)));
        assert!(include_str!("../../docs/limits.md").contains(&table), "docs/limits.md must hold:\n{table}");
    }
}
