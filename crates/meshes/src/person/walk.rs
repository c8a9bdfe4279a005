//! This module turns a gait into a pose.
//!
//! Each foot is placed first: while it bears weight, it moves back by exactly the stride, so it stays still on the
//! ground. The legs then reach for the feet. As everything is a smooth function of the stride, standing, walking,
//! climbing and sidestepping blend without separate clips.

use super::skeleton::{Bone, Joint, Pose, Side, outward};
use glam::{Mat3, Quat, Vec3, vec3};
use std::f32::consts::{PI, TAU};
use throng_core::draw::Gait;

/// A foot is on the ground for this share of a cycle.
const STANCE: f32 = 0.6;
/// A foot lands this share of a stride ahead of the hips.
const REACH: f32 = 0.23;
/// A brisk walk has a stride of this many metres.
const FULL_STRIDE: f32 = 1.3;
/// The heel and the toe are this far ahead of the ankle, in metres.
const HEEL: f32 = -0.06;
const TOE: f32 = 0.18;
/// The foot's pitch is this many radians as the heel strikes, and as the toe leaves the ground.
const STRIKE_PITCH: f32 = -0.3;
const PUSH_PITCH: f32 = 0.8;

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Returns the ankle's place and the foot's rotation.
fn foot(gait: Gait, side: Side, vigour: f32) -> Joint {
    let stride = gait.stride;
    let cycle = (gait.phase + 0.5 * f32::from(side)).rem_euclid(1.0);
    let swung = ((cycle - STANCE) / (1.0 - STANCE)).max(0.0);
    let rest = Bone::leg(side)[2].rest();
    let mut sole = rest.with_z(0.0) + stride * (REACH - cycle + smoothstep(0.0, 1.0, swung));
    // The stance widens for a sidestep, so that the legs never cross.
    sole.y += outward(side) * 0.3 * stride.y.abs();
    // A foot must rise to clear the step above, but hardly to clear the one that it leaves.
    let clearance = (0.35 * stride.z).max(-0.08 * stride.z);
    sole.z += (PI * swung).sin() * (0.045 * (stride.length() / 0.5).min(1.0) + clearance);

    let pitch = if cycle < STANCE {
        STRIKE_PITCH * (1.0 - smoothstep(0.0, 0.12, cycle)) + PUSH_PITCH * smoothstep(0.3, 0.66, cycle)
    } else {
        let push = PUSH_PITCH * smoothstep(0.3, 0.66, cycle);
        push + (STRIKE_PITCH - push) * smoothstep(0.1, 0.95, swung)
    } * vigour;
    let rotation = Quat::from_rotation_y(pitch);
    let pivot = Vec3::X * if pitch < 0.0 { HEEL } else { TOE };
    Joint { position: sole + pivot + rotation * (Vec3::Z * rest.z - pivot), rotation }
}

/// Returns the rotation that points a hanging bone along `direction`, with its front kept towards x.
fn aimed(direction: Vec3) -> Quat {
    let up = -direction.normalize_or(Vec3::NEG_Z);
    let forward = Vec3::Y.cross(up).normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(forward, up.cross(forward), up))
}

fn bend_leg(pose: &mut Pose, side: Side, target: Joint) {
    let [thigh, shin, foot] = Bone::leg(side);
    let hip = pose.carry(Bone::PELVIS, thigh.rest());
    // The thigh and the shin are equally long, so the knee lies on the bisector of hip and ankle.
    let length = thigh.rest().distance(shin.rest());
    let span = (target.position - hip).clamp_length_max(2.0 * length);
    let forward = Vec3::X.reject_from(span).normalize_or(Vec3::Z);
    let knee = span / 2.0 + forward * (length * length - span.length_squared() / 4.0).max(0.0).sqrt();
    pose.turn(thigh, aimed(knee));
    pose.turn(shin, aimed(span - knee));
    pose.turn(foot, target.rotation);
}

/// Returns the pose of someone in a wheelchair, with the feet on its rests and the hands in the lap.
fn seated() -> Pose {
    let mut pose = Pose::default();
    pose.0[0] = Joint { position: vec3(-0.1, 0.0, 0.61), rotation: Quat::IDENTITY };
    pose.turn(Bone::CHEST, Quat::IDENTITY);
    pose.turn(Bone::HEAD, Quat::IDENTITY);
    for side in [0, 1] {
        let ankle = vec3(0.36, 0.088 * outward(side), 0.18);
        bend_leg(&mut pose, side, Joint { position: ankle, rotation: Quat::IDENTITY });
        let [upper_arm, forearm, hand] = Bone::arm(side);
        pose.turn(upper_arm, Quat::from_rotation_x(0.1 * outward(side)));
        [forearm, hand].into_iter().for_each(|bone| pose.turn(bone, Quat::from_rotation_y(-1.25)));
    }
    pose
}

