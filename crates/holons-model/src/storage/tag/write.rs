//! From a link to its tag, and from a query to a tag prefix.

use super::*;
use crate::storage::violation::{MAX_TAG, require};
use crate::{
    BaseValue, HolonError, KeyMatch, PropertyName, PvlViolation, RelationshipName, SmartLink,
    check_smartlink, is_action_hash,
};

/// A section's type and length.
const SECTION_HEAD: usize = 3;

impl SmartLink {
    /// The link's tag, if Integrity will accept the link.
    pub fn to_tag(&self) -> Result<Vec<u8>, HolonError> {
        let mut tag = Vec::with_capacity(64);
        tag.extend_from_slice(&HEADER);
        push_delimited(&mut tag, self.relationship_name.as_str())?;
        push_delimited(&mut tag, self.canonical_key.as_str())?;
        tag.push(VERSION);
        let flags_at = tag.len();
        tag.push(0);
        if let Some(proxy) = &self.proxy_id {
            require(
                is_action_hash(&proxy.0),
                PvlViolation::InvalidSmartLinkEndpoint,
            )?;
            tag[flags_at] |= HAS_PROXY;
            tag.extend_from_slice(&proxy.0);
        }
        if let Some(occurrence) = &self.occurrence_id {
            tag[flags_at] |= HAS_OCCURRENCE;
            tag.extend_from_slice(&occurrence.0);
        }
        if !self.relationship_properties.is_empty() || !self.cached_target_properties.is_empty() {
            self.push_sections(&mut tag)?;
        }
        check_smartlink(&self.source_id.0, &self.target_id.0, &tag)?;
        Ok(tag)
    }

    /// What the tag of every link of a relationship starts with, or only of those whose key
    /// matches.
    pub fn tag_prefix(
        relationship_name: &RelationshipName,
        key_match: Option<&KeyMatch>,
    ) -> Result<Vec<u8>, HolonError> {
        let mut prefix = HEADER.to_vec();
        push_delimited(&mut prefix, relationship_name.as_str())?;
        match key_match {
            None => {}
            Some(KeyMatch::Exact(key)) => push_delimited(&mut prefix, key.as_str())?,
            Some(KeyMatch::StartsWith(start)) if start.0.is_empty() => {
                return Err(HolonError::InvalidParameter(
                    "the key prefix is empty".into(),
                ));
            }
            Some(KeyMatch::StartsWith(start)) => {
                push_delimited(&mut prefix, start.as_str())?;
                prefix.pop();
            }
        }
        Ok(prefix)
    }

    fn push_sections(&self, tag: &mut Vec<u8>) -> Result<(), PvlViolation> {
        let mut entries = Vec::new();
        for (name, value) in &self.relationship_properties {
            entries.extend(entry(name, value)?);
        }
        push_section(tag, LINK_PROPERTIES, &entries)?;

        let room = MAX_TAG.saturating_sub(tag.len() + SECTION_HEAD);
        entries.clear();
        for (name, value) in &self.cached_target_properties {
            match entry(name, value) {
                Ok(entry) if entries.len() + entry.len() <= room => entries.extend(entry),
                _ => break,
            }
        }
        push_section(tag, CACHED_PROPERTIES, &entries)
    }
}

fn push_delimited(tag: &mut Vec<u8>, text: &str) -> Result<(), HolonError> {
    if text.as_bytes().contains(&DELIMITER) {
        return Err(HolonError::InvalidWireFormat(format!(
            "a link tag cannot hold {text:?}, which has a NUL character"
        )));
    }
    tag.extend_from_slice(text.as_bytes());
    tag.push(DELIMITER);
    Ok(())
}

fn push_section(tag: &mut Vec<u8>, section: u8, entries: &[u8]) -> Result<(), PvlViolation> {
    if entries.is_empty() {
        return Ok(());
    }
    tag.push(section);
    push_sized(tag, entries)
}

fn push_sized(tag: &mut Vec<u8>, bytes: &[u8]) -> Result<(), PvlViolation> {
    let length = u16::try_from(bytes.len()).map_err(|_| PvlViolation::SmartLinkTagTooLarge)?;
    tag.extend_from_slice(&length.to_be_bytes());
    tag.extend_from_slice(bytes);
    Ok(())
}

fn entry(name: &PropertyName, value: &BaseValue) -> Result<Vec<u8>, PvlViolation> {
    let (value_type, bytes): (u8, &[u8]) = match value {
        BaseValue::StringValue(text) => (STRING, text.0.as_bytes()),
        BaseValue::BooleanValue(truth) => (BOOLEAN, &[u8::from(truth.0)]),
        BaseValue::IntegerValue(number) => (INTEGER, &number.0.to_be_bytes()),
        BaseValue::EnumValue(variant) => (ENUM, variant.0.0.as_bytes()),
        BaseValue::BytesValue(bytes) => (BYTES, &bytes.0),
    };
    let mut entry = Vec::new();
    push_sized(&mut entry, name.as_str().as_bytes())?;
    entry.push(value_type);
    push_sized(&mut entry, bytes)?;
    Ok(entry)
}
