//! Finds the files that an agent says it has created or edited.

use sakshi_text::among;

use super::mood::is_own_deed;
use super::report::Fact;
use crate::phrase::{Phrases, Token, phrases};

/// Each of these phrases ends with its file.
static CREATED: Phrases = phrases![
    "created a|the? new? file|script|module|test_file? ,|at? FILE",
    "added|wrote a|the? new file|script|module|test_file? ,|at? FILE",
];
static EDITED: Phrases = phrases![
    "edited|updated|modified|changed|patched|rewrote|refactored the? file? FILE",
    "added|appended|inserted ... to|in|into the? FILE",
    "removed|deleted|dropped ... from|in the? FILE",
    "edited|updated|modified|changed|replaced|renamed|rewrote|bumped ... in the? FILE",
];
/// Between the verb and the file, these tie the file to something else than the deed.
const ASIDES: &str = "for of that which about like as with used defined found link links linking \
    reference references pointer pointing call calls import imports similar and so because when";
/// After "the config.json", a word that is not one of these is the real object.
const SEQUELS: &str = "^ $ , and to with so for as in at that which by from now file accordingly \
    covering containing using instead too";
const FILES: &str = "<path> <test-file>";
/// These say that the file was not meant to last, or is of another session.
const UNDONE: &str =
    "reverted restored undid temporary temporarily scratch earlier previous previously";

pub(super) fn all(said: &[Token]) -> Vec<(Fact, usize)> {
    let mut found = Vec::new();
    for (phrases, fact) in [(&CREATED, Fact::Created as fn(_) -> _), (&EDITED, Fact::Edited)] {
        for place in phrases.find(said) {
            let is_direct = !said[place.clone()].iter().any(|it| among!(&it.word, ASIDES));
            let lasts = !said.iter().any(|it| among!(&it.word, UNDONE));
            if is_direct && lasts && is_own_deed(said, place.start) {
                let paths = listed(&said[place.end - 1..]);
                found.extend(paths.map(|path| (fact(path.to_owned()), place.start)));
            }
        }
    }
    found
}

/// Whether the sentence says that the file, or the change to it, is gone again.
pub(super) fn is_undone(said: &[Token], path: &str) -> bool {
    static GONE: Phrases = phrases![
        "deleted|removed|reverted|restored|renamed|moved|cleaned_up the? file? FILE",
        "then|since|and|later deleted|removed|reverted it|them END|again|afterwards",
    ];
    let is_meant = |it: &Token| it.typed == path || !among!(&it.word, FILES);
    GONE.find(said).any(|place| is_meant(&said[place.end - 1]))
}

/// The files of "a.py, b.py and c.py".
fn listed<'a>(said: &'a [Token]) -> impl Iterator<Item = &'a str> {
    let is_file = |it: &Token| among!(&it.word, FILES);
    let goes_on = move |it: &Token| is_file(it) || it.word == "and" || it.typed == ",";
    let pairs = said.windows(2).take_while(move |pair| goes_on(&pair[0]));
    let objects = pairs.filter(move |pair| is_file(&pair[0]) && among!(&pair[1].word, SEQUELS));
    objects.map(|pair| pair[0].typed)
}
