//! Undoes everything written to a database since a mark, under a running conductor.
//!
//! Triggers note the key of each row that changes and keep the row as it first was. Undoing costs
//! in proportion to what a test wrote, whatever the size of the template.

use sqlx::AssertSqlSafe;

use super::database::Database;
use crate::error::{During, Result};

/// Far below SQLite's limit for one statement.
const STATEMENT_BYTES: usize = 1 << 20;

/// All that some tables hold, as statements that insert it.
pub(super) type Rows = Vec<String>;

pub(super) struct Journal {
    database: Database,
    tables: Vec<String>,
    undo: String,
}

impl Journal {
    /// Marks the present state of each table for whose name `is_watched` holds.
    pub async fn begin(database: Database, is_watched: fn(&str) -> bool) -> Result<Self> {
        const ACTION: &str = "start the undo journal";
        let query = sqlx::query_as(
            "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND c.pk > 0 AND t.name != '_sqlx_migrations'
             ORDER BY t.name, c.pk",
        );
        let keys: Vec<(String, String)> = query.fetch_all(&database.0).await.during(ACTION)?;
        let (mut watch, mut undo, mut tables) = (String::new(), String::new(), Vec::new());
        for columns in keys.chunk_by(|left, right| left.0 == right.0) {
            let table = Table {
                name: &columns[0].0,
                key: columns.iter().map(|(_, column)| &**column).collect(),
            };
            if is_watched(table.name) {
                tables.push(table.name.to_owned());
                watch += &table.watch();
                undo += &table.undo();
            }
        }
        let journal = Self {
            database,
            tables,
            undo,
        };
        transact(&journal.database, &(watch + &journal.forgetting()))
            .await
            .during(ACTION)?;
        Ok(journal)
    }

    /// Makes the present state the marked one.
    pub async fn mark(&self) -> Result<()> {
        let marked = transact(&self.database, &self.forgetting()).await;
        marked.during("start the undo journal")
    }

    fn forgetting(&self) -> String {
        let forget = |it| format!("DELETE FROM original_{it}; DELETE FROM changed_{it};");
        self.tables.iter().map(forget).collect()
    }

    /// What the tables hold now.
    pub async fn rows(&self) -> Result<Rows> {
        const ACTION: &str = "read a database";
        // `quote` would end a text at its first zero.
        const LITERALS: &str = "SELECT group_concat(replace(
            'iif(typeof(@) = ''text'', ''CAST('' || quote(CAST(@ AS BLOB)) || '' AS TEXT)'', quote(@))',
            '@', '\"' || name || '\"'), ' || '','' || ') FROM (SELECT name FROM pragma_table_info(?) ORDER BY cid)";
        let mut statements: Rows = Vec::new();
        for table in &self.tables {
            let literals = sqlx::query_scalar(LITERALS)
                .bind(table)
                .fetch_one(&self.database.0);
            let literals: String = literals.await.during(ACTION)?;
            let select =
                sqlx::query_scalar(AssertSqlSafe(format!("SELECT {literals} FROM {table}")));
            let rows: Vec<String> = select.fetch_all(&self.database.0).await.during(ACTION)?;
            let first = statements.len();
            for row in rows {
                match statements[first..].last_mut() {
                    Some(last) if last.len() < STATEMENT_BYTES => *last += &format!(",({row})"),
                    _ => statements.push(format!("INSERT INTO {table} VALUES ({row})")),
                }
            }
        }
        Ok(statements)
    }

    /// Has the tables hold just `rows`, and marks that state.
    pub async fn load(&self, rows: &[String]) -> Result<()> {
        let emptying = String::from_iter(self.tables.iter().map(|it| format!("DELETE FROM {it};")));
        let loading = async {
            let mut transaction = self.database.0.begin_with("BEGIN IMMEDIATE").await?;
            sqlx::query(AssertSqlSafe(emptying))
                .execute(&mut *transaction)
                .await?;
            for statement in rows {
                let insert = sqlx::query(AssertSqlSafe(statement.clone())).persistent(false);
                insert.execute(&mut *transaction).await?;
            }
            sqlx::query(AssertSqlSafe(self.forgetting()))
                .execute(&mut *transaction)
                .await?;
            transaction.commit().await
        };
        loading.await.during("load a template")
    }

    /// Whether any row was written since the mark.
    pub async fn saw_any_change(&self) -> Result<bool> {
        let each = self
            .tables
            .iter()
            .map(|it| format!("EXISTS (SELECT 1 FROM changed_{it})"));
        let sql = format!("SELECT {}", Vec::from_iter(each).join(" OR "));
        let changed = sqlx::query_scalar(AssertSqlSafe(sql))
            .fetch_one(&self.database.0)
            .await;
        changed.during("read the undo journal")
    }

    /// Whether a row of `table` was written since the mark, even if it has gone again.
    pub async fn saw_a_change(&self, table: &'static str) -> Result<bool> {
        let sql = format!("SELECT EXISTS (SELECT 1 FROM changed_{table})");
        let query = sqlx::query_scalar(AssertSqlSafe(sql));
        let changed = query.fetch_one(&self.database.0).await;
        changed.during("read the undo journal")
    }

    /// Returns to the marked state, and says whether anything had changed.
    pub async fn undo(&self) -> Result<bool> {
        let has_changed = self.saw_any_change().await?;
        if has_changed {
            let undone = transact(&self.database, &self.undo).await;
            undone.during("undo the last lease's writes")?;
        }
        Ok(has_changed)
    }
}

