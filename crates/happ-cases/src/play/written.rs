//! Keeps what calls and callbacks wrote, and says it in the names of types and paths.

use dance_engine::player::Checked;
use dance_report::timeline::MomentKind;
use dance_source::suggest;
use sweet_stage::holochain::prelude::{AnyLinkableHash, EntryHash, EntryType, Record};

use super::player::{Player, or_fail};
use super::write::{Content, Write};
use crate::app::{App, path_hash, path_in_tag, root_hash};
use crate::call::WRITES;
use crate::pattern::is_the_type;
use crate::term::{Term, TermError, TermKind};
use crate::value::Value;

/// The entry types that are Holochain's own.
const GRANT: &str = "CapGrant";
const CLAIM: &str = "CapClaim";

impl Player {
    /// Gives the write of `function`, which `caller` set off in the step in hand.
    pub(super) fn keep_write(
        &mut self,
        caller: &str,
        function: &str,
        role: &str,
        record: &Record,
    ) -> Write {
        let (mut content, original) = Content::of(record, self.app.catalog.base_role(role));
        let (kind, hash, step) = (
            content.kind.word(),
            record.action_address(),
            self.history.step,
        );
        let earlier = original.as_ref().and_then(|it| self.history.write(it));
        content.subject = (content.subject).or_else(|| earlier?.content.subject.clone());
        let subject = match (record.action().entry_type(), &content.subject) {
            (Some(EntryType::CapGrant), _) => Some(GRANT.to_owned()),
            (Some(EntryType::CapClaim), _) => Some(CLAIM.to_owned()),
            (_, Some(id)) => Some(self.app.type_name(id)),
            (_, None) => {
                earlier.and_then(|it| self.history.names.types.get(it.hash.get_raw_39()).cloned())
            }
        };
        let names = &mut self.history.names;
        names
            .types
            .extend(subject.map(|it| (hash.get_raw_39().to_vec(), it)));
        names.label(hash.get_raw_39(), format!("<the {kind} of step {step}>"));
        if let Some((entry, _)) = &content.entry {
            names.label(entry.get_raw_39(), format!("<the entry of step {step}>"));
        }
        if let (Some((base, tag)), Some(target)) = (&content.from, &content.target) {
            self.name_linked_paths(base, tag, target);
        }
        let ends = [
            content.from.as_ref().map(|it| &it.0),
            content.target.as_ref(),
        ];
        let paths = ends.map(|end| {
            let path = self.history.paths.get(&end?.clone().into_entry_hash()?)?;
            path.iter()
                .all(|it| !it.contains('.'))
                .then(|| path.join("."))
        });
        let (agents, key) = (self.cast.agents(), record.action().author());
        let author = agents
            .iter()
            .find(|it| it.key() == key)
            .map_or("", |it| it.name());
        Write {
            step,
            caller: caller.to_owned(),
            function: function.to_owned(),
            author: author.to_owned(),
            hash: hash.clone(),
            content,
            original,
            is_forged: false,
            paths,
            receivers: Default::default(),
        }
    }

    /// Takes in what callbacks have written, which is no part of a call's `writes`.
    pub(crate) fn collect_callback_writes(&mut self) -> Checked {
        for it in or_fail(self.cast.take_callback_writes())? {
            let write = self.keep_write(&it.site.agent, &it.site.function, &it.role, &it.record);
            self.history.callback_writes.push(write);
        }
        Ok(())
    }

    /// Puts a write on the timeline. Its hashes get their names when the step has ended.
    pub(super) fn note_write(&mut self, write: &Write) {
        let mut text = self.kind_and_type(write);
        if let (Some((base, _)), Some(target)) = (&write.content.from, &write.content.target) {
            text += &format!(" from {base} to {target}");
        }
        text.extend(write.original.as_ref().map(|it| format!(" of {it}")));
        self.note(MomentKind::Write, [Some(&write.author), None], text, None);
    }

    /// As `writes` has it, as in `create Post`.
    pub(crate) fn kind_and_type(&self, write: &Write) -> String {
        let subject = self.history.names.types.get(write.hash.get_raw_39());
        format!(
            "{}{}",
            write.content.kind.word(),
            subject.map(|it| format!(" {it}")).unwrap_or_default()
        )
    }

    /// The link that ensures a path has its parent as the base, and its last component as the tag.
    pub(crate) fn name_linked_paths(
        &mut self,
        base: &AnyLinkableHash,
        tag: &[u8],
        target: &AnyLinkableHash,
    ) {
        let [base, target] = [base, target].map(|it| it.clone().into_entry_hash());
        for hash in [&base, &target].into_iter().flatten() {
            if let Some(path) = self.app.known_path(hash).cloned() {
                self.name_path(hash, path);
            }
        }
        if let (Some(base), Some(target), Some(last)) = (base, target, path_in_tag(tag)) {
            if base == root_hash() {
                self.history
                    .names
                    .label(base.get_raw_39(), "<the root of paths>".to_owned());
            }
            let parent = self.history.paths.get(&base).cloned().unwrap_or_default();
            let path = [parent, vec![last]].concat();
            if path_hash(&path) == target {
                self.name_path(&target, path);
            }
        }
    }

    pub(crate) fn name_path(&mut self, hash: &EntryHash, path: Vec<String>) {
        self.history
            .names
            .label(hash.get_raw_39(), format!("{:?}", path.join(".")));
        self.history.paths.insert(hash.clone(), path);
    }
}

/// Refuses a pattern for `writes` with a kind or a type that there is not. Under `$not` it would always pass.
pub(crate) fn check_writes(app: &App, pattern: &Term) -> Result<(), TermError> {
    let text = match &pattern.kind {
        TermKind::List(items) => return items.iter().try_for_each(|it| check_writes(app, it)),
        TermKind::Map(pairs) => return pairs.iter().try_for_each(|it| check_writes(app, &it.1)),
        TermKind::Value(value @ Value::String(_)) => value.as_str().unwrap_or_default(),
        TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => return Ok(()),
    };
    let (kind, subject) = text
        .split_once(' ')
        .map_or((text, None), |it| (it.0, Some(it.1)));
    if !WRITES.contains(&kind) {
        return Err(pattern.mistake(format!(
            "`{kind}` is no kind of write; there are {}",
            WRITES.join(", ")
        )));
    }
    let Some(subject) = subject else {
        return Ok(());
    };
    let (is_link, types) = (kind.ends_with("_link"), app.types());
    let known = types
        .iter()
        .filter(|it| it.0.is_link == is_link)
        .map(|it| app.type_name(&it.0));
    let own = [GRANT, CLAIM]
        .into_iter()
        .filter(|_| !is_link)
        .map(str::to_owned);
    let known = Vec::from_iter(known.chain(own));
    if known.iter().any(|it| is_the_type(subject, it)) {
        return Ok(());
    }
    let help = match suggest(subject, known.iter().map(String::as_str)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.iter().any(|it| it.starts_with('#')) => {
            format!(
                "without the zome's sources a link type goes by its number, as in `\"{kind} #0\"`"
            )
        }
        None => format!("there are {}", known.join(", ")),
    };
    let what = if is_link { "link" } else { "entry" };
    Err(pattern
        .mistake(format!("the hApp has no {what} type `{subject}`"))
        .with_help(help))
}
