use dance_test::prelude::*;

pub fn fixture() -> Result<DancesTestCase, HolonError> {
    Dance::plan("seed 1, case 29", |d| {
        let d1 = d.stage("D").described_by("Gardener.HolonType");
        d1.relate("Visits", [&d1]);
        d.commit();
        d.begin();
        d.update(&d1).unrelate("Visits", [&d1]);
        d.commit();
        d.expect_saved();
    })
}
