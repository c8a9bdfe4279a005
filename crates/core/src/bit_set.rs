//! A bit set holds small numbers, such as ids or the nodes of a map, in one bit each.

#[derive(Clone, Debug, Default)]
pub struct BitSet(Vec<u64>);

impl BitSet {
    /// Returns an empty set that need not grow for the numbers below `limit`.
    pub fn new(limit: usize) -> Self {
        Self(vec![0; limit.div_ceil(64)])
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    /// Adds a number, and returns whether it is new.
    #[inline]
    pub fn insert(&mut self, number: u32) -> bool {
        let word = number as usize / 64;
        if word >= self.0.len() {
            std::hint::cold_path();
            self.0.resize(word + 1, 0);
        }
        let is_new = !self.contains(number);
        self.0[word] |= 1 << (number % 64);
        is_new
    }

    /// Returns the numbers in increasing order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().zip((0..).step_by(64)).flat_map(|(&word, first)| set_bits(word).map(move |bit| first + bit))
    }
}

/// Returns the places of the bits that are set, lowest first.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}
