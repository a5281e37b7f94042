//! The concise form: a recorder of statements, over the same ledger as the adders.

mod calls;
mod commit;
mod expectation;
mod holon;
mod load;
mod network;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

pub use calls::{PlannedCall, PlannedDance};
pub use commit::PlannedCommit;
use dance_source::Origin;
pub use expectation::{Expectation, PlannedQuery};
pub use holon::{HolonArg, PlannedHolon};
use holons_core::TransactionContext;
use holons_model::{HolonError, HolonErrorKind};
pub use load::PlannedLoad;

use crate::planning::{DancesTestCase, Slip, init_fixture_context};
use crate::script::{Action, Ref, Script, Statement, Var};

/// The case that a fixture is planning. Each call adds a statement, which keeps its line.
///
/// ```
/// # use holon_cases as dance_test;
/// use dance_test::prelude::*;
///
/// let case = Dance::plan("a deleted holon is gone", |d| {
///     let notes = d.stage("Notes").with("Title", "Notes");
///     d.commit();
///     d.begin();
///     d.delete(&notes);
///     d.delete(&notes).fails_with(HolonErrorKind::HolonNotFound);
/// });
/// play_dance_test_case(case, &Bootstrap::in_memory()).assert_passed();
/// ```
#[derive(Clone)]
pub struct Dance(Rc<Recorder>);

#[derive(Default)]
struct Recorder {
    script: RefCell<Script>,
    /// The first thing that went wrong, so that fixtures need no `?`.
    mistake: OnceCell<HolonError>,
    context: OnceCell<Arc<TransactionContext>>,
}

/// A statement that has been added.
#[derive(Clone)]
pub struct PlannedStep {
    dance: Dance,
    id: Var,
}

impl PlannedStep {
    /// The runtime must refuse the statement with this kind of error, and change nothing.
    pub fn fails_with(&self, kind: HolonErrorKind) {
        self.edit(|statement| statement.fails_with = Some(kind));
    }

    fn edit(&self, edit: impl FnOnce(&mut Statement)) {
        if let Some(statement) = self.dance.0.script.borrow_mut().statements.get_mut(self.id) {
            edit(statement);
        }
    }
}

impl Dance {
    /// Plans a case. Nothing runs until it is played.
    #[track_caller]
    pub fn plan(
        name: impl Into<String>,
        fixture: impl FnOnce(&Dance),
    ) -> Result<DancesTestCase, HolonError> {
        let script = Script {
            name: name.into(),
            origin: Origin::caller(),
            ..Script::default()
        };
        let dance = Dance(Rc::new(Recorder {
            script: RefCell::new(script),
            ..Recorder::default()
        }));
        fixture(&dance);
        if Rc::strong_count(&dance.0) > 1 {
            dance.note_mistake(
                "a handle outlives this plan, so what is said through it would be lost",
            );
        }
        match dance.0.mistake.get() {
            Some(mistake) => Err(mistake.clone()),
            None => Ok(dance.0.script.take().compile(&dance.fixture_context())?),
        }
    }

    /// Says what the case shows, for reports.
    pub fn describe(&self, description: impl Into<String>) {
        self.0.script.borrow_mut().description = description.into();
    }

    /// The case is reported as skipped, for this reason, and not played.
    pub fn skip(&self, reason: impl Into<String>) {
        self.0.script.borrow_mut().skip_reason = Some(reason.into());
    }

    /// The steps get this long in all.
    pub fn deadline(&self, deadline: Duration) {
        self.0.script.borrow_mut().deadline = Some(deadline);
    }

    /// On the memory lane the case is `NeedsConductor`, whatever its steps.
    pub fn require_conductor(&self) {
        self.0.script.borrow_mut().needs_conductor = true;
    }

    /// The case does this on purpose, so it gets no warning of that kind.
    pub fn allow(&self, slip: Slip) {
        self.0.script.borrow_mut().remarks.allowed.insert(slip);
    }

    /// Where to build a load set by hand.
    pub fn fixture_context(&self) -> Arc<TransactionContext> {
        self.0.context.get_or_init(init_fixture_context).clone()
    }

    /// Opens a new transaction. What the last one left staged is not carried over.
    #[track_caller]
    pub fn begin(&self) {
        self.add(Action::Begin);
    }

    /// Gives up a staged holon.
    #[track_caller]
    pub fn abandon(&self, holon: impl Into<HolonArg>) -> PlannedStep {
        self.add(Action::Abandon(self.name(holon)))
    }

    /// Deletes a saved holon's lineage, at once.
    #[track_caller]
    pub fn delete(&self, holon: impl Into<HolonArg>) -> PlannedStep {
        self.add(Action::Delete(self.name(holon)))
    }

    #[track_caller]
    fn add(&self, action: Action) -> PlannedStep {
        let id = self.0.script.borrow_mut().push(Origin::caller(), action);
        PlannedStep {
            dance: self.clone(),
            id,
        }
    }

    #[track_caller]
    fn name(&self, holon: impl Into<HolonArg>) -> Ref {
        match holon.into().0 {
            holon::Arg::Key(key) => Ref::Key(key),
            holon::Arg::Holon(holon) => Ref::Holon(self.variable(&holon)),
        }
    }

    #[track_caller]
    fn names(&self, holons: impl IntoIterator<Item = impl Into<HolonArg>>) -> Vec<Ref> {
        let mut names = Vec::new();
        for holon in holons {
            names.push(self.name(holon));
        }
        names
    }

    #[track_caller]
    fn variable(&self, holon: &PlannedHolon) -> Var {
        if !Rc::ptr_eq(&self.0, &holon.last.dance.0) {
            self.note_mistake("this holon belongs to another case");
        }
        holon.variable
    }

    #[track_caller]
    fn note_mistake(&self, why: impl std::fmt::Display) {
        let place = Origin::caller();
        self.0
            .mistake
            .get_or_init(|| HolonError::InvalidParameter(format!("{place}: {why}")));
    }
}
