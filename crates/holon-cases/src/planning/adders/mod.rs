//! The adders: each appends one step, with its caller's place, and tells the ledger.

/// Builds a step with the fields that all steps share.
macro_rules! step {
    ($variant:ident { $($fields:tt)* }, $error:expr, $description:expr, $($default:tt)+) => {
        $crate::steps::DanceTestStep::$variant {
            expected_error: $error,
            description: Option::unwrap_or_else($description, || format!($($default)+)),
            origin: dance_source::Origin::caller(),
            $($fields)*
        }
    };
}

/// Records a step that acts on the holon of `$token`, and gives the step's own token.
macro_rules! act_on {
    ($case:ident, $ledger:ident, $token:ident, $outcome:expr, $error:ident, $description:ident,
     $variant:ident { $($field:ident),* }, |$name:ident| $default:expr) => {{
        $case.prepare($ledger)?;
        let token = $ledger.mint($ledger.holon_of(&$token)?, $outcome, $error.is_some())?;
        let ($name, step_token) = ($ledger.name_of(&$token), token.clone());
        let step = step!($variant { step_token, $($field),* }, $error, $description, "{}", $default);
        $case.record($ledger, step);
        Ok(token)
    }};
}

mod checks;
mod edits;
mod lifecycle;
mod network;
mod transactions;

use holons_model::HolonError;
pub(crate) use transactions::refuse_staged_members;

use super::{DancesTestCase, FixtureHolons};
use crate::steps::DanceTestStep;

impl DancesTestCase {
    /// Makes sure that the case takes steps, and that its ledger has seen all of them.
    fn prepare(&mut self, ledger: &mut FixtureHolons) -> Result<(), HolonError> {
        self.ensure_open()?;
        self.adopt(ledger)?;
        ledger.catch_up(&self.steps);
        Ok(())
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
