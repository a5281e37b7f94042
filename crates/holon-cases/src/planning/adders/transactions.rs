//! Adders that begin, commit and load.

use std::collections::HashSet;

use holons_core::TransientReference;
use holons_model::{
    ContentSet, HolonError, HolonErrorKind, HolonReferenceWire, MapInteger, TransientHolon,
};

use super::{joined, refuse};
use crate::planning::ledger::Outcome;
use crate::planning::{DancesTestCase, FixtureHolons};
use crate::steps::{
    ExpectedCommitCandidate, ExpectedCommitStatus, ExpectedDisposition, ExpectedLoad,
    ExpectedLoadStatus, ExpectedRetryParticipant, TestHolonState,
};

impl DancesTestCase {
    /// Opens a transaction and makes it the active one. What the last one staged is left behind.
    #[track_caller]
    pub fn add_begin_transaction_step(
        &mut self,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.append(step!(
            BeginTransaction {},
            expected_error,
            description,
            "begin a transaction"
        ))
    }

    /// Commits the active transaction. The runner works out what must become of each holon.
    #[track_caller]
    pub fn add_commit_step(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        expected_status: ExpectedCommitStatus,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.add_commit_step_with_dispositions(
            fixture_holons,
            expected_status,
            Vec::new(),
            Vec::new(),
            expected_error,
            description,
        )
    }

    /// Commits the active transaction, and states what must become of some or all of its holons.
    #[track_caller]
    pub fn add_commit_step_with_dispositions(
        &mut self,
        fixture_holons: &mut FixtureHolons,
        expected_status: ExpectedCommitStatus,
        candidates: Vec<ExpectedCommitCandidate>,
        retry_participants: Vec<ExpectedRetryParticipant>,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.prepare(fixture_holons)?;
        let writes = expected_error.is_none() && expected_status != ExpectedCommitStatus::Rejected;
        let stated = candidates
            .iter()
            .map(|it| &it.token)
            .chain(retry_participants.iter().map(|it| &it.token));
        let mut seen = HashSet::new();
        for token in stated {
            if !writes {
                return refuse("a commit that is rejected or fails gives no holon a disposition");
            }
            if !seen.insert(fixture_holons.holon_of(token)?) {
                return refuse(&format!(
                    "the commit names {} twice",
                    fixture_holons.name_of(token)
                ));
            }
        }
        let unsaved: HashSet<usize> = candidates
            .iter()
            .filter(|it| it.disposition == Some(ExpectedDisposition::NotSaved))
            .map(|it| it.token.holon())
            .collect();
        let saved = if writes {
            fixture_holons.model.holons_to_save()
        } else {
            Vec::new()
        };
        let saved_tokens = saved
            .into_iter()
            .filter(|holon| !unsaved.contains(holon))
            .map(|holon| fixture_holons.mint(holon, Outcome::Becomes(TestHolonState::Saved), false))
            .collect::<Result<_, _>>()?;
        let step = step!(
            Commit {
                expected_status,
                saved_tokens,
                candidates,
                retry_participants
            },
            expected_error,
            description,
            "commit"
        );
        self.record(fixture_holons, step);
        Ok(())
    }

    /// On a provisioned space, verifies Core and writes nothing. On a bare one, loads the bundled
    /// Core, which ends the transaction as any complete load does.
    #[track_caller]
    pub fn add_load_core_schema_step(
        &mut self,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        self.append(step!(
            LoadCoreSchema {},
            None,
            description,
            "load Core Schema"
        ))
    }

    /// Loads import files, which [`read_import_files`](crate::prelude::read_import_files) reads.
    #[track_caller]
    pub fn add_load_files_step(
        &mut self,
        content_set: ContentSet,
        expected: ExpectedLoad,
        expected_error: Option<HolonErrorKind>,
        description: Option<String>,
    ) -> Result<(), HolonError> {
        if expected_error.is_some() && expected != ExpectedLoad::default() {
            return refuse("a load that is expected to fail has no response to compare");
        }
        self.append(step!(
            LoadFiles {
                content_set,
                expected
            },
            expected_error,
            description,
            "load {}",
            joined(
                content_set
                    .files_to_load
                    .iter()
                    .map(|file| { file.filename.rsplit(['/', '\\']).next().unwrap_or_default() })
            )
        ))
    }

    /// Loads a load set that the fixture built from transient holons, and checks every figure.
    #[track_caller]
    #[expect(
        clippy::too_many_arguments,
        reason = "MAP's fixtures call it with these"
    )]
    pub fn add_load_holons_internal_step(
        &mut self,
        set: TransientReference,
        expect_staged: MapInteger,
        expect_committed: MapInteger,
        expect_links_created: MapInteger,
        expect_errors: MapInteger,
        expect_total_bundles: MapInteger,
        expect_total_loader_holons: MapInteger,
        expect_status: ExpectedLoadStatus,
    ) -> Result<(), HolonError> {
        refuse_staged_members(&set.snapshot()?)?;
        self.load_sets.push(set.clone());
        self.append(step!(
            LoadHolonsInternal {
                set_id: set.temporary_id().clone(),
                expect_staged,
                expect_committed,
                expect_links_created,
                expect_errors,
                expect_total_bundles,
                expect_total_loader_holons,
                expect_status
            },
            None,
            None,
            "load a hand-built set"
        ))
    }
}

/// Holons staged in the fixture context never reach the execution phase.
pub(crate) fn refuse_staged_members(holon: &TransientHolon) -> Result<(), HolonError> {
    let is_staged =
        |member: &HolonReferenceWire| matches!(member, HolonReferenceWire::Staged { .. });
    match holon
        .relationships
        .iter()
        .find(|(_, members)| members.iter().any(is_staged))
    {
        None => Ok(()),
        Some((name, _)) => Err(HolonError::InvalidHolonReference(format!(
            "a member of {name} was staged in the fixture context, and such holons are not carried \
             into the case; stage it with a step"
        ))),
    }
}
