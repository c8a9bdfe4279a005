//! Reads users' files: forgiving where the meaning is plain, and exact about what is wrong where it is not.

mod attrs;
mod catalog;
mod declare;
mod diagnostic;
mod distribution;
mod document;
pub mod encoding;
mod files;
mod law;
pub mod limits;
mod names;
pub mod number;
mod parameters;
mod picture;
mod setting;
mod source;
mod splice;
mod tokens;
mod typed;
mod xml;

pub use crate::{attributes, choices};
pub use attrs::Attrs;
pub use catalog::{Catalog, Element, Reporting};
pub use declare::{Attr, Kind, Presence, Spec};
pub use diagnostic::{Diagnostic, Place, Report, Severity};
pub use distribution::Distribution;
pub use document::{Document, Node, NodeId};
pub use encoding::FileEncoding;
pub use files::{Files, OverwriteError, STANDARD_INPUT, refuse_overwrite};
pub use law::{Law, Table};
pub use names::Names;
pub use parameters::{PARAMETER, substitute};
pub use picture::{read_picture, read_picture_and_jpeg};
pub use setting::{OptionalTag, Setting};
pub use source::{Source, Span};
pub use splice::{Splices, element};
pub use tokens::Tokens;
pub use typed::{FieldType, FileName, FromAttr, Located};

#[cfg(test)]
mod tests;
