//! Writes a file's text back as it was spelt.

use super::source::{declared_encoding, decode};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// An encoding, and the bytes that stand before and after the text, such as a byte order mark.
#[derive(Clone, Debug)]
pub(crate) struct Spelling {
    encoding: &'static Encoding,
    margins: [Vec<u8>; 2],
}

/// A letter that the encoding lacks becomes a reference such as `&#955;`.
fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}

impl Spelling {
    /// A file that mixes encodings has none to keep, and becomes UTF-8.
    pub fn of(bytes: &[u8]) -> Self {
        let text = decode(bytes.to_vec());
        let fits = |encoding| {
            let (body, mark) = (encode(encoding, &text), encode(encoding, "\u{feff}"));
            let marks = bytes.chunks(mark.len()).take_while(|&it| it == mark).count();
            let (before, rest) = bytes.split_at(marks * mark.len());
            Some(Self { encoding, margins: [before.to_vec(), rest.strip_prefix(&body[..])?.to_vec()] })
        };
        // Plain ASCII fits them all, and then other programs will go by the declaration.
        let declared = declared_encoding(bytes);
        let encodings = declared.into_iter().chain([UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252]);
        // Without a mark, UTF-8 that holds a NUL could be taken for UTF-16.
        let mark = if text.contains('\0') { "\u{feff}" } else { "" };
        encodings.into_iter().find_map(fits).unwrap_or(Self { encoding: UTF_8, margins: [mark.into(), Vec::new()] })
    }

    pub fn write(&self, text: &str) -> Vec<u8> {
        [&self.margins[0][..], &encode(self.encoding, text), &self.margins[1]].concat()
    }
}
