//! The `FILE` argument that commands share: a path, or standard input.

mod saving;

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, bail};
use sakshi_hosts::text;

pub(crate) use self::saving::Losses;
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
            let reader = Box::new(text::decode(io::stdin()));
            return Ok(Self { name: "standard input".to_owned(), reader });
        };
        let name = path.display().to_string();
        if path.is_dir() {
            bail!("{name} is a folder, not a file");
        }
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        Ok(Self { name, reader: Box::new(text::decode(file)) })
    }

    /// The whole text of a file that a spreadsheet may have saved, in UTF-8 or as on Windows.
    pub(crate) fn read_sheet(&mut self) -> anyhow::Result<String> {
        let (bytes, name) = (self.bytes_up_to(LARGEST_SHEET)?, &self.name);
        if bytes.contains(&0) {
            bail!("{name} is not text; from a spreadsheet, save it as CSV in UTF-8");
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            terminal::note(&format!("{name} is not UTF-8, and is read as Windows-1252"));
            encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned()
        });
        saving::undo(name, text)
    }

    pub(crate) fn bytes_up_to(&mut self, largest: u64) -> anyhow::Result<Vec<u8>> {
        let name = &self.name;
        let mut bytes = Vec::new();
        let mut bounded = self.reader.by_ref().take(largest + 1);
        bounded.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        if bytes.len() as u64 > largest {
            let (count, unit) =
                if largest < 1 << 20 { (largest >> 10, "KiB") } else { (largest >> 20, "MiB") };
            bail!("{name} is larger than {count} {unit}");
        }
        Ok(bytes)
    }

    /// The whole text, unless it has more than `largest` bytes.
    pub(crate) fn read_up_to(&mut self, largest: u64) -> anyhow::Result<String> {
        self.read_verbatim(largest).and_then(|text| saving::undo(&self.name, text))
    }

    /// The same for text that is to be kept exactly as it is.
    pub(crate) fn read_verbatim(&mut self, largest: u64) -> anyhow::Result<String> {
        let (bytes, name) = (self.bytes_up_to(largest)?, &self.name);
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|byte| *byte == b'\n').count();
            anyhow::anyhow!("{name}:{line}: the text is not UTF-8; save the file as UTF-8")
        })
    }
}
