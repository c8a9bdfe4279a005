//! Every colour of the viewer. Panels are charcoal with one muted accent; saturated colour is kept for data.
//!
//! The constants are those of the dark theme. The light one is made from them when they are painted, so that
//! simulations and plug-ins need not know which is in use.

use super::Color;

pub(crate) const BACKGROUND: Color = Color::hex(0x14171c);
pub(crate) const PANEL: Color = Color::hex(0x1c2027);
pub(crate) const RAISED: Color = Color::hex(0x292e37);
pub(crate) const HOVERED: Color = Color::hex(0x363d49);
pub(crate) const BORDER: Color = Color::hex(0x2c323c);
pub(crate) const TEXT: Color = Color::hex(0xdde1e8);
pub(crate) const FAINT_TEXT: Color = Color::hex(0x8c95a4);
pub(crate) const ACCENT: Color = Color::hex(0x4a7cbd);
pub(crate) const WARNING: Color = Color::hex(0xf0b558);
pub(crate) const ERROR: Color = Color::hex(0xff6b6b);

pub(crate) const GRID: Color = Color::hex(0x8fa3c4);
pub(crate) const FLOOR: Color = Color::hex(0x2b323e);
pub(crate) const LOW_GROUND: Color = Color::hex(0x33423c);
pub(crate) const HIGH_GROUND: Color = Color::hex(0x8a8571);
pub(crate) const WALL_TOP: Color = Color::hex(0x3c4452);
pub(crate) const SHADOW: Color = Color::hex(0x000000);
pub(crate) const WALL_SIDE: Color = Color::hex(0x535d6f);
pub(crate) const WALL_EDGE: Color = Color::hex(0x98a3b5);
pub(crate) const GOAL: Color = Color::hex(0x58c49a);
pub(crate) const LOOSE_WALL: Color = Color::hex(0xa8763e);
pub(crate) const SOURCE: Color = Color::hex(0x6f9fe8);
pub(crate) const GAUGE: Color = Color::hex(0xe8d27a);
pub(crate) const STROKE: Color = Color::hex(0x5fe3f0);
/// Levels of service, from A to F. There is no green, so that the ends cannot be confused.
pub(crate) const SERVICE: [Color; 6] = [
    Color::hex(0x3d6fd1),
    Color::hex(0x4fb4dc),
    Color::hex(0xa9c7d0),
    Color::hex(0xeadb4a),
    Color::hex(0xf2933a),
    Color::hex(0xd8362f),
];
pub(crate) const AXES: [Color; 3] = [Color::hex(0xf05555), Color::hex(0x62d26a), Color::hex(0x5b8dff)];

pub(crate) const SELECTED: Color = Color::WHITE;
pub(crate) const OWN_GOAL: Color = Color::hex(0xf06bd8);
pub(crate) const PATH: Color = Color::hex(0xffd95a);
pub(crate) const NETWORK: Color = Color::hex(0x5d8fd8);
pub(crate) const TARGET: Color = Color::hex(0x5fe3f0);
pub(crate) const SPAN: Color = Color::hex(0x7be08a);
pub(crate) const VELOCITY: Color = Color::hex(0xff9a3d);
pub(crate) const PREFERRED: Color = Color::hex(0xb79bff);
pub(crate) const NEIGHBOUR: Color = Color::hex(0xa9c7e8);
pub(crate) const RANGE: Color = Color::hex(0xf2a1c0);
pub(crate) const FORBIDDEN: Color = Color::hex(0xff6464);
pub(crate) const PERMITTED: Color = Color::hex(0x7be08a);

/// The first six keep the hues that Menge gives to classes.
const VIVID: &[u32] = &[
    0xf2705f, 0x5aa2f5, 0x5fcf80, 0xf2c14e, 0x4fd6d6, 0xd884e8, 0xf59a52, 0x9a92ff, 0xb4d455, 0xf58fb4, 0xc2a383,
    0xa9c0d4,
];
/// Okabe and Ito's, with grey for their black.
const SAFE: &[u32] = &[0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442, 0x0072b2, 0xd55e00, 0xcc79a7, 0x999999];
const RAMP: [u32; 5] = [0x6a4fd0, 0x4a86e0, 0x35bfb0, 0x8fdc5c, 0xfdea45];
const GLOW: [u32; 5] = [0x3b2a7a, 0x8c2f86, 0xd6485c, 0xf89441, 0xfcf0a0];
/// Brings the light theme's ground close to white.
pub(crate) const LIGHT_GAIN: f32 = 1.09;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Theme {
    #[default]
    Dark,
    Light,
}

impl Theme {
    /// The light theme reverses lightness and keeps hue, as `canvas.vert` does.
    pub fn paint(self, color @ Color([red, green, blue, alpha]): Color) -> Color {
        let shift = 255.0 - f32::from(red.max(green).max(blue)) - f32::from(red.min(green).min(blue));
        let [red, green, blue] = [red, green, blue].map(|it| ((f32::from(it) + shift) * LIGHT_GAIN).round() as u8);
        if self == Self::Light { Color([red, green, blue, alpha]) } else { color }
    }

    /// For a density from 0 to 1. The higher it is, the more it stands out from the ground.
    pub fn glow(self, value: f32) -> Color {
        blend(GLOW, if self == Self::Light { 1.0 - value } else { value })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Palette {
    /// Menge's hues
    #[default]
    Vivid,
    /// For colour-blind readers too
    Safe,
}

impl Palette {
    pub fn category(self, index: u32) -> Color {
        let colors = if self == Self::Safe { SAFE } else { VIVID };
        Color::hex(colors[index as usize % colors.len()])
    }
}

/// For a quantity from 0 to 1. Lightness rises with it, so it reads without colour too.
pub(crate) fn ramp(value: f32) -> Color {
    blend(RAMP, value)
}

fn blend(stops: [u32; 5], value: f32) -> Color {
    let position = value.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let stop = (position as usize).min(stops.len() - 2);
    Color::hex(stops[stop]).mix(Color::hex(stops[stop + 1]), position - stop as f32)
}
