//! Runs scheduled functions, and schedules them again as Holochain would.

use std::sync::Arc;
use std::time::Duration;

use holochain::prelude::{SCHEDULER_INTERVAL, Schedule, ScheduledFn, Timestamp};

use super::codec::{decode, encode};
use super::request::{Answer, Request, Target};
use crate::data::CallError;
use crate::error::{Result, StageError};
use crate::group::ConductorGroup;
use crate::internals::conductor::next_due;
use crate::plan::{LATEST_TIME, Topology};

/// A function that runs each minute reaches it after a week.
const MOST_RUNS: usize = 10_080;

/// Moves a scripted network's clock, and runs each function at its time. Gives how many ran.
pub(crate) async fn advance_time(group: Arc<ConductorGroup>, by: Duration) -> Result<usize> {
    group.require_scripted("moves the clock")?;
    let router = &group.router;
    let end = router.now().saturating_add(&by);
    if end > LATEST_TIME {
        return Err(StageError::Invalid(
            "the clock would pass the year 9000".to_owned(),
        ));
    }
    for runs in 0..=MOST_RUNS {
        let due = router.state.lock().scheduled.due_by(end);
        let next = due.into_iter().find_map(|it| {
            let agent = router.agent_with(it.cell.agent_pubkey())?;
            router
                .is_in(agent, it.cell.dna_hash())
                .then_some((agent, it))
        });
        let Some((agent, run)) = next else {
            router.skip_to(end);
            router.forget_late_writes();
            return Ok(runs);
        };
        router.skip_to(run.due);
        let site = router.site(agent, &run.zome, &run.function);
        let target = Target {
            agent,
            role: None,
            zome: run.zome,
            caller: None,
        };
        let mut request = Request::in_cell(group.clone(), target, run.function, run.cell);
        request.is_by_the_clock = true;
        let next_round = router.now().saturating_add(&SCHEDULER_INTERVAL);
        router.state.lock().next_round = Some(next_round);
        let answer = request.run_scheduled().await;
        router.state.lock().next_round = None;
        match answer {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => router.note_failed_callback(site, error),
            Err(StageError::Revoked) => return Err(StageError::Revoked),
            Err(error) => router.note_failed_callback(site, CallError::from_stage(error)),
        }
    }
    Err(StageError::Invalid(format!(
        "scheduled functions ran past the limit of {MOST_RUNS} times in one move of the clock, \
         which stands at {}; move it by less",
        router.now()
    )))
}

impl Request {
    pub async fn run_scheduled(&mut self) -> Result<Answer> {
        let (zome, name) = (self.target.zome.clone(), self.function.clone());
        let function = ScheduledFn::new(zome.into(), name.into());
        let Some(schedule) = self.schedule_of(&function).await? else {
            return Err(StageError::Invalid(format!(
                "{}::{} is not on the schedule of {}: nothing has scheduled it, or it has ended",
                self.target.zome, self.function, self.group.plan.agents[self.target.agent]
            )));
        };
        // First, so that the function or its `post_commit` can schedule it anew.
        self.reschedule(&function, None).await?;
        let began = self.group.router.now();
        let answer = self.call(encode(schedule)?).await?;
        let Ok(result) = &answer else {
            return Ok(answer);
        };
        let next: Option<Schedule> = decode(result)?;
        let due = next_due(&next, began)?;
        if let Some((next, due)) = next.zip(due) {
            let next_round = began.saturating_add(&SCHEDULER_INTERVAL);
            self.reschedule(&function, Some((next, due.max(next_round))))
                .await?;
        }
        Ok(answer)
    }

    async fn schedule_of(&self, function: &ScheduledFn) -> Result<Option<Option<Schedule>>> {
        if self.group.plan.topology == Topology::Scripted {
            let state = self.group.router.state.lock();
            return Ok(state.scheduled.get(&self.cell, function));
        }
        let node = self.group.node(self.target.agent);
        // A function is off the schedule while the clock runs it, and one that has just been
        // scheduled is admitted by the next round and run by the one after.
        for _ in 0..3 {
            node.finish_scheduler_round().await?;
        }
        let database = node.database(self.cell.dna_hash());
        database
            .schedule_of(self.cell.agent_pubkey(), function)
            .await
    }

    /// With no `next`, takes the function off the schedule.
    async fn reschedule(
        &self,
        function: &ScheduledFn,
        next: Option<(Schedule, Timestamp)>,
    ) -> Result<()> {
        if self.group.plan.topology == Topology::Scripted {
            let scheduled = &mut self.group.router.state.lock().scheduled;
            match next {
                Some((next, due)) => scheduled.put(&self.cell, function, Some(next), due),
                None => scheduled.remove(&self.cell, function),
            }
            return Ok(());
        }
        let node = self.group.node(self.target.agent);
        let database = node.database(self.cell.dna_hash());
        let agent = self.cell.agent_pubkey();
        match next {
            Some((next, _)) => database.put_on_schedule(agent, function, &Some(next)).await,
            None => database.take_off_schedule(agent, function).await,
        }
    }
}
