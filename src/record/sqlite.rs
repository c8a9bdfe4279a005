//! JuPedSim's database, version 2.

use super::{AtomicFile, Writer, pedpy};
use crate::frame::Frame;
use crate::geom::Bounds;
use crate::sim::Simulation;
use rusqlite::{Connection, params};
use std::io;

/// The draft is worth nothing until it is whole, so it needs no journal.
const TABLES: &str = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
    CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL, pos_y REAL NOT NULL,
        ori_x REAL NOT NULL, ori_y REAL NOT NULL);
    CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
    CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE geometry (hash INTEGER NOT NULL UNIQUE, wkt TEXT NOT NULL);
    CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);";

pub(super) struct Database {
    /// Closed before the draft is deleted.
    connection: Connection,
    file: AtomicFile,
    layer: u8,
}

pub(super) fn failure(error: rusqlite::Error) -> io::Error {
    io::Error::other(error.to_string())
}

impl Database {
    pub fn new(file: AtomicFile, layer: u8, simulation: &dyn Simulation) -> rusqlite::Result<Self> {
        let (connection, walkable) = (Connection::open(file.draft_path())?, simulation.walkable(layer));
        connection.execute_batch(TABLES)?;
        connection.execute("INSERT INTO geometry VALUES (1, ?)", [pedpy::wkt(&walkable)])?;
        let Bounds { min, max } = Bounds::of(walkable.pieces.iter().take(1).flatten().flatten().copied());
        let rate = pedpy::frames_per_second(simulation.about().time_step);
        for (key, value) in
            [("version", 2.0), ("fps", rate), ("xmin", min.x), ("xmax", max.x), ("ymin", min.y), ("ymax", max.y)]
        {
            connection.execute("INSERT INTO metadata VALUES (?, ?)", [key, &value.to_string()])?;
        }
        Ok(Self { connection, file, layer })
    }

    fn insert(&self, frame: &Frame) -> rusqlite::Result<()> {
        let mut row = self.connection.prepare("INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)")?;
        for agent in frame.agents.iter().filter(|agent| agent.layer == self.layer) {
            let (at, facing) = (agent.position, agent.facing);
            row.execute(params![frame.step as i64, agent.id.0, at.x, at.y, facing.x, facing.y])?;
        }
        self.connection.execute("INSERT INTO frame_data VALUES (?, 1)", [frame.step as i64]).map(drop)
    }
}

impl Writer for Database {
    fn write(&mut self, frame: &Frame) -> io::Result<()> {
        self.insert(frame).map_err(failure)
    }

    fn close(self: Box<Self>) -> io::Result<AtomicFile> {
        self.connection.execute_batch("COMMIT").map_err(failure)?;
        self.connection.close().map_err(|(_, error)| failure(error))?;
        Ok(self.file)
    }
}
