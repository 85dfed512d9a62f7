//! Values that stand beside their name with no assignment: in markup, pairs, calls and forms.

use sakshi_text::{among, head, tail};

use super::{BLANKS, Named, is_code};
use crate::names::before_part;
use crate::rules::NameKind;
use crate::value::{argument, is_generated, is_mixed, is_name, is_unique, quoted, shell_word};
use crate::{MARGIN, before_suffix, is_word_byte, line_after, place_of};

impl<'a> Named<'a> {
    /// `<password>…</password>`, `<entry key="password">…</entry>`, and a property list's pair.
    pub(super) fn in_markup(&self) -> Option<&'a str> {
        let content = if self.after.starts_with("</key>") {
            self.beyond(&self.after[..6], 1024).trim_start().strip_prefix("<string>")?
        } else {
            let tag = &self.before[self.before.rfind('<')?..];
            let (attributes, _) = head(self.after, 80).split_once('>')?;
            let is_element = !tag.contains(' ') && !tag.starts_with("</");
            let is_attribute = tag.ends_with(|c: char| c != '>' && c != ' ')
                && ["name=", "key="].iter().any(|it| tag.contains(it))
                && attributes.len() == 1;
            let content = self.beyond(&self.after[..=attributes.len()], MARGIN);
            (!tag.contains('>') && (is_element || is_attribute)).then_some(content)?
        };
        let value = content.split_once("</")?.0.trim();
        let value = value.strip_prefix("<![CDATA[").map_or(value, |it| it.trim_end_matches("]]>"));
        self.secret(value).filter(|it| !it.starts_with('<') && !it.contains('\n'))
    }

    /// The name is itself a value, and the secret is in the field `value` or `default` after it.
    pub(super) fn paired(&self) -> Option<&'a str> {
        if !self.after.is_empty() && !self.after.starts_with(['"', '\'', '\\', ',', '<', ' ', ':'])
        {
            return None;
        }
        let near = self.beyond(self.name, 240);
        let is_field = |word: &&str| {
            let mut fields = ["value", "default", "name", "key", "variable"].iter();
            !near[..place_of(near, word).start].ends_with("</")
                && fields.any(|it| before_part(word, it).is_some())
        };
        let field = long_words(near).find(is_field)?;
        let gap = &near[..place_of(near, field).start];
        let is_declared = self.before.trim_start().starts_with("variable ");
        let is_next = long_words(gap)
            .all(|word| among(word, "type string String SecureString name Type sensitive true"));
        if !(is_next || is_declared)
            || ["value", "default"].iter().all(|it| before_suffix(field, it).is_none())
        {
            return None;
        }
        let rest = line_after(self.text, place_of(self.text, field).end);
        let rest = rest.trim_start_matches(['\\', '"', '\'']).trim_start_matches(BLANKS);
        let rest = rest.strip_prefix([':', '=', '>']).or(gap.ends_with("--").then_some(rest))?;
        let rest = rest.trim_start_matches(['>', ' ']);
        self.literal(rest).or_else(|| {
            self.secret(shell_word(rest).trim_end_matches('}')).filter(|it| {
                !is_code(it, !is_mixed(it) && rest[it.len()..].starts_with([',', '(', ')']))
            })
        })
    }

    /// The same pair, with the value first.
    pub(super) fn paired_backwards(&self) -> Option<&'a str> {
        let (start, field) = tail(&self.text[..place_of(self.text, self.name).start], 300)
            .rsplit_once("\"value\":")?;
        let value = quoted(field.trim_start())?;
        let gap = &field[place_of(field, value).end..];
        let is_next =
            gap.contains("\"name\":") && !gap.contains(['{', '}']) && gap.matches(':').count() == 1;
        self.secret(value).filter(|_| is_next && start.trim_end().ends_with('{'))
    }

    /// `setPassword("…")`, and `define('PASSWORD', '…')`.
    pub(super) fn in_call(&self) -> Option<&'a str> {
        if let Some(arguments) = self.after.strip_prefix('(') {
            let value = quoted(arguments.trim_start())?;
            let is_setter = self.sense == NameKind::Password
                && (self.name.starts_with("set") || self.name.eq_ignore_ascii_case("password"));
            return if is_setter { self.secret(value) } else { self.unmistakable(value) };
        }
        let rest = self.after_name().trim_start();
        let rest = rest
            .strip_prefix(',')
            .or_else(|| rest.strip_prefix("or "))
            .or_else(|| rest.strip_prefix(".unwrap_or("))?
            .trim_start();
        let value = quoted(rest.strip_prefix("default=").unwrap_or(rest))?;
        let opening = self.before.trim_end_matches(['"', '\'', '\\', ' ']);
        let is_first =
            opening.ends_with('(') && !self.name.contains(char::is_lowercase) && !is_name(value);
        let is_whole =
            self.beyond(value, 16).trim_start_matches(['"', '\'', '\\', ' ']).starts_with(')');
        if is_first && is_whole { self.secret(value) } else { self.unmistakable(value) }
    }

    /// A field is picked by its name and then filled: `get('#password').type('…')`.
    pub(super) fn in_form(&self) -> Option<&'a str> {
        let rest = self.after.trim_start_matches(['\\', '"', '\'', ']', ')']);
        let value = quoted(&rest[head(rest, 24).find(['"', '\''])?..])?;
        let is_picked =
            self.sense == NameKind::Password && self.after.starts_with(['"', '\'', ']']);
        self.unmistakable(value).filter(|_| is_picked && rest.starts_with([',', '.']))
    }

    /// A flag, a directive such as `ENV PASSWORD …`, or a sentence.
    pub(super) fn after_space(&self) -> Option<&'a str> {
        let rest = self.after.strip_prefix(BLANKS)?.trim_start_matches([' ', '\t', '|']);
        let is_password = matches!(self.sense, NameKind::Password | NameKind::Phrase);
        if self.name.starts_with('-') {
            let value =
                argument(rest).filter(|it| !it.starts_with('-') && !it.starts_with("pass:"))?;
            return self.secret(value).filter(|it| !is_name(it) && (is_mixed(it) || it.len() >= 6));
        } else if let Some(value) = quoted(rest) {
            return if is_password && self.name.len() > 4 && value.len() > 3 && !value.contains(' ')
            {
                self.literal(rest)
            } else {
                self.unmistakable(value)
                    .filter(|it| is_password || (is_generated(it) && it.len() <= 64))
            };
        }
        let pair =
            shell_word(rest).split_once(':').filter(|(user, _)| user.bytes().all(is_word_byte));
        if let Some(password) =
            pair.filter(|_| self.sense == NameKind::Token).and_then(|it| self.unmistakable(it.1))
        {
            return Some(password);
        }
        let is_directive = is_password
            && self.starts_line()
            && !rest.contains(['.', '*'])
            && !rest.trim_end().contains(BLANKS);
        if is_directive
            && !is_code(rest.trim_end(), false)
            && let Some(value) = self.unmistakable(rest.trim_end().trim_end_matches(';'))
        {
            return Some(value);
        }
        self.in_sentence(rest, is_password)
    }

    /// The value is the next word, or follows a verb or a colon within a few words.
    fn in_sentence(&self, rest: &'a str, is_password: bool) -> Option<&'a str> {
        let mut words = head(rest, 200).split(' ').take(6);
        let introduces = |word: &str| among(word, "is to was - 0 5 7") || word.ends_with(':');
        let said = words.find(|word| introduces(word)).and_then(|_| words.next());
        let is_netrc =
            self.name == "password" && self.before.split_whitespace().nth_back(1) == Some("login");
        let judge = |word: &'a str, is_next: bool| {
            let word = &rest[place_of(rest, word).start..];
            let bare = word.split(BLANKS).next()?.trim_start_matches('`');
            let value = quoted(word).or_else(|| bare.split(['"', '\'', '`', ';', '\\']).next())?;
            let value = value.trim_end_matches([',', '.', ')']);
            let is_chosen = is_password
                && self.name.len() > 4
                && is_mixed(value)
                && !value.contains(['.', '=', '/'])
                && (!value.contains('-') || value.contains(char::is_uppercase));
            let is_set = is_next && self.name.contains('_') && is_unique(value);
            let fits_key =
                value.len() <= 64 && !value.trim_end_matches('=').contains(['.', ':', '=']);
            let is_drawn = is_generated(value)
                && (is_password || value.len() >= 16)
                && (self.sense != NameKind::Key || fits_key);
            let is_likely = is_chosen
                || (is_password && is_netrc && is_next)
                || ((is_set || is_drawn) && !value.starts_with('('));
            self.secret(value).filter(|_| is_likely && !is_code(value, false))
        };
        judge(rest.split(BLANKS).next()?, true).or_else(|| judge(said?, false))
    }
}

fn long_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 2)
}
