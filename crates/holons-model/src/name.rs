//! Property and relationship names, and their normalisation.

use std::borrow::Borrow;

use convert_case::{Case, Casing};
use serde::{Deserialize, Serialize};

use crate::MapString;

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
                $name(MapString(self.to_case(Case::UpperCamel)))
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
