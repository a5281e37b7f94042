//! The space as one agent of a network must see it.

use std::collections::HashSet;

use super::effects::Effect;
use super::network::{Network, Visibility};
use super::{Model, VersionId};

impl Effect {
    /// The versions whose state it changes.
    fn versions(&self) -> Vec<VersionId> {
        match self {
            Self::Saved { version, source } => source.iter().copied().chain([*version]).collect(),
            Self::Linked(link) | Self::Unlinked(link, _) => {
                vec![link.source, link.target, link.named]
            }
            Self::Deleted(root) => vec![*root],
            Self::Unknown => Vec::new(),
        }
    }
}

impl Model {
    /// Undoes every write, then redoes those that the acting agent must hold. A version that it
    /// lacks keeps its place, hidden.
    pub(super) fn show_view(&mut self) {
        // With the network out of the model, redoing a write does not count as another.
        let Some(network) = self.network.take() else {
            return;
        };
        self.undo_writes(&network);
        let held = || network.writes_with(Visibility::Must);
        let mut undone: HashSet<usize> = HashSet::new();
        for (_, write) in held() {
            match &write.effect {
                Effect::Saved { version, source } => {
                    self.edit(*version).is_hidden = false;
                    if let Some(source) = source {
                        self.edit(*source).is_superseded = true;
                    }
                }
                Effect::Unlinked(link, copies) => {
                    undone.extend(copies);
                    self.unlink(link.clone());
                }
                Effect::Deleted(root) => self.edit(*root).is_deleted = true,
                Effect::Linked(_) | Effect::Unknown => {}
            }
        }
        // Links come last: a removal spares a copy that its author had not seen.
        for (_, write) in held().filter(|(place, _)| !undone.contains(place)) {
            if let Effect::Linked(link) = &write.effect {
                self.link(vec![link.clone()]);
            }
        }
        self.network = Some(network);
    }

    fn undo_writes(&mut self, network: &Network) {
        let effects = || network.writes.iter().map(|write| &write.effect);
        for id in effects().flat_map(Effect::versions).collect::<HashSet<_>>() {
            let start = network.start.get(id);
            let version = self.edit(id);
            version.forward = start.map(|it| it.forward.clone()).unwrap_or_default();
            version.inverse = start.map(|it| it.inverse.clone()).unwrap_or_default();
            version.is_superseded = start.is_some_and(|it| it.is_superseded);
            version.is_deleted = false;
        }
        for effect in effects() {
            if let Effect::Saved { version, .. } = effect {
                self.edit(*version).is_hidden = true;
            }
        }
    }
}
