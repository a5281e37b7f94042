//! Starts the conductors, announces them, and waits for a reason to stop.

use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Sender, channel};
use std::thread;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::signal_name;

use super::Args;
use super::conductors::Conductors;
use crate::exit::{Error, Exit};
use crate::happ::zome_log;
use crate::terminal;

const STACK_BYTES: usize = 16 << 20;

enum Event {
    Started(Box<thread::Result<Result<Conductors, Error>>>),
    Stop(&'static str),
}

/// The start has a thread of its own, so that a stop never waits for a template to be built.
/// `sweet-stage` stops what still runs, and removes its data, when the process ends.
pub fn serve_until_stopped(args: Args) -> Result<Exit, Error> {
    let system = |action| move |source| Error::System { action, source };
    zome_log::show().map_err(system("show the zomes' log"))?;
    let (sender, events) = channel();
    stop_on_signal(sender.clone()).map_err(system("listen for signals"))?;
    // Reading a terminal would suspend a background job, and a terminal that closes sends SIGHUP.
    if !args.ignore_stdin && !io::stdin().is_terminal() {
        stop_on_closed_stdin(sender.clone());
    }
    let spinner = terminal::spinner("starting");
    let start = move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| Conductors::start(&args)));
        drop(sender.send(Event::Started(Box::new(outcome))));
    };
    let starter = thread::Builder::new().stack_size(STACK_BYTES);
    starter.spawn(start).map_err(system("start a thread"))?;

    let mut running = None;
    for event in events {
        spinner.finish_and_clear();
        match event {
            Event::Started(outcome) => {
                let conductors = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
                terminal::print(conductors.ready_line())?;
                running = Some(conductors);
            }
            Event::Stop(reason) => {
                // It ends a build of the zomes.
                dance_engine::interrupt::request();
                terminal::note(&format!("stopping: {reason}"));
                break;
            }
        }
    }
    drop(running);
    Ok(Exit::Success)
}

fn stop_on_signal(sender: Sender<Event>) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    thread::spawn(move || {
        for signal in signals.forever() {
            let _ = sender.send(Event::Stop(signal_name(signal).unwrap_or("a signal")));
        }
    });
    Ok(())
}

fn stop_on_closed_stdin(sender: Sender<Event>) {
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        let _ = sender.send(Event::Stop(
            "stdin is closed (--ignore-stdin keeps serving)",
        ));
    });
}
