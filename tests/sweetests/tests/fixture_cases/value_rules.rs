//! The rules about descriptors, properties and keys: each is broken, and then kept.

use dance_test::prelude::Rule::*;
use dance_test::prelude::*;

use super::{Case, book, sailor, ship};

/// Each of `wrong` breaks `rule`, and `right` is then saved.
fn corrected<V: ToBaseValue>(
    d: &Dance,
    rule: Rule,
    property: &str,
    wrong: impl IntoIterator<Item = V>,
    right: impl ToBaseValue + Clone,
) {
    let ship = ship(
        d,
        &format!("{rule} of {property} {}", right.clone().to_base_value()),
    );
    for value in wrong {
        ship.with(property, value);
        d.commit().rejects_at(&ship, rule, property);
    }
    ship.with(property, right.clone());
    d.commit();
    d.expect(&ship).has(property, right);
    d.begin();
}

pub fn one_invalid_holon_stops_the_whole_commit() -> Case {
    Dance::plan("one invalid holon stops the whole commit", |d| {
        let ann = sailor(d, "Ann");
        let tern = d.stage("Tern").described_by("Ship.HolonType");
        tern.relate("CaptainedBy", [&ann]);
        d.commit()
            .rejects_at(&tern, RequiredPropertyPresence, "CallSign");
        d.expect_count(1);

        tern.with("CallSign", "GBTT");
        d.commit();
        d.expect(&ann).related("Captains", [&tern]);
        d.expect_count(3);
        d.expect_saved();
    })
}

pub fn every_finding_comes_at_once() -> Case {
    Dance::plan("every finding comes at once", |d| {
        let tern = ship(d, "Tern").with("Decks", 40).with("Rig", "Junk");
        let ann = sailor(d, "Ann").with("Age", 31);
        d.commit()
            .rejects_at(&tern, IntegerRange, "Decks")
            .rejects_at(&tern, EnumTokenMembership, "Rig")
            .rejects(&ann, NoUndescribedProperties);

        d.abandon(&tern);
        d.commit().rejects(&ann, NoUndescribedProperties);
        ann.without("Age");
        d.commit();
        d.expect_count(2);
    })
}

pub fn a_value_is_of_its_declared_kind() -> Case {
    Dance::plan("a value is of its declared kind", |d| {
        d.allow(Slip::NoEffect);
        corrected(d, BaseValueKindMatchesString, "CallSign", [7], "SEVEN");
        corrected(d, BaseValueKindMatchesInteger, "Decks", ["two"], 2);
        corrected(d, BaseValueKindMatchesBoolean, "Seaworthy", ["no"], false);
        corrected(
            d,
            BaseValueKindMatchesBytes,
            "Pennant",
            ["red"],
            MapBytes(vec![255, 0, 0]),
        );
        corrected(
            d,
            BaseValueKindMatchesEnum,
            "Rig",
            [1],
            MapEnumValue("Ketch".into()),
        );
        d.expect_count(6);
    })
}

pub fn no_value_is_an_array() -> Case {
    Dance::plan("no value is an array", |d| {
        let tern = ship(d, "Tern").with("Soundings", "[4, 9]");
        d.commit()
            .rejects_at(&tern, BaseValueKindMatchesArray, "Soundings");
        tern.without("Soundings");
        d.commit();
        d.expect(&tern).listed();
    })
}

pub fn an_enum_takes_only_its_variants() -> Case {
    Dance::plan("an enum takes only its variants", |d| {
        corrected(d, EnumTokenMembership, "Rig", ["Junk", "sloop"], "Sloop");
    })
}

pub fn a_string_keeps_within_its_length() -> Case {
    Dance::plan("a string keeps within its length", |d| {
        d.allow(Slip::NoEffect);
        corrected(d, StringLength, "CallSign", ["AB"], "ABC");
        corrected(d, StringLength, "CallSign", ["ABCDEFGHI"], "ÅÄÖÅÄÖÅÄ");
    })
}

pub fn an_integer_keeps_within_its_range() -> Case {
    Dance::plan("an integer keeps within its range", |d| {
        corrected(d, IntegerRange, "Decks", [0, 13], 12);
        corrected(d, IntegerRange, "Draught", [0, 20], 19);
    })
}

pub fn a_holon_has_one_concrete_type() -> Case {
    Dance::plan("a holon has one concrete type", |d| {
        let tern = d.stage("Tern").described_by("Vessel.HolonType");
        tern.with("CallSign", "GBTT");
        let ann = sailor(d, "Ann").relate("DescribedBy", ["Harbour.HolonType"]);
        d.commit()
            .rejects(&tern, ConcreteDescribingType)
            .rejects(&ann, ExactlyOneDescribedBy);

        tern.described_by("Ship.HolonType");
        ann.described_by("Sailor.HolonType");
        d.commit();
        d.expect(&ann).related("DescribedBy", ["Sailor.HolonType"]);
        d.expect_saved();
    })
}

pub fn a_key_belongs_to_one_lineage() -> Case {
    Dance::plan("a key belongs to one lineage", |d| {
        let (first, second) = (book(d, "Notes"), book(d, "Notes"));
        d.commit()
            .rejects(&first, KeyUniqueness)
            .rejects(&second, KeyUniqueness);
        second.with("Key", "Letters");
        d.commit();

        d.begin();
        d.update(&first).with("Key", "Notes, revised");
        d.commit();

        d.begin();
        let third = book(d, "Notes");
        d.commit().rejects(&third, KeyUniqueness);
        third.with("Key", "More notes");
        d.commit();
        d.expect_count(4);
    })
}
