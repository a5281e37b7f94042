//! From a load set built as transient holons to the flat records that travel.

use holons_core::{HolonReference, ReadableHolon, TransientReference};
use holons_model::{
    CorePropertyTypeName as Property, CoreRelationshipTypeName as Relationship, HolonError,
    LoadBundle, LoadRecord, LoadRelationship, LoadSet, RelationshipName,
};

use crate::fields::Fields;

/// Reads a load set that was built by hand.
///
/// The set `Contains` bundles, each with a `Filename` and with records as its `BundleMembers`. A
/// record `HasRelationshipReference` edges, each with a `RelationshipName`, one `ReferenceSource`
/// and ordered `ReferenceTarget`s, which name holons by `HolonKey`. An edge's source must be the
/// record that it hangs from.
pub fn flatten_load_set(set: &TransientReference) -> Result<LoadSet, HolonError> {
    let bundles = each(set, Relationship::Contains, bundle)?;
    Ok(LoadSet { bundles })
}

fn bundle(holon: &HolonReference) -> Result<LoadBundle, HolonError> {
    Ok(LoadBundle {
        filename: Fields::of(holon, "bundle")?.text(Property::Filename)?,
        records: each(holon, Relationship::BundleMembers, record)?,
    })
}

fn record(holon: &HolonReference) -> Result<LoadRecord, HolonError> {
    let fields = Fields::of(holon, "loader holon")?;
    let (key, offset) = (fields.text(Property::Key)?, fields.offset()?);
    let mut properties = fields.properties;
    properties.remove(Property::Key.as_str());
    properties.remove(Property::StartUtf8ByteOffset.as_str());
    let edges = Relationship::HasRelationshipReference;
    Ok(LoadRecord {
        relationships: each(holon, edges, |holon| edge(holon, &key))?,
        key,
        properties,
        offset,
    })
}

fn edge(holon: &HolonReference, record_key: &str) -> Result<LoadRelationship, HolonError> {
    let name = Fields::of(holon, "relationship reference")?.text(Property::RelationshipName)?;
    let key = |end: &HolonReference| Fields::of(end, "holon reference")?.text(Property::HolonKey);
    let sources = each(holon, Relationship::ReferenceSource, key)?;
    if sources != [record_key] {
        return Err(HolonError::InvalidRelationship(format!(
            "the {name} edge of {record_key:?} must have that key as its one ReferenceSource, but \
             has {sources:?}"
        )));
    }
    Ok(LoadRelationship {
        name: RelationshipName(name.into()),
        targets: each(holon, Relationship::ReferenceTarget, key)?,
    })
}

fn each<T>(
    holon: &impl ReadableHolon,
    name: Relationship,
    read: impl Fn(&HolonReference) -> Result<T, HolonError>,
) -> Result<Vec<T>, HolonError> {
    let members = holon.related_holons(name)?;
    members.members().iter().map(read).collect()
}
