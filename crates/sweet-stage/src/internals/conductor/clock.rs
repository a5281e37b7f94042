//! The time that one conductor's threads see.
//!
//! Holochain stamps every action with the system's time, and has no setting for that. So the program
//! defines `clock_gettime` itself. It differs from the system's only on a thread that follows a
//! [`ThreadClock`] which has been set, and only for the time of day: timeouts still run.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicI64, AtomicPtr, Ordering};

use holochain::prelude::Timestamp;

const SYSTEM_TIME: i64 = i64::MIN;

thread_local! {
    static FOLLOWED: Cell<Option<&'static ThreadClock>> = const { Cell::new(None) };
}

pub(super) struct ThreadClock {
    /// Microseconds since 1970, or else the system's time.
    fixed: AtomicI64,
    /// By how many microseconds it is ahead, while it keeps the system's time.
    lead: AtomicI64,
}

/// The system's time, whichever clock this thread follows.
pub(crate) fn system_time() -> Timestamp {
    let _following = Following(FOLLOWED.replace(None));
    Timestamp::now()
}

/// Puts back the clock that the thread followed before.
pub(super) struct Following(Option<&'static ThreadClock>);

impl ThreadClock {
    pub const fn new() -> Self {
        Self {
            fixed: AtomicI64::new(SYSTEM_TIME),
            lead: AtomicI64::new(0),
        }
    }

    /// None is the system's time.
    pub fn set(&self, time: Option<Timestamp>) {
        let micros = time.map_or(SYSTEM_TIME, |it| it.as_micros());
        self.fixed.store(micros, Ordering::SeqCst);
    }

    pub fn set_lead(&self, micros: i64) {
        self.lead.store(micros, Ordering::SeqCst);
    }

    /// This thread sees the clock's time until the result is dropped.
    pub fn follow(&'static self) -> Following {
        Following(FOLLOWED.replace(Some(self)))
    }

    pub fn now(&'static self) -> Timestamp {
        let _following = self.follow();
        Timestamp::now()
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        FOLLOWED.set(self.0);
    }
}

/// # Safety
/// As the system's: `time` points to a `timespec`.
#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(clock: libc::clockid_t, time: *mut libc::timespec) -> c_int {
    type ClockGettime = unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> c_int;
    // Allocators call this, so it may neither allocate nor lock.
    static SYSTEM: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

    let followed = FOLLOWED.get().filter(|_| clock == libc::CLOCK_REALTIME);
    let micros = followed.map_or(SYSTEM_TIME, |it| it.fixed.load(Ordering::SeqCst));
    let lead = followed.map_or(0, |it| it.lead.load(Ordering::SeqCst));
    // SAFETY: the caller vouches for `time`, and the next symbol of this name has this type.
    unsafe {
        if micros != SYSTEM_TIME {
            (*time).tv_sec = micros.div_euclid(1_000_000) as _;
            (*time).tv_nsec = (micros.rem_euclid(1_000_000) * 1000) as _;
            return 0;
        }
        let mut system = SYSTEM.load(Ordering::Relaxed);
        if system.is_null() {
            system = libc::dlsym(libc::RTLD_NEXT, c"clock_gettime".as_ptr());
            SYSTEM.store(system, Ordering::Relaxed);
        }
        let status = match std::mem::transmute::<*mut c_void, Option<ClockGettime>>(system) {
            Some(system) => system(clock, time),
            // A program that is linked statically has no next symbol.
            None => cfg_select! {
                target_os = "linux" => libc::syscall(libc::SYS_clock_gettime, clock, time) as c_int,
                _ => -1,
            },
        };
        if status == 0 && lead != 0 {
            let nanos = (*time).tv_nsec + lead % 1_000_000 * 1000;
            (*time).tv_sec += lead / 1_000_000 + nanos / 1_000_000_000;
            (*time).tv_nsec = nanos % 1_000_000_000;
        }
        status
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn a_set_time_reaches_only_the_thread_that_follows_it() {
        static CLOCK: ThreadClock = ThreadClock::new();
        let (before, set) = (Timestamp::now(), Timestamp::from_micros(1_234_567));
        CLOCK.set(Some(set));

        let (following, began) = (CLOCK.follow(), Instant::now());
        std::thread::sleep(Duration::from_millis(1));
        assert_eq!(Timestamp::now(), set);
        assert!(began.elapsed() > Duration::ZERO);
        assert!(std::thread::spawn(Timestamp::now).join().unwrap() >= before);
        drop(following);

        assert!(Timestamp::now() >= before);
        CLOCK.set(None);
        assert!(CLOCK.now() >= before);
    }

    #[test]
    fn a_clock_with_a_lead_runs_that_far_ahead_of_the_system() {
        static CLOCK: ThreadClock = ThreadClock::new();
        let lead = 86_400_999_999;
        CLOCK.set_lead(lead);
        let _following = CLOCK.follow();
        let (before, ahead, after) = (system_time(), Timestamp::now(), system_time());
        assert!((before.0..=after.0).contains(&(ahead.0 - lead)));
    }
}
