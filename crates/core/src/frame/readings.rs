//! Defines the reports that a simulation gives about its agents, in a form that is ready to be shown.

use super::AgentId;
use glam::DVec2;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub label: String,
    /// The value includes its unit.
    pub value: String,
    pub help: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub title: String,
    pub readings: Vec<Reading>,
}

impl Section {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), readings: Vec::new() }
    }

    pub fn add(&mut self, label: impl Into<String>, value: impl Into<String>, help: impl Into<String>) {
        self.readings.push(Reading { label: label.into(), value: value.into(), help: help.into() });
    }
}

/// A statistic is one number about a whole run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistic {
    /// The key names the number in JSON summaries, so it must not change.
    pub key: &'static str,
    pub value: f64,
    pub help: &'static str,
}

/// The figures of a run are the statistics that only its kind of simulation has.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    pub title: &'static str,
    pub values: Vec<Statistic>,
}

impl Figures {
    pub fn section(&self) -> Section {
        let mut section = Section::new(self.title);
        for &Statistic { key, value, help } in &self.values {
            section.add(key[..1].to_uppercase() + &key[1..].replace('_', " "), value.to_string(), help);
        }
        section
    }
}

/// A figure table gives the same figures for each of several named things, such as lifts.
#[derive(Clone, Debug, PartialEq)]
pub struct FigureTable {
    /// The key names the table in JSON summaries, so it must not change.
    pub key: &'static str,
    pub title: &'static str,
    /// Each column has its key in JSON, and a heading that ends with its unit after a comma.
    pub columns: &'static [(&'static str, &'static str)],
    /// Each row has a name, and a value for each column that applies to it.
    pub rows: Vec<(String, Vec<Option<f64>>)>,
}

/// This struct describes one state of the state machine.
#[derive(Clone, Debug, PartialEq)]
pub struct StateInfo {
    pub name: String,
    pub is_final: bool,
}

/// A link is an edge from one state to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub from: u32,
    pub to: u32,
}

/// An exit is a transition out of an agent's current state.
#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    pub to: Vec<u32>,
    pub waiting_for: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stuck {
    pub id: AgentId,
    pub position: DVec2,
    pub state: String,
    pub cause: &'static str,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { id, position, state, cause } = self;
        write!(f, "agent {id} at ({:.2}, {:.2}) in state {state:?}: {cause}", position.x, position.y)
    }
}

/// This entry counts the unfinished agents that share a state and a reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Remaining {
    pub state: String,
    pub is_stuck: bool,
    /// The reason is worded for a single agent.
    pub reason: &'static str,
    pub count: usize,
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
