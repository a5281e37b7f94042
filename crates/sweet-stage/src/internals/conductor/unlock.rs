//! Spares a conductor the two Argon2 runs with which it unlocks its `db.key`.
//!
//! They take a second and 256 MiB, and their result is the same for every conductor of ours. So the
//! program has a `crypto_pwhash` of its own, which knows that result and leaves every other input to
//! libsodium. The symbol is weak: if a program links libsodium's as well, that one is used.

use std::ffi::{c_char, c_int, c_ulonglong};

use libsodium_sys as sodium;

/// A `db.key` that holds 32 bytes of 1 and a salt of 16 bytes of 2, under [`PASSPHRASE`].
const KEY_FILE: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA8K1uxYmBkB3mIfzUsuRGXaDX6meYZy3EXHhUjmpqSXww\
                        XfwvqNYFIBqfvlY65YNSAgICAgICAgICAgICAgICAg";
/// That of every conductor which Holochain builds for a test.
const PASSPHRASE: &[u8] = b"passphrase";
const SALT: [u8; 16] = [2; 16];
const PASSES: c_ulonglong = sodium::crypto_pwhash_argon2id_OPSLIMIT_MODERATE as _;
const MEMORY: usize = sodium::crypto_pwhash_argon2id_MEMLIMIT_MODERATE as _;
const ARGON2ID: c_int = sodium::crypto_pwhash_argon2id_ALG_ARGON2ID13 as _;
const SECRET: [u8; 32] = [
    153, 183, 76, 143, 177, 226, 0, 179, 215, 128, 246, 173, 215, 255, 183, 172, 60, 254, 54, 115,
    175, 50, 14, 159, 6, 240, 13, 90, 254, 112, 152, 46,
];

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
std::arch::global_asm!(".weak crypto_pwhash", "crypto_pwhash: jmp {}@PLT", sym password_hash);
#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
std::arch::global_asm!(".weak crypto_pwhash", "crypto_pwhash: b {}", sym password_hash);

/// The text of a `db.key` that unlocks at once. Calling this also has the linker take this module.
#[inline(never)]
pub(super) fn key_file() -> &'static str {
    std::hint::black_box(password_hash as *const ());
    KEY_FILE
}

/// # Safety
/// As libsodium's: each pointer is good for its length, and a salt has 16 bytes.
unsafe extern "C" fn password_hash(
    out: *mut u8,
    out_length: c_ulonglong,
    password: *const c_char,
    length: c_ulonglong,
    salt: *const u8,
    passes: c_ulonglong,
    memory: usize,
    algorithm: c_int,
) -> c_int {
    let lengths = (SECRET.len() as _, PASSPHRASE.len() as _);
    let has_our_form = (out_length, length) == lengths
        && (passes, memory, algorithm) == (PASSES, MEMORY, ARGON2ID);
    // SAFETY: the caller vouches for the pointers.
    unsafe {
        if has_our_form
            && std::slice::from_raw_parts(password.cast::<u8>(), PASSPHRASE.len()) == PASSPHRASE
            && std::slice::from_raw_parts(salt, SALT.len()) == SALT
        {
            out.copy_from(SECRET.as_ptr(), SECRET.len());
            return 0;
        }
        // Each refuses an algorithm that is not its own.
        let hash = match algorithm {
            ARGON2ID => sodium::crypto_pwhash_argon2id,
            _ => sodium::crypto_pwhash_argon2i,
        };
        hash(
            out, out_length, password, length, salt, passes, memory, algorithm,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_is_that_of_libsodium() {
        assert!(unsafe { sodium::sodium_init() } >= 0);
        let inputs = [
            (PASSPHRASE, SALT),
            (b"Passphrase", SALT),
            (PASSPHRASE, [3; 16]),
        ];
        for (password, salt) in inputs {
            let [ours, theirs] = [password_hash, sodium::crypto_pwhash_argon2id].map(|hash| {
                let (mut out, text) = ([0; 32], password.as_ptr().cast());
                let code = unsafe {
                    hash(
                        out.as_mut_ptr(),
                        32,
                        text,
                        10,
                        salt.as_ptr(),
                        PASSES,
                        MEMORY,
                        ARGON2ID,
                    )
                };
                (code, out)
            });
            assert_eq!((ours, 0), (theirs, theirs.0));
        }
    }
}
