//! Reads bytes as a series of decisions, so that every input means something.

/// Once its bytes are used up, it always takes the first choice.
#[derive(Clone, Copy)]
pub struct Choices<'b>(pub &'b [u8]);

impl Choices<'_> {
    /// A number from 0 up to `count`, which is not included.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.split_off_first().map_or(0, |byte| usize::from(*byte) % count)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Sets the next bytes aside. However many of them are used, what follows means the same.
    pub fn part(&mut self, length: usize) -> Self {
        let (part, rest) = self.0.split_at(length.min(self.0.len()));
        self.0 = rest;
        Self(part)
    }

    /// The printable ASCII among the next bytes.
    pub fn text(&mut self, length: usize) -> String {
        self.part(length).0.iter().filter(|byte| (b' '..=b'~').contains(byte)).map(|byte| char::from(*byte)).collect()
    }
}
