//! Texts and bytes.

use happ_cases::term::{Make, Term};

use super::drafter::{Choice, Drafter, ODD, ODD_FIRST, ODD_LAST, Site, choice};
use super::known_values::{Drawn, Source};
use crate::value_kind::Form;

const WORDS: [&str; 12] = [
    "Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heron", "Inlet", "Jetty",
    "Knoll", "Larch",
];
/// Each with the words by which a field asks for it. `#` stands for a digit that differs.
#[rustfmt::skip]
const FORMATS: [(&str, &[&str]); 11] = [
    ("https://example.org/#", &["url", "uri", "href", "link", "website", "avatar", "image"]),
    ("user#@example.org", &["email", "mail"]),
    ("2030-01-1#", &["date", "day"]),
    ("2030-01-1#T12:00:00Z", &["time", "timestamp", "at", "start", "end"]),
    ("1#", &["number", "amount", "price", "count", "quantity", "value"]),
    ("{\"a\": #}", &["json", "data", "payload", "metadata", "state", "config"]),
    ("00000000-0000-4000-8000-00000000000#", &["uuid"]),
    ("000000000000000000000000000000000000000000000000000000000000000#", &["hex", "hash", "sha", "digest"]),
    ("1.0.#", &["version"]),
    ("handle#", &["slug", "handle", "username", "tag"]),
    ("en", &["language", "lang", "locale"]),
];
/// The last two are past Holochain's limit for a link's tag, and past 16 bits.
const LENGTHS: [usize; 3] = [300, 1100, 70_000];
const LONGEST_CLUE: u32 = 2 << 20;

