use dance_test::prelude::*;

pub fn fixture() -> Result<DancesTestCase, HolonError> {
    Dance::plan("seed 1, case 11", |d| {
        d.load_json("records.json", r#"{"holons":[{"key":"C","type":"Gardener.HolonType"}]}"#);
        d.begin();
        d.load_json("records.json", r#"{"holons":[{"key":"D","type":"Gardener.HolonType"}]}"#);
        d.begin();
        d.load_json("records.json", "{\"holons\":[{\"key\":\"F\",\"properties\":{\"IsPruned\":false,\"Tag\":\"ééééé\"},\"relationships\":[{\"name\":\"TendedBy\",\"target\":[\"D\",\"C\"]}],\"type\":\"Tree.HolonType\"}]}");
        d.begin();
        d.update("F").unrelate("TendedBy", ["D"]);
        d.load_json("records.json", r#"{"holons":[{"key":"J","type":"Gardener.HolonType"}]}"#);
        d.expect_saved();
    })
}
