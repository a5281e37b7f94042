//! Property and relationship names, and their normalisation.

use std::borrow::Borrow;

use convert_case::{Case, Casing};
use serde::{Deserialize, Serialize};

use crate::MapString;

/// Most names arrive as capitalised ASCII words, which the slow conversion would leave alone.
fn upper_camel(text: &str) -> String {
    let bytes = text.as_bytes();
    let is_normal = bytes.first().is_some_and(u8::is_ascii_uppercase)
        && bytes.windows(2).all(|pair| {
            pair[1].is_ascii_lowercase()
                || (pair[1].is_ascii_uppercase() && pair[0].is_ascii_lowercase())
        });
    match is_normal {
        true => text.to_owned(),
        false => text.to_case(Case::UpperCamel),
    }
}

macro_rules! name_type {
    ($what:literal, $name:ident, $convert:ident::$to:ident) => {
        #[doc = concat!("The name of a ", $what, ", compared exactly.")]
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub MapString);

        impl $name {
            /// The name as text.
            pub fn as_str(&self) -> &str {
                self.0.as_str()
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                self.as_str()
            }
        }

        display_as_inner!($name);

        #[doc = concat!("Anything that names a ", $what, ".")]
        ///
        /// Every kind of string becomes UpperCamel (`first name` and `FIRST_NAME` give
        /// `FirstName`); a typed name passes as it is.
        pub trait $convert {
            /// The name as holons carry it.
            fn $to(self) -> $name;
        }

        impl $convert for $name {
            fn $to(self) -> $name {
                self
            }
        }

        impl $convert for &$name {
            fn $to(self) -> $name {
                self.clone()
            }
        }

        impl $convert for &str {
            fn $to(self) -> $name {
                $name(MapString(upper_camel(self)))
            }
        }

        name_type!(@strings $name, $convert::$to, String, &String, MapString, &MapString);
    };
    (@strings $name:ident, $convert:ident::$to:ident, $($string:ty),*) => {$(
        impl $convert for $string {
            fn $to(self) -> $name {
                self.as_str().$to()
            }
        }
    )*};
}

name_type!("property", PropertyName, ToPropertyName::to_property_name);
name_type!(
    "relationship",
    RelationshipName,
    ToRelationshipName::to_relationship_name
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_agrees_with_the_conversion() {
        let mut texts = vec![String::new()];
        for _ in 0..5 {
            let longer = |text: &String| ['A', 'b', '1', '_', 'é'].map(|c| format!("{text}{c}"));
            texts = texts.iter().flat_map(longer).collect();
            for text in &texts {
                assert_eq!(upper_camel(text), text.to_case(Case::UpperCamel));
            }
        }
    }

    #[test]
    fn names_in_any_script_are_normalised() {
        for (written, normal) in [
            ("FIRST_NAME", "FirstName"),
            ("_first  name-", "FirstName"),
            ("XMLHttp2request", "XmlHttp2Request"),
            ("название книги", "НазваниеКниги"),
        ] {
            assert_eq!(written.to_property_name().as_str(), normal);
        }
    }
}
