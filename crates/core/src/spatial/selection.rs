//! Picks the lowest keys of each lane with sorting networks, which need no branches.

use super::lanes::*;

/// Keys are sorted `BLOCK` at a time, and one pass picks the `LOWEST` lowest of them.
pub(super) const BLOCK: usize = 8;
pub(super) const LOWEST: usize = 10;

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Keys(pub Wholes);

impl Keys {
    pub const NONE: Self = Self([u32::MAX; LANES]);
}

/// Compares the keys at each pair of indices, and swaps them if they are out of order.
macro_rules! exchange {
    ($keys:ident: $($low:literal $high:literal),*) => {
        $(($keys[$low], $keys[$high]) = ($keys[$low].min($keys[$high]), $keys[$low].max($keys[$high]));)*
    };
}

/// Writes the lowest keys above `floor` in rising order, and returns the last.
#[inline(always)]
pub(super) fn lowest<S: Simd>(
    simd: S,
    blocks: &[[Keys; BLOCK]],
    floor: Option<u32x8<S>>,
    out: &mut [Wholes; LOWEST],
) -> u32x8<S> {
    let none = u32x8::splat(simd, u32::MAX);
    let mut best = [none; LOWEST];
    for (number, block) in blocks.iter().enumerate() {
        let mut new = [none; BLOCK];
        for (new, keys) in new.iter_mut().zip(block) {
            *new = u32x8::load_array_ref(simd, &keys.0);
        }
        if let Some(floor) = floor {
            for new in &mut new {
                *new |= new.simd_le(floor).to_vector().cast_unsigned();
            }
        }
        // This network is Batcher's merge sort.
        exchange!(new: 0 1, 2 3, 0 2, 1 3, 1 2, 4 5, 6 7, 4 6, 5 7, 5 6, 0 4, 1 5, 2 6, 3 7, 2 4, 3 5, 1 2, 3 4, 5 6);
        if number == 0 {
            best[..BLOCK].copy_from_slice(&new);
            continue;
        }
        // The pairwise minima of a rising and a falling list are the lowest keys of both.
        // They rise and then fall, so a bitonic merge sorts them.
        for (best, &new) in best.iter_mut().rev().zip(&new) {
            *best = best.min(new);
        }
        exchange!(best: 0 8, 1 9, 0 1, 2 6, 4 8, 2 4, 6 8, 3 7, 5 9, 3 5, 7 9, 2 3, 4 5, 6 7, 8 9);
    }
    for (out, best) in out.iter_mut().zip(&best) {
        *out = best.to_array();
    }
    best[LOWEST - 1]
}
