//! Runs a scheduled function now, and schedules it again as Holochain would.

use holochain::prelude::{Schedule, ScheduledFn, Timestamp};
use holochain_state::schedule::compute_schedule_params;

use super::codec::{decode, encode};
use super::request::{Answer, Request};
use crate::error::{During, Result, StageError};
use crate::plan::Wiring;

impl Request {
    pub async fn run_scheduled(&mut self) -> Result<Answer> {
        let (zome, name) = (self.target.zome.clone(), self.function.clone());
        let function = ScheduledFn::new(zome.into(), name.into());
        let Some(schedule) = self.schedule_of(&function).await? else {
            return Err(StageError::Invalid(format!(
                "{}::{} is not on the schedule of {}: nothing has scheduled it, or it has ended",
                self.target.zome, self.function, self.troupe.plan.agents[self.target.agent]
            )));
        };
        // First, so that the function or its `post_commit` can schedule it anew.
        self.reschedule(&function, None).await?;
        let answer = self.call(encode(schedule)?).await?;
        let Ok(result) = &answer else {
            return Ok(answer);
        };
        let next: Option<Schedule> = decode(result)?;
        let times = compute_schedule_params(&next, Timestamp::now());
        if times.during("schedule the function again")?.is_some() && next.is_some() {
            self.reschedule(&function, next).await?;
        }
        Ok(answer)
    }

    async fn schedule_of(&self, function: &ScheduledFn) -> Result<Option<Option<Schedule>>> {
        if self.troupe.plan.wiring == Wiring::Scripted {
            return Ok(self.troupe.board.timetable.lock().get(&self.cell, function));
        }
        let node = self.troupe.node(self.target.agent);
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
    async fn reschedule(&self, function: &ScheduledFn, next: Option<Schedule>) -> Result<()> {
        if self.troupe.plan.wiring == Wiring::Scripted {
            let mut timetable = self.troupe.board.timetable.lock();
            match next {
                Some(_) => timetable.put(&self.cell, function, next),
                None => timetable.remove(&self.cell, function),
            }
            return Ok(());
        }
        let node = self.troupe.node(self.target.agent);
        let (database, agent) = (
            node.database(self.cell.dna_hash()),
            self.cell.agent_pubkey(),
        );
        match next {
            Some(_) => database.put_on_schedule(agent, function, &next).await,
            None => database.take_off_schedule(agent, function).await,
        }
    }
}
