//! This module gives design capacities and stair speeds. `docs/arrivals.md` gives their sources.
//!
//! Widths are in metres, capacities in persons a second, and a slope is rise over run.

/// This is SFPE's maximum specific flow on the level, in persons per metre and second.
const LEVEL_FLOW: f64 = 1.3;
/// People keep this many metres from each jamb and rail.
const BOUNDARY_LAYER: f64 = 0.15;
/// A ramp up to this slope counts as level.
const LEVEL_SLOPE: f64 = 0.05;
/// Each of Fruin's two stairs has its slope, and the horizontal speeds up and down of people aged 30 to 50.
const STAIRS: [(f64, [f64; 2]); 2] = [(152.0 / 305.0, [0.58, 0.78]), (178.0 / 286.0, [0.50, 0.65])];
/// A person who takes stairs at Fruin's speeds walks at this many metres per second on the level.
const LEVEL_SPEED: f64 = 1.34;

pub(crate) const GATE: f64 = 25.0 / 60.0;

/// Returns the width less its boundary layers. It is never zero, so that those who fit get through in the end.
fn effective_width(width: f64) -> f64 {
    (width - 2.0 * BOUNDARY_LAYER).max(0.1)
}

/// Interpolates linearly between two points, and is constant beyond them.
fn interpolate(x: f64, (from_x, from): (f64, f64), (to_x, to): (f64, f64)) -> f64 {
    from + (to - from) * ((x - from_x) / (to_x - from_x)).clamp(0.0, 1.0)
}

pub(crate) fn door(width: f64) -> f64 {
    LEVEL_FLOW * effective_width(width)
}

/// Returns the capacity of stairs.
/// SFPE's speed constant is 0.863 √(tread / riser) m/s, and the specific flow peaks at that constant divided by 1.064.
pub(crate) fn stairs(width: f64, slope: f64) -> f64 {
    let on_steps = |slope: f64| 0.863 / slope.sqrt() / 1.064;
    let gentlest = STAIRS[0].0;
    let specific = match slope < gentlest {
        true => interpolate(slope, (LEVEL_SLOPE, LEVEL_FLOW), (gentlest, on_steps(gentlest))),
        false => on_steps(slope),
    };
    specific * effective_width(width)
}

/// Returns SFPE's unimpeded speed, as a horizontal speed. Along the slope it is 0.85 of the speed constant, which is the
/// peak specific flow times 1.064.
pub(crate) fn unimpeded_speed(slope: f64) -> f64 {
    let constant = if slope <= LEVEL_SLOPE { 1.4 } else { stairs(1.0 + 2.0 * BOUNDARY_LAYER, slope) * 1.064 };
    0.85 * constant / (1.0 + slope * slope).sqrt()
}

pub(crate) fn escalator(width: f64) -> f64 {
    100.0 / 60.0 * width
}

/// Returns a person's horizontal speed on a flight, as a fraction of their speed on the level.
pub(crate) fn stair_pace(slope: f64, climbs: bool) -> f64 {
    let [gentle, steep] = STAIRS.map(|(slope, speeds)| (slope, speeds[usize::from(!climbs)] / LEVEL_SPEED));
    if slope <= gentle.0 {
        interpolate(slope, (LEVEL_SLOPE, 1.0), gentle)
    } else if slope <= steep.0 {
        interpolate(slope, gentle, steep)
    } else {
        // On steeper stairs, people gain or lose height no faster.
        steep.1 * steep.0 / slope
    }
}

#[test]
fn the_handbook_examples_come_out() {
    assert!((door(1.0) - 0.91).abs() < 1e-9);
    // SFPE's table has 0.91 for risers of 7 inches and treads of 11, and 0.85 for 7.5 and 10.
    assert!((stairs(1.2, 7.0 / 11.0) - 0.91).abs() < 0.01 && (stairs(1.2, 0.75) - 0.85).abs() < 0.01);
    assert_eq!(stairs(2.0, 0.0), door(2.0));
    assert!((stair_pace(178.0 / 286.0, false) * 1.34 - 0.65).abs() < 1e-9);
    for climbs in [true, false] {
        let paces = (0..200).map(|step| stair_pace(f64::from(step) / 100.0, climbs));
        assert!(paces.is_sorted_by(|gentler, steeper| (0.0..0.02).contains(&(gentler - steeper))));
    }
}
