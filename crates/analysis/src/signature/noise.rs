//! Blanks what differs between two runs of the same failure. Other numbers stay: `got 6` after
//! `got 7` is an error that moves.

use sakshi_text::path::{TEMPORARY, below};
use sakshi_text::{among, head, starts_with_any, tail, until};

/// Lines in which a runner reports on itself.
const STATISTICS: [&str; 9] = [
    "Time:",
    "Time Elapsed",
    "Duration ",
    "Start at ",
    "Finished in ",
    "Total time:",
    "[INFO] Total time:",
    "Run options:",
    "-test.shuffle",
];
/// What a shell prints after the id of a process that a signal ended.
const DEATHS: [&str; 8] =
    ["Segmentation", "Killed", "Abort", "Bus error", "Illegal", "Floating", "Terminated", "Trace/"];
const UNITS: &str = "s ms us µs ns m h sec secs second seconds min minute minutes milliseconds \
    KB kB MB GB KiB MiB GiB";
const CALENDAR: &str =
    "Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";
const FIRST_EPHEMERAL_PORT: u16 = 32768;

/// A word or number, and what stands around it.
struct Token<'a> {
    text: &'a str,
    /// The token before it.
    previous: &'a str,
    /// The end of the line so far, already blanked.
    before: &'a str,
    after: &'a str,
    /// A test compared it, so even a date or a duration is part of the error.
    is_compared: bool,
}

/// Writes the line into `normal` with `#` for its noise. `values_from` is where the values that a
/// test compared begin.
pub(super) fn blank(line: &str, values_from: Option<usize>, normal: &mut String) {
    normal.clear();
    if starts_with_any(line, &STATISTICS) || is_progress(line) {
        return;
    }
    let (mut rest, mut previous) = (without_step(line), "");
    loop {
        let plain;
        (plain, rest) = rest.split_at(plain_length(rest, normal, &mut previous));
        normal.push_str(plain);
        let Some(first) = rest.chars().next() else { break };
        let mut length = first.len_utf8();
        if let Some(path) = temporary_path_length(rest) {
            length = path;
            normal.push_str("<tmp>");
        } else if first.is_ascii_alphanumeric() {
            let stamp = stamp_length(rest);
            let (text, after) = rest.split_at(stamp.unwrap_or_else(|| token_length(rest)));
            let is_compared = values_from.is_some_and(|from| line.len() - rest.len() >= from);
            let token = Token { text, previous, before: tail(normal, 80), after, is_compared };
            let noise = if stamp.is_some() { token.stamp_noise() } else { token.noise() };
            length = noise.unwrap_or(text.len());
            match noise {
                // `1m 2s` and `48s` are one blank each.
                Some(_) if normal.ends_with("# ") => _ = normal.pop(),
                Some(_) => normal.push('#'),
                None => normal.push_str(text),
            }
            previous = text;
        } else if matches!(first, '/' | '\\') {
            normal.push(first);
        }
        rest = &rest[length..];
    }
    // Runners add a duration to a line only when it is long.
    while let Some(rest) = normal.strip_suffix(" (#)") {
        normal.truncate(rest.len());
    }
}

/// How much of `text` can be copied as it is: up to padding, a slash or a token that may be noise.
/// `previous` follows its words.
fn plain_length<'a>(text: &'a str, before: &str, previous: &mut &'a str) -> usize {
    let (bytes, mut at, mut last) = (text.as_bytes(), 0, before.bytes().last());
    while let Some(&byte) = bytes.get(at) {
        if byte.is_ascii_alphabetic() {
            let letters = bytes[at..].iter().take_while(|it| it.is_ascii_alphabetic()).count();
            if last == Some(b'-') || !is_plain_word(&text[at..], letters, previous) {
                break;
            }
            *previous = &text[at..at + letters];
            at += letters;
        } else if byte.is_ascii_digit() || matches!(byte, b'/' | b'\\') || is_padding(last, byte) {
            break;
        } else {
            at += 1;
        }
        last = Some(bytes[at - 1]);
    }
    at
}

/// Whether the letters that start `rest` are a word that no rule for noise could be about.
fn is_plain_word(rest: &str, letters: usize, previous: &str) -> bool {
    let next = rest.as_bytes().get(letters);
    !next.is_some_and(|next| next.is_ascii_digit() || *next == b'-')
        && !rest.starts_with("tmp")
        && !is_like_date(&rest[..letters])
        && !is_like_date(previous)
}

