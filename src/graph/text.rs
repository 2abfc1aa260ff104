//! Decodes text files, and escapes cells that a spreadsheet would run as formulas.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1250, WINDOWS_1252};

use super::options::{Choice, Encoding};
use crate::base::error::Place;
use crate::base::{Error, Result};

/// The text in `bytes`, which start on line `line` of the file `name`. It is UTF-8, unless a
/// byte-order mark or else `encoding` says otherwise. Each line but the last ends in `\n`.
pub(crate) fn decode(
    mut bytes: Vec<u8>,
    encoding: Option<Encoding>,
    name: &str,
    line: usize,
) -> Result<String> {
    refuse_binary(&bytes).map_err(|error| error.note(format!("in {name}")))?;
    let said = encoding.map_or(UTF_8, |it| it.0);
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&bytes).unwrap_or((said, 0));
    bytes.drain(..mark);
    let decoded = if encoding == UTF_8 {
        String::from_utf8(bytes).map_err(|error| error.into_bytes())
    } else {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        text.map(Cow::into_owned).ok_or(bytes)
    };
    let mut text = decoded.map_err(|bytes| invalid(&bytes, encoding, mark > 0, name, line))?;
    // DOS ends a text with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    let mut from = 0;
    while let Some(found) = memchr::memchr2(b'\r', 0, &text.as_bytes()[from..]) {
        from += found + 1;
        if text.as_bytes()[from - 1] == 0 {
            return Err(zero_byte(name));
        } else if !ends_line(&text.as_bytes()[from..]) {
            text.replace_range(from - 1..from, "\n");
        }
    }
    Ok(text)
}

fn zero_byte(name: &str) -> Error {
    let error = Error::input(format!("{name} is not plain text: it has a zero byte"));
    let error = error.offer(Choice::Encoding("utf-16le"), "UTF-16 as Windows has it", "");
    error.offer(Choice::Encoding("utf-16be"), "UTF-16 with the other order of bytes", "")
}

/// Points at the first fault, and shows its line in the encodings that are most often meant.
fn invalid(
    bytes: &[u8],
    encoding: &'static encoding_rs::Encoding,
    is_marked: bool,
    name: &str,
    first_line: usize,
) -> Error {
    let text = encoding.decode_without_bom_handling(bytes).0;
    let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let above = text[..at].matches('\n').count();
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let shown = text[start..].lines().next().unwrap_or_default();
    let place = Place::in_line(Some(name), first_line + above, shown, at - start..at - start + 1);
    let error = Error::input(format!("this text is not valid {}", encoding.name())).at(place);
    if is_marked {
        return error
            .note("its byte-order mark names that encoding, so it is cut short or damaged");
    } else if text.contains('\0') {
        return zero_byte(name);
    }
    let line = bytes.split(|&byte| byte == b'\n').nth(above).unwrap_or_default();
    let usual = [
        ("windows-1252", WINDOWS_1252, "the text of Western European Windows"),
        ("windows-1250", WINDOWS_1250, "the text of Central European Windows"),
    ];
    let error = usual.into_iter().fold(error, |error, (label, encoding, meaning)| {
        let example = encoding.decode_without_bom_handling(line).0;
        error.offer(Choice::Encoding(label), meaning, example.trim())
    });
    error.help("name the encoding, or save the file as UTF-8")
}

/// The encoding in an XML declaration, or in the `coding:` comment of a Python file.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(300)]);
    let declaration = match start.strip_prefix("<?xml") {
        Some(rest) => rest.split("?>").next()?,
        None => start.lines().take(2).find(|it| it.starts_with('#') && it.contains("coding"))?,
    };
    let value = declaration.split_once("coding")?.1.trim_start().strip_prefix([':', '='])?;
    let value = value.trim_start_matches([' ', '"', '\'']);
    declared_as(value.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).next()?)
}

