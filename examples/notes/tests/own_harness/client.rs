//! What a project has already: a client that reaches its zome through a trait of its own.

use std::sync::Arc;

use sweet_stage::BoxError;
use sweet_stage::holochain::prelude::{ActionHash, ExternIO};

#[async_trait::async_trait]
pub trait Transport: Send + Sync {
    async fn send(&self, function: &str, payload: Vec<u8>) -> Result<Vec<u8>, BoxError>;
}

#[derive(Clone)]
pub struct Client(Arc<dyn Transport>);

impl Client {
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self(Arc::new(transport))
    }

    pub async fn add(&self, text: &str) -> Result<ActionHash, BoxError> {
        let hash = self.send("add_note", ExternIO::encode(text)?).await?;
        Ok(hash.decode()?)
    }

    pub async fn remove(&self, note: &ActionHash) -> Result<(), BoxError> {
        let nothing = self.send("remove_note", ExternIO::encode(note)?).await?;
        Ok(nothing.decode()?)
    }

    pub async fn list(&self) -> Result<Vec<String>, BoxError> {
        let texts = self.send("list_notes", ExternIO::encode(())?).await?;
        Ok(texts.decode()?)
    }

    async fn send(&self, function: &str, input: ExternIO) -> Result<ExternIO, BoxError> {
        self.0.send(function, input.0).await.map(ExternIO)
    }
}
