//! From a tag to what it says.

use std::ffi::CStr;

use super::*;
use crate::storage::action::HASH_LENGTH;
use crate::storage::violation::require;
use crate::{
    BaseValue, LocalId, Malformed, MapBoolean, MapBytes, MapEnumValue, MapInteger, OccurrenceId,
    PropertyMap, PropertyName, PvlViolation, RelationshipName, SmartLink, TagField,
};

/// A decoded tag. It borrows, so that checking a plain link allocates nothing.
pub(in crate::storage) struct Tag<'a> {
    pub name: &'a str,
    pub key: &'a str,
    pub proxy: Option<&'a [u8]>,
    pub occurrence: Option<OccurrenceId>,
    pub sections: Option<Sections>,
}

#[derive(Default)]
pub(in crate::storage) struct Sections {
    pub link: PropertyMap,
    pub cached: PropertyMap,
}

impl SmartLink {
    /// The link from `source_id` to `target_id` that `tag` describes.
    pub fn from_tag(
        source_id: LocalId,
        target_id: LocalId,
        tag: &[u8],
    ) -> Result<Self, PvlViolation> {
        let tag = Tag::read(tag).map_err(PvlViolation::MalformedSmartLink)?;
        let sections = tag.sections.unwrap_or_default();
        Ok(Self {
            source_id,
            target_id,
            relationship_name: RelationshipName(tag.name.into()),
            canonical_key: tag.key.into(),
            proxy_id: tag.proxy.map(|proxy| LocalId(proxy.to_vec())),
            occurrence_id: tag.occurrence,
            relationship_properties: sections.link,
            cached_target_properties: sections.cached,
        })
    }
}

impl<'a> Tag<'a> {
    pub fn read(tag: &'a [u8]) -> Result<Self, Malformed> {
        use Malformed::InvalidDiscriminant;
        let mut rest = Reader(tag);
        let header = rest.array(TagField::TagHeader)?;
        require(*header == HEADER, InvalidDiscriminant(TagField::TagHeader))?;
        let name = rest.delimited(TagField::RelationshipName)?;
        let key = rest.delimited(TagField::CanonicalKey)?;
        let version = rest.byte(TagField::PayloadVersion)?;
        require(
            version == VERSION,
            InvalidDiscriminant(TagField::PayloadVersion),
        )?;
        let flags = rest.byte(TagField::PayloadFlags)?;
        let unknown_flags = flags & !(HAS_PROXY | HAS_OCCURRENCE);
        require(
            unknown_flags == 0,
            InvalidDiscriminant(TagField::PayloadFlags),
        )?;

        let mut tag = Self {
            name,
            key,
            proxy: None,
            occurrence: None,
            sections: None,
        };
        if flags & HAS_PROXY != 0 {
            tag.proxy = Some(rest.array::<HASH_LENGTH>(TagField::OutboundProxyId)?);
        }
        if flags & HAS_OCCURRENCE != 0 {
            tag.occurrence = Some(OccurrenceId(*rest.array(TagField::OccurrenceId)?));
        }
        if !rest.0.is_empty() {
            tag.sections = Some(read_sections(rest)?);
        }
        Ok(tag)
    }
}

fn read_sections(mut rest: Reader<'_>) -> Result<Sections, Malformed> {
    let mut sections = Sections::default();
    let mut previous = 0;
    while !rest.0.is_empty() {
        let section = rest.byte(TagField::PropertySectionType)?;
        let properties = match section {
            LINK_PROPERTIES => &mut sections.link,
            CACHED_PROPERTIES => &mut sections.cached,
            _ => {
                return Err(Malformed::InvalidDiscriminant(
                    TagField::PropertySectionType,
                ));
            }
        };
        require(section > previous, Malformed::NonCanonical)?;
        previous = section;
        *properties = read_entries(Reader(rest.sized(TagField::PropertySection)?))?;
    }
    Ok(sections)
}

fn read_entries(mut rest: Reader<'_>) -> Result<PropertyMap, Malformed> {
    require(!rest.0.is_empty(), Malformed::NonCanonical)?;
    let mut properties = PropertyMap::new();
    let mut previous = None;
    while !rest.0.is_empty() {
        let name = text(rest.sized(TagField::PropertyName)?, TagField::PropertyName)?;
        require(Some(name) > previous, Malformed::NonCanonical)?;
        previous = Some(name);
        properties.insert(PropertyName(name.into()), read_value(&mut rest)?);
    }
    Ok(properties)
}

fn read_value(rest: &mut Reader<'_>) -> Result<BaseValue, Malformed> {
    const FIELD: TagField = TagField::PropertyValue;
    Ok(match rest.byte(TagField::PropertyValueDiscriminant)? {
        STRING => BaseValue::StringValue(text(rest.sized(FIELD)?, FIELD)?.into()),
        ENUM => BaseValue::EnumValue(MapEnumValue(text(rest.sized(FIELD)?, FIELD)?.into())),
        BYTES => BaseValue::BytesValue(MapBytes(rest.sized(FIELD)?.to_vec())),
        BOOLEAN => match rest.sized(FIELD)? {
            [truth @ (0 | 1)] => BaseValue::BooleanValue(MapBoolean(*truth == 1)),
            _ => return Err(Malformed::NonCanonical),
        },
        INTEGER => {
            let bytes = rest.sized(FIELD)?.try_into();
            let bytes = bytes.map_err(|_| Malformed::InvalidLength(FIELD))?;
            BaseValue::IntegerValue(MapInteger(i64::from_be_bytes(bytes)))
        }
        _ => {
            return Err(Malformed::InvalidDiscriminant(
                TagField::PropertyValueDiscriminant,
            ));
        }
    })
}

fn text(bytes: &[u8], field: TagField) -> Result<&str, Malformed> {
    std::str::from_utf8(bytes).map_err(|_| Malformed::InvalidUtf8(field))
}

/// The bytes not read yet.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn byte(&mut self, field: TagField) -> Result<u8, Malformed> {
        let [byte, rest @ ..] = self.0 else {
            return Err(Malformed::Missing(field));
        };
        self.0 = rest;
        Ok(*byte)
    }

    fn array<const N: usize>(&mut self, field: TagField) -> Result<&'a [u8; N], Malformed> {
        let (array, rest) = self
            .0
            .split_first_chunk()
            .ok_or(Malformed::Missing(field))?;
        self.0 = rest;
        Ok(array)
    }

    fn sized(&mut self, field: TagField) -> Result<&'a [u8], Malformed> {
        let length = usize::from(u16::from_be_bytes(*self.array(field)?));
        let split = self.0.split_at_checked(length);
        let (bytes, rest) = split.ok_or(Malformed::InvalidLength(field))?;
        self.0 = rest;
        Ok(bytes)
    }

    fn delimited(&mut self, field: TagField) -> Result<&'a str, Malformed> {
        let bytes = CStr::from_bytes_until_nul(self.0).map_err(|_| Malformed::Missing(field))?;
        self.0 = &self.0[bytes.count_bytes() + 1..];
        text(bytes.to_bytes(), field)
    }
}
