//! A list that only grows at its end, in small blocks.
//!
//! The allocator keeps what one large block has freed for other large ones. Small blocks serve the program that is built
//! once a tree is dropped, and are never copied to grow.

use std::ops::{Index, IndexMut};

const BLOCK: usize = 256;

#[derive(Debug)]
pub(super) struct Arena<T> {
    /// All but the last are full.
    blocks: Vec<Vec<T>>,
    len: usize,
}

impl<T> Arena<T> {
    pub fn new() -> Self {
        Self { blocks: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, position: usize) -> Option<&T> {
        self.blocks.get(position / BLOCK)?.get(position % BLOCK)
    }

    pub fn push(&mut self, item: T) {
        if self.len == self.blocks.len() * BLOCK {
            self.blocks.push(Vec::with_capacity(BLOCK));
        }
        self.blocks[self.len / BLOCK].push(item);
        self.len += 1;
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.blocks.truncate(self.len.div_ceil(BLOCK));
        if let Some(last) = self.blocks.get_mut(self.len / BLOCK) {
            last.truncate(self.len % BLOCK);
        }
    }

    /// As that of a slice.
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let whole = self.blocks.partition_point(|block| block.last().is_some_and(&is_before));
        self.blocks.get(whole).map_or(self.len, |block| whole * BLOCK + block.partition_point(is_before))
    }
}

impl<T> Index<usize> for Arena<T> {
    type Output = T;

    fn index(&self, position: usize) -> &T {
        &self.blocks[position / BLOCK][position % BLOCK]
    }
}

impl<T> IndexMut<usize> for Arena<T> {
    fn index_mut(&mut self, position: usize) -> &mut T {
        &mut self.blocks[position / BLOCK][position % BLOCK]
    }
}

#[cfg(test)]
mod tests {
    use super::{Arena, BLOCK};

    #[test]
    fn grows_shrinks_and_is_searched_across_the_ends_of_blocks() {
        for len in [0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK] {
            let mut arena = Arena::new();
            (0..2 * BLOCK).for_each(|number| arena.push(number));
            arena.truncate(len);
            assert_eq!((arena.get(len), arena.partition_point(|_| true)), (None, len));
            arena.push(len);
            assert!(
                (0..=len).all(|number| arena[number] == number && arena.partition_point(|it| *it < number) == number)
            );
        }
    }
}
