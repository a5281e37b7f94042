//! `written_as_another`: peers accept a write that names one agent as its maker from another agent.

use super::check::{About, Check, Needs, Topic};
use super::naming::has_any_word;
use super::strangers::is_singled_out;
use super::violation::{Premise, Violation};
use crate::play::{Player, Write};
use crate::value::{is_among, is_same, key_text, key_value};

/// The check's name.
pub const WORD: &str = "written_as_another";
const MAKERS: [&str; 6] = ["author", "creator", "by", "sender", "signer", "issuer"];

pub(super) struct WrittenAsAnother;

impl Check for WrittenAsAnother {
    fn about(&self) -> About {
        About::new(WORD, Topic::EntryType, Needs::Forgery)
    }

    fn on_forgery(&mut self, player: &Player, forged: &Write) -> Option<Violation> {
        let is_new = forged.original.is_none() && !forged.content.is_private;
        (is_new
            && !is_singled_out(&player.app, &forged.author)
            && !forged.names_agent(&forged.author))
        .then_some(())?;
        let is_its_model = |it: &&Write| {
            !it.is_forged
                && it.author != forged.author
                && it.original.is_none()
                && it.content.subject == forged.content.subject
                && it.names_agent(&it.author)
                && forged.names_agent(&it.author)
                && is_same(&it.parts().into(), &forged.parts().into())
        };
        let model = player.history.writes.iter().rfind(is_its_model)?;
        let (key, subject) = (key_value(&model.author), forged.content.subject.as_ref()?);
        let fields = forged
            .entry()
            .and_then(|it| it.as_map())
            .into_iter()
            .flatten();
        let field = fields
            .filter(|it| is_same(&it.1, &key))
            .map(|it| key_text(&it.0))
            .find(|it| has_any_word(it, &MAKERS));
        let call = player.past.iter().find(|it| it.step == model.step)?;
        let is_set_by_the_zome = !is_among(&key, &call.given) && call.by == model.author;
        (is_set_by_the_zome || field.is_some()).then_some(())?;
        let (cheat, victim) = (&forged.author, &model.author);
        let sentence = format!(
            "With a changed client, {cheat} can write the {} in {victim}'s name, and peers accept it, so anyone can pass for anyone.",
            player.app.type_title(subject)
        );
        let evidence = match &field {
            Some(field) => format!("its field `{field}` has {victim}'s key"),
            None => format!("{} always puts in its own caller's key", model.function),
        };
        let mut violation = Violation::of_forgery(WORD, &player.app, forged, sentence)?;
        violation.premise = field
            .is_none()
            .then(|| Premise::NamesItsAuthor(subject.clone()));
        Some(
            violation.detail(evidence).detail(
                "`validate` should compare that key with the author of the action".to_owned(),
            ),
        )
    }
}
