//! Splits a DXF file, ASCII or binary, into its records.

use encoding_rs::Encoding;
use std::path::Path;
use throng_core::input::{Files, Report, Source, Span};

const BINARY: &[u8] = b"AutoCAD Binary DXF";
/// The groups of a binary file begin after this many bytes.
const SENTINEL_BYTES: usize = 22;

/// A record holds the groups from one code 0 to the next.
pub(super) struct Record<'a> {
    pub kind: &'a str,
    pub groups: Vec<(i32, &'a str)>,
}

impl<'a> Record<'a> {
    pub fn text(&self, code: i32) -> Option<&'a str> {
        self.all(code).next()
    }

    pub fn all(&self, code: i32) -> impl Iterator<Item = &'a str> {
        self.groups.iter().filter(move |group| group.0 == code).map(|group| group.1)
    }

    pub fn whole(&self, code: i32) -> i64 {
        self.text(code).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }
}

/// Returns the text of a DXF file, or `Ok(None)` if the bytes are of another format.
pub(crate) fn decode(bytes: Vec<u8>, path: &Path, files: &Files) -> Result<Option<Source>, String> {
    let bytes = match bytes.starts_with(BINARY) {
        true => as_ascii(&bytes).ok_or("this binary DXF file is damaged or has been cut short")?,
        false => bytes,
    };
    let source = Source::new(path.to_owned(), bytes.clone(), files.clone());
    if source.text.split_whitespace().next().is_none_or(|code| code.parse::<u16>().is_err()) {
        return Ok(None);
    }
    let recoded =
        |page: &'static Encoding| Source::of_text(path.to_owned(), page.decode(&bytes).0.into(), files.clone());
    Ok(Some(code_page(&source.text).map_or(source, recoded)))
}

/// Returns the code page that the header names. From AutoCAD 2007 on, files are UTF-8 whatever it says.
fn code_page(text: &str) -> Option<&'static Encoding> {
    let variable = |name: &str| text[text.find(name)?..].split_whitespace().nth(2);
    variable("$ACADVER").filter(|&version| version < "AC1021")?;
    let label = match variable("$DWGCODEPAGE")?.to_ascii_uppercase().strip_prefix("ANSI_")? {
        "932" => "shift_jis".to_owned(),
        "936" => "gbk".to_owned(),
        "949" => "euc-kr".to_owned(),
        "950" => "big5".to_owned(),
        number => format!("windows-{number}"),
    };
    Encoding::for_label(label.as_bytes())
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// Rewrites a binary file as the ASCII file of the same groups.
fn as_ascii(file: &[u8]) -> Option<Vec<u8>> {
    let mut rest = file.get(SENTINEL_BYTES..)?;
    // Before release 13, a group code took one byte.
    let has_wide_codes = *rest.get(1)? == 0;
    let mut ascii = Vec::new();
    while !rest.is_empty() && !ascii.ends_with(b"\n0\nEOF\n") {
        let narrow = if has_wide_codes { u8::MAX } else { take::<1>(&mut rest)?[0] };
        let code = if narrow == u8::MAX { u16::from_le_bytes(take(&mut rest)?) } else { narrow.into() };
        let value = match code {
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => {
                f64::from_le_bytes(take(&mut rest)?).to_string().into()
            }
            60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => {
                i16::from_le_bytes(take(&mut rest)?).to_string().into()
            }
            90..=99 | 420..=429 | 440..=459 | 1071 => i32::from_le_bytes(take(&mut rest)?).to_string().into(),
            160..=169 => i64::from_le_bytes(take(&mut rest)?).to_string().into(),
            290..=299 => take::<1>(&mut rest)?[0].to_string().into(),
            310..=319 | 1004 => {
                let length = usize::from(take::<1>(&mut rest)?[0]);
                rest.split_off(..length).map(|_| Vec::new())?
            }
            _ => {
                let length = rest.iter().position(|&byte| byte == 0)?;
                rest.split_off(..=length)?[..length].iter().copied().filter(|&byte| byte != b'\n').collect()
            }
        };
        ascii.extend(format!("{code}\n").bytes().chain(value).chain([b'\n']));
    }
    Some(ascii)
}

/// Replaces escapes such as `\U+5899` by their letters.
pub(super) fn unescaped(text: &str) -> String {
    let mut parts = text.split("\\U+");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.get(..4).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(letter) => plain.extend([letter].into_iter().chain(part[4..].chars())),
            None => plain += &format!("\\U+{part}"),
        }
    }
    plain
}

pub(super) fn fail<T>(source: &Source, report: &mut Report, at: &str, message: String, hint: &str) -> Option<T> {
    report.error(source.at(Span::within(&source.text, at)), message).hint(hint);
    None
}

pub(super) fn records<'a>(source: &'a Source, report: &mut Report) -> Option<Vec<Record<'a>>> {
    let text = source.text.trim();
    let mut records = Vec::<Record>::new();
    let mut lines = text.split(if text.contains('\n') { '\n' } else { '\r' }).map(str::trim);
    while let Some(line) = lines.next() {
        match (line.parse(), lines.next()) {
            (Ok(0), Some(kind)) if kind.eq_ignore_ascii_case("EOF") => break,
            (Ok(0), Some(kind)) => records.push(Record { kind, groups: Vec::new() }),
            (Ok(code), Some(value)) => records.last_mut().into_iter().for_each(|it| it.groups.push((code, value))),
            (Ok(_), None) => break,
            (Err(_), _) => {
                return fail(
                    source,
                    report,
                    line,
                    "this is not a group code of DXF".into(),
                    "save the drawing again as ASCII DXF",
                );
            }
        }
    }
    match records.iter().rfind(|record| record.is("SECTION") || record.is("ENDSEC")).filter(|it| it.is("SECTION")) {
        Some(open) => fail(
            source,
            report,
            open.kind,
            "the file ends within this section".into(),
            "it has been cut short; save it again",
        ),
        None => Some(records),
    }
}
