//! Loads lanes from eight places of a list. One vector comparison checks all eight places, where eight checks of bounds
//! would take as many instructions as the loads.

use super::lanes::*;

#[inline(always)]
fn checked<S: Simd>(simd: S, indices: &Wholes, limit: usize) -> &Wholes {
    let limit = u32x8::splat(simd, limit.min(u32::MAX as usize) as u32);
    assert!(u32x8::load_array_ref(simd, indices).simd_lt(limit).all_true(), "an index is out of bounds");
    // Loading each index again is quicker than extracting it from the vector, which the compiler would prefer.
    std::hint::black_box(());
    indices
}

/// Returns the records at eight indices.
#[inline(always)]
pub fn records_at<'a, S: Simd, T>(simd: S, list: &'a [T], indices: &Wholes) -> [&'a T; LANES] {
    let indices = checked(simd, indices, list.len());
    let mut records = [&list[0]; LANES];
    for (record, &index) in records.iter_mut().zip(indices) {
        // SAFETY: every index was checked above.
        *record = unsafe { list.get_unchecked(index as usize) };
    }
    records
}

/// Returns the rows of consecutive values that start at eight places, in each of two lists.
#[inline(always)]
pub(super) fn rows_at<'a, S: Simd>(simd: S, lists: [&'a [i32]; 2], starts: &Wholes) -> [[&'a [i32; LANES]; 2]; LANES] {
    let starts = checked(simd, starts, (lists[0].len().min(lists[1].len()) + 1).saturating_sub(LANES));
    let mut rows = [[&[0; LANES]; 2]; LANES];
    for (rows, &start) in rows.iter_mut().zip(starts) {
        for (row, list) in rows.iter_mut().zip(&lists) {
            // SAFETY: the check above leaves a whole row of each list after every start.
            *row = unsafe { &*list.as_ptr().add(start as usize).cast() };
        }
    }
    rows
}
