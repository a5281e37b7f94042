use dance_test::prelude::*;

pub fn fixture() -> Result<DancesTestCase, HolonError> {
    Dance::plan("seed 1, case 6", |d| {
        d.load_json("records.json", r#"{"holons":[{"key":"A","type":"Gardener.HolonType"}]}"#);
    })
}
