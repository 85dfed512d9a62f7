//! JSON that is decoded only where it is looked at, and never fails on a wrong type.
//!
//! The hosts' formats are private and change between versions. A wire struct made of [`Json`]
//! fields names what is read, skips the rest, and survives a field that has changed its type.

pub mod strings;

use std::borrow::Cow;
use std::fmt;

use jiff::Timestamp;
use sakshi_text::cause_of;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// Entries of one list or object beyond this many are skipped, to bound memory.
pub const MOST_ENTRIES: usize = 1 << 16;
/// How many items of a list are looked at to tell what it holds.
const SAMPLE: usize = 8;
/// A tree can take thirty times the room of its text, so longer text is not made into one.
const LONGEST_TREE: usize = 256 << 10;

/// The text of one valid JSON value. The default stands for a missing field.
#[derive(Debug, Clone, Copy, Default)]
pub struct Json<'a>(&'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self(raw.get()))
    }
}

/// Reads a whole record as a wire struct, or says why it is none.
pub fn record<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    if !text.starts_with('{') {
        return Err("not a JSON object".to_owned());
    }
    serde_json::from_str(text)
        .map_err(|error| format!("not JSON: {} at column {}", cause_of(&error), error.column()))
}

impl<'a> Json<'a> {
    /// The value that `text` holds, if it is JSON.
    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    pub fn raw(self) -> &'a str {
        self.0
    }

    /// Whether it is neither missing nor null.
    pub fn is_present(self) -> bool {
        !matches!(self.0, "" | "null")
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    /// This value, or `other` in place of a missing one.
    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    /// A string as it is written, for tags that hold no escapes. Any other value is `""`.
    pub fn tag(self) -> &'a str {
        self.quoted().unwrap_or_default()
    }

    /// A string, decoded. Half of a surrogate pair becomes U+FFFD, and a huge string is clipped.
    pub fn text(self) -> Option<Cow<'a, str>> {
        self.quoted().map(strings::decode)
    }

    /// A string that is fit to be an id or a path.
    pub fn name(self) -> Option<String> {
        strings::name(self.text().as_deref())
    }

    /// A string decoded, or any other value as JSON. Names and ids may turn out to be numbers.
    pub fn string(self) -> Option<String> {
        self.is_present().then(|| self.text().map_or_else(|| self.canonical(), Cow::into_owned))
    }

    /// A whole number, even if it is written as `3.0` or `"3"`.
    pub fn integer(self) -> Option<i64> {
        let digits = self.quoted().unwrap_or(self.0);
        digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
    }

    /// A time in RFC 3339.
    pub fn time(self) -> Option<Timestamp> {
        self.quoted()?.parse().ok()
    }

    /// An object as a wire struct. Anything else has all its fields missing.
    pub fn fields<T: Deserialize<'a> + Default>(self) -> T {
        self.is_object().then(|| serde_json::from_str(self.0).ok()).flatten().unwrap_or_default()
    }

    pub fn members(self) -> Members<'a> {
        self.fields()
    }

    /// One member of an object. To read several, call [`Json::members`] once.
    pub fn get(self, key: &str) -> Self {
        self.members().get(key)
    }

    /// The items of a list. A lone value counts as a list of one, as the model APIs allow.
    pub fn items(self) -> Vec<Self> {
        if self.is_list() {
            serde_json::Deserializer::from_str(self.0).deserialize_seq(Items).unwrap_or_default()
        } else {
            self.is_present().then_some(self).into_iter().collect()
        }
    }

    /// Whether this is a list, and one of its first items passes `test`.
    pub fn opens_with(self, test: impl Fn(&Members) -> bool) -> bool {
        let items = if self.is_list() { self.items() } else { Vec::new() };
        items.into_iter().take(SAMPLE).flat_map(Self::items).any(|item| test(&item.members()))
    }

    /// The texts of a string, or of a list of strings and `{"text": …}` parts.
    pub fn texts(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.items().into_iter().filter_map(|part| part.text().or_else(|| part.get("text").text()))
    }

    /// [`Json::texts`], one to a line.
    pub fn joined_text(self) -> Cow<'a, str> {
        self.texts()
            .reduce(|all, next| Cow::Owned(all.into_owned() + "\n" + &next))
            .unwrap_or_default()
    }

    /// Compact JSON with sorted keys, so that equal values are equal text.
    pub fn canonical(self) -> String {
        let tree = (self.0.len() <= LONGEST_TREE).then(|| serde_json::from_str::<Value>(self.0));
        match tree {
            Some(Ok(mut tree)) => {
                tree.sort_all_objects();
                tree.to_string()
            }
            _ => self.0.to_owned(),
        }
    }

    fn quoted(self) -> Option<&'a str> {
        self.0.strip_prefix('"')?.strip_suffix('"')
    }
}

/// The members of an object, in the order written.
#[derive(Debug, Default)]
pub struct Members<'a>(Vec<(Json<'a>, Json<'a>)>);

impl<'a> Members<'a> {
    /// The last value under this key.
    pub fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().rfind(|(name, _)| name.tag() == key).map(|found| found.1).unwrap_or_default()
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_present()
    }

    /// The first of `keys` that is present, for fields that were renamed.
    pub fn first_of(&self, keys: &[&str]) -> Json<'a> {
        keys.iter().map(|key| self.get(key)).find(|value| value.is_present()).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> {
        self.0.iter().map(|(key, value)| (key.text().unwrap_or_default(), *value))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Members<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs).map(Self)
    }
}

struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Vec<(Json<'de>, Json<'de>)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut pairs = Vec::new();
        while let Some(pair) = map.next_entry()? {
            if pairs.len() < MOST_ENTRIES {
                pairs.push(pair);
            }
        }
        Ok(pairs)
    }
}

struct Items;

impl<'de> Visitor<'de> for Items {
    type Value = Vec<Json<'de>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
            if items.len() == MOST_ENTRIES {
                while list.next_element::<IgnoredAny>()?.is_some() {}
                break;
            }
        }
        Ok(items)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_decode_and_half_a_pair_is_replaced() {
        let json = Json::parse(r#""a\n\"\\\u00e9\ud83d\ude00 \ud83d\u0041 \ude00""#).unwrap();
        assert_eq!(json.text().unwrap(), "a\n\"\\é😀 \u{fffd}A \u{fffd}");
    }

    #[test]
    fn a_broken_key_hides_no_other_member() {
        let json = Json::parse(r#"{"\ud83d": 1, "code": "3", "big": 1e999}"#).unwrap();
        assert_eq!(json.get("code").integer(), Some(3));
    }

    #[test]
    fn equal_values_have_one_canonical_text() {
        let json = Json::parse(r#"{ "b": [1, 2], "a": {"d": 1, "c": "\u0041"} }"#).unwrap();
        assert_eq!(json.canonical(), r#"{"a":{"c":"A","d":1},"b":[1,2]}"#);
    }
}
