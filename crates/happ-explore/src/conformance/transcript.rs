//! Plays a case on one network, and writes down all that happens.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use dance_engine::player::Checked;
use dance_report::Failure;
use happ_cases::play::{FinishedCall, Network, Player, Write, or_fail};
use happ_cases::run_context::RunContext;
use happ_cases::script::Script;
use happ_cases::steps::{CallStep, Step, StepKind};
use happ_cases::value::{Value, unpack};
use sweet_stage::holochain::prelude::{EntryType, Record, Timestamp};
use sweet_stage::{CallError, PeerValidation};

use super::neutral::Neutral;

/// Holochain's scheduler admits a function in one round of 100 ms, and runs it in the next.
const SCHEDULER_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Transcript {
    /// By step and subject.
    pub(super) lines: BTreeMap<(usize, String), String>,
    /// The steps after which a scheduled function ran.
    scheduled: BTreeSet<usize>,
    /// By step: where on the chains its call's writes stand.
    written: BTreeMap<usize, Vec<String>>,
    pub(super) host_functions: BTreeSet<&'static str>,
    pub(super) writes: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Side<'a> {
    /// With its clock moved to this time.
    Scripted(Timestamp),
    /// The scripted play tells when to wait for the scheduler, and which writes are a remote call's.
    Live(&'a Transcript),
}

struct Recorder<'a> {
    player: Player,
    neutral: Neutral,
    transcript: Transcript,
    /// By agent and role: how many records have been written down.
    lengths: BTreeMap<(String, String), usize>,
    /// By where they stand.
    records: BTreeMap<String, Record>,
    scripted: Option<&'a Transcript>,
}

impl Transcript {
    pub(super) fn of(context: &RunContext, script: &Script, side: Side<'_>) -> Checked<Self> {
        let (network, scripted) = match side {
            Side::Scripted(_) => (Network::Scripted, None),
            Side::Live(scripted) => (Network::Live, Some(scripted)),
        };
        let template = context
            .template(script, false, network)
            .map_err(Failure::new)?;
        let lease = or_fail(template.lease())?;
        let player =
            or_fail(context.player(script, lease.cast(), lease.output().clone(), network))?;
        if let Side::Scripted(present) = side {
            // In whole seconds, so that each seed keeps its own fraction.
            let behind =
                (present.as_micros() - or_fail(player.cast.now())?.as_micros()) / 1_000_000;
            or_fail(
                player
                    .cast
                    .advance_time(Duration::from_secs(behind.try_into().unwrap_or(0))),
            )?;
        }
        let mut recorder = Recorder {
            player,
            neutral: Neutral::default(),
            transcript: Self::default(),
            lengths: BTreeMap::new(),
            records: BTreeMap::new(),
            scripted,
        };
        for agent in recorder.player.agents() {
            recorder
                .neutral
                .label(agent.key().get_raw_39(), agent.name().to_owned());
        }
        recorder.read_chains()?;
        recorder.transcript.writes = 0;
        script.steps.iter().try_for_each(|it| recorder.step(it))?;
        recorder.transcript.host_functions = or_fail(lease.cast().host_functions_called())?;
        Ok(recorder.transcript)
    }
}

