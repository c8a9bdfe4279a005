//! This module runs A* over any graph with numbered nodes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Returns the nodes of the cheapest path from `start` to `goal`, and its cost.
/// `estimate` must never exceed the cost that remains. Ties go to the lower node.
pub(crate) fn shortest_path<I: IntoIterator<Item = (u32, f64)>>(
    nodes: usize,
    [start, goal]: [u32; 2],
    mut links: impl FnMut(u32) -> I,
    estimate: impl Fn(u32) -> f64,
) -> Option<(Vec<u32>, f64)> {
    let mut best = vec![(f64::INFINITY, start); nodes];
    best[start as usize].0 = 0.0;
    // The bits of non-negative floats sort as the floats do.
    let priority = |node: u32, cost: f64| Reverse(((cost + estimate(node)).to_bits(), node));
    let mut open = BinaryHeap::from([priority(start, 0.0)]);
    while let Some(entry @ Reverse((_, node))) = open.pop() {
        let cost = best[node as usize].0;
        if node == goal {
            let mut path: Vec<u32> =
                std::iter::successors(Some(goal), |&at| (at != start).then(|| best[at as usize].1)).collect();
            path.reverse();
            return Some((path, cost));
        }
        if entry != priority(node, cost) {
            continue;
        }
        for (next, step) in links(node) {
            if cost + step < best[next as usize].0 {
                best[next as usize] = (cost + step, node);
                open.push(priority(next, cost + step));
            }
        }
    }
    None
}
