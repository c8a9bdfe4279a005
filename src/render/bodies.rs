//! Draws a crowd in two calls: figures for those that are near, and flat tokens for the rest.

use super::figure::Figure;
use super::gl::{Field, Geometry, Gl, Program, Uniform};
use crate::draw::Projection;
use crate::draw::list::Instance;
use glam::{DVec3, Vec3};

/// In screen points of radius. A smaller figure looks no better than a token.
const SMALLEST_FIGURE: f64 = 3.0;

const INSTANCE: &[Field] = &[Field::Floats(3), Field::Floats(3), Field::Floats(3), Field::Color];

pub(super) struct Bodies {
    figures: (Program, Geometry),
    tokens: (Program, Geometry),
}

impl Bodies {
    pub fn new(gl: &Gl) -> Result<Self, String> {
        let Figure { corners, indices } = Figure::person();
        let shape = [Field::Floats(3), Field::Floats(3), Field::Floats(1), Field::Floats(1)];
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
