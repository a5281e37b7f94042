//! The tag and node codecs round-trip, and no bytes make them panic.

use holons_model::*;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn id(fill: u8) -> LocalId {
    LocalId([&[0x84, 0x29, 0x24][..], &[fill; 36]].concat())
}

fn plain_link(name: &str, key: &str) -> SmartLink {
    SmartLink::new(
        id(1),
        RelationshipName(name.into()),
        id(2),
        Some(&key.into()),
    )
}

fn properties() -> impl Strategy<Value = PropertyMap> {
    let value = prop_oneof![
        "[\\x00a-z語]{0,8}".prop_map(String::to_base_value),
        any::<bool>().prop_map(bool::to_base_value),
        any::<i64>().prop_map(i64::to_base_value),
        "[A-Z]{1,8}".prop_map(|variant| MapEnumValue(variant.into()).to_base_value()),
        vec(any::<u8>(), 0..16).prop_map(|bytes| MapBytes(bytes).to_base_value()),
    ];
    btree_map(
        "[A-Cé]{1,4}".prop_map(|name| PropertyName(name.into())),
        value,
        0..4,
    )
}

prop_compose! {
    fn links()(
        name in "[A-Zß]{1,12}",
        key in "[ -~語]{0,20}",
        proxy in any::<Option<u8>>(),
        occurrence in any::<Option<[u8; 16]>>(),
        own in properties(),
        cached in properties(),
    ) -> SmartLink {
        let mut link = plain_link(&name, &key);
        link.proxy_id = proxy.map(id);
        link.occurrence_id = occurrence.map(OccurrenceId);
        link.relationship_properties = own;
        link.cached_target_properties = cached;
        link
    }
}

/// Valid bytes with a few overwritten and perhaps the end cut off, which get further into a
/// decoder than noise does.
fn damaged(valid: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let edits = vec(any::<(prop::sample::Index, u8)>(), 0..3);
    (valid, edits, any::<Option<prop::sample::Index>>()).prop_map(|(mut bytes, edits, cut)| {
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        bytes
    })
}

fn entries() -> impl Strategy<Value = Vec<u8>> {
    properties().prop_map(|property_map| HolonNode { property_map }.to_entry().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_link_reads_back_from_its_tag(link in links()) {
        let tag = link.to_tag().unwrap();
        let exact = KeyMatch::Exact(link.canonical_key.clone());
        prop_assert!(tag.starts_with(&SmartLink::tag_prefix(&link.relationship_name, Some(&exact))?));
        prop_assert_eq!(SmartLink::from_tag(id(1), id(2), &tag), Ok(link));
    }

    #[test]
    fn any_bytes_are_refused_or_are_the_one_tag_of_a_link(
        tag in prop_oneof![damaged(links().prop_map(|it| it.to_tag().unwrap())), vec(any::<u8>(), 0..600)]
    ) {
        let link = SmartLink::from_tag(id(1), id(2), &tag);
        if check_smartlink(&id(1).0, &id(2).0, &tag).is_ok() {
            prop_assert_eq!(link?.to_tag(), Ok(tag));
        }
    }

    #[test]
    fn a_node_reads_back_from_its_entry(property_map in properties()) {
        let node = HolonNode { property_map };
        prop_assert_eq!(HolonNode::from_entry(&node.to_entry()?), Ok(node));
    }

    #[test]
    fn any_bytes_are_refused_or_are_the_one_entry_of_a_node(
        entry in prop_oneof![damaged(entries()), vec(any::<u8>(), 0..200)]
    ) {
        if let Ok(node) = HolonNode::from_entry(&entry) {
            prop_assert_eq!(node.to_entry(), Ok(entry));
        }
    }
}

#[test]
fn deep_nesting_and_huge_stated_lengths_are_refused() {
    let nested = [&b"\x81\xA1x"[..], &[0x91; 200_000]].concat();
    let endless_map = b"\x81\xACproperty_map\xDF\xFF\xFF\xFF\xFF".to_vec();
    for entry in [nested, endless_map] {
        let undecodable = PvlViolation::MalformedHolonNode(Malformed::DecodeFailed);
        assert_eq!(HolonNode::from_entry(&entry), Err(undecodable));
    }
}

#[test]
fn a_tag_has_the_documented_layout() {
    let mut link = plain_link("Of", "k");
    link.occurrence_id = Some(OccurrenceId([7; 16]));
    link.relationship_properties
        .insert("N".to_property_name(), 258.to_base_value());
    let section = [1, 0, 14, 0, 1, b'N', 3, 0, 8, 0, 0, 0, 0, 0, 0, 1, 2];
    let expected = [&b"\xE2\x82\xB7Of\0k\0\x01\x02"[..], &[7; 16], &section].concat();
    assert_eq!(link.to_tag(), Ok(expected));
}

#[test]
fn cached_properties_are_kept_while_they_fit_but_the_links_own_must() {
    let text = |name: &str| (name.to_property_name(), "x".repeat(200).to_base_value());
    let mut link = plain_link("Of", "k");
    link.cached_target_properties = ["A", "B", "C"].map(text).into();
    let read = SmartLink::from_tag(id(1), id(2), &link.to_tag().unwrap()).unwrap();
    assert_eq!(read.cached_target_properties, ["A", "B"].map(text).into());

    link.relationship_properties = ["A", "B", "C"].map(text).into();
    assert_eq!(
        link.to_tag(),
        Err(PvlViolation::SmartLinkTagTooLarge.into())
    );
}

#[test]
fn a_nul_cannot_move_the_border_between_name_and_key() {
    for link in [plain_link("Of\0k", ""), plain_link("Of", "k\0")] {
        assert_eq!(
            link.to_tag().unwrap_err().kind(),
            HolonErrorKind::InvalidWireFormat
        );
    }
}
