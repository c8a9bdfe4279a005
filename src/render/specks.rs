//! Draws agents that are too small for any shape to show, as GL points.

use super::gl::{Field, Geometry, Gl, Program, Uniform};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Speck {
    pub position: [f32; 3],
    /// The side of its square.
    pub pixels: f32,
    pub color: [u8; 4],
}

pub(super) struct Specks(Program, Geometry);

impl Specks {
    pub fn new(gl: &Gl) -> Result<Self, String> {
        Ok(Self(
            Program::new(gl, include_str!("../../shaders/speck.vert"), include_str!("../../shaders/speck.frag"))?,
            Geometry::new(gl, &[Field::Floats(3), Field::Floats(1), Field::Color], false)?,
        ))
    }

    pub fn draw(&mut self, specks: &[Speck], uniforms: &[(&str, Uniform)]) {
        self.0.activate(uniforms);
        self.1.upload(specks);
        self.1.draw_points();
    }
}