/// Runs `script` as one transaction.
async fn transact(database: &Database, script: &str) -> sqlx::Result<()> {
    let mut transaction = database.0.begin_with("BEGIN IMMEDIATE").await?;
    let script = sqlx::query(AssertSqlSafe(script.to_owned()));
    script.execute(&mut *transaction).await?;
    transaction.commit().await
}

/// Names here come from Holochain's schema, never from a user.
struct Table<'a> {
    name: &'a str,
    key: Vec<&'a str>,
}

impl Table<'_> {
    fn watch(&self) -> String {
        let (name, key) = (self.name, self.key.join(", "));
        let (keep_new, keep_old) = (self.keep("NEW"), self.keep("OLD"));
        let (note_new, note_old) = (self.note("NEW"), self.note("OLD"));
        // An insert may replace a row without firing the delete trigger, and learns a generated
        // key only afterwards; hence two triggers for it.
        format!(
            "CREATE TABLE IF NOT EXISTS changed_{name} AS SELECT {key} FROM {name} WHERE 0;
             CREATE INDEX IF NOT EXISTS changed_{name}_key ON changed_{name} ({key});
             CREATE TABLE IF NOT EXISTS original_{name} AS SELECT * FROM {name} WHERE 0;
             CREATE TRIGGER IF NOT EXISTS replacing_{name} BEFORE INSERT ON {name}
                 WHEN EXISTS (SELECT 1 FROM {name} WHERE {is_new}) BEGIN {keep_new} {note_new} END;
             CREATE TRIGGER IF NOT EXISTS inserted_{name} AFTER INSERT ON {name} BEGIN {note_new} END;
             CREATE TRIGGER IF NOT EXISTS updating_{name} BEFORE UPDATE ON {name}
                 BEGIN {keep_old} {note_old} {keep_new} {note_new} END;
             CREATE TRIGGER IF NOT EXISTS deleting_{name} BEFORE DELETE ON {name}
                 BEGIN {keep_old} {note_old} END;",
            is_new = self.is_row("NEW"),
        )
    }

    /// The triggers fire for these statements too, and do nothing: each key is already noted.
    fn undo(&self) -> String {
        let (name, key) = (self.name, self.key.join(", "));
        format!(
            "DELETE FROM {name} WHERE ({key}) IN (SELECT {key} FROM changed_{name});
             INSERT INTO {name} SELECT * FROM original_{name};
             DELETE FROM original_{name};
             DELETE FROM changed_{name};"
        )
    }

    fn keep(&self, row: &str) -> String {
        let (name, is_row, unseen) = (self.name, self.is_row(row), self.unseen(row));
        format!("INSERT INTO original_{name} SELECT * FROM {name} WHERE {is_row} AND {unseen};")
    }

    fn note(&self, row: &str) -> String {
        let (name, key, unseen) = (self.name, self.key_of(row), self.unseen(row));
        format!("INSERT INTO changed_{name} SELECT {key} WHERE {unseen};")
    }

    fn unseen(&self, row: &str) -> String {
        let (name, is_row) = (self.name, self.is_row(row));
        format!("NOT EXISTS (SELECT 1 FROM changed_{name} WHERE {is_row})")
    }

    fn is_row(&self, row: &str) -> String {
        format!("({}) = ({})", self.key.join(", "), self.key_of(row))
    }

    fn key_of(&self, row: &str) -> String {
        let columns: Vec<_> = self.key.iter().map(|it| format!("{row}.{it}")).collect();
        columns.join(", ")
    }
}

#[cfg(test)]
mod tests {
    use sqlx::sqlite::SqlitePoolOptions;

    use super::*;

