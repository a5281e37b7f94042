//! The two test doubles that every fault is built from.

use std::sync::Arc;

use dance_test::{Bootstrap, SharedStorage};
use holons_client::DanceTransport;
use holons_guest::{Storage, StoredLink};
use holons_model::{
    DanceRequestEnvelope, DanceResponseEnvelope, HolonError, LinkKind, LinkWrite, LocalId,
    StoredAction,
};

pub type Outcome<T> = Result<T, HolonError>;

/// What happens in place of one operation. Each function gets the honest storage first.
#[derive(Clone, Copy)]
pub enum Fault {
    CreateNode(fn(&dyn Storage, &[u8]) -> Outcome<LocalId>),
    UpdateNode(fn(&dyn Storage, &LocalId, &[u8]) -> Outcome<LocalId>),
    DeleteNode(fn(&dyn Storage, &LocalId) -> Outcome<()>),
    CreateLink(fn(&dyn Storage, LinkWrite<'_>) -> Outcome<LocalId>),
    DeleteLink(fn(&dyn Storage, &LocalId) -> Outcome<()>),
    /// Edits what a read of links found.
    GetLinks(fn(LinkKind, &mut Vec<StoredLink>)),
}

pub fn storage(bootstrap: Bootstrap, fault: Fault) -> Bootstrap {
    bootstrap.wrap_storage(move |honest| Arc::new(Faulty { honest, fault }))
}

/// Answers every dance called `name` with `answer`, which gets the honest guest first.
pub fn dance(
    bootstrap: Bootstrap,
    name: &'static str,
    answer: impl Fn(&dyn DanceTransport, DanceRequestEnvelope) -> Outcome<DanceResponseEnvelope>
    + Clone
    + Send
    + Sync
    + 'static,
) -> Bootstrap {
    bootstrap.wrap_transport(move |honest| {
        let answer = answer.clone();
        Arc::new(Intercepted {
            honest,
            name,
            answer,
        })
    })
}

/// Edits the honest reply to every dance called `name`.
pub fn reply(
    bootstrap: Bootstrap,
    name: &'static str,
    edit: impl Fn(&mut DanceResponseEnvelope) + Clone + Send + Sync + 'static,
) -> Bootstrap {
    dance(bootstrap, name, move |honest, request| {
        let mut reply = honest.send(request)?;
        edit(&mut reply);
        Ok(reply)
    })
}

struct Intercepted<F> {
    honest: Arc<dyn DanceTransport>,
    name: &'static str,
    answer: F,
}

impl<F> DanceTransport for Intercepted<F>
where
    F: Fn(&dyn DanceTransport, DanceRequestEnvelope) -> Outcome<DanceResponseEnvelope>
        + Send
        + Sync,
{
    fn send(&self, envelope: DanceRequestEnvelope) -> Outcome<DanceResponseEnvelope> {
        if envelope.request.dance_name == self.name {
            return (self.answer)(&*self.honest, envelope);
        }
        self.honest.send(envelope)
    }
}

struct Faulty {
    honest: SharedStorage,
    fault: Fault,
}

impl Storage for Faulty {
    fn create_node(&self, entry: &[u8]) -> Outcome<LocalId> {
        match self.fault {
            Fault::CreateNode(instead) => instead(&*self.honest, entry),
            _ => self.honest.create_node(entry),
        }
    }

    fn update_node(&self, root: &LocalId, entry: &[u8]) -> Outcome<LocalId> {
        match self.fault {
            Fault::UpdateNode(instead) => instead(&*self.honest, root, entry),
            _ => self.honest.update_node(root, entry),
        }
    }

    fn delete_node(&self, id: &LocalId) -> Outcome<()> {
        match self.fault {
            Fault::DeleteNode(instead) => instead(&*self.honest, id),
            _ => self.honest.delete_node(id),
        }
    }

    fn get_actions(&self, ids: &[LocalId]) -> Outcome<Vec<Option<StoredAction>>> {
        self.honest.get_actions(ids)
    }

    fn anchor(&self, path: &str) -> Outcome<LocalId> {
        self.honest.anchor(path)
    }

    fn create_link(&self, link: LinkWrite<'_>) -> Outcome<LocalId> {
        match self.fault {
            Fault::CreateLink(instead) => instead(&*self.honest, link),
            _ => self.honest.create_link(link),
        }
    }

    fn delete_link(&self, link_id: &LocalId) -> Outcome<()> {
        match self.fault {
            Fault::DeleteLink(instead) => instead(&*self.honest, link_id),
            _ => self.honest.delete_link(link_id),
        }
    }

    fn get_links(&self, kind: LinkKind, base: &LocalId, tag: &[u8]) -> Outcome<Vec<StoredLink>> {
        let mut links = self.honest.get_links(kind, base, tag)?;
        if let Fault::GetLinks(edit) = self.fault {
            edit(kind, &mut links);
        }
        Ok(links)
    }

    fn max_actions_per_call(&self) -> usize {
        self.honest.max_actions_per_call()
    }
}
