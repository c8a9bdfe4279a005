//! Draws a crowd in two calls: figures for those that are near, and flat tokens for the rest.

use super::gl::{Field, Geometry, Gl, Program, Uniform};
use crate::draw::Projection;
use crate::draw::list::Instance;
use glam::{DVec3, Vec2, Vec3, vec2, vec3};
use std::f32::consts::TAU;

/// In screen points of radius. A smaller figure looks no better than a token.
const SMALLEST_FIGURE: f64 = 3.0;
const SEGMENTS: u16 = 10;

const INSTANCE: &[Field] = &[Field::Floats(3), Field::Floats(3), Field::Floats(2), Field::Color];

pub(super) struct Bodies {
    figures: (Program, Geometry),
    tokens: (Program, Geometry),
}

impl Bodies {
    pub fn new(gl: &Gl) -> Result<Self, String> {
        let (corners, indices) = figure();
        let shape = [Field::Floats(3), Field::Floats(3), Field::Floats(1)];
        Ok(Self {
            figures: (
                Program::new(gl, include_str!("../../shaders/figure.vert"), include_str!("../../shaders/figure.frag"))?,
                Geometry::new(gl, INSTANCE, true)?.with_shape(4, &shape, bytemuck::cast_slice(&corners), &indices)?,
            ),
            tokens: (
                Program::new(gl, include_str!("../../shaders/token.vert"), include_str!("../../shaders/token.frag"))?,
                Geometry::new(gl, INSTANCE, true)?,
            ),
        })
    }

    /// Returns the number of draw calls.
    pub fn draw(
        &mut self,
        instances: &[Instance],
        origin: DVec3,
        view: &Projection,
        uniforms: &[(&str, Uniform)],
    ) -> usize {
        let upright = !view.camera.is_plan_view();
        let is_near = |instance: &&Instance| {
            f64::from(instance.size[1]) * view.points_per_metre(origin + Vec3::from(instance.position).as_dvec3())
                >= SMALLEST_FIGURE
        };
        let (near, far): (Vec<Instance>, Vec<Instance>) =
            if upright { instances.iter().partition(is_near) } else { Default::default() };
        let [right, up, _] = view.camera.axes().map(|axis| [axis.as_vec3()]);
        let own = [
            ("upright", Uniform::Whole(upright.into())),
            ("camera_right", Uniform::Triples(&right)),
            ("camera_up", Uniform::Triples(&up)),
        ];
        let mut calls = 0;
        for ((program, geometry), instances) in
            [(&mut self.figures, &near[..]), (&mut self.tokens, if upright { &far } else { instances })]
        {
            if !instances.is_empty() {
                program.activate(uniforms);
                program.activate(&own);
                geometry.upload(instances);
                geometry.draw_instances();
                calls += 1;
            }
        }
        calls
    }
}

/// A pawn of unit radius and height that looks along x, with a visor to show it. Each corner is a position, a normal and
/// a shade.
fn figure() -> (Vec<[f32; 7]>, Vec<u16>) {
    // Radius, height, the normal's rise, and shade.
    let body = [[0.62, 0.0, -0.1, 0.5], [1.0, 0.62, 0.0, 0.95], [0.82, 0.73, 0.9, 1.0], [0.0, 0.78, 9.0, 1.0]];
    let head = [[0.3, 0.78, -1.2, 0.9], [0.62, 0.85, -0.2, 1.2], [0.56, 0.95, 0.6, 1.3], [0.0, 1.0, 9.0, 1.35]];
    let (mut corners, mut indices) = (Vec::new(), Vec::new());
    let mut add = |position: Vec3, normal: Vec3, shade: f32| {
        corners.push([position.x, position.y, position.z, normal.x, normal.y, normal.z, shade]);
        corners.len() as u16 - 1
    };
    for rings in [body, head] {
        for (ring, [radius, height, rise, shade]) in rings.into_iter().enumerate() {
            for segment in 0..SEGMENTS {
                let outward = Vec2::from_angle(f32::from(segment) * TAU / f32::from(SEGMENTS));
                let own = add((outward * radius).extend(height), outward.extend(rise).normalize(), shade);
                let next = own - segment + (segment + 1) % SEGMENTS;
                if ring > 0 {
                    indices.extend([own, own - SEGMENTS, next - SEGMENTS, own, next - SEGMENTS, next]);
                }
            }
        }
    }
    let tip = add(vec3(1.12, 0.0, 0.9), Vec3::Z, 0.3);
    let rim = [vec2(0.46, 0.9), vec2(0.0, 0.96), vec2(-0.46, 0.9), vec2(0.0, 0.85)]
        .map(|at| add(vec3(0.38, at.x, at.y), Vec3::Z, 0.3));
    (0..4).for_each(|side| indices.extend([tip, rim[side], rim[(side + 1) % 4]]));
    (corners, indices)
}