    async fn database() -> Database {
        let pool = SqlitePoolOptions::new().max_connections(1);
        Database(pool.connect("sqlite::memory:").await.unwrap())
    }

    async fn rows(database: &Database) -> Vec<String> {
        let query = sqlx::query_scalar(
            "SELECT 'pair ' || a || b || v FROM Pair UNION ALL
             SELECT 'serial ' || id || v FROM Serial ORDER BY 1",
        );
        query.fetch_all(&database.0).await.unwrap()
    }

    #[tokio::test]
    async fn rows_are_loaded_into_another_database_as_they_were() {
        let schema = "CREATE TABLE Pair (a, b, v, PRIMARY KEY (a, b)) WITHOUT ROWID;
            CREATE TABLE Serial (id INTEGER PRIMARY KEY, v);";
        let odd =
            "INSERT INTO Pair VALUES (1, 'it''s', CAST(x'610062' AS TEXT)), (1.5, x'41', 'y');
            INSERT INTO Serial (v) VALUES ('s'), (hex(zeroblob(1000000))), ('');";
        let (from, to) = (database().await, database().await);
        transact(&from, &format!("{schema} {odd}")).await.unwrap();
        transact(
            &to,
            &format!("{schema} INSERT INTO Pair VALUES (7, 7, 'old')"),
        )
        .await
        .unwrap();
        let saved = Journal::begin(from.clone(), |_| true).await.unwrap();
        let journal = Journal::begin(to.clone(), |_| true).await.unwrap();

        journal.load(&saved.rows().await.unwrap()).await.unwrap();
        assert!(rows(&from).await == rows(&to).await);
        assert!(journal.rows().await.unwrap() == saved.rows().await.unwrap());
        transact(&to, "DELETE FROM Pair").await.unwrap();
        assert!(journal.undo().await.unwrap());
        assert!(rows(&from).await == rows(&to).await);
    }

    #[tokio::test]
    async fn every_kind_of_write_is_undone_again_and_again() {
        let database = database().await;
        let schema = "
            CREATE TABLE Pair (a, b, v, PRIMARY KEY (a, b) ON CONFLICT REPLACE) WITHOUT ROWID;
            CREATE TABLE Serial (id INTEGER PRIMARY KEY, v);
            INSERT INTO Pair VALUES (1, 1, 'x'), (1, 2, 'y'), (2, 1, 'z');
            INSERT INTO Serial (v) VALUES ('s');";
        transact(&database, schema).await.unwrap();
        let marked = rows(&database).await;
        let journal = Journal::begin(database.clone(), |_| true).await.unwrap();
        assert!(!journal.undo().await.unwrap());

        for script in [
            "INSERT INTO Pair VALUES (3, 3, 'new'); INSERT INTO Serial (v) VALUES ('new')",
            "INSERT INTO Pair VALUES (1, 1, 'replaced'); INSERT INTO Pair VALUES (1, 1, 'again')",
            "INSERT OR IGNORE INTO Pair VALUES (1, 1, 'ignored'), (4, 4, 'new')",
            "INSERT INTO Serial VALUES (1, 'u') ON CONFLICT DO UPDATE SET v = 'upserted'",
            "UPDATE Pair SET v = 'once'; UPDATE Pair SET v = 'twice'",
            "UPDATE Pair SET b = 2 WHERE a = 1 AND b = 1",
            "DELETE FROM Pair; INSERT INTO Pair VALUES (1, 1, 'back'); DELETE FROM Serial",
        ] {
            transact(&database, script).await.unwrap();
            assert_ne!(rows(&database).await, marked, "{script}");
            assert!(journal.undo().await.unwrap());
            assert_eq!(rows(&database).await, marked, "{script}");
        }
    }

    /// A table without a key would go unwatched.
    #[tokio::test]
    async fn every_table_of_holochain_has_a_key() {
        use holochain_state::data::{Dht, Wasm, test_open_db};
        let dna = holochain::prelude::DnaHash::from_raw_32(vec![0; 32]);
        let dht = test_open_db(Dht::new(dna.into())).await.unwrap();
        let wasm = test_open_db(Wasm).await.unwrap();
        for pool in [dht.pool(), wasm.pool()] {
            let query = sqlx::query_as(
                "SELECT count(*), sum(EXISTS (SELECT 1 FROM pragma_table_info(t.name) WHERE pk))
                 FROM sqlite_schema t WHERE type = 'table'",
            );
            let (tables, keyed): (i64, i64) = query.fetch_one(pool).await.unwrap();
            assert!(tables > 1);
            assert_eq!(keyed, tables);
        }
    }
}
