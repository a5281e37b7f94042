//! Every PVL limit at its bound and one past it, and the order in which rules are reported.

use holons_model::PvlViolation::*;
use holons_model::*;

fn node(properties: impl IntoIterator<Item = (String, BaseValue)>) -> HolonNode {
    let named = |(name, value): (String, _)| (PropertyName(name.into()), value);
    HolonNode {
        property_map: properties.into_iter().map(named).collect(),
    }
}

fn one(name: &str, value: impl ToBaseValue) -> HolonNode {
    node([(name.to_owned(), value.to_base_value())])
}

/// The verdict on a node, which preflight and Integrity must share.
fn verdict(node: HolonNode) -> Result<(), PvlViolation> {
    let integrity = HolonNode::from_entry(&encode(&node).unwrap()).map(drop);
    assert_eq!(check_properties(&node.property_map), integrity);
    integrity
}

fn id(fill: u8) -> Vec<u8> {
    [&[0x84, 0x29, 0x24][..], &[fill; 36]].concat()
}

fn tag(name: &str, key: &str, payload: &[u8]) -> Vec<u8> {
    [
        &[0xE2, 0x82, 0xB7],
        name.as_bytes(),
        &[0],
        key.as_bytes(),
        &[0, 1],
        payload,
    ]
    .concat()
}

fn link_verdict(tag: &[u8]) -> Result<(), PvlViolation> {
    check_smartlink(&id(1), &id(2), tag)
}

#[track_caller]
fn assert_limit(
    limit: usize,
    breach: PvlViolation,
    at: impl Fn(usize) -> Result<(), PvlViolation>,
) {
    assert_eq!(at(limit), Ok(()));
    assert_eq!(at(limit + 1), Err(breach));
    assert!(breach.to_string().contains(&limit.to_string()), "{breach}");
}

#[test]
fn node_limits_are_inclusive() {
    assert_limit(256, TooManyProperties, |count| {
        verdict(node(
            (0..count).map(|n| (format!("P{n}"), true.to_base_value())),
        ))
    });
    assert_limit(128, PropertyNameTooLong, |size| {
        verdict(one(&"n".repeat(size), 1))
    });
    assert_limit(16_384, StringValueTooLarge, |size| {
        verdict(one("P", "s".repeat(size)))
    });
    assert_limit(256, EnumValueTooLarge, |size| {
        verdict(one("P", MapEnumValue("e".repeat(size).into())))
    });
    assert_limit(131_072, BytesValueTooLarge, |size| {
        verdict(one("P", MapBytes(vec![7; size])))
    });
}

#[test]
fn the_size_of_a_node_is_that_of_its_encoding() {
    let two_values = |second| {
        let bytes = |name: &str, size| (name.to_owned(), MapBytes(vec![0; size]).to_base_value());
        node([bytes("A", 131_072), bytes("B", second)])
    };
    let overhead = encode(&two_values(100_000)).unwrap().len() - 100_000;
    assert_limit(262_144, HolonNodeTooLarge, |size| {
        verdict(two_values(size - overhead))
    });
}

#[test]
fn link_limits_are_inclusive() {
    assert_limit(128, RelationshipNameTooLong, |size| {
        link_verdict(&tag(&"N".repeat(size), "", &[0]))
    });
    assert_limit(256, CanonicalKeyTooLarge, |size| {
        link_verdict(&tag("N", &"k".repeat(size), &[0]))
    });
    assert_limit(512, SmartLinkTagTooLarge, |size| {
        let value = size as u16 - 17;
        let entry = [
            &[0, 1, b'P', 5][..],
            &value.to_be_bytes(),
            &vec![9; value.into()],
        ]
        .concat();
        let tag = tag(
            "N",
            "",
            &[&[0, 1][..], &(value + 6).to_be_bytes(), &entry].concat(),
        );
        assert_eq!(tag.len(), size);
        link_verdict(&tag)
    });
}

#[test]
fn limits_count_bytes_and_not_characters() {
    assert_eq!(verdict(one(&"é".repeat(64), 1)), Ok(()));
    assert_eq!(verdict(one(&"é".repeat(65), 1)), Err(PropertyNameTooLong));
}

#[test]
fn a_name_may_have_inner_spaces_but_no_outer_ones_and_no_control_characters() {
    assert_eq!(verdict(one("Two words", 1)), Ok(()));
    assert_eq!(link_verdict(&tag("Two words", "", &[0])), Ok(()));
    for name in [" Lead", "Trail\u{a0}", "Line\nbreak", "Del\u{7f}", " "] {
        assert_eq!(verdict(one(name, 1)), Err(InvalidPropertyName), "{name:?}");
        assert_eq!(
            link_verdict(&tag(name, "", &[0])),
            Err(InvalidRelationshipName),
            "{name:?}"
        );
    }
}

