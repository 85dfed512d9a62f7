//! Numbers and names as they are shown.

/// A number to four significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if value == 0.0 {
        return "0".to_owned();
    }
    if !(1e-6..1e12).contains(&size) {
        return format!("{value:.2e}");
    }
    let decimals = (3.0 - size.log10().floor()).max(0.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// A title as lower-case ASCII words joined by hyphens, fit for a file's name or an anchor.
pub fn slug(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// Text without the characters that XML forbids, or that reorder what is shown.
pub(crate) fn sanitized(text: &str) -> String {
    let harmless = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(harmless).collect()
}

/// [`sanitized`] text, with its middle cut out if it has more than `most` characters.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let mut characters: Vec<char> = sanitized(text).chars().collect();
    if characters.len() > most {
        characters.splice(most / 2..=characters.len() - most.div_ceil(2), ['…']);
    }
    characters.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_four_digits() {
        let shown = [0.0, -0.0, 1200.0, 0.25, -0.00227049, 99.996, 4.44e-16, 123456.7].map(number);
        assert_eq!(shown, ["0", "0", "1200", "0.25", "-0.00227", "100", "4.44e-16", "123457"]);
    }

    #[test]
    fn long_names_keep_both_ends() {
        assert_eq!([shortened("abcdefghij", 6), shortened("abc", 6)], ["abc…ij", "abc"]);
    }
}
