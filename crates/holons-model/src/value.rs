//! Property values.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::PropertyName;

/// A text value.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MapString(pub String);

/// A whole number.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MapInteger(pub i64);

/// A truth value.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MapBoolean(pub bool);

/// The name of one variant of an enum type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MapEnumValue(pub MapString);

/// Raw bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MapBytes(#[serde(with = "serde_bytes")] pub Vec<u8>);

/// Any value that a property can hold.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum BaseValue {
    /// Text.
    StringValue(MapString),
    /// A truth value.
    BooleanValue(MapBoolean),
    /// A whole number.
    IntegerValue(MapInteger),
    /// A variant of an enum type.
    EnumValue(MapEnumValue),
    /// Raw bytes.
    BytesValue(MapBytes),
}

/// The value of a property.
pub type PropertyValue = BaseValue;

/// A holon's properties, ordered by name.
pub type PropertyMap = BTreeMap<PropertyName, PropertyValue>;

/// The key that `properties` give a holon: its `Key`, if that is a string.
pub fn key_of(properties: &PropertyMap) -> Option<&MapString> {
    match properties.get("Key") {
        Some(BaseValue::StringValue(key)) => Some(key),
        _ => None,
    }
}

impl MapString {
    /// The text itself.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for MapString {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<String> for MapString {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl BaseValue {
    /// The text of a string value.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::StringValue(text) => Some(text.as_str()),
            _ => None,
        }
    }

    /// The number in an integer value.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::IntegerValue(number) => Some(number.0),
            _ => None,
        }
    }

    /// The truth of a boolean value.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::BooleanValue(truth) => Some(truth.0),
            _ => None,
        }
    }
}

display_as_inner!(MapString, MapInteger, MapBoolean, MapEnumValue);

impl fmt::Display for MapBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::id::write_hex(&self.0, f)
    }
}

impl fmt::Display for BaseValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StringValue(value) => value.fmt(f),
            Self::BooleanValue(value) => value.fmt(f),
            Self::IntegerValue(value) => value.fmt(f),
            Self::EnumValue(value) => value.fmt(f),
            Self::BytesValue(value) => value.fmt(f),
        }
    }
}

/// Anything that can be written to a property. `i64` is the only integer type, so literals infer.
pub trait ToBaseValue {
    /// The value to store.
    fn to_base_value(self) -> BaseValue;
}

macro_rules! to_base_value {
    ($($source:ty => $convert:expr),* $(,)?) => {$(
        impl ToBaseValue for $source {
            fn to_base_value(self) -> BaseValue {
                $convert(self)
            }
        }

        impl ToBaseValue for &$source {
            fn to_base_value(self) -> BaseValue {
                <$source>::to_base_value(self.to_owned())
            }
        }
    )*};
}

to_base_value! {
    BaseValue => std::convert::identity,
    MapString => BaseValue::StringValue,
    MapBoolean => BaseValue::BooleanValue,
    MapInteger => BaseValue::IntegerValue,
    MapEnumValue => BaseValue::EnumValue,
    MapBytes => BaseValue::BytesValue,
    String => |text| BaseValue::StringValue(MapString(text)),
    bool => |truth| BaseValue::BooleanValue(MapBoolean(truth)),
    i64 => |number| BaseValue::IntegerValue(MapInteger(number)),
}

impl ToBaseValue for &str {
    fn to_base_value(self) -> BaseValue {
        BaseValue::StringValue(self.into())
    }
}