impl Recorder<'_> {
    fn step(&mut self, step: &Step) -> Checked {
        let made = self.play(step);
        let number = self.player.history.step;
        if self.player.run_what_is_due()? > 0 {
            self.transcript.scheduled.insert(number);
        } else if self
            .scripted
            .is_some_and(|it| it.scheduled.contains(&number))
        {
            std::thread::sleep(SCHEDULER_WAIT);
        }
        let has_written = self.read_chains()?;
        if let Ok(Some(made)) = &made {
            self.note_writes(made);
        }
        let ending = match made {
            Ok(made) => made.map(|it| self.ending(&it)).unwrap_or_default(),
            Err(failure) => format!(
                "not played: {}",
                self.neutral.text(&failure.message.unwrap_or_default())
            ),
        };
        self.write("the outcome".to_owned(), ending);
        if has_written || step.kind.as_call().is_none() {
            self.agree()?;
        }
        for (agent, signals) in self.player.take_signals()? {
            // Holochain handles remote signals side by side, so their order is chance.
            let mut signals = Vec::from_iter(signals.iter().map(|it| self.neutral.value(it)));
            signals.sort();
            self.write(format!("{agent}'s signals"), signals.join(", "));
        }
        Ok(())
    }

    fn play(&mut self, step: &Step) -> Checked<Option<FinishedCall>> {
        let StepKind::Call(CallStep { call, name, .. }) = &step.kind else {
            return step.play(&mut self.player).map(|()| None);
        };
        step.begin(&mut self.player)?;
        let input = call
            .input
            .as_ref()
            .map(|it| it.value(&self.player.history.names));
        if matches!(input, Some(Ok(None))) {
            return Err(Failure::new("it needs a result that there is not").into());
        }
        let made = self.player.call(call)?;
        self.player.name_all(&made, name.as_deref());
        Ok(Some(made))
    }

    fn note_writes(&mut self, made: &FinishedCall) {
        let place_of = |write: &Write| {
            let found = self
                .records
                .iter()
                .find(|it| *it.1.action_address() == write.hash);
            found.map_or_else(String::new, |it| it.0.clone())
        };
        let writes = self.player.history.writes_of(made.step);
        let own = Vec::from_iter(
            writes
                .iter()
                .filter(|it| it.author == made.agent)
                .map(place_of),
        );
        (self.transcript.written).insert(made.step, writes.iter().map(place_of).collect());
        self.write("the call's own writes".to_owned(), own.join(", "));
        let places = self.scripted.and_then(|it| it.written.get(&made.step));
        if let (Some(name), Some(places), Ok(_)) = (&made.call.writes_name, places, &made.result) {
            let records = places.iter().filter_map(|it| self.records.get(it));
            (self.player.history.names).bind(name, records.map(Write::value_of).collect());
        }
    }

    fn ending(&mut self, made: &FinishedCall) -> String {
        match &made.result {
            Ok(result) => self.neutral.value(result),
            // The frames of a trace have their places in the machine code.
            Err(CallError::Trap { .. }) => "a trap".to_owned(),
            Err(error) => self.neutral.text(
                error
                    .to_string()
                    .split("    at ")
                    .next()
                    .unwrap_or_default(),
            ),
        }
    }

    fn agree(&mut self) -> Checked {
        let has_agreed = self
            .player
            .deliver_all()
            .is_ok_and(|it| it.unjudged().is_empty());
        self.write("agreement".to_owned(), has_agreed.to_string());
        for agent in self.player.agents() {
            let mut refusals = Vec::new();
            for arrival in or_fail(agent.refusals())? {
                if let PeerValidation::Refused { reason, .. } = &arrival.verdict {
                    refusals.push(
                        self.neutral
                            .text(&format!("{}: {reason}", arrival.action_hash)),
                    );
                }
            }
            refusals.sort();
            for role in self.player.app.happ.roles() {
                let blocked = or_fail(agent.blocked_agents(role))?;
                refusals.extend(
                    blocked
                        .iter()
                        .map(|it| format!("{it} is blocked in {role}")),
                );
            }
            self.write(format!("{}'s refusals", agent.name()), refusals.join("; "));
        }
        Ok(())
    }

    /// Writes down each new record, whoever or whatever wrote it, and says whether there was any.
    fn read_chains(&mut self) -> Checked<bool> {
        or_fail(self.player.cast.settle())?;
        let mut fresh = Vec::new();
        for agent in self.player.agents() {
            let roles = self.player.app.happ.roles().into_iter().map(str::to_owned);
            for role in roles.chain(or_fail(agent.clones())?) {
                // A clone that is disabled has no chain to read.
                let Ok(chain) = agent.chain(&role) else {
                    continue;
                };
                let length = self
                    .lengths
                    .entry((agent.name().to_owned(), role.clone()))
                    .or_default();
                for record in chain.into_iter().skip(*length) {
                    let place = format!("{}'s #{length} in {role}", agent.name());
                    self.neutral
                        .label(record.action_address().get_raw_39(), place.clone());
                    // The order of a grant's functions is chance, and so is whether two grants are one entry.
                    let label = match record.action().entry_type() {
                        Some(EntryType::CapGrant) => "a grant".to_owned(),
                        _ => format!("the entry of {place}"),
                    };
                    if let Some(entry) = record.action().entry_hash() {
                        self.neutral.label(entry.get_raw_39(), label);
                    }
                    *length += 1;
                    fresh.push((place, record));
                }
            }
        }
        for (place, record) in &fresh {
            let packed = rmp_serde::to_vec_named(record).ok();
            let text = self
                .neutral
                .value(&packed.and_then(|it| unpack(&it)).unwrap_or(Value::Nil));
            self.write(place.clone(), text);
        }
        self.transcript.writes += fresh.len();
        let has_any = !fresh.is_empty();
        self.records.extend(fresh);
        Ok(has_any)
    }

    fn write(&mut self, subject: String, text: String) {
        self.transcript
            .lines
            .insert((self.player.history.step, subject), text);
    }
}
