//! The `FILE` argument that commands share: a path, or standard input.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, bail};
use sakshi_hosts::lines::{Line, buffered_text};

use crate::terminal;

const LARGEST_SHEET: u64 = 64 << 20;

/// Decoded text, and the name that errors call it by.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) reader: Box<dyn BufRead>,
}

impl Input {
    /// Opens the file, or standard input for `-` and for no path.
    pub(crate) fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            if io::stdin().is_terminal() {
                terminal::note("reading standard input; end it with Ctrl-D, or name a file");
            }
            let reader = Box::new(buffered_text(io::stdin()));
            return Ok(Self { name: "standard input".to_owned(), reader });
        };
        let name = path.display().to_string();
        if path.is_dir() {
            bail!("{name} is a folder, not a file");
        }
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        Ok(Self { name, reader: Box::new(buffered_text(file)) })
    }

    pub(crate) fn bytes_up_to(self, largest: u64) -> anyhow::Result<(String, Vec<u8>)> {
        let (name, mut bytes) = (self.name, Vec::new());
        let mut bounded = self.reader.take(largest + 1);
        bounded.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        if bytes.len() as u64 > largest {
            let (count, unit) =
                if largest < 1 << 20 { (largest >> 10, "KiB") } else { (largest >> 20, "MiB") };
            bail!("{name} is larger than {count} {unit}");
        }
        Ok((name, bytes))
    }
}

/// An input's name and whole text, unless it has more than `largest` bytes or would lose a character.
pub(crate) fn read(path: Option<&Path>, largest: u64) -> anyhow::Result<(String, String)> {
    let (name, bytes) = Input::open(path)?.bytes_up_to(largest)?;
    let decoded = sakshi_text::decode(&bytes);
    if let Some(line) = decoded.lossy_line() {
        bail!("{name}:{line}: the text is not UTF-8; save the file as UTF-8");
    }
    Ok((name, decoded.text.into_owned()))
}

/// The same for a file that a spreadsheet may have saved.
pub(crate) fn read_sheet(path: Option<&Path>) -> anyhow::Result<(String, String)> {
    let (name, bytes) = Input::open(path)?.bytes_up_to(LARGEST_SHEET)?;
    if bytes.contains(&0) {
        bail!("{name} is not text; from a spreadsheet, save it as CSV");
    }
    Ok((name, sakshi_text::decode_sheet(&bytes).into_owned()))
}

/// Warns of the first line of a stream that has lost characters in decoding.
#[derive(Default)]
pub(crate) struct LossWarning {
    is_told: bool,
}

impl LossWarning {
    pub(crate) fn note(&mut self, name: &str, line: &Line) {
        if matches!(line.text, Some(Cow::Owned(_))) && !std::mem::replace(&mut self.is_told, true) {
            let number = line.number;
            terminal::warning(&format!(
                "{name}:{number}: the text is not UTF-8, so some characters are read as \u{fffd}"
            ));
        }
    }
}
