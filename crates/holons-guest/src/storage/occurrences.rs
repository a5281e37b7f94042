//! Several links of one name between two holons: the repeats of a member, and the links back to one
//! lineage from several of its versions.

use holons_model::{BaseValue, LocalId, MapBytes, OccurrenceId, PropertyName, SmartLink};

const VERSION: &str = "Version";

/// Marks `link` as a repeat of its member, if `earlier` ones stand before it.
pub(crate) fn as_repeat(mut link: SmartLink, earlier: u128) -> SmartLink {
    link.occurrence_id = (earlier > 0).then(|| OccurrenceId(earlier.to_be_bytes()));
    link
}

/// Marks `link`, which leads to a root, as written by the later `version`. Each version has a link
/// of its own, so that it can take it back without regard to the others.
pub(crate) fn on_behalf_of(mut link: SmartLink, version: &LocalId) -> SmartLink {
    if link.target_id != *version {
        let mut folded = [0; 16];
        for (place, byte) in version.0.iter().enumerate() {
            folded[place % 16] ^= byte;
        }
        link.occurrence_id = Some(OccurrenceId(folded));
        let id = BaseValue::BytesValue(MapBytes(version.0.clone()));
        (link.relationship_properties).insert(PropertyName(VERSION.into()), id);
    }
    link
}

/// The version that [`on_behalf_of`] was given.
pub(crate) fn version_behind(link: &SmartLink) -> Option<LocalId> {
    let BaseValue::BytesValue(id) = link.relationship_properties.get(VERSION)? else {
        return None;
    };
    Some(LocalId(id.0.clone()))
}

/// Whether a reader sees the member again for this link.
pub(crate) fn is_repeat(link: &SmartLink) -> bool {
    link.occurrence_id.is_some() && version_behind(link).is_none()
}
