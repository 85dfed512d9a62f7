//! Outputs that a host has cut: telling that it did, and reading the whole from the host's file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use memchr::memmem;
use sakshi_model::event::Cut;

/// What hosts, and our own readers, put in place of what they leave out.
const MARKS: [(&str, Cut); 15] = [
    ("<persisted-output>\n", Cut::End),
    (" lines truncated] ...", Cut::End),
    (" characters truncated] ...", Cut::Middle),
    ("[Truncated. Full output: ", Cut::Middle),
    (" tokens truncated…", Cut::Middle),
    (" chars truncated…", Cut::Middle),
    (" bytes omitted ...", Cut::Middle),
    ("\n[... omitted ", Cut::Middle),
    ("\n[... output truncated to fit ", Cut::Middle),
    ("... command output truncated for persistence ...", Cut::Middle),
    (" characters omitted] ...", Cut::Middle),
    (" lines omitted] ...", Cut::Middle),
    ("... [CONTENT TRUNCATED] ...", Cut::Middle),
    (" bytes cut ...]", Cut::Middle),
    (" bytes cut, with the end of ", Cut::Middle),
];
/// A line in the middle of a huge output is kept if it holds one of these.
const TELLING: [&str; 13] = [
    "FAIL", "Fail", "fail", "ERROR", "Error", "error", "panic", "not ok", "passed", "✗", "✕", "✖",
    "×",
];
/// The three parts together stay below the length at which a text is clipped.
const KEPT_AT_EACH_END: usize = 256 << 10;
const MOST_TELLING_BYTES: usize = 384 << 10;
const LONGEST_TELLING_LINE: usize = 2 << 10;
/// Of a longer file only the ends are read, so that a hook stays in time.
const LONGEST_SEARCHED: u64 = 32 << 20;
/// How many folders above a transcript, and above a saved output, the two may meet.
const MOST_LEVELS: usize = 5;

/// The part that the text says it lacks.
pub(crate) fn marked_cut(text: &str) -> Option<Cut> {
    MARKS.iter().find(|(mark, _)| text.contains(mark)).map(|(_, cut)| *cut)
}

pub struct SavedOutput {
    /// All of it, or its ends and the lines that may tell of a failure.
    pub text: String,
    /// The size of the file.
    pub bytes: u64,
    /// Set if lines that may tell of a failure were left out.
    pub cut: Option<Cut>,
}

impl SavedOutput {
    /// The file that a result names, if it lies in the host's `folder` for such files near the
    /// transcript. Only the end of the name is used, so the two may have been moved together, and
    /// a transcript from elsewhere cannot have any other file read.
    pub fn near(transcript: Option<&Path>, folder: &str, named: &str) -> Option<Self> {
        let names: Vec<_> = named.trim().rsplit(['/', '\\']).take(MOST_LEVELS).collect();
        let shortest = names.iter().take(3).position(|name| *name == folder)? + 1;
        let is_plain = |name: &&&str| !matches!(**name, "" | "." | "..") && !name.contains(':');
        let longest = names.iter().take_while(is_plain).count();
        let transcript = std::path::absolute(transcript?).ok()?;
        let file = (shortest..=longest).rev().find_map(|length| {
            let end: PathBuf = names[..length].iter().rev().collect();
            let mut roots = transcript.ancestors().skip(1).take(MOST_LEVELS - 1);
            roots.find_map(|root| {
                let file = fs::canonicalize(root).ok()?.join(&end);
                (fs::canonicalize(&file).ok()? == file).then_some(file)
            })
        })?;
        Self::read(&file)
    }

    /// `None` unless the path is that of a regular file. Opening a pipe could wait for ever.
    pub fn read(path: &Path) -> Option<Self> {
        let bytes = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        let (kept, is_whole) = abridged(File::open(path).ok()?, bytes).ok()?;
        let text = sakshi_text::decode(&kept).text.into_owned();
        Some(Self { text, bytes, cut: (!is_whole).then_some(Cut::Middle) })
    }
}

/// Both ends of the file with the telling lines between them, and whether those are all of them.
fn abridged(mut file: File, length: u64) -> io::Result<(Vec<u8>, bool)> {
    let mut all = Vec::new();
    if length > LONGEST_SEARCHED {
        let end = KEPT_AT_EACH_END as u64;
        file.by_ref().take(end).read_to_end(&mut all)?;
        all.push(b'\n');
        file.seek(SeekFrom::Start(length - end))?;
        file.take(end).read_to_end(&mut all)?;
        return Ok((all, false));
    }
    file.take(length).read_to_end(&mut all)?;
    if all.len() <= 2 * KEPT_AT_EACH_END + MOST_TELLING_BYTES {
        return Ok((all, true));
    }
    let start = line_around(&all, KEPT_AT_EACH_END).0;
    let end = line_around(&all, all.len() - KEPT_AT_EACH_END).1;
    let (lines, is_whole) = telling_lines(&all[start..end]);
    Ok(([&all[..start], &lines, &all[end..]].concat(), is_whole))
}

fn telling_lines(text: &[u8]) -> (Vec<u8>, bool) {
    let (mut lines, mut size) = (BTreeMap::new(), 0);
    for word in TELLING {
        let (finder, mut from) = (memmem::Finder::new(word), 0);
        while size <= MOST_TELLING_BYTES
            && let Some(hit) = finder.find(&text[from..])
        {
            let (start, end) = line_around(text, from + hit);
            if lines.insert(start, &text[start..end]).is_none() {
                size += end - start;
            }
            from = end;
        }
    }
    (lines.into_values().collect::<Vec<_>>().concat(), size <= MOST_TELLING_BYTES)
}

/// The start and end of the line at this place, with its break; of a long line, the part nearby.
fn line_around(text: &[u8], at: usize) -> (usize, usize) {
    let (from, to) =
        (at.saturating_sub(LONGEST_TELLING_LINE), text.len().min(at + LONGEST_TELLING_LINE));
    let start = memchr::memrchr(b'\n', &text[from..at]).map_or(from, |found| from + found + 1);
    (start, memchr::memchr(b'\n', &text[at..to]).map_or(to, |found| at + found + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> SavedOutput {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        SavedOutput::read(file.path()).unwrap()
    }

    #[test]
    fn a_huge_output_keeps_its_ends_and_its_telling_lines() {
        let filler = "test a ... ok\n".repeat(100_000);
        let saved = read(&format!("first\n{filler}test b ... FAILED\n{filler}last"));
        let others: Vec<_> = saved.text.lines().filter(|it| *it != "test a ... ok").collect();
        assert_eq!((others, saved.cut), (vec!["first", "test b ... FAILED", "last"], None));
        assert!(saved.text.len() < 600 << 10);
    }

    #[test]
    fn one_with_too_many_telling_lines_is_cut() {
        let saved = read(&"test error_case ... ok\n".repeat(100_000));
        assert_eq!((saved.cut, saved.text.len() < 1 << 20), (Some(Cut::Middle), true));
    }
}
