//! Hashes and agents' keys.

use happ_cases::checks::{mentions, words};
use happ_cases::play::WriteKind;
use happ_cases::term::Term;
use happ_cases::value::key_text;
use sweet_stage::holochain::prelude::ActionHash;
use zome_probe::HashKind;

use super::draft::UNKNOWN;
use super::drafter::{Drafter, ODD, Site, choice};
use super::known_values::{Drawn, Source};
use crate::value_kind::{Form, ValueKind};

enum NewHash {
    Caller,
    Another,
    /// Of nothing that exists.
    Unknown,
}

impl Drafter<'_> {
    pub(super) fn hash(&mut self, site: &Site, kind: HashKind) -> Term {
        // A thing may go by the key of its author, as a profile does.
        let author =
            (self.hints.about.and_then(|it| self.pool.caller_of(it))).filter(|it| *it != self.by);
        if let Some(author) = author.filter(|_| kind == HashKind::AgentPubKey && self.is_free(site))
            && self.dice.percent(75)
        {
            return self.pool.agent_term(author);
        }
        let takes_it = |it: &&ValueKind| {
            let is_barred = it.is_private && self.hints.is_public;
            !is_barred && it.form.hash_kind().is_some_and(|it| kind.takes(it))
        };
        let value_kinds = self.knowledge.value_kinds.values().filter(takes_it);
        let mut choices = Vec::from_iter(
            value_kinds
                .map(|it| choice(&it.label, self.likelihood(site, it, kind), Source::Left(it))),
        );
        let of_agents = match kind {
            HashKind::AgentPubKey => Some(1.0),
            HashKind::AnyLinkableHash | HashKind::AnyDhtHash => Some(0.1),
            _ => None,
        };
        if let Some(prior) = of_agents {
            choices.push(choice("the caller", prior, Source::Made(NewHash::Caller)));
            if self.explored.agents.len() > 1 && !self.keeps_to_itself {
                choices.push(choice(
                    "another agent",
                    prior,
                    Source::Made(NewHash::Another),
                ));
            }
        }
        choices.push(choice(UNKNOWN, ODD, Source::Made(NewHash::Unknown)));
        let others = self.explored.agents.len() - 1;
        let made = match self.draw(site, choices) {
            Drawn::Left(known_value) if self.lack.is_some() => return known_value.term.clone(),
            Drawn::Left(known_value) => return self.settle(site, known_value.term.clone()),
            Drawn::Lacking => return self.unknown(kind),
            Drawn::Made(made) => made,
        };
        match made {
            NewHash::Caller => self.pool.agent_term(self.by),
            NewHash::Another => {
                let agent = (self.by + 1 + self.dice.below(others)) % (others + 1);
                self.pool.agent_term(agent)
            }
            NewHash::Unknown => {
                let term = self.unknown(kind);
                self.settle(site, term)
            }
        }
    }

    /// One of two, so that a later call may well have the same.
    fn unknown(&mut self, kind: HashKind) -> Term {
        let body = ActionHash::from_raw_32(vec![self.dice.below(2) as u8; 32]);
        Term::literal(key_text(&kind.frame(body.get_raw_36()).into()))
    }

    /// A hash fits better if the function goes on to read links of a type that such hashes have had, or
    /// to decode an entry of its type.
    fn fit_to_its_reads(&self, site: &Site, value_kind: &ValueKind) -> f64 {
        let profile = self.profile();
        let mut types = profile
            .reads_links_at
            .get(&site.place)
            .into_iter()
            .flatten();
        let is_a_base = types.any(|it| {
            self.knowledge
                .link_bases
                .get(it)
                .is_some_and(|all| all.contains(&value_kind.label))
        });
        let is_decoded = profile
            .decodes
            .iter()
            .any(|it| words(it) == words(&value_kind.noun));
        match (
            is_a_base,
            is_decoded && value_kind.form.subject().is_some_and(|it| !it.is_link),
        ) {
            (true, _) => 10.0,
            (false, true) => 3.0,
            (false, false) => 1.0,
        }
    }

    /// Before any has been tried, only the names can tell.
    fn likelihood(&self, site: &Site, value_kind: &ValueKind, kind: HashKind) -> f64 {
        let function = &self.explored.functions[self.function].name;
        let usual = match &value_kind.form {
            Form::Action(WriteKind::Create, _) => 0.3,
            Form::Action(WriteKind::Update, _)
                if site.is_named_any(&["previous", "prev", "latest", "revision", "version"]) =>
            {
                0.3
            }
            Form::Action(WriteKind::Update, _) => 0.04,
            Form::Action(WriteKind::CreateLink, _) if mentions(&site.name, "link") => 0.5,
            Form::Action(..) => 0.01,
            Form::Entry(_) if kind == HashKind::EntryHash => 0.3,
            Form::Entry(_) | Form::Hash(_) => 0.1,
            Form::Text | Form::Integer | Form::Bytes(_) | Form::Map(_) => 0.0,
        };
        let usual = usual * self.fit_to_its_reads(site, value_kind);
        match (
            mentions(&site.name, &value_kind.noun),
            mentions(function, &value_kind.noun),
        ) {
            (true, _) => usual * 15.0,
            (false, true) => usual * 5.0,
            (false, false) => usual,
        }
    }
}
