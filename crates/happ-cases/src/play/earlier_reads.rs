//! The reads of links that a later failure may need to look back at.

use std::collections::VecDeque;

use sweet_stage::{Payload, TraceEvent};

const READS_KEPT: usize = 200;
/// One empty list in a list, as MessagePack.
const NO_LINKS: [u8; 2] = [0x91, 0x90];

/// The last reads of links, of the steps in which one found nothing.
#[derive(Default)]
pub(crate) struct EarlierReads(pub VecDeque<LinkRead>);

pub(crate) struct LinkRead {
    pub step: usize,
    /// Without its result.
    pub event: TraceEvent,
    pub is_empty: bool,
}

fn reads_links(event: &TraceEvent) -> bool {
    event.host_function == Some("get_links")
}

fn is_empty(event: &TraceEvent) -> bool {
    matches!(&event.result, Some(Ok(Payload::Kept(bytes))) if *bytes == NO_LINKS)
}

impl EarlierReads {
    pub fn keep(&mut self, step: usize, mut events: Vec<TraceEvent>) {
        events.retain(reads_links);
        if events.iter().any(is_empty) {
            self.0.extend(events.into_iter().map(|mut event| {
                let is_empty = is_empty(&event);
                event.result = None;
                LinkRead {
                    step,
                    event,
                    is_empty,
                }
            }));
            self.0.drain(..self.0.len().saturating_sub(READS_KEPT));
        }
    }
}

/// Whether it is a read of links that found some.
pub(crate) fn finds_links(event: &TraceEvent) -> bool {
    reads_links(event) && !is_empty(event)
}
