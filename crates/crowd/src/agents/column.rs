//! This module holds columns, and reorders them in place. Copies would raise the peak of memory, and fresh pages are
//! slow.

use rayon::prelude::*;
use std::ops::{Deref, DerefMut};

/// A column holds one value for each agent. Anyone may use it as a slice, but only the store can change its length.
#[derive(Clone, Debug)]
pub(crate) struct Column<T>(pub(super) Vec<T>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Column<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

pub(super) trait Reorder: Send {
    /// Swaps each element in turn with the one that `swaps` lists for it, and drops the elements beyond the list.
    fn swap_into_order(&mut self, swaps: &[u32]);
}

impl<T: Send> Reorder for Vec<T> {
    fn swap_into_order(&mut self, swaps: &[u32]) {
        swaps.iter().enumerate().for_each(|(place, &other)| self.swap(place, other as usize));
        self.truncate(swaps.len());
    }
}

/// Moves the value in slot `order[n]` to slot `n` in each column, and drops unlisted values.
pub(super) fn permute(mut columns: Vec<&mut dyn Reorder>, order: Vec<u32>) {
    let mut swaps = order;
    for new in 0..swaps.len() {
        // An earlier swap may have moved the value on. Each swap is followed only once, so the cost is linear.
        while (swaps[new] as usize) < new {
            swaps[new] = swaps[swaps[new] as usize];
        }
    }
    let together = if swaps.len() < 4096 { columns.len() } else { 1 };
    columns.par_iter_mut().with_min_len(together).for_each(|column| column.swap_into_order(&swaps));
}

#[test]
fn a_permutation_reorders_and_drops() {
    let mut letters = vec!['a', 'b', 'c', 'd', 'e'];
    let mut numbers = vec![0, 1, 2, 3, 4];
    permute(vec![&mut letters, &mut numbers], vec![3, 0, 4, 1]);
    assert_eq!((letters, numbers), (vec!['d', 'a', 'e', 'b'], vec![3, 0, 4, 1]));
}
