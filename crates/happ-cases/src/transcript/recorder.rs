//! Plays the steps of a case, and writes down all that a user could notice of each.

use std::collections::BTreeMap;

use dance_engine::player::Checked;
use sweet_stage::holochain::prelude::AnyLinkableHash;
use sweet_stage::{CallError, Cost, IncidentKind, PeerValidation};

use super::lenient::{Played, Side, play_leniently};
use super::neutral::Neutral;
use crate::play::{Player, SeenIncident, Write};
use crate::steps::Step;
use crate::value::{Names, Value, pack};

/// One play of a case.
pub(crate) struct Transcript {
    /// One for each step that is no upgrade. It is `None` if there is nothing to compare.
    pub steps: Vec<Option<StepRecord>>,
    /// The places among those of the calls that no client could make, with their functions.
    pub unfit: Vec<(usize, String)>,
    /// What the hashes in its values are called.
    pub names: Names,
}

/// What came of one step. Its values are neutral.
pub(crate) struct StepRecord {
    /// From 1, with the upgrades.
    pub number: usize,
    /// The one that was called. For a step that calls none, it is `validate`.
    pub function: String,
    /// That function, or what the step does if it is no call.
    pub subject: String,
    /// None unless a call was made.
    pub input: Option<Value>,
    pub cost: Cost,
    /// An agent has upgraded before it.
    pub follows_an_upgrade: bool,
    parts: BTreeMap<Part, Value>,
}

/// The things that are compared of a step, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    /// Why the step failed, or null.
    Refusal,
    Result,
    Writes,
    /// By agent.
    Signals,
    /// What went wrong in the functions that it set off, by function.
    Faults,
    /// By the function that wrote.
    RefusedByPeers,
    /// By callback.
    CallbackWrites,
}

struct Recorder {
    player: Player,
    neutral: Neutral,
    /// Link types go by name only if both builds have names for them.
    has_link_names: bool,
    /// How many of the history's writes, and of its callbacks', have been written down.
    written: [usize; 2],
}

impl StepRecord {
    pub fn part(&self, part: Part) -> &Value {
        self.parts.get(&part).unwrap_or(&Value::Nil)
    }

    pub fn has_succeeded(&self) -> bool {
        self.part(Part::Refusal).is_nil()
    }
}

impl Transcript {
    pub fn of(player: Player, steps: &[Step], side: Side, has_link_names: bool) -> Checked<Self> {
        let mut recorder = Recorder {
            player,
            neutral: Neutral::default(),
            has_link_names,
            written: [0; 2],
        };
        let (mut records, mut unfit) = (Vec::new(), Vec::new());
        for step in steps {
            let played = play_leniently(&mut recorder.player, step, side)?;
            if let (Played::Unfit, Some(step)) = (&played, step.kind.as_call()) {
                unfit.push((records.len(), step.call.function.clone()));
            }
            if !step.kind.is_an_upgrade() {
                records.push(recorder.record(step, played, records.len())?);
            }
        }
        let names = recorder.neutral.names(&recorder.player.history.names);
        Ok(Self {
            steps: records,
            unfit,
            names,
        })
    }
}

impl Recorder {
    fn record(&mut self, step: &Step, played: Played, place: usize) -> Checked<Option<StepRecord>> {
        let (made, failure) = match played {
            Played::Nothing | Played::Unfit => return Ok(None),
            Played::Call(made) => (Some(made), None),
            Played::Other(failure) => (None, failure),
        };
        let mut parts = self.effects(place)?;
        let (neutral, history) = (&mut self.neutral, &mut self.player.history);
        let failure = failure.or_else(|| match made.as_ref()?.result.as_ref().err()? {
            // The frames of a trace have their places in the machine code.
            CallError::Trap { .. } => Some("the zome trapped".to_owned()),
            error => Some(made.as_ref()?.describe(error)),
        });
        parts.extend(failure.map(|it| (Part::Refusal, neutral.reason(&it))));
        let result = made.as_ref().and_then(|it| it.result.as_ref().ok());
        parts.extend(result.map(|it| (Part::Result, neutral.value(it))));
        let called = step.kind.as_call().map(|it| it.call.function.clone());
        let scheduled = history.calls.drain(..).next_back().map(|it| it.function);
        Ok(Some(StepRecord {
            number: history.step,
            subject: called
                .clone()
                .unwrap_or_else(|| format!("the step \"{}\"", step.kind.describe())),
            function: called
                .or(scheduled)
                .unwrap_or_else(|| "validate".to_owned()),
            input: made.as_ref().map(|it| neutral.value(&it.input)),
            cost: made.map(|it| it.cost).unwrap_or_default(),
            follows_an_upgrade: !self.player.upgraded.is_empty(),
            parts,
        }))
    }

