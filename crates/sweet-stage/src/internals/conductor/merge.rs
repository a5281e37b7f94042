//! Copies what one agent has written into another's database, as if it had arrived and been
//! accepted. The tables are those of the releases in `release.rs`.

use sqlx::AssertSqlSafe;

use super::database::Database;
use crate::error::{During, Result};

/// Each table that peers share, with a condition on its rows. Private entries have a table of their
/// own, and their ops never leave their author.
const SHARED: [(&str, &str); 7] = [
    ("Action", "true"),
    ("Entry", "true"),
    (
        "ChainOp",
        "op_type != 2 OR action_hash IN (SELECT hash FROM Action WHERE private_entry = 0)",
    ),
    ("Link", "true"),
    ("DeletedLink", "true"),
    ("UpdatedRecord", "true"),
    ("DeletedRecord", "true"),
];
const ROWS_PER_STATEMENT: usize = 200;

/// The public part of a database, as statements that insert it.
pub(crate) struct PublicRows(Vec<String>);

impl Database {
    pub async fn public_rows(&self) -> Result<PublicRows> {
        const ACTION: &str = "read what an agent wrote";
        let mut statements = Vec::new();
        for (table, condition) in SHARED {
            let columns = "SELECT 'quote(' || name || ')' FROM pragma_table_info(?) ORDER BY cid";
            let columns = sqlx::query_scalar(columns).bind(table).fetch_all(&self.0);
            let columns: Vec<String> = columns.await.during(ACTION)?;
            let values = columns.join(" || ',' || ");
            let select = format!("SELECT '(' || {values} || ')' FROM {table} WHERE {condition}");
            let rows = sqlx::query_scalar(AssertSqlSafe(select)).fetch_all(&self.0);
            let rows: Vec<String> = rows.await.during(ACTION)?;
            let insert = |rows: &[String]| {
                format!("INSERT OR IGNORE INTO {table} VALUES {}", rows.join(","))
            };
            statements.extend(rows.chunks(ROWS_PER_STATEMENT).map(insert));
        }
        Ok(PublicRows(statements))
    }

    pub async fn insert_public_rows(&self, rows: &PublicRows) -> Result<()> {
        for statement in &rows.0 {
            let inserted = sqlx::raw_sql(AssertSqlSafe(statement.clone())).execute(&self.0);
            inserted.await.during("copy what another agent wrote")?;
        }
        Ok(())
    }
}