#[inline]
fn is_like_date(word: &str) -> bool {
    word.len() == 3 && word.as_bytes()[0].is_ascii_uppercase() && among!(word, CALENDAR)
}

fn is_padding(last: Option<u8>, next: u8) -> bool {
    (matches!(next, b' ' | b'=' | b'_' | b'-') && last == Some(next))
        || (last, next) == (Some(b'['), b' ')
}

/// `..F.`, whose order follows the seed.
fn is_progress(line: &str) -> bool {
    let marks = until(line, b' ');
    marks.bytes().all(|byte| matches!(byte, b'.' | b'F' | b'E' | b's' | b'S' | b'x' | b'*'))
        && marks.contains('.')
        && !line[marks.len()..].contains(char::is_alphabetic)
}

/// Drops a build's leading `[3/90]` or `#8 3.412`.
fn without_step(line: &str) -> &str {
    let counted = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let timed = || line.strip_prefix('#')?.split_once(' ')?.1.split_once(' ');
    let is_step = |(step, _): &(&str, &str)| {
        step.contains(['/', '.']) && step.bytes().all(|byte| b"0123456789/. ".contains(&byte))
    };
    counted.or_else(timed).filter(is_step).map_or(line, |(_, rest)| rest)
}

fn temporary_path_length(text: &str) -> Option<usize> {
    let is_temporary = text.starts_with(['/', '\\'])
        && (TEMPORARY.iter().any(|folder| below(text, folder).is_some())
            || starts_with_any(text, &["\\Temp\\", "\\TEMP\\", "/Temp/", "/_temp/"]));
    is_temporary.then(|| text.find([' ', '\'', '"', ':', ')', ',']).unwrap_or(text.len()))
}

/// A word, or a number with its fraction and any unit that touches it.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_number = bytes.first().is_some_and(u8::is_ascii_digit);
    let continues = |at: usize| {
        bytes[at].is_ascii_alphanumeric()
            || (is_number && bytes[at] == b'.' && bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
    };
    (0..bytes.len()).find(|at| !continues(*at)).unwrap_or(bytes.len())
}

/// The length of a date, a time of day or a UUID at the start of the text.
fn stamp_length(text: &str) -> Option<usize> {
    const SHAPES: [&str; 6] = [
        "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
        "9999-99-99T99",
        "9999-99-99",
        "9999/99/99",
        "99:99:99",
        "9:99:99",
    ];
    let fits = |(wanted, byte): (u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'x' => byte.is_ascii_hexdigit(),
        _ => wanted == byte,
    };
    // Only a UUID can start with a letter.
    if !text.starts_with(|c: char| c.is_ascii_digit()) && text.as_bytes().get(8) != Some(&b'-') {
        return None;
    }
    let is_it = |it: &&str| text.len() >= it.len() && it.bytes().zip(text.bytes()).all(fits);
    let length = SHAPES.into_iter().find(is_it)?.len();
    let continues = |byte: &u8| byte.is_ascii_digit() || b":.,_Z".contains(byte);
    Some(length + text[length..].bytes().take_while(continues).count())
}

