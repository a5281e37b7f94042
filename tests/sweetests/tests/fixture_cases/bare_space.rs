//! Cases for a space with no Core Schema.

use dance_test::prelude::*;

use super::Case;
use super::loading::GARDEN;

pub fn an_undescribed_holon_needs_no_core() -> Case {
    Dance::plan("an undescribed holon needs no Core", |d| {
        d.allow(Slip::CannotFail);
        d.lookup("Schema.HolonType")
            .fails_with(HolonErrorKind::HolonNotFound);
        d.stage("Notes");
        d.commit();
        d.expect_count(2);
        d.expect_saved();
    })
}

pub fn core_is_loaded_by_its_step() -> Case {
    Dance::plan("Core is loaded by its step", |d| {
        d.load_core();
        d.expect("Schema.HolonType").has("TypeName", "Schema");

        d.begin();
        d.load(GARDEN);
        d.begin();
        let oak = d.stage("Oak").described_by("Plant.HolonType");
        d.commit();
        d.expect("Plant.HolonType").related("Instances", [&oak]);
    })
}
