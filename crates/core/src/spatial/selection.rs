//! Picks the lowest keys of each lane with sorting networks, which need no branches.

use super::lanes::*;
use fearless_simd::u32x16;

/// Keys are sorted `BLOCK` vectors at a time, and one pass picks the `LOWEST` lowest of them.
pub(super) const BLOCK: usize = 8;
pub(super) const LOWEST: usize = 10;

/// A block holds one row of keys for each of its candidates.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [Wholes; BLOCK]);

impl Block {
    pub const NONE: Self = Self([[u32::MAX; LANES]; BLOCK]);
}

/// Compares the keys at each pair of indices, and swaps them if they are out of order.
macro_rules! exchange {
    ($keys:ident: $($low:literal $high:literal),*) => {
        $(($keys[$low], $keys[$high]) = ($keys[$low].min($keys[$high]), $keys[$low].max($keys[$high]));)*
    };
}

/// Writes the lowest keys above `floor` in rising order, and returns the last.
/// With sixteen lanes, the number of blocks must be even.
#[inline(always)]
pub(super) fn lowest<S: Simd>(
    simd: S,
    blocks: &[Block],
    floor: Option<u32x8<S>>,
    out: &mut [Wholes; LOWEST],
) -> u32x8<S> {
    let keys = bytemuck::cast_slice(blocks);
    let best = if has_double_width::<S>() {
        // The halves of the vectors pick from the even rows and from the odd rows.
        let floor = floor.map(
            #[inline(always)]
            |floor| floor.combine(floor),
        );
        let mut even = [u32x8::splat(simd, 0); LOWEST];
        let mut odd = even;
        for ((even, odd), both) in even.iter_mut().zip(&mut odd).zip(&pick::<S, u32x16<S>>(simd, keys, floor)) {
            (*even, *odd) = both.split();
        }
        merge(&mut even, &odd);
        even
    } else {
        pick(simd, keys, floor)
    };
    for (out, best) in out.iter_mut().zip(&best) {
        *out = best.to_array();
    }
    best[LOWEST - 1]
}

#[inline(always)]
fn pick<S: Simd, V: SimdInt<S, Element = u32>>(simd: S, keys: &[u32], floor: Option<V>) -> [V; LOWEST] {
    let none = V::splat(simd, u32::MAX);
    let mut best = [none; LOWEST];
    for (number, block) in keys.chunks_exact(BLOCK * V::LEN).enumerate() {
        let mut new = [none; BLOCK];
        for (new, keys) in new.iter_mut().zip(block.chunks_exact(V::LEN)) {
            *new = V::from_slice(simd, keys);
        }
        if let Some(floor) = floor {
            for new in &mut new {
                *new = new.simd_le(floor).select(none, *new);
            }
        }
        // This network is Batcher's merge sort.
        exchange!(new: 0 1, 2 3, 0 2, 1 3, 1 2, 4 5, 6 7, 4 6, 5 7, 5 6, 0 4, 1 5, 2 6, 3 7, 2 4, 3 5, 1 2, 3 4, 5 6);
        if number == 0 {
            best[..BLOCK].copy_from_slice(&new);
        } else {
            merge(&mut best, &new);
        }
    }
    best
}

/// Leaves the lowest keys of two rising lists in `best`, in rising order.
#[inline(always)]
fn merge<S: Simd, V: SimdInt<S>, const N: usize>(best: &mut [V; LOWEST], new: &[V; N]) {
    // The pairwise minima of a rising and a falling list are the lowest keys of both.
    // They rise and then fall, so a bitonic merge sorts them.
    for (best, &new) in best.iter_mut().rev().zip(new) {
        *best = best.min(new);
    }
    exchange!(best: 0 8, 1 9, 0 1, 2 6, 4 8, 2 4, 6 8, 3 7, 5 9, 3 5, 7 9, 2 3, 4 5, 6 7, 8 9);
}
