//! `--html`: where a page goes.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sakshi_files::private;

use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct HtmlFlag {
    /// Write one self-contained web page, to this file or else to standard output
    #[arg(long, value_name = "FILE.html", conflicts_with = "json")]
    html: Option<Option<PathBuf>>,
}

fn is_page(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
}

impl HtmlFlag {
    pub(crate) fn is_set(&self) -> bool {
        self.html.is_some()
    }

    /// In `--html run.jsonl` the file is one to read, and must never be written over.
    pub(crate) fn input(&self) -> Option<&PathBuf> {
        self.html.as_ref()?.as_ref().filter(|path| !is_page(path))
    }

    pub(crate) fn write(&self, page: &str) -> anyhow::Result<()> {
        let Some(path) = self.html.iter().flatten().find(|path| is_page(path)) else {
            let mut out = std::io::stdout().lock();
            ensure!(!out.is_terminal(), "name a file for the page, as in `--html page.html`");
            // A pipe may still end in a terminal. Other people's text is all in the page's JSON.
            out.write_all(sakshi_text::escaped(page).as_bytes())?;
            return Ok(out.flush()?);
        };
        private::write(path, page.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?;
        terminal::note(&format!("wrote {}", path.display()));
        Ok(())
    }
}
