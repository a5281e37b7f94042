//! Refuses a case whose `check` could never fail.

use dance_source::suggest;

use crate::checks;
use crate::runner::{PlannedCase, Purpose};
use crate::steps::StepKind;

impl PlannedCase {
    /// Why a case's `check` could never fail, if that is so.
    pub(crate) fn objection_to(&self, check: &str) -> Option<String> {
        let own = self.context.app.invariants.iter().map(|it| &*it.name);
        let own = own.chain(self.context.rules.iter().map(|it| &*it.0));
        let Some(kind) = checks::named(check) else {
            let agrees = self
                .script
                .has_step(|it| matches!(it, StepKind::AwaitAgreement(_)));
            if own.clone().any(|it| it == check) {
                return (!agrees)
                    .then(|| "an invariant is asked only at `await_agreement`".to_owned());
            }
            let nearest = suggest(check, own.chain(checks::words_of(|_| true)));
            let nearest = nearest.map(|it| format!("; did you mean `{it}`?"));
            return Some(format!(
                "`{check}` is no check, and no invariant of dance.yaml{}",
                nearest.unwrap_or_default()
            ));
        };
        if kind.compares_builds()
            && self.purpose != Purpose::Proof
            && self.script.has_step(StepKind::expects_something)
        {
            return Some(format!(
                "`{check}` takes what to expect from the other build, so the case's steps may expect nothing"
            ));
        }
        let lacking = kind.needs.lacking_in(&self.script)?;
        Some(format!("`{check}` cannot fail in a case without {lacking}"))
    }
}