    /// All but what the step itself gave.
    fn effects(&mut self, place: usize) -> Checked<BTreeMap<Part, Value>> {
        let (signals, history) = (self.player.take_signals()?, &self.player.history);
        let own = history.writes[self.written[0]..].to_vec();
        let of_callbacks = history.callback_writes[self.written[1]..].to_vec();
        self.written = [history.writes.len(), history.callback_writes.len()];
        let of_callbacks = self.writes(&of_callbacks, place);
        let own = self
            .writes(&own, place)
            .into_iter()
            .map(|it| it.1)
            .collect();
        let (player, neutral) = (&self.player, &mut self.neutral);
        let signals = signals
            .iter()
            .flat_map(|(agent, all)| all.iter().map(move |it| (agent, it)));
        let signals = grouped(signals.map(|(agent, it)| (agent.clone(), neutral.value(it))));
        let faults = (player.effects.incidents.iter())
            .filter_map(|it| Some((it.function.clone(), neutral.reason(&fault(it)?))));
        let faults = grouped(faults);
        let refusals = player.effects.refusals.iter().filter_map(|arrival| {
            let PeerValidation::Refused { reason, .. } = &arrival.verdict else {
                return None;
            };
            let write = player
                .history
                .write(&arrival.action_hash)
                .filter(|it| !it.is_forged);
            let text = format!(
                "{} refuses a write of {}: {reason}",
                arrival.agent, arrival.author
            );
            Some((
                write.map_or("validate", |it| &it.function).to_owned(),
                neutral.reason(&text),
            ))
        });
        let mut refusals = Vec::from_iter(refusals);
        refusals.sort_by_key(|it| it.1.to_string());
        Ok(BTreeMap::from([
            (Part::Writes, own),
            (Part::Signals, signals),
            (Part::Faults, faults),
            (Part::RefusedByPeers, grouped(refusals.into_iter())),
            (Part::CallbackWrites, grouped(of_callbacks.into_iter())),
        ]))
    }

    /// Each with its function. They are sorted by kind, since the order between kinds shows to nobody.
    fn writes(&mut self, writes: &[Write], place: usize) -> Vec<(String, Value)> {
        let mut all: Vec<(String, String, Value)> = Vec::new();
        for write in writes {
            let action = match write
                .content
                .subject
                .as_ref()
                .filter(|it| it.is_link && !self.has_link_names)
            {
                Some(id) => format!("{} #{}", write.content.kind.word(), id.index),
                None => self.player.kind_and_type(write),
            };
            let kind = format!("{} {} {action}", write.function, write.author);
            let description = format!(
                "{place} {kind} {}",
                all.iter().filter(|it| it.0 == kind).count()
            );
            self.neutral
                .describe(write.hash.get_raw_39(), description.as_bytes());
            let value = self.content(write, action, &description);
            all.push((kind, write.function.clone(), value));
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.into_iter().map(|it| (it.1, it.2)).collect()
    }

    fn content(&mut self, write: &Write, action: String, description: &str) -> Value {
        let (content, neutral) = (&write.content, &mut self.neutral);
        if let Some((hash, entry)) = &content.entry {
            // An entry's hash differs between networks only if the entry has an action's hash.
            match neutral.value(entry) {
                Value::Nil => {
                    neutral.describe(hash.get_raw_39(), format!("entry {description}").as_bytes())
                }
                other if other != *entry => neutral.describe(hash.get_raw_39(), &pack(&other)),
                _ => {}
            }
        }
        let hash = |it: &AnyLinkableHash| Value::from(it.get_raw_39());
        let fields = [
            ("action", Some(action.into())),
            ("by", Some((*write.author).into())),
            (
                "of",
                write.original.as_ref().map(|it| it.get_raw_39().into()),
            ),
            ("entry", content.grant.as_ref().or(write.entry()).cloned()),
            ("base", content.from.as_ref().map(|it| hash(&it.0))),
            ("target", content.target.as_ref().map(hash)),
            ("tag", content.from.as_ref().map(|it| (*it.1).into())),
        ];
        let fields = fields
            .into_iter()
            .filter_map(|(name, it)| Some((name.into(), it?)));
        neutral.value(&Value::Map(fields.collect()))
    }
}

fn grouped(items: impl Iterator<Item = (String, Value)>) -> Value {
    let mut groups: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    items.for_each(|(name, it)| groups.entry(name).or_default().push(it));
    Value::Map(
        groups
            .into_iter()
            .map(|(name, all)| (name.into(), all.into()))
            .collect(),
    )
}

/// None for what the step's own ending tells.
fn fault(seen: &SeenIncident) -> Option<String> {
    let what = match &seen.kind {
        _ if seen.is_direct => return None,
        IncidentKind::BadInput | IncidentKind::CallbackFailed(CallError::BadInput { .. }) => {
            "cannot decode what it is sent".to_owned()
        }
        IncidentKind::NotFound
        | IncidentKind::CallbackFailed(CallError::UnknownFunction { .. }) => {
            "does not exist".to_owned()
        }
        IncidentKind::Panicked(_)
        | IncidentKind::OutOfInstructions(_)
        | IncidentKind::OutOfMemory(_)
        | IncidentKind::TooDeep(_)
        | IncidentKind::CallbackFailed(CallError::Trap { .. }) => "traps".to_owned(),
        IncidentKind::CallbackFailed(error) => format!("fails: {error}"),
        IncidentKind::RacesWith(other) => format!("races with {other}"),
        IncidentKind::LoggedError(_) => return None,
    };
    Some(format!("{} {what}", seen.site()))
}
