//! This module animates people's bones with one walk clip that all of them share.
//!
//! The clip is stored once, repeated for as many cycles as the longest walk needs. Each person has their own key times,
//! which follow the distance that they walk. Where someone's stride is not the clip's, as on stairs or in a queue,
//! sparse accessors replace those keyframes for the limbs, so that the feet still do not slide.

use super::bodies::{Skeleton, body_axes};
use super::document::{Component, Document, accessor, push};
use glam::{Quat, Vec3};
use serde_json::json;
use throng_core::draw::Gait;
use throng_meshes::person::{Bone, Pose, USUAL_STRIDE, pose};

const KEYS_PER_CYCLE: usize = 10;
/// The clip is used for strides that differ from its own by less than this many metres.
const STRIDE_TOLERANCE: f32 = 0.08;
/// Someone whose keyframes are more than this many seconds apart is standing.
const LONGEST_INTERVAL: f32 = 1.0;

#[derive(Clone, Copy)]
struct Key {
    time: f32,
    stride: Vec3,
}

/// A walk has a key for each tenth of a gait cycle that one person takes.
pub(super) struct Walk {
    /// The first key is at this index of the clip.
    start: usize,
    keys: Vec<Key>,
    latest: Key,
    /// At the latest frame, the walk had got this far, counted in keys.
    progress: f64,
    cycles: f64,
}

impl Walk {
    pub fn new(time: f32, cycles: f64, stride: Vec3) -> Self {
        let latest = Key { time, stride };
        let position = cycles.rem_euclid(1.0) * KEYS_PER_CYCLE as f64;
        Self { start: position as usize, keys: vec![latest], latest, progress: position.fract(), cycles }
    }

    /// Takes in a later frame, by which the person has taken `cycles` gait cycles.
    pub fn record(&mut self, time: f32, cycles: f64, stride: Vec3) {
        let advance = (cycles - self.cycles).max(0.0) * KEYS_PER_CYCLE as f64;
        while self.keys.len() as f64 <= self.progress + advance {
            let share = ((self.keys.len() as f64 - self.progress) / advance) as f32;
            let time = self.latest.time + share * (time - self.latest.time);
            self.keys.push(Key { time, stride: self.latest.stride.lerp(stride, share) });
        }
        self.latest = Key { time, stride };
        self.progress += advance;
        self.cycles = cycles;
    }

    fn gait(&self, index: usize) -> Gait {
        let key = self.keys[index];
        let neighbours = [self.keys[index.saturating_sub(1)], *self.keys.get(index + 1).unwrap_or(&self.latest)];
        let is_standing = neighbours.iter().any(|other| (other.time - key.time).abs() > LONGEST_INTERVAL);
        Gait {
            phase: phase(self.start + index),
            stride: if is_standing { Vec3::ZERO } else { key.stride },
            is_seated: false,
        }
    }
}

fn phase(index: usize) -> f32 {
    (index % KEYS_PER_CYCLE) as f32 / KEYS_PER_CYCLE as f32
}

/// Returns a bone's rotation relative to its parent, as normalised integers in glTF's axes.
fn local_rotation(pose: &Pose, bone: Bone) -> [i16; 4] {
    let parent = bone.parent().map_or(Quat::IDENTITY, |parent| pose.0[parent.index()].rotation);
    let local = (parent.inverse() * pose.0[bone.index()].rotation).normalize();
    // No joint bends by half a turn, so a positive scalar part keeps every interpolation short.
    let turn = body_axes(local.xyz()).extend(local.w) * local.w.signum();
    turn.to_array().map(|part| (part * f32::from(i16::MAX)).round() as i16)
}

fn pelvis_position(pose: &Pose) -> [f32; 3] {
    body_axes(pose.0[Bone::PELVIS.index()].position).into()
}

/// This is the clip of one bone's rotation.
struct BoneClip {
    bone: Bone,
    view: usize,
    /// The bone's keyframes are replaced where the stride differs. Other bones move too little for that to show.
    follows_stride: bool,
}

pub(super) struct Clip {
    cycle: Vec<Pose>,
    pelvis_view: usize,
    bones: Vec<BoneClip>,
}

