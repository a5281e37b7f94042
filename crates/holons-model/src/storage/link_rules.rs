//! The rules for a SmartLink, which need nothing but the link.

use super::PvlViolation::{self, *};
use super::action::{HASH_LENGTH, is_action_hash};
use super::node::check_each_property;
use super::tag::Tag;
use super::violation::{MAX_KEY, MAX_NAME, MAX_TAG, is_clean_name, require};

/// Whether Integrity will accept a SmartLink with these endpoints and this tag.
pub fn check_smartlink(source: &[u8], target: &[u8], tag: &[u8]) -> Result<(), PvlViolation> {
    let is_other_hash = |end: &[u8]| end.len() == HASH_LENGTH && !is_action_hash(end);
    require(
        !is_other_hash(source) && !is_other_hash(target),
        UnsupportedSmartLinkEndpointKind,
    )?;
    require(tag.len() <= MAX_TAG, SmartLinkTagTooLarge)?;
    require(
        source.len() == HASH_LENGTH && target.len() == HASH_LENGTH,
        InvalidSmartLinkEndpoint,
    )?;

    let tag = Tag::read(tag).map_err(MalformedSmartLink)?;
    require(!tag.name.is_empty(), EmptyRelationshipName)?;
    require(is_clean_name(tag.name), InvalidRelationshipName)?;
    require(tag.name.len() <= MAX_NAME, RelationshipNameTooLong)?;
    require(tag.key.len() <= MAX_KEY, CanonicalKeyTooLarge)?;
    if let Some(sections) = &tag.sections {
        check_each_property(&sections.link)?;
        check_each_property(&sections.cached)?;
    }
    require(
        tag.proxy.is_none_or(is_action_hash),
        InvalidSmartLinkEndpoint,
    )
}
