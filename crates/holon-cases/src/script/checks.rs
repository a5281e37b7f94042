//! Plans the statements that say what must be: checks, calls and commits.

use std::collections::BTreeMap;

use holons_model::{HolonError, HolonErrorKind, MapInteger, QueryExpression};

use super::compile::{Compiler, mistake};
use super::{Action, CommitPlan, Var, any_action};
use crate::steps::{
    ExpectedCommitCandidate, ExpectedDisposition, ExpectedPersistedGraph, ExpectedRejectedHolon,
};

impl Compiler {
    pub(super) fn check(
        &mut self,
        action: &Action,
        error: Option<HolonErrorKind>,
    ) -> Result<(), HolonError> {
        match action {
            Action::ExpectCount(count) => self
                .case
                .add_ensure_database_count_step(MapInteger(*count), None),
            Action::ExpectSaved => self.case.add_match(true),
            Action::Print => self.case.add_database_print_step(),
            Action::Expect(holon, claim) => {
                let claim = claim.try_map(|other| self.subject(other))?;
                let expected = ExpectedPersistedGraph::default().claim(self.subject(holon)?, claim);
                self.case
                    .add_verify_persisted_graph_step(&self.ledger, expected, None)
            }
            Action::ExpectType(descriptor, expected) => {
                let descriptor = self.subject(descriptor)?;
                self.case.add_verify_descriptor_step(
                    &self.ledger,
                    descriptor,
                    expected.clone(),
                    None,
                )
            }
            Action::Query(source, name, members) => {
                let (source, query) = (self.token(source)?, QueryExpression::new(name.clone()));
                match members {
                    None => self.case.add_query_relationships_step(
                        &mut self.ledger,
                        source,
                        query,
                        error,
                        None,
                    ),
                    Some(members) => {
                        let members = members
                            .iter()
                            .map(|it| self.subject(it))
                            .collect::<Result<_, _>>()?;
                        self.case.add_verify_query_step(
                            &mut self.ledger,
                            source,
                            query,
                            members,
                            None,
                        )
                    }
                }
            }
            Action::Call {
                zome,
                function,
                input,
                expected,
            } => self.case.add_call_zome_step(
                zome,
                function,
                self.payload(input)?,
                self.result(expected)?,
                None,
            ),
            Action::Dance(request, expected) => {
                self.case
                    .add_dance_step(request.clone(), self.result(expected)?, error, None)
            }
            Action::Custom {
                name,
                payload,
                holons,
            } => {
                let tokens = self.all(holons)?;
                self.case.add_custom_step(name, payload, tokens, None)
            }
            any_action!(making | editing | loading | networking | Begin | Commit | Delete) => {
                Err(mistake("the statement is of no known kind"))
            }
        }
    }

    pub(super) fn commit(
        &mut self,
        plan: &CommitPlan,
        error: Option<HolonErrorKind>,
    ) -> Result<(), HolonError> {
        let status = plan
            .status()
            .ok_or_else(|| mistake("a commit is rejected or incomplete, not both"))?;
        if error.is_some() && status != holons_model::CommitStatus::Complete {
            return Err(mistake("a commit that is expected to fail has no status"));
        }
        let mut candidates = Vec::new();
        for (holon, disposition) in &plan.saves {
            candidates.push(ExpectedCommitCandidate::new(
                self.variable(*holon)?,
                *disposition,
            ));
        }
        for (holon, kind) in &plan.cannot_save {
            let candidate =
                ExpectedCommitCandidate::new(self.variable(*holon)?, ExpectedDisposition::NotSaved);
            candidates.push(candidate.with_expected_new_errors([*kind]));
        }
        for (holon, kind) in &plan.cannot_link {
            let token = self.variable(*holon)?;
            if let Some(stated) = candidates.iter_mut().find(|it| it.token == token) {
                stated.new_errors.push(*kind);
            } else {
                candidates.push(ExpectedCommitCandidate {
                    token,
                    disposition: None,
                    new_errors: vec![*kind],
                });
            }
        }
        self.case.add_commit_step_with_dispositions(
            &mut self.ledger,
            status,
            candidates,
            Vec::new(),
            error,
            None,
        )?;
        if plan.rejects.is_empty() {
            return Ok(());
        }
        let mut findings: BTreeMap<Var, Vec<_>> = BTreeMap::new();
        for (holon, finding) in &plan.rejects {
            findings.entry(*holon).or_default().push(finding.clone());
        }
        let rejected = findings
            .into_iter()
            .map(|(holon, findings)| {
                Ok(ExpectedRejectedHolon::new(self.variable(holon)?, findings))
            })
            .collect::<Result<_, HolonError>>()?;
        self.case.add_verify_commit_rejection_step(
            rejected,
            MapInteger(plan.rejects.len() as i64),
            None,
        )
    }
}
