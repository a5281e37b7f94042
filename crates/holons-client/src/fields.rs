//! Typed reads of the properties that the runtime gives a meaning to.

use holons_core::ReadableHolon;
use holons_model::{
    BaseValue, CorePropertyTypeName, Finding, HolonError, PropertyMap, decode, key_of,
};

/// A holon's properties. A value of the wrong kind is an error, never a default.
pub(crate) struct Fields {
    /// What the holon is, for messages.
    role: &'static str,
    pub properties: PropertyMap,
}

impl Fields {
    pub fn of(holon: &impl ReadableHolon, role: &'static str) -> Result<Self, HolonError> {
        let properties = holon.into_model()?.property_map;
        Ok(Self { role, properties })
    }

    pub fn text(&self, name: CorePropertyTypeName) -> Result<String, HolonError> {
        self.optional_text(name)?.ok_or_else(|| self.missing(name))
    }

    pub fn optional_text(&self, name: CorePropertyTypeName) -> Result<Option<String>, HolonError> {
        self.typed(name, "a string", |value| value.as_str().map(str::to_owned))
    }

    pub fn integer(&self, name: CorePropertyTypeName) -> Result<i64, HolonError> {
        self.typed(name, "an integer", BaseValue::as_i64)?
            .ok_or_else(|| self.missing(name))
    }

    pub fn offset(&self) -> Result<Option<u64>, HolonError> {
        let name = CorePropertyTypeName::StartUtf8ByteOffset;
        self.typed(name, "an integer of 0 or more", |value| {
            value.as_i64()?.try_into().ok()
        })
    }

    pub fn finding(&self) -> Result<Option<Finding>, HolonError> {
        self.typed(CorePropertyTypeName::Finding, "a finding", |value| {
            let BaseValue::BytesValue(bytes) = value else {
                return None;
            };
            decode(&bytes.0).ok()
        })
    }

    /// The holon, for a message.
    pub fn label(&self) -> String {
        match key_of(&self.properties) {
            Some(key) => format!("the {} {:?}", self.role, key.as_str()),
            None => format!("a {}", self.role),
        }
    }

    fn typed<T>(
        &self,
        name: CorePropertyTypeName,
        kind: &str,
        read: impl FnOnce(&BaseValue) -> Option<T>,
    ) -> Result<Option<T>, HolonError> {
        let wrong =
            || HolonError::InvalidParameter(format!("{name} of {} is not {kind}", self.label()));
        let value = self.properties.get(name.as_str());
        value.map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    fn missing(&self, name: CorePropertyTypeName) -> HolonError {
        HolonError::EmptyField(format!("{} has no {name}", self.label()))
    }
}
