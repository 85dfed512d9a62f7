//! A project's files, read within bounds.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use sakshi_text::path;

use crate::node::Node;

const LONGEST_FILE: usize = 256 << 10;
/// Of all files together.
const MOST_BYTES: usize = 1 << 20;
const MOST_READS: usize = 96;

/// A project's files. Paths are relative to its top, which is the empty string.
pub trait Files {
    fn read(&self, path: &str) -> Option<String>;
    /// The names of the files and folders in it.
    fn list(&self, folder: &str) -> Vec<String>;
}

/// Asks only for files that a listing shows, and for none outside the project.
pub(crate) struct Reader<'a> {
    files: &'a dyn Files,
    listings: RefCell<BTreeMap<String, Rc<[String]>>>,
    reads: Cell<usize>,
    bytes: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(files: &'a dyn Files) -> Self {
        Self { files, listings: RefCell::default(), reads: Cell::new(0), bytes: Cell::new(0) }
    }

    /// Sorted, so that the file system's order changes nothing.
    pub(crate) fn list(&self, folder: &str) -> Rc<[String]> {
        let mut listings = self.listings.borrow_mut();
        if !is_inside(folder) || (listings.len() >= MOST_READS && !listings.contains_key(folder)) {
            return Rc::default();
        }
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| {
            let mut names = self.files.list(folder);
            names.sort();
            names.into()
        });
        Rc::clone(listing)
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
        self.list(folder).binary_search_by(|it| it.as_str().cmp(name)).is_ok()
    }

    /// The path of the first of the space-separated names that the folder holds.
    pub(crate) fn find(&self, folder: &str, names: &str) -> Option<String> {
        names.split(' ').map(|name| path::resolve(folder, name)).find(|file| self.has(file))
    }

    pub(crate) fn text(&self, file: &str) -> Option<String> {
        if !self.has(file) || self.reads.replace(self.reads.get() + 1) >= MOST_READS {
            return None;
        }
        let text = self.files.read(file).filter(|text| text.len() <= 2 * LONGEST_FILE)?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let bytes = self.bytes.get() + text.len();
        (text.len() <= LONGEST_FILE && bytes <= MOST_BYTES).then(|| {
            self.bytes.set(bytes);
            text
        })
    }

    /// Empty if the file is missing or broken.
    pub(crate) fn tree(&self, file: &str) -> Node {
        let parse = |text: String| match path::extension(file) {
            "json" => serde_json::from_str(&text).ok(),
            "toml" => toml::from_str(&text).ok(),
            _ => Node::of_yaml(&text),
        };
        self.text(file).and_then(parse).unwrap_or_default()
    }
}

/// Whether a resolved path is known to lie in the project.
pub(crate) fn is_inside(folder: &str) -> bool {
    folder.len() <= 200
        && !path::is_anchored(folder)
        && !folder.starts_with("..")
        && !folder.contains(['$', '`', '*'])
}
