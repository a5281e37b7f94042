//! The one entry type, and the rules for its content.

use serde::{Deserialize, Serialize};

use super::violation::{
    MAX_BYTES, MAX_ENUM, MAX_NAME, MAX_NODE, MAX_PROPERTIES, MAX_STRING, is_clean_name, require,
};
use super::{Malformed, PvlViolation};
use crate::{BaseValue, LocalId, PropertyMap, SavedHolon};

/// The entry that holds one version of a holon. Its lineage is in its action: a `Create` is a
/// root, and an `Update` is aimed at its root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HolonNode {
    /// The holon's properties.
    pub property_map: PropertyMap,
}

impl HolonNode {
    /// The entry's bytes, if Integrity will accept them.
    pub fn to_entry(&self) -> Result<Vec<u8>, PvlViolation> {
        let entry = self.encode()?;
        require(entry.len() <= MAX_NODE, PvlViolation::HolonNodeTooLarge)?;
        check_each_property(&self.property_map)?;
        Ok(entry)
    }

    /// The node in `entry`, if it keeps every rule.
    pub fn from_entry(entry: &[u8]) -> Result<Self, PvlViolation> {
        require(entry.len() <= MAX_NODE, PvlViolation::HolonNodeTooLarge)?;
        let node: Self = crate::decode(entry).map_err(|_| UNDECODABLE)?;
        let non_canonical = PvlViolation::MalformedHolonNode(Malformed::NonCanonical);
        require(node.encode()? == entry, non_canonical)?;
        check_each_property(&node.property_map)?;
        Ok(node)
    }

    fn encode(&self) -> Result<Vec<u8>, PvlViolation> {
        crate::encode(self).map_err(|_| UNDECODABLE)
    }
}

const UNDECODABLE: PvlViolation = PvlViolation::MalformedHolonNode(Malformed::DecodeFailed);

/// Whether Integrity will accept a node with these properties.
pub fn check_properties(properties: &PropertyMap) -> Result<(), PvlViolation> {
    let property_map = properties.clone();
    HolonNode { property_map }.to_entry().map(drop)
}

pub(super) fn check_each_property(properties: &PropertyMap) -> Result<(), PvlViolation> {
    use PvlViolation::*;
    require(properties.len() <= MAX_PROPERTIES, TooManyProperties)?;
    for (name, value) in properties {
        let name = name.as_str();
        require(!name.is_empty(), EmptyPropertyName)?;
        require(is_clean_name(name), InvalidPropertyName)?;
        require(name.len() <= MAX_NAME, PropertyNameTooLong)?;
        match value {
            BaseValue::StringValue(text) => {
                require(text.0.len() <= MAX_STRING, StringValueTooLarge)?
            }
            BaseValue::BytesValue(bytes) => {
                require(bytes.0.len() <= MAX_BYTES, BytesValueTooLarge)?
            }
            BaseValue::EnumValue(variant) => {
                require(!variant.0.0.is_empty(), EmptyEnumValue)?;
                require(variant.0.0.len() <= MAX_ENUM, EnumValueTooLarge)?;
            }
            BaseValue::BooleanValue(_) | BaseValue::IntegerValue(_) => {}
        }
    }
    Ok(())
}

/// The input of the zome function `holon_storage_persist`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HolonWriteRequest {
    /// Starts a lineage.
    PublishRoot {
        /// The first version.
        holon_node: HolonNode,
    },
    /// Adds a version to a lineage.
    PublishVersion {
        /// The new version.
        holon_node: HolonNode,
        /// The versions that it follows: at least one, and all of one lineage.
        predecessor_ids: Vec<LocalId>,
    },
}

/// A node as the `holon_storage_*` zome functions return it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredHolonNode {
    /// Its content.
    pub holon_node: HolonNode,
    /// Its place in its lineage.
    pub version_metadata: VersionMetadata,
}

/// Which version of which lineage a node is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionMetadata {
    /// This version.
    pub version_id: LocalId,
    /// The root of its lineage; a root has none.
    pub lineage_id: Option<LocalId>,
}

impl VersionMetadata {
    /// The root of the lineage, which may be this version.
    pub fn lineage_root(&self) -> &LocalId {
        self.lineage_id.as_ref().unwrap_or(&self.version_id)
    }
}

impl From<SavedHolon> for StoredHolonNode {
    fn from(holon: SavedHolon) -> Self {
        Self {
            holon_node: HolonNode {
                property_map: holon.property_map,
            },
            version_metadata: VersionMetadata {
                version_id: holon.saved_id,
                lineage_id: holon.original_id,
            },
        }
    }
}