/// Returns the pose of a person of the standard height.
pub fn pose(gait: Gait) -> Pose {
    let Gait { phase, stride, is_seated } = gait;
    if is_seated {
        return seated();
    }
    let vigour = (stride.x / FULL_STRIDE).clamp(0.0, 1.15);
    let (sway, swing) = (TAU * phase).sin_cos();
    let feet = [0, 1].map(|side| foot(gait, side, vigour));

    let mut pose = Pose::default();
    let bob = 0.017 * stride.length_squared().min(2.5) * (0.5 + 0.5 * (2.0 * TAU * phase).cos());
    let shift = vec3(0.0, 0.018 * sway * (stride.length() / 0.6).min(1.0), -0.002 - bob);
    pose.0[0] =
        Joint { position: Bone::PELVIS.rest() + shift, rotation: Quat::from_rotation_z(-0.09 * vigour * swing) };
    for (side, foot) in (0..).zip(feet) {
        // The hips sink until the leg reaches its foot.
        let [thigh, _, ankle] = Bone::leg(side).map(Bone::rest);
        let to_hip = pose.carry(Bone::PELVIS, thigh) - foot.position;
        let longest = thigh.distance(ankle) - 0.002;
        let highest = (longest * longest - to_hip.truncate().length_squared()).max(0.2).sqrt();
        pose.0[0].position.z -= (to_hip.z - highest).max(0.0);
    }

    let lean = 0.045 * vigour + 0.35 * stride.z.max(0.0);
    let chest = Quat::from_rotation_z(0.07 * vigour * swing) * Quat::from_rotation_y(lean);
    pose.turn(Bone::CHEST, chest);
    // People look at the steps of a stair.
    pose.turn(Bone::HEAD, Quat::from_rotation_y((0.5 * stride.z.abs()).min(0.3)));
    for (side, foot) in (0..).zip(feet) {
        bend_leg(&mut pose, side, foot);
        let [upper_arm, forearm, hand] = Bone::arm(side);
        let back = outward(side) * swing * vigour;
        let shoulder = chest * Quat::from_rotation_x(0.085 * outward(side)) * Quat::from_rotation_y(0.09 + 0.27 * back);
        let elbow = shoulder * Quat::from_rotation_y(-0.22 - 0.13 * (vigour - back));
        pose.turn(upper_arm, shoulder);
        pose.turn(forearm, elbow);
        pose.turn(hand, elbow * Quat::from_rotation_x(-0.12 * outward(side)));
    }
    pose
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRIDES: [Vec3; 6] = [
        vec3(1.3, 0.0, 0.0),
        vec3(0.4, 0.0, 0.0),
        vec3(0.6, 0.0, 0.34),
        vec3(0.6, 0.0, -0.34),
        vec3(0.1, 0.45, 0.0),
        vec3(-0.5, -0.2, 0.0),
    ];

    fn phases(from: f32, to: f32) -> impl Iterator<Item = f32> {
        (0..=100u8).map(move |step| from + (to - from) * f32::from(step) / 100.0)
    }

    #[test]
    fn a_foot_that_bears_weight_does_not_slide() {
        let foot = Bone::leg(0)[2];
        for stride in STRIDES {
            for (along, [from, to]) in [(HEEL, [0.0, 0.3]), (TOE, [0.12, 0.6])] {
                let contact = foot.rest().with_z(0.0) + Vec3::X * along;
                let on_ground =
                    |phase| pose(Gait { phase, stride, is_seated: false }).carry(foot, contact) + stride * phase;
                let slide =
                    phases(from, to).map(|phase| on_ground(phase).distance(on_ground(from))).fold(0.0, f32::max);
                assert!(slide < 0.002, "{stride}: {slide} m");
            }
        }
    }

    #[test]
    fn no_joint_jumps_and_the_ankles_never_cross() {
        for stride in STRIDES {
            for phase in phases(0.0, 1.0) {
                let [now, next] = [phase, phase + 0.002].map(|phase| pose(Gait { phase, stride, is_seated: false }));
                let jump = now.0.iter().zip(next.0).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f32::max);
                let [left, right] = [0, 1].map(|side| now.0[Bone::leg(side)[2].index()].position.y);
                assert!(jump < 0.02 && left - right > 0.1, "{stride} at {phase}: {jump} m, {left} and {right}");
            }
        }
    }

    #[test]
    fn someone_with_no_stride_stands_still_in_any_phase() {
        let [first, second] = [0.1, 0.8].map(|phase| pose(Gait { phase, stride: Vec3::ZERO, is_seated: false }));
        assert!(first.0.iter().zip(second.0).all(|(a, b)| a.position.abs_diff_eq(b.position, 1e-6)));
    }
}
