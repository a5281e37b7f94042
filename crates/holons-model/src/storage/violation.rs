//! The rules that need no descriptor (PVL): their limits, codes and messages.

use crate::HolonError;

// Limits are inclusive, and count bytes.
pub(super) const MAX_NODE: usize = 262_144;
pub(super) const MAX_PROPERTIES: usize = 256;
pub(super) const MAX_NAME: usize = 128;
pub(super) const MAX_STRING: usize = 16_384;
pub(super) const MAX_ENUM: usize = 256;
pub(super) const MAX_BYTES: usize = 131_072;
pub(super) const MAX_TAG: usize = 512;
pub(super) const MAX_KEY: usize = 256;

/// The first rule that a node or link breaks. Its message never holds user data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PvlViolation {
    /// The entry is not a node in canonical MessagePack.
    #[error("MAP-PVL-1001: malformed HolonNode ({0})")]
    MalformedHolonNode(Malformed),
    /// The encoded node is too large.
    #[error("MAP-PVL-1003: HolonNode exceeds {MAX_NODE}-byte limit")]
    HolonNodeTooLarge,
    /// The node has too many properties.
    #[error("MAP-PVL-1101: property count exceeds {MAX_PROPERTIES}")]
    TooManyProperties,
    /// A property has no name.
    #[error("MAP-PVL-1102: property name is empty")]
    EmptyPropertyName,
    /// A property name has outer whitespace or a control character.
    #[error("MAP-PVL-1103: property name is invalid")]
    InvalidPropertyName,
    /// A property name is too long.
    #[error("MAP-PVL-1104: property name exceeds {MAX_NAME}-byte limit")]
    PropertyNameTooLong,
    /// A string value is too long.
    #[error("MAP-PVL-1110: string value exceeds {MAX_STRING}-byte limit")]
    StringValueTooLarge,
    /// An enum value is too long.
    #[error("MAP-PVL-1111: enum value exceeds {MAX_ENUM}-byte limit")]
    EnumValueTooLarge,
    /// A bytes value is too long.
    #[error("MAP-PVL-1112: bytes value exceeds {MAX_BYTES}-byte limit")]
    BytesValueTooLarge,
    /// An enum value names no variant.
    #[error("MAP-PVL-1116: enum value is empty")]
    EmptyEnumValue,
    /// An update is aimed at something other than a lineage root.
    #[error("MAP-PVL-1301: update target is invalid")]
    InvalidUpdateTarget,
    /// A delete is aimed at something other than a node.
    #[error("MAP-PVL-1303: delete target is invalid")]
    InvalidDeleteTarget,
    /// The tag does not follow the format.
    #[error("MAP-PVL-2001: malformed SmartLink ({0})")]
    MalformedSmartLink(Malformed),
    /// An endpoint is not 39 bytes, or the proxy is no action hash.
    #[error("MAP-PVL-2002: SmartLink endpoint is invalid")]
    InvalidSmartLinkEndpoint,
    /// An endpoint is a hash, but not of an action.
    #[error("MAP-PVL-2003: SmartLink endpoint kind is unsupported")]
    UnsupportedSmartLinkEndpointKind,
    /// A link deletion is aimed at something other than a link.
    #[error("MAP-PVL-2004: link delete target is invalid")]
    InvalidLinkDeleteTarget,
    /// The relationship has no name.
    #[error("MAP-PVL-2101: relationship name is empty")]
    EmptyRelationshipName,
    /// The relationship name has outer whitespace or a control character.
    #[error("MAP-PVL-2102: relationship name is invalid")]
    InvalidRelationshipName,
    /// The relationship name is too long.
    #[error("MAP-PVL-2103: relationship name exceeds {MAX_NAME}-byte limit")]
    RelationshipNameTooLong,
    /// The tag is too large.
    #[error("MAP-PVL-2201: SmartLink tag exceeds {MAX_TAG}-byte limit")]
    SmartLinkTagTooLarge,
    /// The target's key is too long for a tag.
    #[error("MAP-PVL-2202: canonical key exceeds {MAX_KEY}-byte limit")]
    CanonicalKeyTooLarge,
}

/// Why bytes are not a node or a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Malformed {
    /// They are not MessagePack of the right shape.
    #[error("decode failed")]
    DecodeFailed,
    /// The same content has another encoding, which is the only one allowed.
    #[error("non-canonical encoding")]
    NonCanonical,
    /// They end before the field does.
    #[error("missing {0:?}")]
    Missing(TagField),
    /// The field has none of the values defined for it.
    #[error("invalid discriminant at {0:?}")]
    InvalidDiscriminant(TagField),
    /// The field is not text.
    #[error("invalid UTF-8 in {0:?}")]
    InvalidUtf8(TagField),
    /// The field's stated length is impossible.
    #[error("invalid length for {0:?}")]
    InvalidLength(TagField),
}

/// A part of a SmartLink tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagField {
    /// The three bytes that start every tag.
    TagHeader,
    /// The relationship's name.
    RelationshipName,
    /// The target's key.
    CanonicalKey,
    /// The version of the format.
    PayloadVersion,
    /// Which optional ids follow.
    PayloadFlags,
    /// The proxy of an external target.
    OutboundProxyId,
    /// The id that tells repeated members apart.
    OccurrenceId,
    /// Which section follows.
    PropertySectionType,
    /// A section of properties.
    PropertySection,
    /// A property's name.
    PropertyName,
    /// The type of a property's value.
    PropertyValueDiscriminant,
    /// A property's value.
    PropertyValue,
}

impl From<PvlViolation> for HolonError {
    fn from(violation: PvlViolation) -> Self {
        Self::PvlViolation(violation.to_string())
    }
}

/// `Ok` if the rule `holds`, and otherwise its `violation`.
pub(super) fn require<E>(holds: bool, violation: E) -> Result<(), E> {
    if holds { Ok(()) } else { Err(violation) }
}

/// Whether a name is free of outer whitespace and of control characters.
pub(super) fn is_clean_name(name: &str) -> bool {
    name.trim().len() == name.len() && !name.contains(char::is_control)
}