#[test]
fn only_the_first_broken_rule_is_reported() {
    assert_eq!(
        HolonNode::from_entry(&vec![0xC1; 262_145]),
        Err(HolonNodeTooLarge)
    );
    assert_eq!(
        verdict(one(&" ".repeat(200), "s".repeat(20_000))),
        Err(InvalidPropertyName)
    );
    let empty_enum = MapEnumValue("".into()).to_base_value();
    let two_faults = node([("A".into(), empty_enum), ("B ".into(), 1.to_base_value())]);
    assert_eq!(verdict(two_faults), Err(EmptyEnumValue));

    let entry_hash = [&[0x84, 0x21, 0x24][..], &[1; 36]].concat();
    assert_eq!(
        check_smartlink(&id(1), &entry_hash, &[0; 600]),
        Err(UnsupportedSmartLinkEndpointKind)
    );
    assert_eq!(
        check_smartlink(&id(1), &[1, 2], &[0; 600]),
        Err(SmartLinkTagTooLarge)
    );
    assert_eq!(
        check_smartlink(&id(1), &[1, 2], &[0; 3]),
        Err(InvalidSmartLinkEndpoint)
    );
    assert_eq!(
        link_verdict(&tag("", &"k".repeat(300), &[0])),
        Err(EmptyRelationshipName)
    );
}

#[test]
fn a_node_has_one_encoding() {
    let canonical = one("P", 1).to_entry().unwrap();
    let trailing_byte = [&canonical[..], &[0]].concat();
    let wide_integer = [&canonical[..canonical.len() - 1], &[0xCC, 1]].concat();
    let as_array = vec![0x91, 0x80];
    for entry in [trailing_byte, wide_integer, as_array] {
        assert_eq!(
            HolonNode::from_entry(&entry),
            Err(MalformedHolonNode(Malformed::NonCanonical))
        );
    }
}

#[test]
fn each_fault_of_a_tag_has_its_reason() {
    let section = |entries: &[u8]| {
        tag(
            "N",
            "k",
            &[&[0, 1, 0, entries.len() as u8], entries].concat(),
        )
    };
    let truth = [0, 1, b'P', 2, 0, 1, 1];
    let cases = [
        (vec![0xE2], "missing TagHeader"),
        (vec![0; 3], "invalid discriminant at TagHeader"),
        (b"\xE2\x82\xB7N".to_vec(), "missing RelationshipName"),
        (
            b"\xE2\x82\xB7\xFF\0".to_vec(),
            "invalid UTF-8 in RelationshipName",
        ),
        (b"\xE2\x82\xB7N\0k".to_vec(), "missing CanonicalKey"),
        (b"\xE2\x82\xB7N\0k\0".to_vec(), "missing PayloadVersion"),
        (
            b"\xE2\x82\xB7N\0k\0\x02\0".to_vec(),
            "invalid discriminant at PayloadVersion",
        ),
        (tag("N", "k", &[]), "missing PayloadFlags"),
        (tag("N", "k", &[4]), "invalid discriminant at PayloadFlags"),
        (tag("N", "k", &[1, 0]), "missing OutboundProxyId"),
        (tag("N", "k", &[2, 0]), "missing OccurrenceId"),
        (
            tag("N", "k", &[0, 3]),
            "invalid discriminant at PropertySectionType",
        ),
        (tag("N", "k", &[0, 1, 0]), "missing PropertySection"),
        (
            tag("N", "k", &[0, 1, 0, 9]),
            "invalid length for PropertySection",
        ),
        (section(&[]), "non-canonical encoding"),
        (
            [section(&truth), vec![1, 0, 7], truth.to_vec()].concat(),
            "non-canonical encoding",
        ),
        (section(&[truth, truth].concat()), "non-canonical encoding"),
        (section(&[0, 1, b'P', 2, 0, 1, 2]), "non-canonical encoding"),
        (section(&[0, 9, b'P']), "invalid length for PropertyName"),
        (section(&[0, 1, b'P']), "missing PropertyValueDiscriminant"),
        (
            section(&[0, 1, b'P', 6]),
            "invalid discriminant at PropertyValueDiscriminant",
        ),
        (
            section(&[0, 1, b'P', 3, 0, 1, 1]),
            "invalid length for PropertyValue",
        ),
        (
            section(&[0, 1, b'P', 1, 0, 1, 0xFF]),
            "invalid UTF-8 in PropertyValue",
        ),
    ];
    assert_eq!(link_verdict(&section(&truth)), Ok(()));
    for (tag, reason) in cases {
        let message = link_verdict(&tag).unwrap_err().to_string();
        assert_eq!(
            message,
            format!("MAP-PVL-2001: malformed SmartLink ({reason})"),
            "{tag:?}"
        );
    }
    assert_eq!(
        link_verdict(&section(&[0, 0, 2, 0, 1, 1])),
        Err(EmptyPropertyName)
    );
}
