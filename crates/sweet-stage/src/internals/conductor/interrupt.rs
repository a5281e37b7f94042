//! Ends WASM that never returns. Holochain cannot: its meter is fixed, and does not count the time
//! in host calls.
//!
//! A signal notes where a thread is. If that is in a compiled zome, the page there loses the right
//! to execute, so the zome's next step on it is a fault, which wasmer turns into an ordinary trap.
//! No thread is stopped inside Holochain or Rust's library, and each conductor has its own copy of
//! a zome's code.

/// A thread of this process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ThreadId(usize);

impl ThreadId {
    pub fn current() -> Self {
        // SAFETY: `pthread_self` has no preconditions.
        Self(unsafe { libc::pthread_self() } as usize)
    }
}

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        pub(super) use linux::{ask_where, trap_zomes_found};
    }
    _ => {
        /// Here a zome runs until its meter is spent.
        pub(super) unsafe fn ask_where(_: impl Iterator<Item = ThreadId>) {}
        pub(super) fn trap_zomes_found() {}
    }
}

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod linux {
    use std::ffi::{c_int, c_void};
    use std::sync::LazyLock;
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use super::ThreadId;

    /// Ignored by default, and of no use to a program that reads no urgent TCP data.
    const SIGNAL: c_int = libc::SIGURG;

    /// Where the signalled threads were, or zero.
    static PLACES: [AtomicUsize; 64] = [const { AtomicUsize::new(0) }; 64];
    static NEXT: AtomicUsize = AtomicUsize::new(0);

    /// False if the program has its own use for the signal.
    static IS_HANDLED: LazyLock<bool> = LazyLock::new(|| {
        // SAFETY: zeroes are a valid `sigaction`, and the handler touches only atomics.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGNAL, std::ptr::null(), &mut action);
            let is_free = [libc::SIG_DFL, libc::SIG_IGN].contains(&action.sa_sigaction);
            action.sa_sigaction = note_place as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART | libc::SA_ONSTACK;
            is_free && libc::sigaction(SIGNAL, &action, std::ptr::null_mut()) == 0
        }
    });

    /// Has each thread note where it is, which takes it a moment.
    ///
    /// # Safety
    /// The threads are alive, and run the zomes of no conductor that is still wanted.
    pub unsafe fn ask_where(threads: impl Iterator<Item = ThreadId>) {
        if !*IS_HANDLED {
            return;
        }
        // An old answer could point at code that has been loaded there since.
        PLACES.iter().for_each(|place| place.store(0, Relaxed));
        for ThreadId(thread) in threads {
            // SAFETY: the caller keeps the thread alive.
            unsafe { libc::pthread_kill(thread as libc::pthread_t, SIGNAL) };
        }
    }

    /// Makes each zome trap in which a thread has just been found.
    pub fn trap_zomes_found() {
        // Held throughout, so that the code cannot be unloaded and its page used again.
        let Ok(zomes) = wasmer_compiler::FRAME_INFO.read() else {
            return;
        };
        for place in PLACES.iter().map(|place| place.swap(0, Relaxed)) {
            if place != 0 && zomes.lookup_frame_info(place).is_some() {
                // SAFETY: the page holds only code that wasmer runs under its trap handler.
                unsafe {
                    let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
                    libc::mprotect((place - place % page) as *mut c_void, page, libc::PROT_READ);
                }
            }
        }
    }

    extern "C" fn note_place(_: c_int, cause: *mut libc::siginfo_t, context: *mut c_void) {
        // SAFETY: the kernel passes both to a handler that was installed with `SA_SIGINFO`.
        let (cause, context) = unsafe { (&*cause, &*context.cast::<libc::ucontext_t>()) };
        // One that was sent to the whole process may have landed on a healthy conductor's thread.
        if cause.si_code == libc::SI_TKILL {
            let place = cfg_select! {
                target_arch = "x86_64" => context.uc_mcontext.gregs[libc::REG_RIP as usize],
                _ => context.uc_mcontext.pc,
            };
            PLACES[NEXT.fetch_add(1, Relaxed) % PLACES.len()].store(place as usize, Relaxed);
        }
    }
}
