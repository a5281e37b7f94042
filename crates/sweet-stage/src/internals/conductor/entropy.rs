//! Where libsodium draws from, on one conductor's threads.
//!
//! Keys, shared secrets and nonces end up in a zome's entries, and so in its hashes. While a zome
//! asks for one, its conductor's threads draw from a seeded stream. At any other time, and on every
//! other thread, libsodium draws from the system.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::sync::Once;

use libsodium_sys::{
    randombytes_implementation, randombytes_set_implementation,
    randombytes_sysrandom_implementation,
};
use parking_lot::Mutex;
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::RngCore;

thread_local! {
    static FOLLOWED: Cell<Option<&'static Entropy>> = const { Cell::new(None) };
}

pub(super) struct Entropy(Mutex<Option<ChaCha20Rng>>);

static IMPLEMENTATION: randombytes_implementation = randombytes_implementation {
    implementation_name: Some(name),
    random: Some(word),
    stir: None,
    uniform: None,
    buf: Some(fill),
    close: None,
};

impl Entropy {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// For as long as this thread lives.
    pub fn follow(&'static self) {
        FOLLOWED.set(Some(self));
    }

    /// The threads that follow this draw from `stream` while `work` runs.
    pub fn seeded<T>(&self, stream: ChaCha20Rng, work: impl FnOnce() -> T) -> T {
        static INSTALL: Once = Once::new();
        // SAFETY: libsodium keeps the pointer, which is to a static, and only reads through it.
        INSTALL.call_once(|| unsafe {
            randombytes_set_implementation((&raw const IMPLEMENTATION).cast_mut());
        });
        *self.0.lock() = Some(stream);
        let result = work();
        self.clear();
        result
    }

    pub fn clear(&self) {
        *self.0.lock() = None;
    }
}

extern "C" fn name() -> *const c_char {
    c"sweet-stage".as_ptr()
}

extern "C" fn word() -> u32 {
    let mut bytes = [0; 4];
    // SAFETY: the array has that length.
    unsafe { fill(bytes.as_mut_ptr().cast(), bytes.len()) };
    u32::from_le_bytes(bytes)
}

/// # Safety
/// `buffer` can take `size` bytes.
unsafe extern "C" fn fill(buffer: *mut c_void, size: usize) {
    // SAFETY: the caller vouches for the buffer, and nothing writes to libsodium's own table.
    unsafe {
        if let Some(entropy) = FOLLOWED.get()
            && let Some(stream) = &mut *entropy.0.lock()
        {
            let mut bytes = vec![0; size];
            stream.fill_bytes(&mut bytes);
            return buffer.cast::<u8>().copy_from(bytes.as_ptr(), size);
        }
        match randombytes_sysrandom_implementation.buf {
            Some(system) => system(buffer, size),
            None => std::process::abort(),
        }
    }
}

#[cfg(test)]
mod tests {
    use lair_keystore_api::dependencies::sodoken::random::randombytes_buf;
    use rand_chacha::rand_core::SeedableRng;

    use super::*;

    #[test]
    fn a_seed_reaches_only_the_thread_that_follows_it_and_only_meanwhile() {
        static ENTROPY: Entropy = Entropy::new();
        let draw = || {
            let mut bytes = [0; 32];
            randombytes_buf(&mut bytes).map(|()| bytes).unwrap()
        };
        draw();
        ENTROPY.follow();
        let both = || (draw(), std::thread::spawn(draw).join().unwrap());
        let [first, second] = [0; 2].map(|_| ENTROPY.seeded(ChaCha20Rng::seed_from_u64(1), both));
        assert_eq!(first.0, second.0);
        assert_ne!(first.1, second.1);
        assert_ne!(first.0, first.1);
        assert_ne!(draw(), draw());
    }
}
