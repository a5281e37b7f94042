//! Reads the trace of the step in hand, for checks and for coverage.

use sweet_stage::TraceEvent;

use super::call::FinishedCall;
use super::history::CallNote;
use super::observed::{Observed, opened};
use super::past_call::PastCall;
use super::player::Player;
use crate::app::is_callback;
use crate::value::{leaves, shown_leaves};

impl Player {
    /// Keeps the call that the step in hand has made, for checks to look back at.
    pub(crate) fn remember(&mut self, made: &FinishedCall) {
        let (observed, history) = (self.observe(made), &self.history);
        let own = history.writes_of(made.step).len();
        let mut call = PastCall {
            step: made.step,
            by: made.call.by.clone(),
            agent: made.agent.clone(),
            has_a_secret: made.call.secret.is_some(),
            function: made.call.function.clone(),
            cell: (
                made.zome.code.name.clone(),
                made.call.role.as_ref().map(ToString::to_string),
            ),
            given: leaves(&made.input),
            input: made.input.clone(),
            shown: made.result.as_ref().map(shown_leaves).unwrap_or_default(),
            result: made.result.clone(),
            has_written: own > 0,
            writes_before: history.writes.len() - own,
            is_current: history.writes.iter().all(|it| it.is_held_by(&made.agent)),
            reads: made.cost.reads,
            time: history.names.now.unwrap_or_default(),
            observed,
        };
        let found = history.writes[..call.writes_before]
            .iter()
            .filter(|it| call.has_asked_for(it));
        call.observed.links_found = found.filter_map(|it| it.content.subject.clone()).collect();
        self.past.push(call);
    }

    fn observe(&mut self, made: &FinishedCall) -> Observed {
        self.collect_trace();
        let mut seen = Observed::default();
        for event in &self.trace.events {
            let function = &*event.site.function;
            let is_own = function == made.call.function && event.site.agent == made.agent;
            match event.host_function {
                None => {
                    seen.has_run_a_callback |=
                        ["post_commit", "recv_remote_signal"].contains(&function)
                }
                Some("schedule") => seen.has_scheduled = true,
                Some("sign" | "verify_signature") => seen.take_signature(event),
                Some(_) if !is_own => {}
                Some("sys_time") => seen.reads_time = true,
                Some("get" | "get_details") => {
                    let input = opened(&event.input);
                    let each = input.as_array().into_iter().flatten();
                    seen.last_fetched = each.map(|it| it["any_dht_hash"].clone()).collect();
                }
                Some("get_links" | "count_links") => {
                    seen.take_link_reads(&made.zome.role, &opened(&event.input));
                    (seen.reads_state, seen.last_fetched) = (true, Vec::new());
                }
                Some("get_links_details" | "query" | "get_agent_activity" | "call") => {
                    (seen.reads_state, seen.last_fetched) = (true, Vec::new());
                }
                Some("create" | "update" | "delete" | "create_link" | "delete_link") => {
                    let is_relaxed =
                        opened(&event.input)["chain_top_ordering"].as_str() == Some("Relaxed");
                    seen.is_relaxed |= is_relaxed;
                    seen.is_strict |= !is_relaxed;
                }
                Some(_) => {}
            }
        }
        seen
    }

    /// Has coverage count what the clock ran in the step in hand.
    pub(crate) fn count_scheduled_runs(&mut self) {
        self.collect_trace();
        let is_a_run = |it: &&TraceEvent| {
            it.depth == 0 && it.host_function.is_none() && !is_callback(&it.site.function)
        };
        let runs = self.trace.events.iter().filter(is_a_run);
        let notes = runs
            .filter(|it| matches!(it.result, Some(Ok(_))))
            .filter_map(|it| {
                let mut zomes = self.catalog_of(&it.site.agent).zomes.iter();
                let zome = zomes.find(|zome| zome.code.name == it.site.zome)?;
                Some(CallNote {
                    role: zome.role.clone(),
                    zome: it.site.zome.clone(),
                    function: it.site.function.clone(),
                    refusal: None,
                    cost: Default::default(),
                    is_of_another_build: !self.builds.tested.catalog.has(zome),
                })
            });
        let notes = Vec::from_iter(notes);
        self.history.calls.extend(notes);
    }
}
