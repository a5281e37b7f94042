//! Spaces to test in, and short spellings of common steps.

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use holons_client::*;
use holons_core::*;
use holons_guest::{MemoryStorage, call_zome_function, read_dance_reply};
use holons_model::*;
use parking_lot::Mutex;

pub type Outcome = Result<(), HolonError>;
pub type Context = Arc<TransactionContext>;
pub type Reply = Result<DanceResponseEnvelope, HolonError>;

/// A transport made of a closure.
pub struct Scripted<F>(pub F);

impl<F: Fn(DanceRequestEnvelope) -> Reply + Send + Sync> DanceTransport for Scripted<F> {
    fn send(&self, envelope: DanceRequestEnvelope) -> Reply {
        self.0(envelope)
    }
}

pub fn manager_over(
    send: impl Fn(DanceRequestEnvelope) -> Reply + Send + Sync + 'static,
) -> Arc<HolonSpaceManager> {
    let channel = TrustChannel::new(Arc::new(Scripted(send)));
    client_space_manager(Some(Arc::new(channel)), None)
}

/// A context that cannot dance.
pub fn offline() -> Context {
    client_space_manager(None, None).open_transaction()
}

pub fn call_guest(storage: &MemoryStorage, envelope: &DanceRequestEnvelope) -> Reply {
    let request = encode(envelope)?;
    read_dance_reply(&storage.atomically(|it| call_zome_function(it, "dance_adapter", &request))?)
}

/// A client of an in-memory guest, which keeps every request.
pub struct Space {
    pub runtime: Runtime,
    pub storage: Arc<MemoryStorage>,
    sent: Arc<Mutex<Vec<DanceRequestEnvelope>>>,
}

static PROVISIONED: LazyLock<Arc<MemoryStorage>> = LazyLock::new(|| {
    let file = |(name, text): &(&str, &str)| FileData {
        filename: (*name).to_owned(),
        raw_contents: (*text).to_owned(),
    };
    let files_to_load = holons_happ::older_core_schema_files()
        .iter()
        .map(file)
        .collect();
    let schemas = "../../tests/sweetests/schemas";
    let package = |name| read_import_files(std::path::Path::new(schemas).join(name)).unwrap();
    let space = Space::over(Arc::new(MemoryStorage::new()));
    for content_set in [
        ContentSet { files_to_load },
        package("library"),
        package("rules"),
    ] {
        let loaded = space.load(TransactionAction::LoadHolons { content_set });
        assert_eq!(loaded.status, LoadStatus::Complete, "{:?}", loaded.errors);
    }
    space.storage
});

impl Space {
    /// A space with Core and the `library` and `rules` schemas.
    pub fn new() -> Self {
        Self::over(Arc::new(PROVISIONED.snapshot()))
    }

    pub fn over(storage: Arc<MemoryStorage>) -> Self {
        let sent = Arc::<Mutex<Vec<_>>>::default();
        let (guest, log) = (storage.clone(), sent.clone());
        let manager = manager_over(move |envelope| {
            let reply = call_guest(&guest, &envelope);
            log.lock().push(envelope);
            reply
        });
        let runtime = Runtime::new(Arc::new(RuntimeSession::new(manager)));
        Self {
            runtime,
            storage,
            sent,
        }
    }

    pub fn begin(&self) -> Context {
        self.runtime.session().begin_transaction()
    }

    pub fn run(&self, tx: &Context, action: TransactionAction) -> Result<MapResult, HolonError> {
        self.runtime
            .execute_command(MapCommand::transaction(tx, action))
    }

    pub fn act(
        &self,
        tx: &Context,
        holon: impl Into<HolonReference>,
        action: HolonAction,
    ) -> Result<MapResult, HolonError> {
        self.runtime
            .execute_command(MapCommand::holon(tx, holon.into(), action))
    }

    pub fn load(&self, action: TransactionAction) -> LoadOutcome {
        let response = self.run(&self.begin(), action).unwrap();
        LoadOutcome::read(&response.into_reference().unwrap()).unwrap()
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<DanceRequestEnvelope> {
        std::mem::take(&mut self.sent.lock())
    }

    pub fn take_dances(&self) -> Vec<String> {
        let requests = self.take_requests().into_iter();
        requests.map(|it| it.request.dance_name).collect()
    }

    /// Saves the book `Notes`, `AuthoredBy` the person `Ada` and `PublishedBy` `Press`.
    pub fn save_book(&self) -> Result<[SmartReference; 3], HolonError> {
        let tx = self.begin();
        let ada = described(&tx, "Ada", "Person")?;
        let press = described(&tx, "Press", "Publisher")?;
        let mut book = described(&tx, "Notes", "Book")?;
        book.add_related_holons("AuthoredBy", vec![(&ada).into()])?
            .add_related_holons("PublishedBy", vec![(&press).into()])?;
        commit(&tx, CommitStatus::Complete);
        Ok([book, ada, press].map(|it| saved(&it)))
    }
}

pub fn transient(tx: &Context, key: &str) -> Result<TransientReference, HolonError> {
    tx.mutation().new_holon(Some(key.into()))
}

pub fn staged(tx: &Context, key: &str) -> Result<StagedReference, HolonError> {
    tx.mutation().stage_new_holon(transient(tx, key)?)
}

pub fn find(tx: &Context, key: &str) -> Result<SmartReference, HolonError> {
    tx.lookup().get_saved_holon_by_key(&key.into())
}

pub fn described(tx: &Context, key: &str, kind: &str) -> Result<StagedReference, HolonError> {
    let mut holon = staged(tx, key)?;
    holon.with_descriptor(find(tx, &format!("{kind}.HolonType"))?)?;
    Ok(holon)
}

pub fn saved(holon: &StagedReference) -> SmartReference {
    let id = holon.holon_id().unwrap().local_id().clone();
    holon.context().smart_reference(id)
}

#[track_caller]
pub fn commit(tx: &Context, status: CommitStatus) -> CommitOutcome {
    let outcome = CommitOutcome::read(&tx.commit().unwrap()).unwrap();
    let faults = |it: &StagedReference| (it.findings(), it.errors());
    let faults: Vec<_> = tx.staged_references().iter().map(faults).collect();
    assert_eq!(outcome.status, status, "{faults:?}");
    outcome
}

pub fn keys(holons: &[HolonReference]) -> Vec<String> {
    holons
        .iter()
        .map(|it| it.key().unwrap().unwrap().0)
        .collect()
}

pub fn related(holon: &impl ReadableHolon, name: &str) -> Vec<String> {
    keys(holon.related_holons(name).unwrap().members())
}

pub fn names(holon: &impl ReadableHolon) -> Vec<String> {
    let relationships = holon.all_related_holons().unwrap();
    relationships
        .iter()
        .map(|(name, _)| name.to_string())
        .collect()
}

/// Asserts the kind of a refusal, and gives its text.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, HolonError>, kind: HolonErrorKind) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    error.to_string()
}
