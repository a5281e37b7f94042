//! The tactics that need several agents.

use super::state::{Director, Done};
use super::supply::about;
use crate::happ::explore::act::{Act, Turn};
use crate::happ::explore::draft::Wish;
use crate::happ::explore::lore::Habits;
use crate::happ::inspect::is_named_as_personal;
use crate::happ::play::WriteKind;
use crate::happ::term::Term;

impl Director<'_> {
    /// One agent makes a thing, and another calls what changes such things.
    pub(super) fn trespass(&mut self) -> Option<()> {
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
    pub(super) fn race(&mut self) -> Option<()> {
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
                self.related(Some(made.function), |it| it.has_written, 1)
                    .pop()?,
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

    pub(super) fn delivery(&mut self) -> Option<()> {
        let (call, from) = *self.dice.pick(&self.undelivered)?;
        let to = self.other_than(from);
        match self.dice.below(3) {
            0 => self.network(Act::Agree),
            1 => self.deliver(from, to, Vec::new()),
            _ => self.deliver(from, to, vec![call]),
        }
        // The receiver may now hold a link whose target it lacks.
        for read in self.related(
            self.last_write.as_ref().map(|it| it.function),
            Habits::is_a_read,
            2,
        ) {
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

    /// Has every agent make some reads. They must agree first.
    pub(super) fn compare(&mut self, after: Option<&Turn>, count: usize) {
        let is_shared = |it: &Habits| it.is_a_read() && it.has_told && !it.is_personal();
        let count = if self.ground.agents.len() > 1 {
            count
        } else {
            0
        };
        for function in self.related(after.map(|it| it.function), is_shared, count) {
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
}
