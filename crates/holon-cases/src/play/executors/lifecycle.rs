//! Steps that begin a transaction, and create, stage, find or delete a holon.

use dance_report::Failure;
use holons_client::{HolonAction, MapCommand, MapResult, TransactionAction};
use holons_core::{HolonReference, ReadableHolon};
use holons_model::{HolonError, HolonErrorKind, MapString, PropertyMap};

use crate::model::{Node, VersionId};
use crate::play::compare::{Member, figure};
use crate::play::player::Player;
use crate::play::{Checked, agree};
use crate::steps::{DanceTestStep, TestReference};

impl Player<'_> {
    pub(super) fn begin(&mut self, step: &DanceTestStep) -> Checked {
        let result = self.runtime.begin_transaction().map(drop);
        if self.settle(step, result)?.is_some() {
            self.holons.model.apply(step);
            self.last_commit = None;
        }
        agree(self.transaction_differences()?)
    }

    pub(super) fn new_holon(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        properties: &PropertyMap,
        key: Option<MapString>,
    ) -> Checked {
        let result = self.transact(TransactionAction::NewHolon { key });
        let Some(holon) = self.settle(step, result)? else {
            return Ok(());
        };
        let holon = holon.into_reference()?;
        for (name, value) in properties.clone() {
            self.act_on(&holon, HolonAction::WithPropertyValue { name, value })?;
        }
        self.adopt(step, token, holon)
    }

    /// Stages a holon from the step's subject, and gives it unless an expected error came.
    pub(super) fn stage(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        action: impl FnOnce(HolonReference) -> TransactionAction,
    ) -> Checked<Option<HolonReference>> {
        let (_, source) = self.subject(token)?;
        let result = self.transact(action(source));
        let Some(staged) = self.settle(step, result)? else {
            return Ok(None);
        };
        let staged = staged.into_reference()?;
        self.adopt(step, token, staged.clone())?;
        Ok(Some(staged))
    }

    /// Pairs the holon that the runtime made with the one that the model makes, and compares them.
    fn adopt(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        holon: HolonReference,
    ) -> Checked {
        if let Some(known) = self.holons.node(&holon.to_wire()) {
            let found = self.holons.label(&Member::Known(known));
            return Err(Failure::mismatch("result", "a new holon", found).into());
        }
        self.holons.model.apply(step);
        let Some(draft) = self.holons.model.draft_of(token.holon()) else {
            return Ok(());
        };
        self.holons.record_draft(draft, holon);
        agree(self.holons.draft_differences(draft)?)
    }

    pub(super) fn stage_new_version(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        stated: Option<(i64, Option<HolonErrorKind>)>,
    ) -> Checked {
        let (source, _) = self.subject(token)?;
        let key = self.holons.model.key(source).map(MapString::from);
        let (version_count, fetch_error) = stated.unwrap_or_else(|| {
            let (model, is_staged) = (&self.holons.model, step.expected_error().is_none());
            let is_namesake =
                |it: &_| key.is_some() && model.key(Node::Draft(*it)) == model.key(source);
            let others = model.nursery().filter(is_namesake).count() as i64;
            let fetch_error = (is_staged && others > 0).then_some(HolonErrorKind::DuplicateError);
            (others + i64::from(is_staged), fetch_error)
        });
        let update = self.stage(step, token, |current_version| {
            TransactionAction::StageNewVersion { current_version }
        })?;
        let (Some(key), Some(update)) = (key.clone(), update.clone()) else {
            let staged = self.runtime.context().staged_references();
            let namesakes = staged
                .iter()
                .filter(|it| key.is_some() && it.key().is_ok_and(|own| own == key));
            let count = namesakes.count() + usize::from(update.is_some());
            let mut differences =
                Vec::from_iter(figure("version count", version_count, count as i64));
            differences.extend(figure(
                "fetch by key",
                fetch_error.map_or("none", |it| it.as_str()),
                "none",
            ));
            return agree(differences);
        };
        let all = self
            .transact(TransactionAction::GetStagedHolonsByBaseKey { key: key.clone() })?
            .into_references()?;
        let mut differences =
            Vec::from_iter(figure("version count", version_count, all.len() as i64));
        let fetched = |result| name_fetched(result, &update);
        let by_key = fetched(self.transact(TransactionAction::GetStagedHolonByBaseKey { key }));
        differences.extend(figure(
            "fetch by key",
            fetch_error.map_or("the update", |it| it.as_str()),
            by_key,
        ));
        let key = update.versioned_key()?;
        let by_versioned_key =
            fetched(self.transact(TransactionAction::GetStagedHolonByVersionedKey { key }));
        differences.extend(figure(
            "fetch by versioned key",
            "the update",
            by_versioned_key,
        ));
        agree(differences)
    }

    pub(super) fn delete(&mut self, step: &DanceTestStep, token: &TestReference) -> Checked {
        let (node, holon) = self.subject(token)?;
        let target = self.holons.model.link_target(node);
        let result = self.transact(TransactionAction::DeleteHolon { holon });
        if self.settle(step, result)?.is_none() {
            return Ok(());
        }
        let Some(version) = target else {
            return Err(Failure::new(
                "the runtime deleted a holon that is not saved, or is already deleted",
            )
            .into());
        };
        let ended = self.holons.model.deletion(version).ended;
        self.holons.model.apply(step);
        let mut differences = Vec::new();
        for version in ended.iter().flat_map(|it| self.holons.model.lineage(*it)) {
            let difference = figure("state", "gone", self.presence(version)?);
            differences
                .extend(difference.map(|it| it.of(self.holons.model.name(Node::Version(version)))));
        }
        agree(differences)
    }

    /// Whether a client can read the version.
    pub(super) fn presence(&self, version: VersionId) -> Checked<&'static str> {
        match self
            .runtime
            .reader()
            .smart_reference(self.holons.id(version)?.clone())
            .saved_holon()
        {
            Ok(_) => Ok("readable"),
            Err(HolonError::HolonNotFound(_)) => Ok("gone"),
            Err(other) => Err(other.into()),
        }
    }

    pub(super) fn look_up(
        &mut self,
        step: &DanceTestStep,
        token: &TestReference,
        key: &MapString,
    ) -> Checked {
        // A lookup only reads, so it works between transactions, unless their end is the point.
        let context = match step.expected_error() {
            Some(HolonErrorKind::TransactionAlreadyCommitted) => self.runtime.context().clone(),
            _ => self.runtime.reader(),
        };
        let action = TransactionAction::GetSavedHolonByKey { key: key.clone() };
        let result = self
            .runtime
            .runtime()
            .execute_command(MapCommand::transaction(&context, action));
        let Some(found) = self.settle(step, result)? else {
            return Ok(());
        };
        self.recognise(key.as_str(), &found.into_reference()?)?;
        self.holons.model.apply(step);
        self.holons
            .head(token.holon())
            .map(drop)
            .map_err(Into::into)
    }

    /// Checks that `found` is the one live head with `key`, and gives that version.
    pub(super) fn recognise(&mut self, key: &str, found: &HolonReference) -> Checked<VersionId> {
        let heads = self.holons.model.heads_with_key(key);
        let member = self.holons.member(found);
        match (heads.as_slice(), found, &member) {
            ([only], _, Member::Known(node)) if *node == Node::Version(*only) => Ok(*only),
            ([], HolonReference::Smart(saved), Member::Stranger(_))
                if self.holons.model.has_blind_spots && found.key()? == Some(key.into()) =>
            {
                let version = self.holons.model.look_up(key);
                self.holons
                    .record_version(version, saved.local_id().clone());
                Ok(version)
            }
            _ => {
                let heads: Vec<Member> = heads
                    .into_iter()
                    .map(|it| Member::Known(Node::Version(it)))
                    .collect();
                let failure = Failure::mismatch(
                    "live heads",
                    self.holons.list(&heads),
                    self.holons.list(&[member]),
                );
                Err(failure
                    .saying(&format!(
                        "the lookup of {key:?} did not find its one live head"
                    ))
                    .into())
            }
        }
    }
}

/// What a fetch of `update` gave, in the words of a difference.
fn name_fetched(result: Result<MapResult, HolonError>, update: &HolonReference) -> &'static str {
    match result.and_then(MapResult::into_reference) {
        Ok(holon) if holon == *update => "the update",
        Ok(_) => "another holon",
        Err(error) => error.kind().as_str(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planning::init_fixture_context;

    #[test]
    fn a_fetch_that_gives_a_namesake_is_not_the_update() {
        let context = init_fixture_context();
        let holon =
            || HolonReference::from(context.mutation().new_holon(Some("A".into())).unwrap());
        let (update, namesake) = (holon(), holon());
        let name =
            |found: &HolonReference| name_fetched(Ok(MapResult::Reference(found.clone())), &update);
        assert_eq!(
            [name(&update), name(&namesake)],
            ["the update", "another holon"]
        );
    }
}
