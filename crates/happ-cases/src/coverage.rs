//! Adds up what cases reached of a hApp.

use std::collections::BTreeMap;

use dance_report::stored::costs::{Costs, FunctionCost};
use dance_report::stored::happ_coverage::{
    Coverage, FunctionCoverage, RefusalSeen, TypeCoverage, Writes,
};

use sweet_stage::Cost;

use crate::app::{App, TypeId, Zome};
use crate::play::{History, WriteKind};

/// Of one function. A reason may hold any text, so without a limit there is no end to them.
const REASONS_KEPT: usize = 12;
const OTHER_REASONS: &str = "(other reasons)";

/// What the calls and writes of some cases come to.
#[derive(Default)]
pub struct CoverageCounter {
    /// By role, zome and function: the calls, and those that succeeded.
    calls: BTreeMap<[String; 3], (u64, u64)>,
    /// By the same: the most of each measure in one call.
    costs: BTreeMap<[String; 3], Cost>,
    writes: BTreeMap<TypeId, Writes>,
    /// By function, and then by who refused and why.
    refusals: BTreeMap<String, BTreeMap<(&'static str, String), u64>>,
}

impl CoverageCounter {
    /// Takes the history's calls and refusals out of it, and counts its writes from the place `first`.
    pub fn absorb(&mut self, history: &mut History, first: usize) {
        for (function, reason) in std::mem::take(&mut history.refused_writes) {
            self.refused(&function, "peer", &reason, 1);
        }
        for call in history.calls.drain(..).filter(|it| !it.is_of_another_build) {
            let key = [&call.role, &call.zome, &call.function].map(String::clone);
            let (most, cost) = (self.costs.entry(key.clone()).or_default(), call.cost);
            most.instructions = most.instructions.max(cost.instructions);
            most.host_calls = most.host_calls.max(cost.host_calls);
            most.reads = most.reads.max(cost.reads);
            most.writes = most.writes.max(cost.writes);
            let counts = self.calls.entry(key).or_default();
            *counts = (counts.0 + 1, counts.1 + u64::from(call.refusal.is_none()));
            if let Some(refusal) = &call.refusal {
                let by = if refusal.is_by_validation {
                    "validation"
                } else {
                    "function"
                };
                self.refused(&call.function, by, &refusal.reason, 1);
            }
        }
        let counted = std::mem::replace(
            &mut history.callback_writes_counted,
            history.callback_writes.len(),
        );
        for write in history
            .writes
            .iter()
            .skip(first)
            .chain(&history.callback_writes[counted..])
        {
            let Some(subject) = write.content.subject.as_ref().filter(|_| !write.is_forged) else {
                continue;
            };
            let counts = self.writes.entry(subject.clone()).or_default();
            let is_own = (history.original_of(write)).is_none_or(|it| it.author == write.author);
            *match (write.content.kind, is_own) {
                (WriteKind::Create | WriteKind::CreateLink, _) => &mut counts.created,
                (WriteKind::Update, true) => &mut counts.updated_by_author,
                (WriteKind::Update, false) => &mut counts.updated_by_another,
                (WriteKind::Delete | WriteKind::DeleteLink, true) => &mut counts.deleted_by_author,
                (WriteKind::Delete | WriteKind::DeleteLink, false) => {
                    &mut counts.deleted_by_another
                }
                (WriteKind::OpenChain | WriteKind::CloseChain | WriteKind::Genesis, _) => continue,
            } += 1;
        }
    }

    /// Takes in what another has counted, but for its costs.
    pub fn add(&mut self, more: Self) {
        for (key, (calls, succeeded)) in more.calls {
            let counts = self.calls.entry(key).or_default();
            *counts = (counts.0 + calls, counts.1 + succeeded);
        }
        for (subject, more) in more.writes {
            let counts = self.writes.entry(subject).or_default();
            counts.created += more.created;
            counts.updated_by_author += more.updated_by_author;
            counts.updated_by_another += more.updated_by_another;
            counts.deleted_by_author += more.deleted_by_author;
            counts.deleted_by_another += more.deleted_by_another;
        }
        for (function, reasons) in more.refusals {
            (reasons.iter())
                .for_each(|((by, reason), count)| self.refused(&function, by, reason, *count));
        }
    }

    /// How many calls there were.
    pub fn calls(&self) -> u64 {
        self.calls.values().map(|it| it.0).sum()
    }

    fn refused(&mut self, function: &str, by: &'static str, reason: &str, count: u64) {
        let reasons = self.refusals.entry(function.to_owned()).or_default();
        let mut key = (by, reason.to_owned());
        if reasons.len() >= REASONS_KEPT && !reasons.contains_key(&key) {
            key.1 = OTHER_REASONS.to_owned();
        }
        *reasons.entry(key).or_default() += count;
    }

    pub(crate) fn costs(&self, app: &App) -> Costs {
        let functions = app.catalog.offered().filter_map(|(zome, name)| {
            let key = [&*zome.role, &zome.code.name, name].map(str::to_owned);
            let (most, calls) = (self.costs.get(&key)?, self.calls.get(&key)?.0);
            let (title, [role, zome, name]) = (app.catalog.title(zome, name), key);
            let Cost {
                instructions,
                host_calls,
                reads,
                writes,
                ..
            } = *most;
            Some(FunctionCost {
                role,
                zome,
                name,
                title,
                calls,
                instructions,
                host_calls,
                reads,
                writes,
            })
        });
        Costs {
            functions: functions.collect(),
        }
    }

    /// As reports have it.
    pub fn coverage(&self, app: &App) -> Coverage {
        let functions = Vec::from_iter(app.catalog.offered().map(|(zome, name)| {
            let key = [&*zome.role, &zome.code.name, name].map(str::to_owned);
            let (calls, succeeded) = self.calls.get(&key).copied().unwrap_or_default();
            let (title, [role, zome, name]) = (app.catalog.title(zome, name), key);
            FunctionCoverage {
                role,
                zome,
                name,
                title,
                calls,
                succeeded,
            }
        }));
        let ids = app.types();
        let row = |(id, zome): &(TypeId, &Zome)| TypeCoverage {
            role: id.role.clone(),
            zome: zome.code.name.clone(),
            is_link: id.is_link,
            name: app.type_name(id),
            title: app.unique_type_title(id),
            writes: self.writes.get(id).copied().unwrap_or_default(),
        };
        let types = Vec::from_iter(ids.iter().map(row));
        let refusals = self.refusals.iter().flat_map(|(function, reasons)| {
            reasons.iter().map(|((by, reason), count)| RefusalSeen {
                function: function.clone(),
                by: (*by).to_owned(),
                reason: reason.clone(),
                count: *count,
            })
        });
        let never = |count: fn(&FunctionCoverage) -> u64| {
            let unreached = functions.iter().filter(|it| count(it) == 0);
            unreached.map(|it| it.title.clone()).collect()
        };
        let uncreated = types.iter().filter(|it| it.writes.created == 0);
        Coverage {
            never_called: never(|it| it.calls),
            never_succeeded: never(|it| it.succeeded),
            never_created: uncreated.map(|it| it.title.clone()).collect(),
            refusals: refusals.collect(),
            lines: app.probes.as_ref().and_then(|it| it.lines()),
            without_lines: app.probes.as_ref().and_then(|it| it.without_lines.clone()),
            functions,
            types,
        }
    }
}
