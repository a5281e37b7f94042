//! A user who tests a hApp with `sweet-stage` alone.

use sweet_stage::{Happ, Stage};

#[test]
fn a_packed_happ_answers_calls() {
    let happ = Happ::from_path("app.happ").unwrap();
    let lease = Stage::new(happ).template().unwrap().lease().unwrap();
    let zome = lease.zome("holons");
    let found: Vec<()> = zome.call("get_all_holon_nodes", ()).unwrap();
    assert!(found.is_empty());
    assert!(zome.call::<_, ()>("no_such_function", ()).is_err());
}