/// The encoding that a file calls `label`. UTF-16 becomes UTF-8, since the label was readable as ASCII.
pub(super) fn declared_as(label: &str) -> Option<Encoding> {
    // Python and Graphviz write `latin-1` and `big-5`.
    let found: Encoding = label.parse().or_else(|_| label.replace(['-', '_'], "").parse()).ok()?;
    Some(Encoding(found.0.output_encoding()))
}

/// Python's `csv` module on Windows is often made to write `\r\r\n`.
fn ends_line(after_return: &[u8]) -> bool {
    matches!(after_return, [b'\n', ..] | [b'\r', b'\n', ..])
}

/// Names the files that are most often given in place of text.
fn refuse_binary(bytes: &[u8]) -> Result<()> {
    let (what, help) = match bytes {
        [b'P', b'K', 3, 4, ..] => ("a workbook or zip archive", "save it as CSV, or unpack it"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an Office document", "save it as CSV or plain text"),
        [b'{', b'\\', b'r', b't', b'f', ..] => ("rich text", "save it as plain text"),
        [b'%', b'P', b'D', b'F', b'-', ..] => ("a PDF document", "copy its text to a plain file"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("UTF-32", "save it as UTF-8"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => ("compressed with xz", "unpack it first"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ("compressed with zstd", "unpack it first"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => ("compressed with bzip2", "unpack it first"),
        _ => return Ok(()),
    };
    Err(Error::input(format!("this is not a plain text file: it is {what}")).help(help))
}

/// Puts an apostrophe before a cell that a spreadsheet would run as a formula.
pub(crate) fn escape_formula(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    let is_number = || cell.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number() { format!("'{cell}").into() } else { cell.into() }
}

/// A cell without the apostrophe that keeps a spreadsheet from taking it for a formula.
#[inline]
pub(super) fn unescape_formula(cell: &str) -> &str {
    let is_formula =
        |rest: &&str| rest.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t']);
    cell.strip_prefix('\'').filter(is_formula).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8], label: &str) -> Result<String> {
        decode(bytes.into(), label.parse().ok().or(declared_encoding(bytes)), "g", 1)
    }

    #[test]
    fn a_mark_a_label_or_a_declaration_names_the_encoding() {
        let text = "Gdańsk\r\n";
        let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            mark.encode_utf16().chain(text.encode_utf16()).flat_map(order).collect()
        };
        for (bytes, label) in [
            (text.into(), ""),
            (format!("\u{feff}{text}\x1a").into(), "windows-1250"),
            (b"Gda\xf1sk\r\n".into(), "windows-1250"),
            (utf16("\u{feff}", u16::to_le_bytes), ""),
            (utf16("\u{feff}", u16::to_be_bytes), ""),
            (utf16("", u16::to_be_bytes), "utf-16be"),
            (b"<?xml version='1.0' encoding='ISO-8859-2'?>Gda\xf1sk\r\n".into(), ""),
            (b"# -*- coding: latin-2 -*-\nGda\xf1sk\r\n".into(), ""),
            (format!("<?xml encoding=\"UTF-16\"?>{text}").into(), ""),
        ] {
            assert!(decoded(&bytes, label).unwrap().ends_with(text), "{bytes:?}");
        }
    }

    #[test]
    fn a_lone_return_ends_a_line() {
        assert_eq!(decoded(b"a\r\rb\r\nc\r\r\nd\r", "").unwrap(), "a\n\nb\r\nc\r\r\nd\n");
    }

    #[test]
    fn what_is_not_text_is_named() {
        let refusal = |bytes: &[u8]| decoded(bytes, "").unwrap_err().to_string();
        assert!(refusal(b"PK\x03\x04...").contains("workbook"));
        assert!(refusal(b"a\0 \0b\0").contains(r#"encoding: "utf-16le""#));
        assert!(refusal(b"\xff\xfea\0b").contains("cut short"));
        let stray = refusal(b"\xc3\xa9 b\nb Gda\xf1sk\n");
        assert!(["g:2:", "windows-1250", "Gdańsk", "Gdañsk"].iter().all(|it| stray.contains(it)));
    }
}
