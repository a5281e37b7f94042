//! A hApp of 0.7.0 on its own Holochain.

use sweet_stage::holochain::HOLOCHAIN_VERSION;
use sweet_stage::holochain::prelude::{ActionHash, EntryType};
use sweet_stage::{BoxError, Stage};

#[test]
fn a_happ_that_grants_in_init_writes_and_reads() -> Result<(), BoxError> {
    assert_eq!(HOLOCHAIN_VERSION, "0.7.0");
    let lease = Stage::new(checks_on_0_7_0::happ(true)?)
        .template()?
        .lease()?;
    let chain = lease.agent("alice")?.chain("greetings")?;
    let mut types = chain.iter().map(|record| record.action().entry_type());
    assert!(types.any(|it| it == Some(&EntryType::CapGrant)));

    let zome = lease.zome("greetings");
    let hash: ActionHash = zome.call("greet", "Hello")?;
    assert_eq!(zome.call::<_, String>("read_greeting", hash)?, "Hello");
    Ok(())
}
