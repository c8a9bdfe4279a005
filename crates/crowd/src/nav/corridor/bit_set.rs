//! A bit set holds some of the nodes or stretches of a map.

#[derive(Debug)]
pub(super) struct BitSet(Vec<u64>);

impl BitSet {
    /// Returns an empty set for the numbers below `limit`.
    pub fn new(limit: usize) -> Self {
        Self(vec![0; limit.div_ceil(64)])
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.0[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Adds a number, and returns whether it is new.
    #[inline]
    pub fn insert(&mut self, number: u32) -> bool {
        let is_new = !self.contains(number);
        self.0[number as usize / 64] |= 1 << (number % 64);
        is_new
    }
}
