//! Menge's binary trajectories. Menge often leaves the last frame unfinished, and that is dropped.

use super::Tracks;
use crate::geom::WORLD_LIMIT;
use glam::DVec3;

pub(super) fn read(bytes: &[u8]) -> Result<Tracks, String> {
    let version = String::from_utf8_lossy(&bytes[..3]);
    // The values of one agent in one frame, and where its y and its state are among them.
    let (values, y, state) = match &*version {
        "1.0" | "2.0" => (3, 1, None),
        "2.1" => (4, 1, Some(3)),
        "2.2" => (8, 1, Some(3)),
        "2.3" => (4, 1, None),
        "2.4" => (4, 2, None),
        _ => return Err(format!("there is no .scb version {version}")),
    };
    let words = bytes[4..].as_chunks::<4>().0;
    let count = words.first().map_or(0, |&word| u32::from_le_bytes(word) as usize);
    let header = if version == "1.0" { 1 } else { 2 + count };
    if count == 0 || words.len() < header + count * values {
        return Err("it ends before its first frame does".into());
    }
    let time_step = (version != "1.0").then(|| f32::from_le_bytes(words[1])).filter(|&step| step > 0.0 && step < 1e9);
    let mut tracks = vec![Vec::new(); count];
    for (frame, number) in words[header..].chunks_exact(count * values).zip(0..) {
        for (agent, track) in frame.chunks_exact(values).zip(&mut tracks) {
            let value = |index: usize| f64::from(f32::from_le_bytes(agent[index]));
            let point = DVec3::new(value(0), value(y), if y == 2 { value(1) } else { 0.0 });
            if !point.abs().cmple(DVec3::splat(WORLD_LIMIT)).all() {
                return Err(format!("frame {number} holds a position that is no place"));
            }
            track.extend(state.is_none_or(|state| value(state) >= 0.0).then_some((number, point)));
        }
    }
    let ids = (0..count).filter(|&id| !tracks[id].is_empty()).map(|id| id.to_string()).collect();
    tracks.retain(|track| !track.is_empty());
    // By way of its shortest digits, so that a step of 0.1 s gives exactly 10 frames a second.
    let frames_per_second = time_step.and_then(|step| step.to_string().parse().ok()).map(f64::recip);
    Ok(Tracks { tracks, ids, has_heights: y == 2, walkable: None, frames_per_second, metres_per_unit: Some(1.0) })
}
