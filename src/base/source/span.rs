//! Places in source files, small enough to copy.

/// One file of a run.
///
/// Templates are numbered from 0 in the order in which they were loaded, and the IR records them by that number.
/// Data (environments, inputs, state) is numbered apart, so that it leaves no trace in the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    const DATA: u32 = 1 << 31;

    /// The entry, which is the first template to be loaded.
    pub const ENTRY: Self = Self(0);

    pub fn template(index: usize) -> Self {
        Self(index as u32 & !Self::DATA)
    }

    pub fn data(index: usize) -> Self {
        Self(index as u32 | Self::DATA)
    }

    pub fn is_data(self) -> bool {
        self.0 & Self::DATA != 0
    }

    /// The file's number among the templates, or among the data.
    pub fn index(self) -> usize {
        (self.0 & !Self::DATA) as usize
    }
}

/// A run of characters. Everything counts characters, as saphyr and the diagnostics' columns do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
    /// May reach over line breaks. It is 0 in a span that was read from an IR.
    pub len: u32,
}

impl Span {
    /// All that an IR records of it.
    pub fn position(self) -> (FileId, u32, u32) {
        (self.file, self.line, self.column)
    }

    /// The place for what concerns a file as a whole.
    pub fn start_of(file: FileId) -> Self {
        Self { file, line: 1, column: 1, len: 0 }
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::start_of(FileId::ENTRY)
    }
}
