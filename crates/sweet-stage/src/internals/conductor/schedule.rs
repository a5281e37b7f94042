//! Changes and copies a conductor's schedule under its running scheduler.
//!
//! Holochain takes a function off the schedule to run it, and puts it back afterwards, so a copy
//! made in between would lose it. While the schedule is paused, whatever is put on it is due in the
//! far future.
//!
//! Each round of the scheduler reads what is due, and then deletes the ephemeral functions that are
//! due. One that arrives in between is deleted and never run. So under our guard it arrives expired,
//! which no round reads, and the delete that finds it makes it live instead, for the next round.

use std::time::Duration;

use holochain::prelude::{AgentPubKey, Schedule, ScheduledFn, Timestamp};
use holochain_state::schedule::{compute_schedule_params, serialize_maybe_schedule};
use sqlx::{AssertSqlSafe, Sqlite, SqliteExecutor, Transaction};

use super::database::Database;
use super::node::Node;
use crate::error::{During, Result, StageError};
use crate::internals::process::runtime::eventually;

/// 146,000 years, in microseconds.
const DELAY: i64 = 1 << 62;
/// The `end_at` of an ephemeral function that no round has met yet.
const ARRIVING: i64 = 1;
const ROUND_LIMIT: Duration = Duration::from_secs(120);
const ACTION: &str = "pause the scheduled functions";

/// The functions that leave the schedule while they run, each with its times.
type Pending = Vec<(Vec<u8>, String, String, i64, i64)>;

async fn pending(database: impl SqliteExecutor<'_>) -> Result<Pending> {
    let query = sqlx::query_as(
        "SELECT author, zome_name, scheduled_fn, start_at, end_at FROM ScheduledFunction
         WHERE ephemeral ORDER BY 1, 2, 3",
    );
    query.fetch_all(database).await.during(ACTION)
}

/// Keeps every other writer out of a database, until it is dropped.
pub(crate) struct Frozen {
    pub pending: Pending,
    _lock: Transaction<'static, Sqlite>,
}

/// When a function that has returned `schedule` at `now` is due, unless it has no time left.
pub(crate) fn next_due(schedule: &Option<Schedule>, now: Timestamp) -> Result<Option<Timestamp>> {
    let times = compute_schedule_params(schedule, now).during("schedule the function again")?;
    Ok(times.map(|(due, ..)| due))
}

/// A zome's `schedule` writes a function with no schedule, which is MessagePack's nil. If that one
/// is there already it stays as it is, or frequent calls would keep it arriving for ever.
fn guard() -> String {
    let set_end = |row: &str, end: i64| {
        format!(
            "UPDATE ScheduledFunction SET end_at = {end} WHERE (author, zome_name, scheduled_fn)
                 = ({row}.author, {row}.zome_name, {row}.scheduled_fn)"
        )
    };
    let hide = set_end("NEW", ARRIVING);
    let admit = set_end("OLD", Timestamp::max().as_micros());
    format!(
        "CREATE TRIGGER IF NOT EXISTS guard_insert AFTER INSERT ON ScheduledFunction
             WHEN NEW.maybe_schedule = x'c0' BEGIN {hide}; END;
         CREATE TRIGGER IF NOT EXISTS guard_update AFTER UPDATE OF maybe_schedule ON ScheduledFunction
             WHEN NEW.maybe_schedule = x'c0' BEGIN {hide}; END;
         CREATE TRIGGER IF NOT EXISTS guard_repeat BEFORE UPDATE OF maybe_schedule ON ScheduledFunction
             WHEN NEW.maybe_schedule = x'c0' AND OLD.maybe_schedule = x'c0'
             BEGIN SELECT RAISE(IGNORE); END;
         CREATE TRIGGER IF NOT EXISTS guard_delete BEFORE DELETE ON ScheduledFunction
             WHEN OLD.end_at = {ARRIVING} BEGIN {admit}; SELECT RAISE(IGNORE); END;"
    )
}

impl Database {
    pub async fn pending(&self) -> Result<Pending> {
        pending(&self.0).await
    }

    pub async fn freeze(&self) -> Result<Frozen> {
        let lock = self.0.begin_with("BEGIN IMMEDIATE").await;
        let mut lock = lock.during("pause the conductor's writes")?;
        Ok(Frozen {
            pending: pending(&mut *lock).await?,
            _lock: lock,
        })
    }

