//! What the guest logs.

use holons_model::RequestBody;
use tracing_test::traced_test;

use crate::space::{Space, files};

#[traced_test]
#[test]
fn a_dance_logs_its_name_and_its_outcome() {
    let mut space = Space::bare();
    space.stage("Plain");
    space.stage("Linked").relate("Likes", &["Plain"]);
    assert!(!logs_contain("holons_guest"));
    space.commit();
    assert!(logs_contain(
        "holons_guest::adapter: dance commit in transaction 7"
    ));
    assert!(logs_contain("created the space holon"));
    assert!(logs_contain(
        "the links of Linked were not saved: no descriptor"
    ));
    assert!(logs_contain(
        "commit Incomplete: 2 attempted, 2 saved, 0 findings, 1 errors"
    ));

    space.load(files([vec![]]));
    assert!(logs_contain(
        "load Skipped: 0 staged, 0 committed, 0 links, 0 errors"
    ));
    let plain = space.id("Plain");
    space.delete(plain.clone()).unwrap();
    assert!(logs_contain(&format!("deleted the lineage of {plain}")));
    space.ask("waltz", RequestBody::None).unwrap_err();
    assert!(logs_contain(
        "dance refused: not implemented: there is no dance \"waltz\""
    ));
}
