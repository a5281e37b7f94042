//! Runs scheduled functions, and schedules them again as Holochain would.

use std::sync::Arc;
use std::time::Duration;

use holochain::prelude::{SCHEDULER_INTERVAL, Schedule, ScheduledFn, Timestamp};
use holochain_state::schedule::compute_schedule_params;

use super::codec::{decode, encode};
use super::request::{Answer, Request, Target};
use crate::CallError;
use crate::error::{During, Result, StageError};
use crate::plan::{LATEST_TIME, Wiring};
use crate::troupe::Troupe;

/// A function that runs each minute reaches it after a week.
const MOST_RUNS: usize = 10_080;

/// Moves a scripted network's clock, and runs each function at its time. Gives how many ran.
pub(crate) async fn advance_time(troupe: Arc<Troupe>, by: Duration) -> Result<usize> {
    troupe.require_scripted("moves the clock")?;
    let board = &troupe.board;
    let end = board.now().saturating_add(&by);
    if end > LATEST_TIME {
        return Err(StageError::Invalid(
            "the clock would pass the year 9000".to_owned(),
        ));
    }
    let reach = |time: Timestamp| board.move_clock((time.0 - board.now().0).max(0));
    for runs in 0..=MOST_RUNS {
        let due = board.state.lock().timetable.due_by(end);
        let next = due.into_iter().find_map(|it| {
            let agent = board.agent_with(it.cell.agent_pubkey())?;
            board
                .is_in(agent, it.cell.dna_hash())
                .then_some((agent, it))
        });
        let Some((agent, appointment)) = next else {
            reach(end);
            board.forget_late_writes();
            return Ok(runs);
        };
        reach(appointment.due);
        let site = board.site(agent, &appointment.zome, &appointment.function);
        let target = Target {
            agent,
            role: None,
            zome: appointment.zome,
            caller: None,
        };
        let mut request = Request::in_cell(
            troupe.clone(),
            target,
            appointment.function,
            appointment.cell,
        );
        request.is_by_the_clock = true;
        let next_round = board.now().saturating_add(&SCHEDULER_INTERVAL);
        board.state.lock().next_round = Some(next_round);
        let answer = request.run_scheduled().await;
        board.state.lock().next_round = None;
        match answer {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => board.note_failed_callback(site, error),
            Err(StageError::Revoked) => return Err(StageError::Revoked),
            Err(error) => board.note_failed_callback(site, CallError::from_stage(error)),
        }
    }
    Err(StageError::Invalid(format!(
        "scheduled functions ran past the limit of {MOST_RUNS} times in one move of the clock, \
         which stands at {}; move it by less",
        board.now()
    )))
}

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
        let began = self.troupe.board.now();
        let answer = self.call(encode(schedule)?).await?;
        let Ok(result) = &answer else {
            return Ok(answer);
        };
        let next: Option<Schedule> = decode(result)?;
        let times = compute_schedule_params(&next, began).during("schedule the function again")?;
        if let Some((next, (due, ..))) = next.zip(times) {
            let next_round = began.saturating_add(&SCHEDULER_INTERVAL);
            self.reschedule(&function, Some((next, due.max(next_round))))
                .await?;
        }
        Ok(answer)
    }

    async fn schedule_of(&self, function: &ScheduledFn) -> Result<Option<Option<Schedule>>> {
        if self.troupe.plan.wiring == Wiring::Scripted {
            return Ok(self
                .troupe
                .board
                .state
                .lock()
                .timetable
                .get(&self.cell, function));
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
    async fn reschedule(
        &self,
        function: &ScheduledFn,
        next: Option<(Schedule, Timestamp)>,
    ) -> Result<()> {
        if self.troupe.plan.wiring == Wiring::Scripted {
            let timetable = &mut self.troupe.board.state.lock().timetable;
            match next {
                Some((next, due)) => timetable.put(&self.cell, function, Some(next), due),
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
            Some((next, _)) => database.put_on_schedule(agent, function, &Some(next)).await,
            None => database.take_off_schedule(agent, function).await,
        }
    }
}
