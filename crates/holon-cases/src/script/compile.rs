//! Turns a script into a case, through the adders.

use std::collections::HashMap;

use holons_model::{BaseValue, HolonError, HolonErrorKind, MapInteger, MapString, PropertyMap};

use super::{Action, Ref, Script, Statement, Var, any_action};
use crate::planning::{DancesTestCase, FixtureHolons};
use crate::steps::{ExpectedResult, Payload, PersistedSubject, TestReference};

/// Plans one statement at a time.
#[derive(Clone)]
pub struct Compiler {
    /// The case so far.
    pub case: DancesTestCase,
    /// Its ledger.
    pub ledger: FixtureHolons,
    /// The token of each holon that a statement has made.
    pub tokens: HashMap<Var, TestReference>,
    /// Keys looked up since the space last changed.
    lookups: HashMap<String, TestReference>,
}

pub(super) fn mistake(why: impl Into<String>) -> HolonError {
    HolonError::InvalidParameter(why.into())
}

impl Compiler {
    /// Starts on a case with the script's name and settings, and none of its statements.
    pub fn new(script: &Script) -> Self {
        let ledger = FixtureHolons::default();
        let mut case = DancesTestCase::new(&script.name, &script.description);
        case.origin = Some(script.origin.clone());
        case.skip_reason = script.skip_reason.clone();
        case.deadline = script.deadline;
        case.needs_conductor = script.needs_conductor;
        case.ledger = ledger.id;
        Self {
            case,
            ledger,
            tokens: HashMap::new(),
            lookups: HashMap::new(),
        }
    }

    /// Appends the steps of one statement, each with the statement's place.
    pub fn add(&mut self, statement: &Statement) -> Result<(), HolonError> {
        let first = self.case.steps.len();
        let made = self.plan(&statement.action, statement.fails_with)?;
        if let Some(token) = made.filter(|_| statement.fails_with.is_none()) {
            self.tokens.insert(statement.id, token);
        }
        if let Action::Call { .. } | Action::Dance(..) | Action::Custom { .. } = statement.action {
            self.lookups.clear();
        }
        let steps = &mut self.case.steps[first..];
        if statement.fails_with.is_some()
            && steps.iter().all(|step| step.expected_error().is_none())
        {
            return Err(mistake("this kind of statement cannot be expected to fail"));
        }
        steps
            .iter_mut()
            .for_each(|step| step.set_origin(statement.origin.clone()));
        Ok(())
    }

    /// Plans an action, and gives the holon that it makes, if any.
    fn plan(
        &mut self,
        action: &Action,
        error: Option<HolonErrorKind>,
    ) -> Result<Option<TestReference>, HolonError> {
        let made = match action {
            Action::Transient(key) | Action::Stage(key) => {
                let key = key.clone().map(MapString);
                let transient = self.case.add_transient(
                    &mut self.ledger,
                    PropertyMap::new(),
                    key,
                    error,
                    None,
                )?;
                if error.is_some() || matches!(action, Action::Transient(_)) {
                    return Ok(Some(transient));
                }
                self.case
                    .add_stage_holon_step(&mut self.ledger, transient, None, None)
            }
            Action::StageFrom(source) => {
                let source = self.token(source)?;
                self.case
                    .add_stage_holon_step(&mut self.ledger, source, error, None)
            }
            Action::CloneAs(original, key) => {
                let original = self.token(original)?;
                self.case.add_stage_new_from_clone_step(
                    &mut self.ledger,
                    original,
                    key.as_str().into(),
                    error,
                    None,
                )
            }
            Action::Update(original) => {
                let original = self.token(original)?;
                self.case
                    .add_update(&mut self.ledger, original, error, None, None)
            }
            Action::Lookup(key) => {
                self.case
                    .add_lookup(&mut self.ledger, key.as_str().into(), error, None)
            }
            any_action!(
                editing | loading | checking | calling | networking | Begin | Commit | Delete
            ) => return self.act(action, error).map(|()| None),
        };
        made.map(Some)
    }

