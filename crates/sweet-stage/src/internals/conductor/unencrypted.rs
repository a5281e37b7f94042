//! Keeps our conductors' databases unencrypted. They hold test data under a key that anyone can read
//! here, and encrypting them would cost a digest and a cipher for each page.
//!
//! Holochain has no setting for that, so SQLite is told to pass over the pragma that sets the key, on
//! each connection to a file in our scratch folder. Every other connection is left alone.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::Once;

use libsqlite3_sys as sqlite;

use crate::internals::process::scratch;

/// It holds for every connection that is opened afterwards.
pub(super) fn ensure() {
    static ONCE: Once = Once::new();
    // SAFETY: the function lasts as long as the process, and has the signature of an extension.
    ONCE.call_once(|| _ = unsafe { sqlite::sqlite3_auto_extension(Some(on_open)) });
}

unsafe extern "C" fn on_open(
    connection: *mut sqlite::sqlite3,
    _: *mut *mut c_char,
    _: *const sqlite::sqlite3_api_routines,
) -> c_int {
    // SAFETY: SQLite passes an open connection, and gives its file's name as a C string or null.
    unsafe {
        let file = sqlite::sqlite3_db_filename(connection, c"main".as_ptr());
        if !file.is_null() && scratch::holds(&CStr::from_ptr(file).to_string_lossy()) {
            sqlite::sqlite3_set_authorizer(connection, Some(authorise), std::ptr::null_mut());
        }
    }
    sqlite::SQLITE_OK
}

unsafe extern "C" fn authorise(
    _: *mut c_void,
    action: c_int,
    name: *const c_char,
    _: *const c_char,
    _: *const c_char,
    _: *const c_char,
) -> c_int {
    // SAFETY: for a pragma, SQLite passes its name as a C string.
    match action == sqlite::SQLITE_PRAGMA && unsafe { CStr::from_ptr(name) } == c"key" {
        true => sqlite::SQLITE_IGNORE,
        false => sqlite::SQLITE_OK,
    }
}

#[cfg(test)]
mod tests {
    use sqlx::sqlite::{SqliteConnectOptions, SqlitePool};

    use super::*;

    #[tokio::test]
    async fn only_our_own_databases_lose_their_key() {
        ensure();
        for (folder, is_plain) in [
            (scratch::folder().unwrap(), true),
            (tempfile::tempdir().unwrap(), false),
        ] {
            let file = folder.path().join("some.db");
            let options = SqliteConnectOptions::new()
                .filename(&file)
                .create_if_missing(true);
            let key = format!("\"x'{}'\"", "01".repeat(32));
            let pool = SqlitePool::connect_with(options.pragma("key", key))
                .await
                .unwrap();
            sqlx::query("CREATE TABLE Telltale (a)")
                .execute(&pool)
                .await
                .unwrap();
            pool.close().await;
            let bytes = std::fs::read(file).unwrap();
            assert_eq!(
                memchr::memmem::find(&bytes, b"Telltale").is_some(),
                is_plain
            );
        }
    }
}
