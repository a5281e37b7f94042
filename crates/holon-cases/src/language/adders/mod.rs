//! The adders: each appends one step, with its caller's place, and tells the ledger.

/// Builds a step with the fields that all steps share.
macro_rules! step {
    ($variant:ident { $($fields:tt)* }, $error:expr, $description:expr, $($default:tt)+) => {
        $crate::language::DanceTestStep::$variant {
            expected_error: $error,
            description: Option::unwrap_or_else($description, || format!($($default)+)),
            origin: dance_source::Origin::caller(),
            $($fields)*
        }
    };
}

mod checks;
mod edits;
mod lifecycle;
mod network;
mod transactions;

use holons_model::HolonError;
pub(crate) use transactions::refuse_staged_members;

use super::ledger::Outcome;
use super::{DanceTestStep, DancesTestCase, FixtureHolons, TestReference};

impl DancesTestCase {
    /// Makes sure that the case takes steps, and that its ledger has seen all of them.
    fn prepare(&mut self, ledger: &mut FixtureHolons) -> Result<(), HolonError> {
        self.ensure_open()?;
        self.adopt(ledger)?;
        ledger.catch_up(&self.steps);
        Ok(())
    }

    /// Mints the token of a step that acts on `token`'s holon, and gives that holon's name.
    fn act_on(
        &mut self,
        ledger: &mut FixtureHolons,
        token: &TestReference,
        outcome: Outcome,
        fails: bool,
    ) -> Result<(TestReference, String), HolonError> {
        self.prepare(ledger)?;
        let holon = ledger.holon_of(token)?;
        Ok((ledger.mint(holon, outcome, fails)?, ledger.name_of(token)))
    }

    fn record(&mut self, ledger: &mut FixtureHolons, step: DanceTestStep) {
        self.steps.push(step);
        ledger.catch_up(&self.steps);
    }

    /// Appends a step whose adder is not given the ledger.
    fn append(&mut self, step: DanceTestStep) -> Result<(), HolonError> {
        self.ensure_open()?;
        if let Some(token) = step
            .tokens()
            .into_iter()
            .find(|token| token.ledger != self.ledger)
        {
            return Err(HolonError::InvalidParameter(format!(
                "{token} belongs to another case"
            )));
        }
        self.steps.push(step);
        Ok(())
    }
}

fn refuse<T>(reason: &str) -> Result<T, HolonError> {
    Err(HolonError::InvalidParameter(reason.to_owned()))
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