    pub async fn has_scheduled_functions(&self) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM ScheduledFunction)");
        query.fetch_one(&self.0).await.during("read the schedule")
    }

    /// What `function` would be given at its next run, if it is on the schedule.
    pub async fn schedule_of(
        &self,
        agent: &AgentPubKey,
        function: &ScheduledFn,
    ) -> Result<Option<Option<Schedule>>> {
        const ACTION: &str = "read the schedule";
        let query = sqlx::query_scalar(
            "SELECT maybe_schedule FROM ScheduledFunction
             WHERE (author, zome_name, scheduled_fn) = (?, ?, ?)",
        )
        .bind(agent.get_raw_36())
        .bind(function.zome_name().to_string())
        .bind(function.fn_name().to_string());
        let found: Option<Vec<u8>> = query.fetch_optional(&self.0).await.during(ACTION)?;
        let decoded = found.map(|bytes| rmp_serde::from_slice(&bytes));
        decoded.transpose().during(ACTION)
    }

    /// From now on, and in every copy, the scheduler loses no function that a zome schedules.
    pub async fn guard_schedule(&self) -> Result<()> {
        let guarded = sqlx::raw_sql(AssertSqlSafe(guard())).execute(&self.0).await;
        guarded.map(drop).during("guard the schedule")
    }

    /// If `schedule` has no time left, nothing changes.
    pub async fn put_on_schedule(
        &self,
        agent: &AgentPubKey,
        function: &ScheduledFn,
        schedule: &Option<Schedule>,
    ) -> Result<()> {
        const ACTION: &str = "schedule the function";
        let times = compute_schedule_params(schedule, Timestamp::now()).during(ACTION)?;
        let Some((start, end, is_ephemeral)) = times else {
            return Ok(());
        };
        self.guard_schedule().await?;
        let query = sqlx::query(
            "INSERT INTO ScheduledFunction VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT
             DO UPDATE SET (maybe_schedule, start_at, end_at, ephemeral) = (?4, ?5, ?6, ?7)",
        )
        .bind(agent.get_raw_36())
        .bind(function.zome_name().to_string())
        .bind(function.fn_name().to_string())
        .bind(serialize_maybe_schedule(schedule).during(ACTION)?)
        .bind(start.as_micros())
        .bind(if is_ephemeral { ARRIVING } else { end.0 })
        .bind(is_ephemeral);
        query.execute(&self.0).await.map(drop).during(ACTION)
    }

    pub async fn take_off_schedule(
        &self,
        agent: &AgentPubKey,
        function: &ScheduledFn,
    ) -> Result<()> {
        // The first delete only admits a function that is still arriving.
        for _ in 0..2 {
            let query = sqlx::query(
                "DELETE FROM ScheduledFunction WHERE (author, zome_name, scheduled_fn) = (?, ?, ?)",
            )
            .bind(agent.get_raw_36())
            .bind(function.zome_name().to_string())
            .bind(function.fn_name().to_string());
            let deleted = query.execute(&self.0).await;
            deleted.during("take the function off the schedule")?;
        }
        Ok(())
    }

    /// From now on each function runs at most once more.
    pub async fn pause_schedule(&self) -> Result<()> {
        let trigger = |name: &str, event: &str| {
            format!(
                "CREATE TRIGGER paused_{name} AFTER {event} ON ScheduledFunction
                 WHEN NEW.start_at < {DELAY} AND NEW.end_at > 0 BEGIN
                     UPDATE ScheduledFunction SET start_at = start_at + {DELAY}
                     WHERE (author, zome_name, scheduled_fn)
                         = (NEW.author, NEW.zome_name, NEW.scheduled_fn);
                 END;"
            )
        };
        let script = trigger("insert", "INSERT") + &trigger("update", "UPDATE OF start_at");
        let paused = sqlx::raw_sql(AssertSqlSafe(script)).execute(&self.0).await;
        paused.map(drop).during(ACTION)
    }

    pub async fn resume_schedule(&self) -> Result<()> {
        let script = format!(
            "DROP TRIGGER IF EXISTS paused_insert;
             DROP TRIGGER IF EXISTS paused_update;
             {guard}
             UPDATE ScheduledFunction
             SET start_at = start_at - {DELAY}, end_at = iif(ephemeral, {ARRIVING}, end_at)
             WHERE start_at >= {DELAY};",
            guard = guard(),
        );
        let resumed = sqlx::raw_sql(AssertSqlSafe(script)).execute(&self.0).await;
        resumed.map(drop).during("resume the scheduled functions")
    }
}

impl Node {
    /// Waits until every scheduled function that runs now has returned and been scheduled again.
    ///
    /// The scheduler works in rounds, one after another, and each round clears what is due. So a
    /// mark that is due now, but expired and never run, goes when the next round begins.
    pub async fn finish_scheduler_round(&self) -> Result<()> {
        let Some(cell) = self.conductor.running_cell_ids().into_iter().next() else {
            return Ok(());
        };
        let database = self.database(cell.dna_hash());
        let mark = sqlx::query("INSERT INTO ScheduledFunction VALUES (?, '', '', x'', ?, 0, 1)")
            .bind(cell.agent_pubkey().get_raw_36())
            .bind(self.now().as_micros());
        mark.execute(&database.0).await.during(ACTION)?;
        let is_cleared = || async {
            let marks = sqlx::query("SELECT 1 FROM ScheduledFunction WHERE end_at = 0");
            matches!(marks.fetch_optional(&database.0).await, Ok(None))
        };
        if eventually(ROUND_LIMIT, is_cleared).await {
            return Ok(());
        }
        let reason = format!("one has not returned in {ROUND_LIMIT:?}");
        Err(StageError::conductor(ACTION, reason))
    }
}

#[cfg(test)]
mod tests;