enum NewText {
    StepKind,
    Sentence,
    Format(&'static str),
    Exactly(String),
    Repeated(&'static str, usize),
    /// These change a text that the case has had, if it has one.
    Padded,
    OtherCase,
    Caller,
}

/// With more after each word that was made up: what code that tidies a text is likely to drop or change.
pub(crate) fn with_rich_texts(term: &Term) -> Term {
    term.replaced(&mut |it| {
        let text = it.as_literal()?.as_str()?;
        let word = WORDS.iter().find(|word| text.contains(*word))?;
        Some(Term::literal(
            text.replace(word, &format!("{word} É.b-c_d")),
        ))
    })
}

impl<'a> Drafter<'a> {
    pub(super) fn text(&mut self, site: &Site) -> Term {
        let mut choices = self.sorts_like(site, |it| *it == Form::Text);
        choices.extend(self.own_texts(site));
        let drawn = self.draw(site, choices);
        if let Some(pick) = self
            .picks
            .last_mut()
            .filter(|_| matches!(drawn, Drawn::Made(_)))
        {
            pick.is_a_text = true;
        }
        let term = match drawn {
            Drawn::Left(known_value) => known_value.term.clone(),
            Drawn::Lacking => return Term::literal(self.word()),
            Drawn::Made(NewText::Caller) => return self.pool.agent_term(self.by),
            Drawn::Made(NewText::Repeated(piece, count)) => repeated(piece, count),
            Drawn::Made(NewText::StepKind) => Term::literal(self.word()),
            Drawn::Made(NewText::Sentence) => {
                Term::literal(self.word() + " lies north of the old mill")
            }
            Drawn::Made(NewText::Format(format)) => {
                *self.texts_made += 1;
                Term::literal(format.replace('#', &(*self.texts_made % 10).to_string()))
            }
            Drawn::Made(NewText::Exactly(text)) => Term::literal(text),
            Drawn::Made(NewText::Padded) => Term::literal(format!(" {} ", self.earlier_text(site))),
            Drawn::Made(NewText::OtherCase) => {
                let text = self.earlier_text(site);
                let upper = Some(text.to_uppercase()).filter(|it| *it != text);
                Term::literal(upper.unwrap_or(text.to_lowercase()))
            }
        };
        self.settle(site, term)
    }

    fn own_texts(&self, site: &Site) -> Vec<Choice<Source<'a, NewText>>> {
        let exactly = |text: &str| NewText::Exactly(text.to_owned());
        let hinted = |hints| if site.is_named_any(hints) { 0.8 } else { 0.005 };
        let mut all = vec![
            choice("a word", 1.0, NewText::StepKind),
            choice("a sentence", 0.2, NewText::Sentence),
            choice(
                "a key",
                hinted(&["agent", "author", "pubkey", "b64"]),
                NewText::Caller,
            ),
            choice("empty", ODD_FIRST, exactly("")),
            choice("blank", ODD, exactly(" ")),
            choice("a letter", ODD_LAST, exactly("x")),
            choice("marks", ODD, exactly("a.b/c:d, #e @f\n<g>")),
            choice("padded", ODD, NewText::Padded),
            choice("another case", ODD, NewText::OtherCase),
            // Between two of these, each byte but the first lies within a letter. The short pair gets past
            // a limit on length, and the long ones reach a cut further on.
            choice("wide", ODD_FIRST, NewText::Repeated("🙂", 3)),
            choice("wide, shifted", ODD_FIRST, exactly("a🙂🙂🙂")),
            choice("wide, many", ODD_FIRST, NewText::Repeated("🙂", 30)),
            choice(
                "wide, many, shifted",
                ODD_FIRST,
                exactly(&format!("a{}", "é".repeat(45))),
            ),
            choice("wide, long", ODD, NewText::Repeated("語", 99)),
            choice(
                "wide, long, shifted",
                ODD_LAST,
                exactly(&format!("a{}", "🙂".repeat(99))),
            ),
        ];
        all.extend(
            FORMATS.map(|(format, hints)| choice(format, hinted(hints), NewText::Format(format))),
        );
        let limits = self
            .profile()
            .numbers
            .iter()
            .filter(|it| (2..=LONGEST_CLUE).contains(it));
        let lengths = limits.flat_map(|it| [(*it as usize, ODD), (*it as usize + 1, ODD_FIRST)]);
        let compared = self
            .profile()
            .compared_numbers
            .iter()
            .filter_map(|it| u32::try_from(*it).ok());
        let compared =
            compared.filter(|it| *it < LONGEST_CLUE && !self.profile().numbers.contains(it));
        let lengths = lengths
            .chain(compared.map(|it| (it as usize + 1, ODD_LAST)))
            .chain(LENGTHS.into_iter().zip([ODD_LAST, ODD_FIRST, ODD_LAST]));
        all.extend(
            lengths
                .map(|(it, prior)| choice(format!("{it} long"), prior, NewText::Repeated("x", it))),
        );
        all.extend(
            (self.profile().quotes.iter()).map(|it| choice(format!("'{it}'"), 0.2, exactly(it))),
        );
        let operands = self.profile().compared_texts.iter();
        let prior = if self.profile().successes == 0 {
            0.2
        } else {
            ODD_LAST
        };
        all.extend(
            operands
                .filter(|it| !self.profile().quotes.contains(*it))
                .map(|it| choice(format!("'{it}'"), prior, exactly(it))),
        );
        let each = all.into_iter();
        each.map(|it| choice(it.label, it.prior, Source::Made(it.what)))
            .collect()
    }

    /// One that the case has not had.
    pub(super) fn word(&mut self) -> String {
        *self.texts_made += 1;
        match (
            WORDS[(*self.texts_made - 1) % WORDS.len()],
            (*self.texts_made - 1) / WORDS.len(),
        ) {
            (word, 0) => word.to_owned(),
            (word, round) => format!("{word}{round}"),
        }
    }

    fn earlier_text(&mut self, site: &Site) -> String {
        let known_values = self.pool.known_values.iter().rev();
        let texts = Vec::from_iter(
            known_values.filter_map(|it| Some((it, it.term.as_literal()?.as_str()?))),
        );
        let namesake = texts.iter().find(|it| it.0.value_kind.noun == site.name);
        let text = namesake.or(texts.first()).map(|it| it.1.to_owned());
        text.unwrap_or_else(|| self.word())
    }

    pub(super) fn bytes(&mut self, site: &Site, length: Option<usize>) -> Term {
        let mut choices = self.sorts_like(site, |it| *it == Form::Bytes(length.unwrap_or(0)));
        let own = match length {
            Some(length) => vec![
                choice("some", 1.0, repeated("x", length)),
                choice("others", 0.2, repeated("y", length)),
            ],
            None => vec![
                choice("some", 1.0, Term::literal(self.word())),
                choice(
                    "a packed text",
                    0.3,
                    Term::made(Make::Packed, Term::literal("Amber")),
                ),
                choice("a packed null", 0.1, Term::made(Make::Packed, Term::nil())),
                choice("empty", ODD, Term::literal("")),
                choice("no UTF-8", ODD, Term::list([0xc1, 0xff].map(Term::literal))),
                choice("long", ODD, repeated("x", LENGTHS[1])),
            ],
        };
        choices.extend(
            own.into_iter()
                .map(|it| choice(it.label, it.prior, Source::Made(it.what))),
        );
        match self.draw(site, choices) {
            Drawn::Left(known_value) => self.settle(site, known_value.term.clone()),
            Drawn::Made(term) => self.settle(site, term),
            Drawn::Lacking => repeated("x", length.unwrap_or(1)),
        }
    }
}

fn repeated(piece: &str, count: usize) -> Term {
    Term::made(
        Make::Repeat,
        Term::list([Term::literal(piece), Term::literal(count)]),
    )
}

/// Whether it is one of the words that stand where any text will do.
pub(crate) fn is_a_made_up_word(text: &str) -> bool {
    WORDS.contains(&text.trim_end_matches(|it: char| it.is_ascii_digit()))
}
