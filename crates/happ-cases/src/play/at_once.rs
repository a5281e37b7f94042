//! Calls that have begun, and wait for their commit.

use dance_engine::player::Checked;
use dance_source::Origin;

use super::player::{Player, or_fail};
use super::unfinished::Begun;
use crate::call::Call;
use crate::value::pack;

impl Player {
    /// Whether the next call has begun already, so that only its end is left.
    pub(crate) fn has_a_begun_call(&self) -> bool {
        !self.begun.is_empty()
    }

    /// Runs each function against the chains as they are now. The steps that follow end the calls, in order.
    pub(crate) fn begin_calls<'a>(
        &mut self,
        calls: impl Iterator<Item = (&'a Call, &'a Origin)>,
    ) -> Checked {
        let aim = |(call, origin): (&'a Call, &Origin)| {
            let at_its_line = |mut failure: Box<dance_report::Failure>| {
                failure.origin.get_or_insert_with(|| origin.clone());
                failure
            };
            self.aim(call)
                .map(|aimed| (call, aimed))
                .map_err(at_its_line)
        };
        // Each `init` first, since that commits.
        let all = calls.map(aim).collect::<Checked<Vec<_>>>()?;
        self.collect_incidents(None)?;
        self.collect_trace();
        for ((call, aimed), step) in all.into_iter().zip(self.history.step + 1..) {
            or_fail(self.cast.take_cost())?;
            let begin = || aimed.handle.begin_raw(&call.function, pack(&aimed.input));
            let begun = Begun {
                call: aimed.failed_init.is_none().then(begin),
                cost: or_fail(self.cast.take_cost())?,
                trace: or_fail(self.cast.take_trace())?,
                incidents: or_fail(self.cast.take_incidents())?,
                aimed,
            };
            self.begun.push_back(begun);
            self.collect_signals_of(&call.function, step, 1)?;
        }
        Ok(())
    }
}
