//! Load sets built by hand, from transient holons.

use std::sync::Arc;

use dance_test::prelude::CorePropertyTypeName::{Filename, HolonKey, StartUtf8ByteOffset};
use dance_test::prelude::CoreRelationshipTypeName::{
    BundleMembers, Contains, HasRelationshipReference, ReferenceSource, ReferenceTarget,
};
use dance_test::prelude::*;

/// A record's key, and the name and target of each of its edges.
type Record<'a> = (&'a str, &'a [(&'a str, &'a str)]);

fn load_set(
    context: &Arc<TransactionContext>,
    bundles: &[&[Record]],
) -> Result<TransientReference, HolonError> {
    let mut set = context.mutation().new_holon(None)?;
    for (number, records) in bundles.iter().enumerate() {
        let mut bundle = context.mutation().new_holon(None)?;
        bundle.with_property_value(Filename, format!("{number}.json"))?;
        for record in *records {
            bundle.add_related_holons(BundleMembers, vec![loader_holon(context, record)?])?;
        }
        set.add_related_holons(Contains, vec![HolonReference::Transient(bundle)])?;
    }
    Ok(set)
}

fn loader_holon(
    context: &Arc<TransactionContext>,
    (key, edges): &Record,
) -> Result<HolonReference, HolonError> {
    let end = |key: &str| -> Result<Vec<HolonReference>, HolonError> {
        let mut end = context.mutation().new_holon(None)?;
        end.with_property_value(HolonKey, key)?;
        Ok(vec![end.into()])
    };
    let mut holon = context
        .mutation()
        .new_holon(Some(MapString(key.to_string())))?;
    holon.with_property_value(StartUtf8ByteOffset, 0)?;
    for (name, target) in *edges {
        let mut edge = context.mutation().new_holon(None)?;
        edge.with_property_value(CorePropertyTypeName::RelationshipName, *name)?
            .add_related_holons(ReferenceSource, end(key)?)?
            .add_related_holons(ReferenceTarget, end(target)?)?;
        holon.add_related_holons(HasRelationshipReference, vec![edge.into()])?;
    }
    Ok(holon.into())
}

pub fn loader_incremental_fixture() -> Result<DancesTestCase, HolonError> {
    let TestCaseInit {
        mut test_case,
        fixture_context,
        fixture_holons,
        ..
    } = TestCaseInit::new(
        "load sets are skipped",
        "An empty, untyped or ambiguous set saves nothing.",
    );
    let loads: [(&[&[Record]], [i64; 6]); 4] = [
        (&[&[]], [0, 0, 0, 0, 1, 0]),
        (&[&[("A", &[]), ("B", &[]), ("C", &[])]], [3, 0, 0, 3, 1, 3]),
        (
            &[&[("A", &[("Cites", "B")]), ("B", &[])]],
            [2, 0, 1, 2, 1, 2],
        ),
        (&[&[("A", &[])], &[("A", &[])]], [2, 0, 0, 1, 2, 2]),
    ];
    for (bundles, figures) in loads {
        let [staged, committed, links, errors, total_bundles, records] = figures.map(MapInteger);
        test_case.add_load_holons_internal_step(
            load_set(&fixture_context, bundles)?,
            staged,
            committed,
            links,
            errors,
            total_bundles,
            records,
            ExpectedLoadStatus::Skipped,
        )?;
        test_case.add_ensure_database_count_step(fixture_holons.count_saved(), None)?;
    }
    test_case.finalize(&fixture_context, &fixture_holons)?;
    Ok(test_case)
}

pub fn a_typed_load_set_is_saved() -> Result<DancesTestCase, HolonError> {
    Dance::plan("a typed load set is saved", |d| {
        let notes: Record = (
            "Notes",
            &[("DescribedBy", BOOK_DESCRIPTOR_KEY), ("AuthoredBy", "Ada")],
        );
        let ada: Record = ("Ada", &[("DescribedBy", PERSON_DESCRIPTOR_KEY)]);
        let set = load_set(&d.fixture_context(), &[&[notes], &[ada]]);
        d.load_set(
            set.expect("a set can be built"),
            [2, 2, 3, 0, 2, 2],
            ExpectedLoadStatus::Complete,
        );
        d.expect("Ada").related("AuthorOf", ["Notes"]);
        d.expect_count(3);
    })
}
