//! A commit meets a link that was written behind the client's back. No fixture can say that, so
//! these tests drive the runtime itself.

use dance_test::prelude::*;
use holon_cases::space::TestRuntime;
use holons_client::{CommitOutcome, HolonAction, MapCommand, TransactionAction};
use holons_happ::{COORDINATOR_ZOME, PROBES_WASM, PROBES_ZOME};
use holons_model::{CommitStatus, LinkKind, LocalId, StoredSmartLink};

use crate::zome_support::link;

const LIBRARY: &str = "schemas/library";

/// A saved book and publisher, and a staged update of the book that only links the two.
struct PendingLink {
    runtime: TestRuntime,
    book: LocalId,
    publisher: LocalId,
    update: HolonReference,
}

impl PendingLink {
    fn stage() -> Result<Self, Box<dyn std::error::Error>> {
        let bootstrap = Bootstrap::conductor()
            .with_package(LIBRARY)
            .with_coordinator(PROBES_ZOME, PROBES_WASM);
        let mut runtime = init_test_runtime(&bootstrap)?;
        let context = runtime.context();
        for (key, type_key) in [
            ("Notes", "Book.HolonType"),
            ("Taylor", "Publisher.HolonType"),
        ] {
            let descriptor = context.lookup().get_saved_holon_by_key(&type_key.into())?;
            let holon = context.mutation().new_holon(Some(key.into()))?;
            context
                .mutation()
                .stage_new_holon(holon)?
                .with_descriptor(descriptor)?;
        }
        let [book, publisher] = &commit(&runtime).saved[..] else {
            return Err("the book and the publisher were not both saved".into());
        };

        let context = runtime.begin_transaction()?.clone();
        let stage = TransactionAction::StageNewVersion {
            current_version: book.clone(),
        };
        let execute = |command| runtime.runtime().execute_command(command);
        let update = execute(MapCommand::transaction(&context, stage))?.into_reference()?;
        let name = "PublishedBy".to_relationship_name();
        let relate = HolonAction::AddRelatedHolons {
            name,
            holons: vec![publisher.clone()],
        };
        execute(MapCommand::holon(&context, update.clone(), relate))?;

        Ok(Self {
            book: book.holon_id()?.local_id().clone(),
            publisher: publisher.holon_id()?.local_id().clone(),
            runtime,
            update,
        })
    }

    /// Writes the pending link first, with `key` in its tag.
    fn plant(&self, key: &str) -> LocalId {
        let tag = link(&self.book, "PublishedBy", &self.publisher, key)
            .to_tag()
            .unwrap();
        let input = (
            LinkKind::SmartLink,
            &self.book,
            &self.publisher,
            MapBytes(tag),
        );
        self.runtime
            .call_zome(PROBES_ZOME, "probe_create_link", input)
            .unwrap()
    }

    fn link_ids(&self, source: &LocalId, name: &str) -> Vec<LocalId> {
        let links: Vec<StoredSmartLink> = self
            .runtime
            .call_zome(COORDINATOR_ZOME, "smartlink_expand_all", source)
            .unwrap();
        let named = links
            .into_iter()
            .filter(|it| it.link.relationship_name.as_str() == name);
        named.map(|stored| stored.link_id).collect()
    }
}

fn commit(runtime: &TestRuntime) -> CommitOutcome {
    let command = MapCommand::transaction(runtime.context(), TransactionAction::Commit);
    let response = runtime.runtime().execute_command(command).unwrap();
    CommitOutcome::read(&response.into_reference().unwrap()).unwrap()
}

#[tokio::test]
async fn a_link_planted_under_another_key_leaves_the_commit_incomplete_until_it_goes() {
    let pending = PendingLink::stage().unwrap();
    let planted = pending.plant("Not Taylor");
    let actions = pending.runtime.actions_written().unwrap();

    assert_eq!(commit(&pending.runtime).status, CommitStatus::Incomplete);

    assert_eq!(pending.runtime.actions_written(), Ok(actions));
    assert_eq!(
        pending.link_ids(&pending.book, "PublishedBy"),
        std::slice::from_ref(&planted)
    );
    assert_eq!(pending.link_ids(&pending.publisher, "Publishes"), []);
    let HolonReference::Staged(update) = &pending.update else {
        panic!("the update is not staged");
    };
    let errors: Vec<_> = update
        .errors()
        .unwrap()
        .iter()
        .map(HolonError::kind)
        .collect();
    assert_eq!(errors, [HolonErrorKind::CommitFailure]);

    pending
        .runtime
        .call_zome::<()>(PROBES_ZOME, "probe_delete_link", planted)
        .unwrap();
    assert_eq!(commit(&pending.runtime).status, CommitStatus::Complete);
    assert_eq!(pending.link_ids(&pending.book, "PublishedBy").len(), 1);
    assert_eq!(pending.link_ids(&pending.publisher, "Publishes").len(), 1);
}

#[tokio::test]
async fn a_link_planted_under_the_right_key_is_kept_and_gets_its_inverse() {
    let pending = PendingLink::stage().unwrap();
    let planted = pending.plant("Taylor");

    assert_eq!(commit(&pending.runtime).status, CommitStatus::Complete);

    assert_eq!(pending.link_ids(&pending.book, "PublishedBy"), [planted]);
    assert_eq!(pending.link_ids(&pending.publisher, "Publishes").len(), 1);
}
