//! The example of `docs/own-harness.md`, which shows all of it.

use crate::client::{Client, Transport};

use rstest::{fixture, rstest};
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{BoxError, Cast, Happ, Lease, Stage, StageError, Template, Zome};
use tokio::sync::OnceCell;

struct OnStage(Zome);

#[async_trait::async_trait]
impl Transport for OnStage {
    async fn send(&self, function: &str, payload: Vec<u8>) -> Result<Vec<u8>, BoxError> {
        Ok(self.0.call_raw_async(function, payload).await?)
    }
}

async fn provision(cast: Cast) -> Result<ActionHash, BoxError> {
    println!("provisioning the notes");
    let client = Client::new(OnStage(cast.zome("notes")));
    client.add("Welcome").await
}

async fn template() -> Result<&'static Template<ActionHash>, StageError> {
    static TEMPLATE: OnceCell<Template<ActionHash>> = OnceCell::const_new();
    let obtain = || async {
        let happ = Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS)?;
        Stage::new(happ).set_up_async(provision).await
    };
    TEMPLATE.get_or_try_init(obtain).await
}

struct Space {
    client: Client,
    lease: Lease<ActionHash>,
}

#[fixture]
async fn space() -> Space {
    let lease = template().await.unwrap().lease_async().await.unwrap();
    let client = Client::new(OnStage(lease.zome("notes")));
    Space { client, lease }
}

#[rstest]
#[case("Hello")]
#[case("Goodbye")]
#[tokio::test(flavor = "multi_thread")]
async fn a_note_follows_the_welcome(#[future(awt)] space: Space, #[case] text: &str) {
    space.client.add(text).await.unwrap();
    assert_eq!(space.client.list().await.unwrap(), ["Welcome", text]);
}

#[rstest]
#[tokio::test(flavor = "current_thread")]
async fn the_welcome_can_be_removed(#[future(awt)] space: Space) {
    space.client.remove(space.lease.output()).await.unwrap();
    assert!(space.client.list().await.unwrap().is_empty());
}

#[tokio::test]
async fn no_space_sees_the_writes_of_another() -> Result<(), BoxError> {
    let (first, beside) = (space().await, space().await);
    first.client.remove(first.lease.output()).await?;
    first.client.add("Mine").await?;
    assert_eq!(first.client.list().await?, ["Mine"]);
    assert_eq!(beside.client.list().await?, ["Welcome"]);

    let left_over = first.client.clone();
    drop(first);
    let after = space().await;
    assert!(left_over.add("Too late").await.is_err());
    assert_eq!(after.client.list().await?, ["Welcome"]);
    Ok(())
}
