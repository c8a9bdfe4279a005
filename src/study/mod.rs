//! Many runs of one scene, and what can be said of them.

mod compare;
mod page;
mod table;

pub(crate) use compare::Comparison;
