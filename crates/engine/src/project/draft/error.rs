//! This module defines the errors of editing and saving a draft. The editor shows them as they are.

use std::path::PathBuf;
use throng_core::geom::WORLD_LIMIT;
use throng_core::input::OverwriteError;
use throng_formats::record::RecordError;

/// This error says why an edit was refused. The draft is then unchanged.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("The tools work only on crowds in today's format")]
    OldDialect,
    #[error("Add {0} first")]
    Lacks(&'static str),
    #[error("That lies past the limit of {WORLD_LIMIT} m")]
    PastWorldLimit,
    #[error("That is the edge of a floor, with nothing beyond it. Use Exit for a way out")]
    DoorOnFloorEdge,
    #[error("That is too short; it needs at least {0} m")]
    TooShort(f64),
    #[error("Another of its kind is named {0:?} already")]
    NameTaken(String),
    #[error("It needs a name, without commas or colons, since others refer to it")]
    UnusableName,
    #[error("A parameter's name has only letters, digits and _, and starts with a letter")]
    UnusableParameterName,
    #[error("Only a number can be varied; type one first")]
    NotANumber,
    #[error("The ground cannot be deleted")]
    DeletingGround,
    #[error("Only the highest of the typical storeys can be deleted, and a linked model must first be detached")]
    FixedStorey,
    #[error("The plan cannot be read: {0}")]
    UnreadablePlan(String),
    #[error("The wall has no room for that")]
    WallTooShort,
    #[error("There is no floor plan to scale")]
    NoFloorPlan,
    #[error("That would break the file: {0}")]
    Malformed(String),
    #[error("A file's root cannot be deleted")]
    DeletingRoot,
    #[error("A size must be at least 0.01 m, and what has none cannot be stretched")]
    TooSmall,
    #[error("Type its true length in metres")]
    LengthExpected,
    #[error("Type a length in metres, or for a box two, as in 8x5")]
    SizeExpected,
    #[error("A box needs both a width and a depth")]
    FlatBox,
    #[error("{0:?} is not a length in metres")]
    NotALength(String),
    #[error("This shape takes no more corners")]
    CannotAddCorner,
    #[error("This shape needs all its corners")]
    CannotRemoveCorner,
}

/// This error says why a draft could not be saved.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error(transparent)]
    Write(#[from] RecordError),
    #[error(transparent)]
    Overwrite(#[from] OverwriteError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("Saving would destroy the bytes in {name} that are not valid {encoding}; use Save as")]
    UndecodableBytes { name: String, encoding: &'static str },
    #[error("{} is in the way; choose another name or folder", .0.display())]
    NameTaken(PathBuf),
    #[error("{} was saved, but cannot be read", .0.display())]
    Unreadable(PathBuf),
}
