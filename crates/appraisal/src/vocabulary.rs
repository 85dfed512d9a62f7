//! Closed sets of terms, each written once as a table and known outside by its id.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, Deserializer, Visitor};

/// Text that is not the id of any term of its kind.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} {given:?}; expected one of {}", known.join(", "))]
pub struct UnknownId {
    pub(crate) kind: &'static str,
    pub(crate) given: String,
    pub(crate) known: Vec<&'static str>,
}

/// Declares an enum with `ALL`, `id`, `meaning`, `Display`, `FromStr` and serde by id.
macro_rules! ids {
    ($(#[$attribute:meta])* $name:ident, $kind:literal {
        $($variant:ident $id:literal $meaning:literal;)+
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $id, "`: ", $meaning, ".")] $variant,)+
        }

        impl $name {
            /// Every one, in the catalogue's order.
            pub const ALL: [Self; [$($id),+].len()] = [$(Self::$variant),+];

            /// The ASCII name that files and flags use.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)+ }
            }

            /// What it stands for, as a plain phrase.
            pub const fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.id())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownId;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($id => Ok(Self::$variant),)+
                    _ => Err($crate::UnknownId {
                        kind: $kind,
                        given: text.to_owned(),
                        known: Self::ALL.map(Self::id).to_vec(),
                    }),
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.id())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::vocabulary::deserialize_id(deserializer, $kind)
            }
        }
    };
}

/// [`ids`] for classical terms, which also have a Sanskrit, a Chinese and a plain English name.
macro_rules! terms {
    ($(#[$attribute:meta])* $name:ident, $kind:literal {
        $($variant:ident $id:literal $sanskrit:literal $chinese:literal
            $plain:literal $meaning:literal;)+
    }) => {
        $crate::vocabulary::ids! { $(#[$attribute])* $name, $kind { $($variant $id $meaning;)+ } }

        impl $name {
            /// Its name in a word or two of plain English.
            pub const fn plain(self) -> &'static str {
                match self { $(Self::$variant => $plain,)+ }
            }

            /// Its Sanskrit name, with diacritics.
            pub const fn sanskrit(self) -> &'static str {
                match self { $(Self::$variant => $sanskrit,)+ }
            }

            /// Its Chinese name.
            pub const fn chinese(self) -> &'static str {
                match self { $(Self::$variant => $chinese,)+ }
            }
        }
    };
}

pub(crate) use {ids, terms};

pub(crate) fn deserialize_id<'de, D: Deserializer<'de>, T: FromStr<Err = UnknownId>>(
    deserializer: D,
    kind: &'static str,
) -> Result<T, D::Error> {
    struct Id<T>(&'static str, PhantomData<T>);

    impl<T: FromStr<Err = UnknownId>> Visitor<'_> for Id<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "the id of the {}", self.0)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Id(kind, PhantomData))
}
