//! The values of a configuration in any common format, each with the keys above it.

use super::Line;

#[derive(Debug)]
pub(super) struct Value<'a> {
    /// The nearest key or flag, and all that enclose it, in lower case and without marks.
    pub(super) key: String,
    pub(super) context: String,
    /// Empty for a flag that stands alone.
    pub(super) text: &'a str,
    pub(super) line: &'a Line<'a>,
}

fn plain(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// The words of a line, each with the mark that follows it. A quoted text without flags is one word.
fn words(mut rest: &str) -> Vec<(&str, char)> {
    let mut found = Vec::new();
    let is_break = |c: char| c.is_whitespace() || "=,[]{}()<>\"'".contains(c);
    loop {
        let Some(start) = rest.find(|c| !is_break(c) || c == '"' || c == '\'') else {
            return found;
        };
        let is_tag = rest[..start].ends_with('<');
        rest = &rest[start..];
        let quoted = rest
            .chars()
            .next()
            .filter(|c| is_break(*c))
            .map(|quote| rest[1..].split_once(quote).unwrap_or((&rest[1..], "")));
        let (word, after) =
            quoted.unwrap_or_else(|| rest.split_at(rest.find(is_break).unwrap_or(rest.len())));
        let next = after.trim_start().trim_start_matches(['?', '+']).chars().next().unwrap_or(' ');
        match word.strip_suffix(':').filter(|_| quoted.is_none()) {
            _ if quoted.is_some() && (word.starts_with('-') || word.contains(" -")) => {
                found.extend(words(word))
            }
            _ if is_tag && word.starts_with('/') => {}
            _ if is_tag => found.push((word, ':')),
            Some("") => {}
            Some(key) => found.push((key, ':')),
            None if matches!(word, "?" | "+" | "-" | "|" | "\\") => {}
            None => found.push((word, next)),
        }
        rest = after;
    }
}

pub(super) fn of<'a>(lines: &'a [Line<'a>]) -> Vec<Value<'a>> {
    let (mut found, mut section, mut open) =
        (Vec::new(), String::new(), Vec::<(usize, Vec<String>)>::new());
    for line in lines {
        if line.indent == 0 && line.text.starts_with('[') && line.text.ends_with(']') {
            section = plain(line.text);
            open.clear();
            continue;
        }
        // An item of a YAML list may stand as deep as its key.
        let indent = line.indent + usize::from(line.text.starts_with("- "));
        while open.pop_if(|(depth, _)| *depth >= indent).is_some() {}
        let (mut keys, mut flag) = (Vec::new(), None);
        let all = words(line.text);
        for (at, &(word, next)) in all.iter().enumerate().take(100) {
            let mut add = |key: Option<&String>, keys: &[String], text| {
                let above = || open.iter().flat_map(|(_, keys)| keys).chain(keys);
                let key = key.or_else(|| above().last()).cloned().unwrap_or_default();
                let context = above().take(20).fold(section.clone(), |all, it| all + " " + it);
                found.push(Value { key, context, text, line });
            };
            if word.starts_with('-') && word.len() > 1 {
                let has_value = all.get(at + 1).is_some_and(|(it, _)| !it.starts_with('-'));
                flag = Some(format!("-{}", plain(word)));
                if !has_value {
                    add(flag.take().as_ref(), &keys, "");
                }
            } else if flag.is_none()
                && (":={(".contains(next)
                    || (at == 0 && all.len() > 1 && next != ',' && !line.text.starts_with('-')))
            {
                keys.push(plain(word));
            } else {
                add(flag.take().as_ref(), &keys, word);
            }
        }
        open.push((indent, keys));
    }
    found
}
