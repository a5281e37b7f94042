//! The runs of steps from which a case is made. Each but the first gives one check its chance.

use std::time::Instant;

use super::state::{Director, Done, Played};
use super::supply::about;
use crate::happ::app::TypeId;
use crate::happ::explore::act::{Act, Turn};
use crate::happ::explore::draft::{Draft, Wish};
use crate::happ::explore::lore::Habits;
use crate::happ::inspect::is_named_as_personal;
use crate::happ::play::WriteKind;
use crate::happ::term::Term;

#[derive(Clone, Copy)]
enum Tactic {
    Call,
    Deletion,
    Trespass,
    Race,
    Delivery,
    Partition,
}

const ALONE: usize = 2;
const TACTICS: [(Tactic, usize); 6] = [
    (Tactic::Call, 70),
    (Tactic::Deletion, 5),
    (Tactic::Trespass, 5),
    (Tactic::Race, 8),
    (Tactic::Delivery, 5),
    (Tactic::Partition, 3),
];

impl Director<'_> {
    /// A tactic that has begun is finished, and the agents then agree, so a case has a few more steps.
    pub(crate) fn run(mut self, steps: usize) -> Played {
        let opening = self.dice.pick(&self.lore.openings).cloned();
        for act in opening
            .filter(|_| self.dice.percent(30))
            .unwrap_or_default()
        {
            match act {
                Act::Call(turn) => drop(self.make(turn, None)),
                Act::Agree | Act::Deliver { .. } | Act::Partition(_) | Act::Heal => {
                    self.network(act)
                }
            }
        }
        self.coined = 5 * self.played.acts.len();
        let tactics = &TACTICS[..if self.ground.agents.len() > 1 {
            TACTICS.len()
        } else {
            ALONE
        }];
        let least = self.played.acts.len() + 1;
        while !self.is_over && !self.lore.those(|_| true).is_empty() {
            let is_late = self.deadline.is_some_and(|it| Instant::now() >= it);
            let count = self.played.acts.len();
            if count >= least && (is_late || count >= steps) {
                break;
            }
            match self.dice.weighted(tactics).unwrap_or(Tactic::Call) {
                Tactic::Call => self.any_call(),
                Tactic::Deletion => self.deletion(),
                Tactic::Trespass => self.trespass(),
                Tactic::Race => self.race(),
                Tactic::Delivery => self.delivery(),
                Tactic::Partition => self.partition(),
            };
        }
        self.agree();
        self.compare(self.last_write.clone().as_ref(), 2);
        self.played
    }

    fn any_call(&mut self) -> Option<()> {
        let weights = Vec::from_iter((0..).zip(self.lore.functions.iter().map(Habits::weight)));
        let function = self.dice.weighted(&weights)?;
        let follows = self.last_write.clone().filter(|_| self.dice.percent(35));
        let (by, mut wish) = match follows {
            Some(last) if self.dice.percent(70) => (last.by, about(last.id)),
            Some(last) => (self.any_agent(), about(last.id)),
            None => (self.any_agent(), Wish::default()),
        };
        let habits = &self.lore.functions[function];
        let chance = match (habits.successes, habits.untried) {
            (0, _) => 15,
            (_, 0) => 40,
            _ => 80,
        };
        if self.dice.percent(chance) {
            wish = self.made_odd(function, by, wish);
        }
        let draft = self.prepare(function, by, wish, 0);
        let done = self.make(self.turn(function, by, &draft), Some(&draft))?;
        if done.answer.result.is_err() {
            return (done.is_new || self.dice.percent(25)).then(|| self.detour(&done, &draft))?;
        }
        if done.has_written() {
            // What was stored may be more than a reader, or a later write, can take.
            let count = if draft.is_odd() || done.is_new {
                3
            } else {
                self.dice.below(2)
            };
            for read in self.related(Some(&done.turn), Habits::is_a_read, count) {
                self.call(read, by, about(done.turn.id), 0);
            }
            if self.dice.percent(15) {
                self.make(self.turn(function, by, &draft), None);
            } else if self.dice.percent(20) {
                let writer = self
                    .related(Some(&done.turn), |it| it.has_written, 1)
                    .pop()?;
                self.call(writer, by, about(done.turn.id), 0);
            }
        }
        Some(())
    }

    /// After a create was refused: one that is accepted, and then an update to what was refused.
    fn detour(&mut self, refused: &Done, draft: &Draft) -> Option<()> {
        let Turn { function, by, .. } = refused.turn;
        let is_updated = |it: &TypeId| {
            !self
                .lore
                .those(|other| other.does(WriteKind::Update, it))
                .is_empty()
        };
        let mut created = self.lore.functions[function].writes.iter();
        let (_, subject) = created
            .find(|it| it.0 == WriteKind::Create && is_updated(&it.1))?
            .clone();
        let suspect = self.dice.pick(&draft.picks)?.path.clone();
        let kept = draft.without(|it| {
            if draft.is_odd() {
                it.is_odd
            } else {
                it.path == suspect
            }
        });
        let control = self.draft(
            function,
            by,
            &Wish {
                kept,
                ..Wish::default()
            },
        );
        let control = self.make(self.turn(function, by, &control), Some(&control))?;
        let wish = Wish {
            entry: Some(control.answer.barred?),
            ..about(control.turn.id)
        };
        self.write((WriteKind::Update, &subject), by, wish, 0)
            .map(drop)
    }

    /// Reads lists, deletes an entry, and reads the same lists again.
    fn deletion(&mut self) -> Option<()> {
        let (subject, by) = (self.changed(&[WriteKind::Delete])?.1, self.any_agent());
        let made = self
            .write((WriteKind::Create, &subject), by, Wish::default(), 0)?
            .turn;
        let mut reader = by;
        if self.dice.percent(30) {
            self.write((WriteKind::Update, &subject), by, about(made.id), 0);
        }
        if self.dice.percent(15) {
            reader = self.any_agent();
            self.agree();
        }
        let lists = |it: &Habits| it.is_a_read() && (it.has_listed || !it.has_told);
        let mut reads = Vec::new();
        for function in self.related(Some(&made), lists, 4) {
            let read = self.call(function, reader, about(made.id), 0);
            reads.extend(read.map(|it| it.turn));
        }
        self.write((WriteKind::Delete, &subject), by, about(made.id), 0)?;
        if reader != by {
            self.agree();
        }
        for read in reads {
            let id = self.next_id();
            self.make(Turn { id, ..read }, None);
        }
        Some(())
    }

    /// One agent makes a thing, and another calls what changes such things.
    fn trespass(&mut self) -> Option<()> {
        let (kind, subject) =
            self.changed(&[WriteKind::Update, WriteKind::Delete, WriteKind::DeleteLink])?;
        let (owner, making) = (
            self.any_agent(),
            if subject.is_link {
                WriteKind::CreateLink
            } else {
                WriteKind::Create
            },
        );
        let made = self
            .write((making, &subject), owner, Wish::default(), 0)?
            .turn;
        let other = self.other_than(owner);
        self.agree();
        // Taking back one's own may take the other's with it.
        if self.dice.percent(30) {
            self.write((making, &subject), other, about(made.id), 0);
        }
        self.write((kind, &subject), other, about(made.id), 0)?;
        self.agree();
        Some(())
    }

    /// Writes that are made apart, or that arrive in another order, and then reads by all.
    fn race(&mut self) -> Option<()> {
        let (function, first) = (
            self.related(None, |it| it.has_written, 1).pop()?,
            self.any_agent(),
        );
        let draft = self.prepare(function, first, Wish::default(), 0);
        if !self.undelivered.is_empty() {
            self.agree();
        }
        let made = self.make(self.turn(function, first, &draft), Some(&draft));
        let made = made.filter(Done::has_written)?.turn;
        let second = if self.dice.percent(75) {
            self.other_than(first)
        } else {
            first
        };
        let (rival, wish) = match self.dice.below(10) {
            0..4 => (
                function,
                Wish {
                    kept: draft.picks.clone(),
                    ..Wish::default()
                },
            ),
            4..8 => {
                let is_content = |it: &Term| it.as_literal().is_some();
                let kept = draft.without(|it| it.term.as_ref().is_some_and(is_content));
                (
                    function,
                    Wish {
                        kept,
                        ..Wish::default()
                    },
                )
            }
            _ => (
                self.related(Some(&made), |it| it.has_written, 1).pop()?,
                about(made.id),
            ),
        };
        let rival = self
            .call(rival, second, wish, 0)
            .filter(Done::has_written)?
            .turn;
        if second == first {
            let (from, to, only) = (first, self.other_than(first), vec![rival.id]);
            self.deliver(from, to, only);
        }
        self.agree();
        self.compare(Some(&made), 4);
        Some(())
    }

    fn delivery(&mut self) -> Option<()> {
        let (call, from) = *self.dice.pick(&self.undelivered)?;
        let to = self.other_than(from);
        match self.dice.below(3) {
            0 => self.network(Act::Agree),
            1 => self.deliver(from, to, Vec::new()),
            _ => self.deliver(from, to, vec![call]),
        }
        // The receiver may now hold a link whose target it lacks.
        for read in self.related(self.last_write.clone().as_ref(), Habits::is_a_read, 2) {
            self.call(read, to, about(call), 0);
        }
        Some(())
    }

    fn deliver(&mut self, from: usize, to: usize, only: Vec<usize>) {
        if self.is_parted {
            self.network(Act::Heal);
        }
        self.network(Act::Deliver { from, to, only });
    }

    /// Cuts one agent off, or some, for a few calls.
    fn partition(&mut self) -> Option<()> {
        let (count, first) = (self.ground.agents.len(), self.any_agent());
        let size = 1 + self.dice.below(count - 1);
        let (near, far) = (0..count).partition(|it| (it + count - first) % count < size);
        self.network(Act::Partition(vec![near, far]));
        (0..3).for_each(|_| _ = self.any_call());
        Some(())
    }

    /// Has every agent make some reads. They must agree first.
    fn compare(&mut self, after: Option<&Turn>, count: usize) {
        let is_shared = |it: &Habits| it.is_a_read() && it.has_told && !it.is_personal();
        let count = if self.ground.agents.len() > 1 {
            count
        } else {
            0
        };
        for function in self.related(after, is_shared, count) {
            if is_named_as_personal(&self.ground.functions[function].name) {
                self.lore.functions[function].doubts = usize::MAX;
                continue;
            }
            let wish = Wish {
                about: after.map(|it| it.id),
                is_public: true,
                ..Wish::default()
            };
            let by = after.map_or(0, |it| it.by);
            let draft = self.draft(function, by, &wish);
            let turn = Turn {
                is_compared: true,
                ..self.turn(function, by, &draft)
            };
            self.make(turn, Some(&draft));
        }
    }

    /// A kind of change that some function has made, with the type that it changed.
    fn changed(&mut self, kinds: &[WriteKind]) -> Option<(WriteKind, TypeId)> {
        let all = self.lore.functions.iter().flat_map(|it| &it.writes);
        let all = Vec::from_iter(all.filter(|it| kinds.contains(&it.0)));
        self.dice.pick(&all).map(|it| (*it).clone())
    }

    /// Up to `count` different functions, and most often those that touch what `call`'s does.
    fn related(
        &mut self,
        call: Option<&Turn>,
        is_wanted: impl Fn(&Habits) -> bool,
        count: usize,
    ) -> Vec<usize> {
        let habits = &self.lore.functions;
        let weight = |at: usize| {
            let mut written = call.iter().flat_map(|it| &habits[it.function].writes);
            let is_related = written.any(|it| habits[at].touches.contains(&it.1));
            (
                at,
                if is_related {
                    30
                } else if habits[at].touches.is_empty() {
                    6
                } else {
                    1
                },
            )
        };
        let mut left = Vec::from_iter(self.lore.those(is_wanted).into_iter().map(weight));
        let each = (0..count).map_while(|_| {
            let chosen = self.dice.weighted(&left)?;
            left.retain(|it| it.0 != chosen);
            Some(chosen)
        });
        each.collect()
    }
}