    fn act(&mut self, action: &Action, error: Option<HolonErrorKind>) -> Result<(), HolonError> {
        if let Some(planned) = self.agent_step(action) {
            self.lookups.clear();
            return planned;
        }
        if matches!(
            action,
            Action::Commit(_) | Action::Load(..) | Action::LoadSet(..) | Action::Delete(_)
        ) {
            self.lookups.clear();
        }
        match action {
            Action::With(holon, name, value) => {
                let (holon, properties) =
                    (self.token(holon)?, [(name.clone(), value.clone())].into());
                self.case
                    .add_with_properties_step(&mut self.ledger, holon, properties, error, None)
                    .map(drop)
            }
            Action::Without(holon, name) => {
                let ignored = BaseValue::StringValue(MapString::default());
                let (holon, properties) = (self.token(holon)?, [(name.clone(), ignored)].into());
                self.case
                    .add_remove_properties_step(&mut self.ledger, holon, properties, error, None)
                    .map(drop)
            }
            Action::Relate(holon, name, targets) => {
                let (holon, targets) = (self.token(holon)?, self.all(targets)?);
                self.case
                    .add_add_related_holons_step(
                        &mut self.ledger,
                        holon,
                        name.clone(),
                        targets,
                        error,
                        None,
                    )
                    .map(drop)
            }
            Action::Unrelate(holon, name, targets) => {
                let (holon, targets) = (self.token(holon)?, self.all(targets)?);
                self.case
                    .add_remove_related_holons_step(
                        &mut self.ledger,
                        holon,
                        name.clone(),
                        targets,
                        error,
                        None,
                    )
                    .map(drop)
            }
            Action::DescribedBy(holon, descriptor) => {
                let (holon, descriptor) = (self.token(holon)?, self.token(descriptor)?);
                self.case
                    .add_with_descriptor_step(
                        &mut self.ledger,
                        holon,
                        descriptor,
                        PropertyMap::new(),
                        error,
                        None,
                    )
                    .map(drop)
            }
            Action::Abandon(holon) => {
                let holon = self.token(holon)?;
                self.case
                    .add_abandon_staged_changes_step(&mut self.ledger, holon, error, None)
                    .map(drop)
            }
            Action::Delete(holon) => {
                let holon = self.token(holon)?;
                self.lookups.clear();
                self.case
                    .add_delete_holon_step(&mut self.ledger, holon, error, None)
            }
            Action::Begin => self.case.add_begin_transaction_step(error, None),
            Action::Commit(plan) => self.commit(plan, error),
            Action::Load(files, expected) => {
                self.case
                    .add_load_files_step(files.clone(), expected.clone(), error, None)
            }
            Action::LoadSet(set, figures, status) => {
                let [staged, committed, links, errors, bundles, records] = figures.map(MapInteger);
                self.case.add_load_holons_internal_step(
                    set.clone(),
                    staged,
                    committed,
                    links,
                    errors,
                    bundles,
                    records,
                    *status,
                )
            }
            Action::LoadCore => self.case.add_load_core_schema_step(None),
            any_action!(making | checking | calling | networking) => self.check(action, error),
        }
    }

    pub(super) fn variable(&self, holon: Var) -> Result<TestReference, HolonError> {
        let token = self.tokens.get(&holon).cloned();
        token.ok_or_else(|| mistake("the statement that makes this holon is expected to fail, so there is no such holon"))
    }

    /// The holon's token; a key gets a lookup step first.
    pub(super) fn token(&mut self, holon: &Ref) -> Result<TestReference, HolonError> {
        match holon {
            Ref::Holon(holon) => self.variable(*holon),
            Ref::Key(key) => {
                if let Some(token) = self.lookups.get(key) {
                    return Ok(token.clone());
                }
                let token =
                    self.case
                        .add_lookup(&mut self.ledger, key.as_str().into(), None, None)?;
                self.lookups.insert(key.clone(), token.clone());
                Ok(token)
            }
        }
    }

    pub(super) fn all(&mut self, holons: &[Ref]) -> Result<Vec<TestReference>, HolonError> {
        holons.iter().map(|holon| self.token(holon)).collect()
    }

    pub(super) fn subject(&self, holon: &Ref) -> Result<PersistedSubject, HolonError> {
        match holon {
            Ref::Holon(holon) => self.variable(*holon).map(PersistedSubject::Token),
            Ref::Key(key) => Ok(PersistedSubject::Key(key.clone())),
        }
    }

    pub(super) fn payload(&self, payload: &Payload) -> Result<Payload, HolonError> {
        payload.renumbered(|holon| Ok(self.variable(holon)?.holon()))
    }

    pub(super) fn result(&self, expected: &ExpectedResult) -> Result<ExpectedResult, HolonError> {
        match expected {
            ExpectedResult::Returns(value) => self.payload(value).map(ExpectedResult::Returns),
            other => Ok(other.clone()),
        }
    }
}
