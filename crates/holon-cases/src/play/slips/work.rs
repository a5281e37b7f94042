//! Work that validation never sees: holons and values that reach no commit, or have no type.

use std::collections::BTreeMap;

use holons_model::CommitStatus;

use crate::model::{DraftId, Node, Phase};
use crate::planning::{Slip, SlipWarning};
use crate::play::advice::nearest_other;
use crate::play::allowed_members::closed_type;
use crate::play::player::Player;
use crate::steps::{DanceTestStep, ExpectedCommitCandidate, ExpectedDisposition, any_step};

impl Player<'_> {
    pub(super) fn watch_work_before(&mut self, step: &DanceTestStep) {
        if step.expected_error().is_some() {
            return;
        }
        if matches!(step, any_step!(Commit | LoadFiles | LoadHolonsInternal)) {
            self.warn_of_untyped();
        }
        if let DanceTestStep::Commit {
            expected_status: CommitStatus::Complete,
            candidates,
            ..
        } = step
        {
            self.warn_of_idle_commit(candidates);
            self.warn_of_near_misses();
        }
    }

    pub(super) fn watch_work_after(&mut self, step: &DanceTestStep) {
        let (model, is_refused) = (&self.holons.model, step.expected_error().is_some());
        let given = model.given(step).into_iter().filter_map(|it| match it {
            Node::Draft(draft) => Some(draft),
            Node::Version(_) => None,
        });
        let given = Vec::from_iter(given);
        let own = step.step_token().and_then(|it| model.draft_of(it.holon()));
        let work = &mut self.slip_state.work;
        match step {
            // The refusal is what these holons were made for.
            any_step!(editing) if is_refused => work.forget(&given),
            _ if is_refused => {}
            DanceTestStep::WithProperties { properties, .. } => {
                self.note_work(own, properties.keys().map(|it| it.as_str()));
            }
            any_step!(WithDescriptor) => self.note_work(own, ["DescribedBy"]),
            any_step!(NewHolon | RemoveProperties | AddRelatedHolons | RemoveRelatedHolons) => {
                self.note_work(own, []);
            }
            any_step!(StageHolon | StageNewFromClone | StageNewVersion) => {
                work.staged_at
                    .extend(own.map(|it| (it, self.slip_state.step)));
                match matches!(step, any_step!(StageHolon)) {
                    true => work.forget(&given),
                    false => self.note_reads(&given),
                }
                self.note_work(own, []);
            }
            any_step!(Commit) => work.unseen.retain(|draft, _| {
                let draft = &model.drafts[*draft];
                draft.tx != model.tx || draft.phase == Phase::Transient
            }),
            // It may have committed.
            any_step!(calling) if model.has_blind_spots => work.unseen.clear(),
            any_step!(calling | AbandonStagedChanges) => work.forget(&given),
            any_step!(checking | QueryRelationships) => self.note_reads(&given),
            any_step!(DeleteHolon) => work.deleted_in = Some(model.tx),
            any_step!(loading | networking | BeginTransaction | LookupSavedHolonByKey) => {}
        }
    }

    /// The position of the step that is playing, unless that is shared set-up.
    fn own_step(&self) -> Option<usize> {
        Some(self.slip_state.step).filter(|it| *it >= self.case.remarks.setup_end)
    }

    fn note_work<'n>(&mut self, draft: Option<DraftId>, set: impl IntoIterator<Item = &'n str>) {
        let Some(draft) = draft else { return };
        let step = self.own_step();
        let unseen = self.slip_state.work.unseen.entry(draft).or_default();
        unseen.step = unseen.step.or(step);
        let Some(step) = step else { return };
        for name in set {
            let Some(earlier) = unseen.values.insert(name.to_owned(), step) else {
                continue;
            };
            let (holon, later) = (self.holons.model.name(Node::Draft(draft)), step + 1);
            let warning = Slip::NoEffect.warning(
                format!("step {later} replaces this {name} of {holon:?} before anything sees it"),
                "commit or check the first value, or leave it out",
            );
            self.slip_state.slips.push((earlier, warning));
        }
    }

    fn note_reads(&mut self, drafts: &[DraftId]) {
        let step = self.own_step();
        for draft in drafts {
            if let Some(unseen) = self.slip_state.work.unseen.get_mut(draft) {
                unseen.step = unseen.step.or(step);
                unseen.values.clear();
            }
        }
    }

    /// The holons that a commit would now take, each with the position of its staging.
    fn live_entries(&self) -> Vec<(DraftId, usize)> {
        let model = &self.holons.model;
        let is_live = |it: &DraftId| model.drafts[*it].phase == Phase::Live;
        let placed = |it| Some((it, *self.slip_state.work.staged_at.get(&it)?));
        model.nursery().filter(is_live).filter_map(placed).collect()
    }

    fn warn_of_untyped(&mut self) {
        let model = &self.holons.model;
        for (draft, staged_at) in self.live_entries() {
            let (holon, source) = (Node::Draft(draft), model.drafts[draft].source);
            let was_told = source.is_some_and(|it| model.type_of(Node::Version(it)).is_none());
            if model.type_of(holon).is_none() && !was_told {
                let name = model.name(holon);
                let warning = Slip::Untyped.warning(
                    format!("{name:?} has no type, so its commit checks it against no schema"),
                    "give it a `type` (in Rust, `described_by`)",
                );
                self.slip_state.slips.push((staged_at, warning));
            }
        }
    }

    fn warn_of_near_misses(&mut self) {
        let entries = self.live_entries().into_iter();
        let slips = entries.filter_map(|(draft, at)| Some((at, self.near_miss(draft)?)));
        let slips = Vec::from_iter(slips);
        self.slip_state.slips.extend(slips);
    }

    /// An open type takes a misspelt name as an additional member, which nothing validates.
    fn near_miss(&self, id: DraftId) -> Option<SlipWarning> {
        let (model, holon) = (&self.holons.model, Node::Draft(id));
        let (draft, descriptor) = (&model.drafts[id], model.type_of(holon)?);
        let among = |list, opening, used: Vec<&str>| {
            closed_type(model, holon, opening).is_none().then_some(())?;
            let declared = Vec::from_iter(model.declared(descriptor, list).map(|it| it.0));
            used.iter().filter(|it| **it != "Key").find_map(|name| {
                let nearest = nearest_other(name, declared.iter().copied())?;
                let type_key = model.name(descriptor);
                let why = format!("{type_key} does not declare {name}, so nothing validates it");
                let warning =
                    || Slip::CannotFail.warning(why, format!("did you mean {nearest:?}?"));
                (!used.contains(&nearest)).then(warning)
            })
        };
        let properties = draft.properties.keys().map(|it| it.as_str()).collect();
        let links = draft.relationships.keys().map(|it| it.as_str()).collect();
        among(
            "InstanceProperties",
            "AllowsAdditionalProperties",
            properties,
        )
        .or_else(|| {
            among(
                "InstanceRelationships",
                "AllowsAdditionalRelationships",
                links,
            )
        })
    }

    fn warn_of_idle_commit(&mut self, candidates: &[ExpectedCommitCandidate]) {
        let model = &self.holons.model;
        let is_stated = |draft| {
            let mut stated = candidates.iter();
            stated.any(|it| model.draft_of(it.token.holon()) == Some(draft))
        };
        for (draft, staged_at) in self.live_entries() {
            if model.disposition(draft) == ExpectedDisposition::NoAction && !is_stated(draft) {
                let name = model.name(Node::Draft(draft));
                let warning = Slip::NoEffect.warning(
                    format!("this update of {name:?} is committed with no change"),
                    "edit the update, or say that the commit `saves` it with `NoAction`",
                );
                self.slip_state.slips.push((staged_at, warning));
            }
        }
        let is_idle = !model.has_blind_spots
            && model.nursery().next().is_none()
            && self.slip_state.work.deleted_in != Some(model.tx);
        self.warn(is_idle.then(|| {
            Slip::NoEffect.warning(
                "nothing is staged, so this commit validates and saves nothing",
                "stage a holon first; `begin` drops what was staged",
            )
        }));
    }

    /// One slip for each transaction that left staged work, and one for each that left transients.
    pub(super) fn unfinished_work(&self) -> Vec<(usize, SlipWarning)> {
        let model = &self.holons.model;
        let mut left: BTreeMap<(u32, bool), Vec<(usize, DraftId)>> = BTreeMap::new();
        for (&id, unseen) in &self.slip_state.work.unseen {
            let draft = &model.drafts[id];
            if let (Some(step), Phase::Live | Phase::Transient) = (unseen.step, draft.phase) {
                let group = (draft.tx, draft.phase == Phase::Transient);
                left.entry(group).or_default().push((step, id));
            }
        }
        let tell = |((tx, is_transient), drafts): ((u32, bool), Vec<(usize, DraftId)>)| {
            let (step, first) = *drafts.iter().min()?;
            let name = model.name(Node::Draft(first));
            let holons = match drafts.len() - 1 {
                0 => format!("{name:?}"),
                more => format!("{name:?} and {more} more"),
            };
            let (fate, help) = match (is_transient, tx == model.tx) {
                (true, _) => ("is never staged", "stage it with `stage_from`, and commit"),
                (false, true) => ("is never committed", "add a `commit`, or `abandon` it"),
                (false, false) => (
                    "is left behind in its transaction",
                    "`commit` or `abandon` it before the next `begin`",
                ),
            };
            let message = format!("the work on {holons} {fate}, so nothing validates it");
            Some((step, Slip::Uncommitted.warning(message, help)))
        };
        left.into_iter().filter_map(tell).collect()
    }
}