impl Token<'_> {
    /// A stamp is noise unless a test compared it. One with a fraction was read from a clock.
    fn stamp_noise(&self) -> Option<usize> {
        let is_uuid = self.text.len() >= 36;
        let has_fraction = self.text.trim_end_matches('.').contains('.');
        (is_uuid || has_fraction || !self.is_tested_value()).then_some(self.text.len())
    }

    /// How many bytes from the token's start are noise.
    fn noise(&self) -> Option<usize> {
        let is_number = self.text.starts_with(|c: char| c.is_ascii_digit());
        if self.is_generated_name() || self.is_calendar_word() {
            return Some(self.text.len());
        }
        if !is_number {
            return None;
        }
        match self.measure_length() {
            Some(length) => (!self.is_tested_value()).then_some(length),
            None => (self.is_position() || self.is_serial()).then_some(self.text.len()),
        }
    }

    fn is_tested_value(&self) -> bool {
        self.is_compared
            && !among!(self.previous, "in after at time ts timestamp duration elapsed")
            && !self.before.ends_with(" (")
    }

    fn is_calendar_word(&self) -> bool {
        !self.is_compared
            && (is_like_date(self.previous) || is_like_date(self.text))
            && head(self.after, 24).matches(':').count() >= 2
    }

    /// The length of a duration, a size or a rate, with its unit.
    fn measure_length(&self) -> Option<usize> {
        let attached = self.text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let last = attached.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or(attached);
        if among!(last, UNITS) {
            return Some(self.text.len());
        }
        let spaced = self.after.strip_prefix(' ').unwrap_or(self.after);
        let unit = spaced.split(|c: char| !c.is_alphabetic() && c != '/').next()?;
        (among!(unit, UNITS) || unit.ends_with("/s") || unit.ends_with("/sec"))
            .then(|| self.text.len() + self.after.len() - spaced.len() + unit.len())
    }

    /// A hash, an address, a random id, a worker's name or a pod's suffix.
    fn is_generated_name(&self) -> bool {
        let text = self.text;
        if let Some(number) = text.strip_prefix("gw") {
            return number.parse::<u16>().is_ok();
        }
        if text.len() < 5 {
            return false;
        }
        let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
        let is_hex = text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_hash = is_hex
            && (text.len() >= 10
                || text.contains(char::is_alphabetic)
                || self.before.ends_with('@'));
        let is_address = text.starts_with("0x") && text.len() >= 6;
        let is_labelled_id = text.len() >= 8
            && matches!(self.previous, "req" | "request" | "trace" | "id" | "Id" | "ID");
        (text.starts_with("tmp") && text.len() >= 9)
            || (has_digit && (is_hash || is_address || is_labelled_id || looks_random(text)))
            || self.is_pod_suffix()
    }

    fn is_pod_suffix(&self) -> bool {
        // Kubernetes leaves out vowels, and digits that look like them.
        let is_drawn =
            |text: &str| text.bytes().all(|b| b"bcdfghjklmnpqrstvwxz2456789".contains(&b));
        let is_template = |text: &str| (8..=10).contains(&text.len()) && is_drawn(text);
        let names_pod = || is_template(self.previous) || self.before.contains("pod");
        self.before.ends_with('-')
            && (is_template(self.text)
                || (self.text.len() == 5 && is_drawn(self.text) && names_pod()))
    }

    /// `a.py:12:3`, `a.ts(12,3)`, `A.java:[12,3]`, or the gutter of a listing.
    fn is_position(&self) -> bool {
        let follows_file = self.before.strip_suffix([':', ',', '(']).is_some_and(|before| {
            let name = before.rsplit([' ', '/']).next().unwrap_or_default();
            name.ends_with('#')
                || name.ends_with("Makefile")
                || (name.contains(['.', '<']) && !name.ends_with(|c: char| c.is_ascii_digit()))
        });
        let starts_line = self.before.trim_start_matches(['>', ' ']).is_empty();
        follows_file
            || self.before.ends_with(":[")
            || (starts_line && starts_with_any(self.after, &[" |", "\t", ":"]))
    }

    /// The number of a process, a thread, a port, a seed or a step.
    fn is_serial(&self) -> bool {
        const LABELS: &str = "line lines ln col column pid process thread goroutine worker seed \
                              port attempt time duration ms elapsed id";
        let Self { text, before, after, .. } = self;
        let is_port = text.parse().is_ok_and(|port: u16| port >= FIRST_EPHEMERAL_PORT);
        before.ends_with("' (")
            || before.ends_with("(node:")
            || (before.ends_with(':') && is_port)
            || (before.ends_with('[') && after.starts_with(']') && text.len() >= 3)
            || starts_with_any(after, &["==", "%]"])
            || starts_with_any(after.trim_start(), &DEATHS)
            || among!(&self.previous.to_ascii_lowercase(), LABELS)
    }
}

/// Random ids switch between digits, capitals and small letters far more often than names do.
fn looks_random(text: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let switches = text.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1]));
    let longest_word = || text.split(|c: char| !c.is_ascii_lowercase()).map(str::len).max();
    text.len() >= 10
        && switches.count() * 2 >= text.len()
        && longest_word() < Some(4 + text.len() / 16)
}
