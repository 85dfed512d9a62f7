//! The one place where bytes become text.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Text without its byte-order mark.
#[derive(Debug)]
pub struct Decoded<'a> {
    /// The text, with U+FFFD in place of bytes that were not valid.
    pub text: Cow<'a, str>,
    /// Whether there were such bytes.
    pub is_lossy: bool,
}

impl Decoded<'_> {
    /// The first line, from 1, that lost a character.
    pub fn lossy_line(&self) -> Option<usize> {
        let at = self.is_lossy.then(|| self.text.find(char::REPLACEMENT_CHARACTER))??;
        Some(1 + self.text[..at].matches('\n').count())
    }
}

/// Decodes a file, a line or a program's output. It is UTF-8, or UTF-16 if a mark says so.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    Decoded { text, is_lossy }
}

/// Decodes a spreadsheet's export. Excel writes CSV in the system's code page, with no mark.
pub fn decode_sheet(bytes: &[u8]) -> Cow<'_, str> {
    let mut encoding = EncodingDetector::new(Iso2022JpDetection::Deny);
    encoding.feed(bytes, true);
    encoding.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// For a stream that is too long to hold: its bytes as UTF-8, to be cut into lines for [`decode`].
pub fn decoding_reader(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_names_the_encoding_and_is_dropped() {
        for bytes in [&b"\xef\xbb\xbf\xc3\xa9\n"[..], b"\xff\xfe\xe9\0\n\0", b"\xc3\xa9\n"] {
            assert_eq!((&*decode(bytes).text, decode(bytes).lossy_line()), ("é\n", None));
            assert_eq!(std::io::read_to_string(decoding_reader(bytes)).unwrap(), "é\n");
        }
    }

    #[test]
    fn a_sheet_reads_the_same_in_its_systems_code_page() {
        use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
        for (text, encoding) in [
            ("task;old;né\r\na;1;2\r\n", WINDOWS_1252),
            ("task,Müller,Möller\r\ncafé – 2,1,2\r\n", WINDOWS_1252),
            ("задача;старый;новый\r\n", WINDOWS_1251),
            ("タスク,以前,現在\r\n", SHIFT_JIS),
            ("task,né\n", UTF_8),
        ] {
            assert_eq!(decode_sheet(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn a_byte_of_another_encoding_is_replaced_and_its_line_is_known() {
        let decoded = decode(b"a\ncaf\xe9\n");
        assert_eq!((&*decoded.text, decoded.lossy_line()), ("a\ncaf\u{fffd}\n", Some(2)));
    }
}
