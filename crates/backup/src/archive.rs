//! A backup's file: a gzipped tar, which any system can open and whose checksum covers every byte.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use sakshi_files::{Spool, private};
use sakshi_store::restore::damaged;
use sakshi_store::{DATABASE_FILE, StoreError};
use serde::{Deserialize, Serialize};

/// It comes first, and marks the file as ours.
const MANIFEST: &str = "sakshi-backup.json";
const POLICY: &str = "policy.toml";
const SPOOL: &str = "spool/";
/// Raised only by a change that earlier releases would misread. They pass unknown entries over.
const FORMAT: u32 = 1;
/// For the entries that are held in memory.
const LARGEST_TEXT: u64 = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    pub(crate) version: String,
    pub(crate) schema: u32,
    pub(crate) made: Timestamp,
}

/// A backup, unpacked.
#[derive(Debug)]
pub(crate) struct BackupParts {
    pub(crate) manifest: Manifest,
    pub(crate) policy: Option<Vec<u8>>,
    /// It is laid out as a store's folder.
    pub(crate) folder: PathBuf,
}

impl Manifest {
    pub(crate) fn new(schema: u32, made: Timestamp) -> Self {
        Self { format: FORMAT, version: env!("CARGO_PKG_VERSION").to_owned(), schema, made }
    }
}

pub(crate) fn pack(parts: &BackupParts, out: impl Write) -> Result<(), StoreError> {
    write(parts, out).map_err(|it| StoreError::Refused(format!("it cannot be written: {it}")))
}

fn write(
    BackupParts { manifest, policy, folder }: &BackupParts,
    out: impl Write,
) -> io::Result<()> {
    let mut tar = tar::Builder::new(GzEncoder::new(BufWriter::new(out), Compression::new(2)));
    let mut add = |name: &str, size: u64, content: &mut dyn Read| {
        let mut header = tar::Header::new_gnu();
        header.set_size(size);
        header.set_mode(0o600);
        header.set_mtime(manifest.made.as_second().try_into().unwrap_or(0));
        tar.append_data(&mut header, name, content)
    };
    let mut add_bytes = |name: &str, mut bytes: &[u8]| add(name, bytes.len() as u64, &mut bytes);
    add_bytes(MANIFEST, &serde_json::to_vec(manifest)?)?;
    policy.iter().try_for_each(|policy| add_bytes(POLICY, policy))?;
    for file in Spool::of(folder).waiting() {
        add_bytes(&format!("{SPOOL}{}", file.name()), &file.read()?)?;
    }
    if manifest.schema > 0 {
        let mut store = File::open(folder.join(DATABASE_FILE))?;
        add(DATABASE_FILE, store.metadata()?.len(), &mut store)?;
    }
    tar.into_inner()?.finish()?.flush()
}

/// Whether the input begins as a backup does.
pub fn is_backup(input: impl Read) -> bool {
    let mut tar = tar::Archive::new(GzDecoder::new(input));
    tar.entries().is_ok_and(|mut entries| manifest_entry(&mut entries).is_some())
}

fn manifest_entry<'a, R: Read>(entries: &mut tar::Entries<'a, R>) -> Option<tar::Entry<'a, R>> {
    entries.next()?.ok().filter(|entry| *entry.path_bytes() == *MANIFEST.as_bytes())
}

pub(crate) fn unpack(input: impl Read, folder: &Path) -> Result<BackupParts, StoreError> {
    let mut tar = tar::Archive::new(GzDecoder::new(input));
    let mut entries = tar.entries()?;
    let Some(first) = manifest_entry(&mut entries) else {
        return Err(StoreError::Refused("it is not a file that `sakshi backup` made".to_owned()));
    };
    let manifest: Manifest =
        serde_json::from_slice(&small(first).map_err(unreadable)?).map_err(damaged)?;
    if manifest.format > FORMAT || manifest.schema > sakshi_store::SCHEMA_VERSION {
        let version = sakshi_secrets::untrusted::label(&manifest.version);
        return Err(StoreError::Refused(format!(
            "a newer sakshi ({version}) made it; upgrade this one"
        )));
    }
    let mut policy = None;
    for entry in entries {
        let mut entry = entry.map_err(unreadable)?;
        let name = sakshi_text::decode(&entry.path_bytes()).text.into_owned();
        if name == POLICY {
            policy = Some(small(entry).map_err(unreadable)?);
        } else if name == DATABASE_FILE || name.strip_prefix(SPOOL).is_some_and(is_plain) {
            let path = folder.join(name);
            path.parent().map(private::create_folder).transpose()?;
            io::copy(&mut entry, &mut private::file().open(path)?).map_err(unreadable)?;
        }
    }
    // The checksum is at the very end.
    io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(unreadable)?;
    Ok(BackupParts { manifest, policy, folder: folder.to_owned() })
}

/// Such a name cannot lead out of its folder.
fn is_plain(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_digit() || byte == b'-';
    name.strip_suffix(".json").is_some_and(|stem| stem.bytes().all(is_allowed))
}

fn small(mut entry: tar::Entry<'_, impl Read>) -> io::Result<Vec<u8>> {
    if entry.size() > LARGEST_TEXT {
        return Err(io::Error::other("its manifest or policy is larger than 1 MB"));
    }
    let mut bytes = Vec::new();
    entry.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> StoreError {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => error.into(),
        _ => damaged(error),
    }
}
