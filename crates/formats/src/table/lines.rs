//! Splits a stream into numbered lines, and hands the lines of one record at a time to the CSV parser.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use throng_core::input::encoding::{PADDING, UNMARKED_UTF_16, decode_stream};

/// A line, or a record of several lines, may have this many bytes.
const LONGEST: usize = 1 << 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// Line numbers count from 1.
    pub number: usize,
    pub text: String,
}

pub(super) struct Lines<'a> {
    input: Box<dyn BufRead + Send + 'a>,
    pub count: usize,
    follows_return: bool,
    /// These lines were looked at, and are to be read again.
    pub unread: VecDeque<Line>,
    /// This is the first line with bytes that could not be decoded.
    pub undecodable: Option<Line>,
    is_lossy: bool,
    /// The line with this number could not be read, and the rest of it may be still to come.
    refused: Option<usize>,
    is_in_long_line: bool,
    /// `record` is being parsed, and the parser has had `fed` of its bytes.
    pub record: Line,
    fed: usize,
    separator: u8,
    /// The record has a quote that is never closed.
    pub is_unclosed: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + Send + 'a) -> Self {
        Self {
            input: Box::new(BufReader::new(decode_stream(input))),
            count: 0,
            follows_return: false,
            unread: VecDeque::new(),
            undecodable: None,
            is_lossy: false,
            refused: None,
            is_in_long_line: false,
            record: Line::default(),
            fed: 0,
            separator: b',',
            is_unclosed: false,
        }
    }

    /// Reads the next line.
    /// It waits for nothing beyond the line ending, of whichever kind, so a live stream is not held up.
    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.unread.pop_front() {
            return Ok(Some(line));
        }
        if std::mem::take(&mut self.is_in_long_line) {
            self.skip_to_line_ending()?;
        }
        let mut bytes = Vec::new();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            } else if std::mem::take(&mut self.follows_return) && buffer.starts_with(b"\n") {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            bytes.extend_from_slice(&buffer[..length]);
            self.follows_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if bytes.len() > LONGEST {
                self.is_in_long_line = end.is_none();
                return Err(self.refuse_line(format!("a line is longer than {LONGEST} bytes")));
            } else if end.is_some() || length == 0 {
                return self.finish_line(bytes).map(Some);
            }
        }
    }

    /// Returns the error for a line that cannot be read. The next call goes on with the line after it.
    fn refuse_line(&mut self, why: String) -> io::Error {
        self.refused = Some(self.count + 1);
        io::Error::other(why)
    }

    /// Returns the number of the line that the last error was about, if the lines after it can still be read.
    pub fn pass_refused_line(&mut self) -> Option<usize> {
        self.refused.take().inspect(|&number| self.count = number)
    }

    fn skip_to_line_ending(&mut self) -> io::Result<()> {
        loop {
            let buffer = self.input.fill_buf()?;
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.map_or(buffer.len(), |end| end + 1);
            self.follows_return = end.is_some_and(|end| buffer[end] == b'\r');
            self.input.consume(length);
            if end.is_some() || length == 0 {
                return Ok(());
            }
        }
    }

    fn finish_line(&mut self, bytes: Vec<u8>) -> io::Result<Line> {
        let mut text = String::from_utf8(bytes).map_err(io::Error::other)?;
        text.truncate(text.trim_end_matches(PADDING).len());
        if text.contains('\0') {
            return Err(self.refuse_line(UNMARKED_UTF_16.into()));
        }
        // Files that were joined each bring their own byte-order mark.
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        self.count += 1;
        let line = Line { number: self.count, text };
        if !self.is_lossy && line.text.contains('\u{fffd}') {
            self.is_lossy = true;
            self.undecodable = Some(line.clone());
        }
        Ok(line)
    }

    /// Makes `line` the start of the record that the parser reads next.
    pub fn start_record(&mut self, mut line: Line, separator: u8) {
        line.text.push('\n');
        self.record = line;
        self.fed = 0;
        self.separator = separator;
        self.is_unclosed = false;
    }

    /// Adds a line to the record.
    /// The parser asks for one only within a quoted cell, and a stray quote must not swallow the rows below it.
    fn continue_record(&mut self) -> io::Result<()> {
        let separator = self.separator;
        let is_row = |line: &Line| {
            line.text.bytes().take_while(|&byte| byte != b'"').filter(|&byte| byte == separator).count() >= 3
        };
        match self.next_line()? {
            Some(line) if !is_row(&line) && self.record.text.len() < LONGEST => self.record.text += &line.text,
            other => {
                if let Some(line) = other {
                    self.unread.push_front(line);
                }
                self.is_unclosed = true;
                self.record.text.push('"');
            }
        }
        self.record.text.push('\n');
        Ok(())
    }
}

impl Read for Lines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.fed == self.record.text.len() {
            if self.is_unclosed {
                return Ok(0);
            }
            self.continue_record()?;
        }
        let count = (&self.record.text.as_bytes()[self.fed..]).read(buffer)?;
        self.fed += count;
        Ok(count)
    }
}
