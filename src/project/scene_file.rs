//! Adds to a scene's file, and leaves every byte that is there as it was.

use crate::input::{Document, Files, Report, Source};
use crate::record::AtomicFile;
use glam::DVec2;
use std::path::{Path, PathBuf};

const END_TAG: &str = "</experiment";

#[derive(Clone, Debug)]
pub(crate) struct SceneFile {
    pub(super) files: Files,
    pub(super) path: PathBuf,
}

/// How ASCII can be spelt: as it is, or in either order of UTF-16.
const SPELLINGS: [fn(&str) -> Vec<u8>; 3] = [
    |text| text.into(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

impl SceneFile {
    /// Returns the file that was written, which for a bundled scene is `copy`.
    pub fn add_strokes(&self, strokes: &[Vec<DVec2>], copy: &Path) -> Result<PathBuf, String> {
        let mut lines = vec!["  <Guidance>".to_owned()];
        for stroke in strokes {
            let point = |at: &DVec2| format!("<Point x=\"{}\" y=\"{}\"/>", at.x, at.y);
            lines.push("    <Stroke>".into());
            lines.extend(stroke.chunks(3).map(|row| format!("      {}", row.iter().map(point).collect::<String>())));
            lines.push("    </Stroke>".into());
        }
        lines.extend(["  </Guidance>".into(), String::new()]);
        let failure = |why: &dyn std::fmt::Display| format!("cannot save into {}: {why}", self.path.display());
        let bytes = self.files.read(&self.path).map_err(|error| failure(&error))?;
        let bytes =
            self.with_guidance(&bytes, &lines).ok_or_else(|| failure(&"it holds no well-formed <Experiment>"))?;
        let path = if matches!(self.files, Files::Disk) { &self.path } else { copy };
        AtomicFile::write_whole(path, &bytes).map(|()| path.to_owned())
    }

    /// The lines go before the scene's end tag. Of what looks like that tag, the parser tells which it is.
    fn with_guidance(&self, bytes: &[u8], lines: &[String]) -> Option<Vec<u8>> {
        let parse = |bytes: &[u8]| {
            Document::parse(Source::new(self.path.clone(), bytes.to_vec(), self.files.clone()), &mut Report::default())
        };
        let count =
            |document: &Document| Some(document.nodes().find(|node| node.is("Experiment"))?.all("Guidance").count());
        let original = parse(bytes)?;
        let (before, text) = (count(&original)?, &original.source.text);
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let last_line = text[..text.to_ascii_lowercase().rfind(END_TAG)?].rsplit('\n').next()?;
        let indent = if last_line.chars().all(|letter| " \t".contains(letter)) { last_line } else { "" };
        let addition = lines.join(&format!("{line_break}{indent}"));
        SPELLINGS.iter().find_map(|spell| {
            let tag = spell(END_TAG);
            let places =
                bytes.windows(tag.len()).enumerate().rev().filter(|(_, window)| window.eq_ignore_ascii_case(&tag));
            let mut drafts = places.map(|(at, _)| [&bytes[..at], &spell(&addition), &bytes[at..]].concat());
            drafts.find(|draft| parse(draft).and_then(|draft| count(&draft)) == Some(before + 1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strokes_go_into_the_scene_in_its_own_encoding_and_line_breaks() {
        let folder = tempfile::tempdir().unwrap();
        let file = SceneFile { files: Files::Disk, path: folder.path().join("scene.xml") };
        let [head, tail] = [
            "\u{feff}<Project>\r\n\t<Experiment><Odd é='1'/>\r\n\t",
            "</EXPERIMENT><!--\n\t</Experiment> --></Project>",
        ];
        let added = "  <Guidance>\r\n\t    <Stroke>\r\n\t      <Point x=\"0\" y=\"1.25\"/><Point x=\"1\" y=\"0\"/>\r\n\t    </Stroke>\r\n\t  </Guidance>\r\n\t";
        for spell in SPELLINGS {
            std::fs::write(&file.path, spell(&format!("{head}{tail}"))).unwrap();
            assert_eq!(file.add_strokes(&[vec![DVec2::Y * 1.25, DVec2::X]], Path::new("")), Ok(file.path.clone()));
            assert_eq!(std::fs::read(&file.path).unwrap(), spell(&format!("{head}{added}{tail}")));
        }
        std::fs::write(&file.path, "<Experiment><Broken").unwrap();
        assert!(file.add_strokes(&[], Path::new("")).unwrap_err().contains("no well-formed"));
        assert_eq!(std::fs::read_to_string(&file.path).unwrap(), "<Experiment><Broken");
    }
}