/// These are the keyframes of a walk that differ from the clip.
struct Replacements {
    index_view: usize,
    poses: Vec<Pose>,
}

impl Clip {
    /// Stores the clip, long enough for all of `walks`.
    pub fn new<'a>(document: &mut Document, walks: impl Iterator<Item = &'a Walk>) -> Self {
        let length = walks.map(|walk| walk.start + walk.keys.len()).max().unwrap_or(1);
        let stride = Vec3::X * USUAL_STRIDE;
        let cycle: Vec<Pose> =
            (0..KEYS_PER_CYCLE).map(|index| pose(Gait { phase: phase(index), stride, is_seated: false })).collect();
        let repeated = || cycle.iter().cycle().take(length);
        let pelvis_view = document.view(&repeated().map(pelvis_position).collect::<Vec<_>>());
        let [left, right] = [0, 1].map(Bone::arm);
        let limbs = [Bone::leg(0), Bone::leg(1)].into_iter().flatten().chain([left[0], right[0]]);
        let others = [Bone::PELVIS, Bone::CHEST, left[1], right[1]];
        let add = |(bone, follows_stride)| {
            let rotations: Vec<_> = repeated().map(|pose| local_rotation(pose, bone)).collect();
            BoneClip { bone, view: document.view(&rotations), follows_stride }
        };
        let bones = limbs.map(|bone| (bone, true)).chain(others.map(|bone| (bone, false))).map(add).collect();
        Self { cycle, pelvis_view, bones }
    }

    fn replacements(&self, document: &mut Document, walk: &Walk) -> Option<Replacements> {
        let differs = |&index: &usize| walk.gait(index).stride.distance(Vec3::X * USUAL_STRIDE) > STRIDE_TOLERANCE;
        let indices: Vec<u32> = (0..walk.keys.len()).filter(differs).map(|index| index as u32).collect();
        let replaced = |&index: &u32| {
            let mut own = pose(walk.gait(index as usize));
            // The pelvis keeps the clip's rotation, which the thighs must make up for.
            let shared = &self.cycle[(walk.start + index as usize) % KEYS_PER_CYCLE];
            own.0[Bone::PELVIS.index()].rotation = shared.0[Bone::PELVIS.index()].rotation;
            own
        };
        let poses: Vec<Pose> = indices.iter().map(replaced).collect();
        (!poses.is_empty()).then(|| Replacements { index_view: document.view(&indices), poses })
    }

    /// Makes a skeleton follow a walk.
    pub fn animate(&self, document: &mut Document, skeleton: &Skeleton, walk: &Walk) {
        let times = document.times(walk.keys.iter().map(|key| key.time));
        let replacements = self.replacements(document, walk);
        let positions = part_of_clip(document, self.pelvis_view, walk, replacements.as_ref(), pelvis_position);
        document.animate(skeleton.node(Bone::PELVIS), "translation", times, positions);
        for &BoneClip { bone, view, follows_stride } in &self.bones {
            let replacements = replacements.as_ref().filter(|_| follows_stride);
            let rotations = part_of_clip(document, view, walk, replacements, |pose| local_rotation(pose, bone));
            document.animate(skeleton.node(bone), "rotation", times, rotations);
        }
    }
}

/// Adds an accessor to the part of the clip that a walk uses.
fn part_of_clip<T: Component, const N: usize>(
    document: &mut Document,
    view: usize,
    walk: &Walk,
    replacements: Option<&Replacements>,
    value: impl Fn(&Pose) -> [T; N],
) -> usize {
    let mut part = accessor::<T, N>(view, walk.keys.len());
    part["byteOffset"] = (walk.start * size_of::<[T; N]>()).into();
    if let Some(Replacements { index_view, poses }) = replacements {
        let values = document.view(poses.iter().map(value).collect::<Vec<_>>().as_flattened());
        part["sparse"] = json!({
            "count": poses.len(),
            "indices": {"bufferView": index_view, "componentType": u32::CODE},
            "values": {"bufferView": values},
        });
    }
    push(&mut document.accessors, part)
}
