//! Converts between NumPy's arrays and throng's values.

use crate::errors::refusal;
use numpy::ndarray::{Array, IntoDimension};
use numpy::{Element, IntoPyArray, PyArray};
use pyo3::prelude::*;
use throng::{Avoidance, Echo, Object, Sighting, Vector};

/// Arrays use these ids for what is no agent.
const NOTHING: i64 = -1;
const WALL: i64 = -2;

pub type Shaped<'py, T, S> = Bound<'py, PyArray<T, <S as IntoDimension>::Dim>>;

pub fn shaped<T: Element, S: IntoDimension>(py: Python<'_>, shape: S, values: Vec<T>) -> Shaped<'_, T, S> {
    Array::from_shape_vec(shape.into_dimension(), values)
        .expect("the caller gives a value for each place")
        .into_pyarray(py)
}

pub fn vector_named(name: &str) -> PyResult<Vector> {
    Ok(match name {
        "positions" => Vector::Position,
        "velocities" => Vector::Velocity,
        "facings" => Vector::Facing,
        "preferred_velocities" => Vector::PreferredVelocity,
        "goals" => Vector::Goal,
        _ => {
            return Err(refusal(format!(
                "{name:?} is none of positions, velocities, facings, preferred_velocities and goals"
            )));
        }
    })
}

pub fn avoidance_named(name: &str) -> PyResult<Avoidance> {
    Ok(match name {
        "avoided" => Avoidance::Full,
        "shared" => Avoidance::Shared,
        "unseen" => Avoidance::Unseen,
        _ => return Err(refusal(format!("seen must be \"avoided\", \"shared\" or \"unseen\", not {name:?}"))),
    })
}

pub fn object_id(object: Object) -> i64 {
    match object {
        Object::Wall => WALL,
        Object::Agent(id) => id.number().into(),
    }
}

/// Splits echoes into their ranges and the ids that they hit.
pub fn echo_columns<'a>(echoes: impl Iterator<Item = &'a Echo>) -> (Vec<f64>, Vec<i64>) {
    echoes.map(|echo| (echo.range, echo.hit.map_or(NOTHING, object_id))).unzip()
}

/// Each row of a table of sightings holds the id, the position, the velocity, the radius and the distance.
pub const SIGHTING_COLUMNS: usize = 7;

/// Returns `count` rows, of which those beyond the sightings are padding.
pub fn sighting_rows(sightings: &[Sighting], count: usize) -> impl Iterator<Item = f64> {
    let row = |it: &Sighting| {
        [it.id.number().into(), it.position.x, it.position.y, it.velocity.x, it.velocity.y, it.radius, it.distance]
    };
    let padding = std::iter::repeat([NOTHING as f64, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    sightings.iter().map(row).chain(padding).take(count).flatten()
}

/// Builds a drive from its kind and its two or three numbers.
pub fn drive_of(kind: &str, numbers: &[f64]) -> PyResult<throng::Drive> {
    Ok(match (kind, numbers) {
        ("velocity", &[x, y]) => throng::Drive::Velocity([x, y].into()),
        ("wheels", &[speed, turn]) => throng::Drive::Wheels { speed, turn },
        ("pose", &[x, y, heading]) => throng::Drive::Pose { position: [x, y].into(), heading },
        _ => return Err(refusal(format!("{numbers:?} is no {kind}"))),
    })
}
