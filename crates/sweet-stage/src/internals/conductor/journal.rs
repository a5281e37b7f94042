//! Undoes everything written to a database since a mark, under a running conductor.
//!
//! Triggers note the key of each row that changes and keep the row as it first was. Undoing costs
//! in proportion to what a test wrote, whatever the size of the template.

use sqlx::AssertSqlSafe;

use super::database::Database;
use crate::error::{During, Result};

pub(super) struct Journal {
    database: Database,
    undo: String,
}

impl Journal {
    /// Marks the present state of every table but those in `except`.
    pub async fn begin(database: Database, except: &[&str]) -> Result<Self> {
        const ACTION: &str = "start the undo journal";
        let query = sqlx::query_as(
            "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND c.pk > 0 AND t.name != '_sqlx_migrations'
             ORDER BY t.name, c.pk",
        );
        let keys: Vec<(String, String)> = query.fetch_all(&database.0).await.during(ACTION)?;
        let (mut watch, mut undo) = (String::new(), String::new());
        for columns in keys.chunk_by(|left, right| left.0 == right.0) {
            let table = Table {
                name: &columns[0].0,
                key: columns.iter().map(|(_, column)| &**column).collect(),
            };
            if !except.contains(&table.name) {
                watch += &table.watch();
                undo += &table.undo();
            }
        }
        transact(&database, &watch).await.during(ACTION)?;
        Ok(Self { database, undo })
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
        let changed = transact(&self.database, &self.undo).await;
        Ok(changed.during("undo the last lease's writes")? > 0)
    }
}

/// Runs `script` as one transaction, and counts the rows that it changed.
async fn transact(database: &Database, script: &str) -> sqlx::Result<i64> {
    let changes = || sqlx::query_scalar::<_, i64>("SELECT total_changes()");
    let mut transaction = database.0.begin_with("BEGIN IMMEDIATE").await?;
    let before = changes().fetch_one(&mut *transaction).await?;
    let script = sqlx::query(AssertSqlSafe(script.to_owned()));
    script.execute(&mut *transaction).await?;
    let after = changes().fetch_one(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(after - before)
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
            "CREATE TABLE changed_{name} AS SELECT {key} FROM {name} WHERE 0;
             CREATE INDEX changed_{name}_key ON changed_{name} ({key});
             CREATE TABLE original_{name} AS SELECT * FROM {name} WHERE 0;
             CREATE TRIGGER replacing_{name} BEFORE INSERT ON {name}
                 WHEN EXISTS (SELECT 1 FROM {name} WHERE {is_new}) BEGIN {keep_new} {note_new} END;
             CREATE TRIGGER inserted_{name} AFTER INSERT ON {name} BEGIN {note_new} END;
             CREATE TRIGGER updating_{name} BEFORE UPDATE ON {name}
                 BEGIN {keep_old} {note_old} {keep_new} {note_new} END;
             CREATE TRIGGER deleting_{name} BEFORE DELETE ON {name}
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
    async fn every_kind_of_write_is_undone_again_and_again() {
        let database = database().await;
        let schema = "
            CREATE TABLE Pair (a, b, v, PRIMARY KEY (a, b) ON CONFLICT REPLACE) WITHOUT ROWID;
            CREATE TABLE Serial (id INTEGER PRIMARY KEY, v);
            INSERT INTO Pair VALUES (1, 1, 'x'), (1, 2, 'y'), (2, 1, 'z');
            INSERT INTO Serial (v) VALUES ('s');";
        transact(&database, schema).await.unwrap();
        let marked = rows(&database).await;
        let journal = Journal::begin(database.clone(), &[]).await.unwrap();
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
