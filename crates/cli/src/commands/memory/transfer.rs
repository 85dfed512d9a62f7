//! `sakshi memory import` and `export`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use sakshi_app::memory::{self, Realm};
use sakshi_app::{Error, Operation};
use sakshi_files::private;
use sakshi_notation::{Record, Version};
use sakshi_recall::{Format, ImportFile, ImportOptions, Imported};
use sakshi_store::StoreError;
use serde_json::json;
use walkdir::WalkDir;

use super::Common;
use crate::input;
use crate::operations::{call, caller};
use crate::places;
use crate::terminal::{self, counted};

const LARGEST_IMPORT: u64 = 256 << 20;

#[derive(clap::Args)]
pub(super) struct Import {
    /// Files, or folders of .md, .txt, .ssl and .jsonl files; `-` or none reads standard input
    paths: Vec<PathBuf>,
    /// The files' format [default: by extension, or else by content]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// For every project
    #[arg(long, conflicts_with = "untrusted")]
    global: bool,
    /// Someone else's export: take nothing in it as confirmed or global
    #[arg(long)]
    untrusted: bool,
    /// Bring back texts that were forgotten
    #[arg(long)]
    restore: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Jsonl,
    Ssl,
    Markdown,
}

#[derive(clap::Args)]
pub(super) struct Export {
    /// Where to write; `-` or none is standard output
    file: Option<PathBuf>,
}

pub(super) fn import(args: &Import, common: &Common) -> anyhow::Result<ExitCode> {
    // Once, and not for each file.
    caller().check(memory::Import::ACCESS)?;
    let standard_input = [PathBuf::from("-")];
    let paths = if args.paths.is_empty() { &standard_input[..] } else { &args.paths };
    let files = paths.iter().map(|path| files(path)).collect::<anyhow::Result<Vec<_>>>()?;
    let mut code = ExitCode::SUCCESS;
    for file in files.concat() {
        // Anyone who can commit to a repository can put a file that imitates an export in it.
        let is_untrusted = args.untrusted || !paths.contains(&file);
        match import_file(&file, is_untrusted, args, common) {
            Ok((name, counts)) => {
                let mut report = json!(counts);
                report["file"] = json!(name);
                // A reader that has left must not end the import halfway.
                common.print(report, &format!("{name}: {}", describe(counts))).ok();
            }
            Err(error) => {
                let fate = match error.downcast_ref() {
                    Some(Error::Store(error)) if !matches!(error, StoreError::Refused(_)) => {
                        "import this file again for what is missing"
                    }
                    _ => "nothing of this file was imported",
                };
                terminal::error(&format!("{error:#}; {fate}"));
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

/// The path itself, or the notes in a folder, without those in hidden and vendored folders.
fn files(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let mut notes = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_own) {
        let entry = entry.with_context(|| format!("cannot read all of {}", path.display()))?;
        let has = |extension| {
            entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
        };
        let is_note = has("txt") || (Format::of_path(entry.path()).is_some() && !has("json"));
        notes.extend((is_note && entry.file_type().is_file()).then(|| entry.into_path()));
    }
    if notes.is_empty() {
        bail!("{} holds no .md, .txt, .ssl or .jsonl file", path.display());
    }
    Ok(notes)
}

fn import_file(
    path: &Path,
    is_untrusted: bool,
    args: &Import,
    common: &Common,
) -> anyhow::Result<(String, Imported)> {
    let (name, text) = input::read(Some(path), LARGEST_IMPORT)?;
    let format = match args.format {
        Some(FormatName::Jsonl) => Format::JsonLines,
        Some(FormatName::Ssl) => Format::Ssl,
        Some(FormatName::Markdown) => Format::Markdown,
        None => Format::of_path(path).unwrap_or_else(|| Format::of_text(&text)),
    };
    let name = if path.is_absolute() { places::shorten(path) } else { name };
    let batch = ImportFile::parse(&name, &text, format, jiff::Timestamp::now())?;
    if format == Format::Ssl {
        warn_of_faults(&name, &text);
    }
    let private = super::ignored::is_private(path);
    let options = ImportOptions { untrusted: is_untrusted, restore: args.restore, private };
    let realm = if args.global { &Realm::Given(None) } else { &common.realm };
    Ok((name, call(memory::Import(realm, batch, options))?))
}

/// A record with a fault is kept as it is, and whatever cannot be read in it counts for nothing.
fn warn_of_faults(name: &str, text: &str) {
    let mut faults = sakshi_notation::split(text).into_iter().filter_map(|written| {
        let record = Record::parse(written);
        let fault = record.faults().first().filter(|_| record.version() == Version::V4)?;
        Some((written.as_ptr().addr() - text.as_ptr().addr(), fault.clone()))
    });
    if let Some((offset, fault)) = faults.next() {
        let line = text[..offset].matches('\n').count() + fault.line;
        let faulty = counted(1 + faults.count() as u64, "faulty record");
        terminal::warning(&format!("{name}:{line}: {} ({faulty}, kept as written)", fault.message));
    }
}

fn describe(counts: Imported) -> String {
    let memories = if counts.stored == 1 { "memory" } else { "memories" };
    let others = [
        (counts.confirmed, "of them confirmed"),
        (counts.global, "of them global"),
        (counts.private, "kept private"),
        (counts.outdated, "left out in favour of your own text"),
        (counts.updated, "updated"),
        (counts.unchanged, "already there"),
        (counts.forgotten, "left out as forgotten (--restore brings them back)"),
    ];
    let mut parts = vec![format!("{} new {memories}", counts.stored)];
    parts
        .extend(others.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")));
    parts.extend((counts.edges > 0).then(|| counted(counts.edges, "new edge")));
    parts.join(", ")
}

pub(super) fn export(args: &Export, common: &Common) -> anyhow::Result<()> {
    let entries = call(memory::Export(&common.realm))?;
    let Some(path) = args.file.as_deref().filter(|path| *path != Path::new("-")) else {
        return terminal::print_json(&entries);
    };
    let name = path.display().to_string();
    let mut lines = Vec::new();
    entries.iter().try_for_each(|entry| terminal::json_line(&mut lines, entry))?;
    private::write(path, &lines).with_context(|| format!("cannot write {name}"))?;
    let sentence = format!("Wrote {} to {name}", counted(entries.len() as u64, "line"));
    common.print(json!({"file": name, "lines": entries.len()}), &sentence)
}
