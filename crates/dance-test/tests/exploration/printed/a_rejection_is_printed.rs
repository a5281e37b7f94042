use dance_test::prelude::*;

pub fn fixture() -> Result<DancesTestCase, HolonError> {
    Dance::plan("seed 1, case 1", |d| {
        let z = d.stage("Z").described_by("Row.HolonType");
        d.commit().rejects_at(&z, Rule::RelationshipCardinality, "PlantedBy");
    })
}
