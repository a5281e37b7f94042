//! Steps that make and edit holons, and the names by which other steps mean them.

use dance_source::Diagnostic;
use dance_source::yaml::{Kind, Node, shown};

use super::{Planner, Step};
use crate::case_file::values::ReadHolons;
use crate::script::{Action, Ref, Var};

impl Planner<'_> {
    pub(super) fn make(&mut self, step: &Step<'_>) -> Option<()> {
        let made = self.making(step);
        let variable = made.map(|action| self.push(step.key, action));
        let first_edit = self.script.statements.len();
        let fails = step.fields.get("fails_with").is_some();
        let has_edits = ["type", "with", "without", "relate", "unrelate"]
            .iter()
            .any(|it| step.fields.get(it).is_some());
        if !fails || has_edits {
            self.give_name(step, variable.unwrap_or_default());
        }
        self.edits(step, &Ref::Holon(variable.unwrap_or_default()));
        if fails && has_edits && first_edit == self.script.statements.len() {
            self.reader.error(step.key, "there is no edit here to fail");
        }
        Some(())
    }

    fn making(&self, step: &Step<'_>) -> Option<Action> {
        let (reader, subject) = (self.reader, &step.subject);
        let key = || match subject.is_null() {
            true => Some(None),
            false => reader.text(subject).map(|it| Some(it.to_owned())),
        };
        Some(match step.word {
            "stage" => Action::Stage(key()?),
            "transient" => Action::Transient(key()?),
            "stage_from" => Action::StageFrom(self.holon(subject)?),
            "update" => Action::Update(self.holon(subject)?),
            "clone" => {
                let key = step.fields.need("key").and_then(|it| reader.text(it));
                Action::CloneAs(self.holon(subject)?, key?.to_owned())
            }
            _ => Action::Lookup(reader.text(subject)?.to_owned()),
        })
    }

    /// A new holon goes by `as`, or else by its key. One that stands for an earlier holon takes
    /// that holon's name over.
    fn give_name(&mut self, step: &Step<'_>, variable: Var) {
        let (node, must_be_new) = match (step.fields.get("as"), step.word) {
            (Some(name), _) => (self.reader.name(name).map(|_| name), true),
            (None, "clone") => (step.fields.get("key"), true),
            (None, "stage" | "transient") => (Some(&step.subject), true),
            (None, _) => (Some(&step.subject), false),
        };
        let Some(node) = node.filter(|it| !it.is_null() && !it.is_blank()) else {
            return;
        };
        let name = match (&node.kind, node.text()) {
            (Kind::Map(pairs), _) => pairs.first().and_then(|it| it.1.text()),
            (_, Some(text)) if !must_be_new && step.word != "lookup" => Some(self.unmarked(text)),
            (_, text) => text,
        };
        let Some(name) = name else { return };
        if self.holons.insert(name.to_owned(), variable).is_some() && must_be_new {
            let message = format!("the case already has a holon called {}", shown(name));
            let help = "give this one another name with `as`";
            self.reader.advise::<()>(node, message, help);
        }
    }

    pub(super) fn edit(&mut self, step: &Step<'_>) -> Option<()> {
        let holon = self.holon(&step.subject).unwrap_or(Ref::Holon(0));
        self.edits(step, &holon);
        Some(())
    }

    /// In a fixed order, because the members of a YAML mapping have none.
    fn edits(&mut self, step: &Step<'_>, holon: &Ref) {
        let (reader, fields) = (self.reader, &step.fields);
        if let Some((key, value)) = fields.entry("type").filter(|it| !it.1.is_null())
            && let Some(descriptor) = self.descriptor(value)
        {
            self.push(key, Action::DescribedBy(holon.clone(), descriptor));
        }
        for (name, key, value) in reader.by_property(fields.pairs("with")) {
            match reader.value(value) {
                Some(Some(value)) => {
                    self.push_edit(key, Action::With(holon.clone(), name, value), false)
                }
                Some(None) => self.push_edit(key, Action::Without(holon.clone(), name), true),
                None => {}
            }
        }
        for node in fields.items("without") {
            if let Some(name) = reader.property(node) {
                self.push(node, Action::Without(holon.clone(), name));
            }
        }
        for (name, key, targets) in reader.by_relationship(fields.pairs("relate")) {
            let edit = Action::Relate(holon.clone(), name, self.all(targets.items()));
            self.push_edit(key, edit, !targets.is_written_at(key));
        }
        for (name, key, targets) in reader.by_relationship(fields.pairs("unrelate")) {
            let edit = Action::Unrelate(holon.clone(), name, self.all(targets.items()));
            self.push_edit(key, edit, !targets.is_written_at(key));
        }
    }

    fn push_edit(&mut self, at: &Node, edit: Action, may_be_idle: bool) {
        let position = self.push(at, edit);
        self.script
            .remarks
            .may_be_idle
            .extend(may_be_idle.then_some(position));
    }

    /// The text without the `#` that import files may put before a key.
    fn unmarked<'t>(&self, text: &'t str) -> &'t str {
        let is_name = self.holons.contains_key(text) || self.loaded.contains(text);
        text.strip_prefix('#').filter(|_| !is_name).unwrap_or(text)
    }

    /// A holon of the case, or else the key of a saved one.
    pub(super) fn descriptor(&self, node: &Node) -> Option<Ref> {
        if let Kind::Map(pairs) = &node.kind {
            let [(_, key)] = &pairs[..] else {
                return self
                    .reader
                    .expected(node, "a holon's name, or `{key: ...}`");
            };
            self.reader.fields(node, &["key"])?;
            return self.reader.text(key).map(|it| Ref::Key(it.to_owned()));
        }
        let name = self.unmarked(self.reader.text(node)?);
        let holon = self.holons.get(name).copied().map(Ref::Holon);
        Some(holon.unwrap_or_else(|| Ref::Key(name.to_owned())))
    }

    /// As [`descriptor`](Self::descriptor), but a key must be marked as one or have been loaded,
    /// so that a misspelt name is caught here.
    pub(super) fn holon(&self, node: &Node) -> Option<Ref> {
        match self.descriptor(node)? {
            holon if self.has_unknown_keys => Some(holon),
            Ref::Key(key) if node.text() == Some(&key) && !self.loaded.contains(&key) => {
                self.unknown_holon(node, &key)
            }
            holon => Some(holon),
        }
    }

    /// A holon that a step of the case made.
    pub(super) fn own_holon(&self, node: &Node) -> Option<Var> {
        match self.holon(node)? {
            Ref::Holon(variable) => Some(variable),
            Ref::Key(_) => self.reader.advise(
                node,
                "a holon of the case is needed here, not a key",
                "name a saved holon first, with a `lookup` step",
            ),
        }
    }

    pub(super) fn all(&self, nodes: &[Node]) -> Vec<Ref> {
        nodes.iter().filter_map(|it| self.holon(it)).collect()
    }

    fn unknown_holon<T>(&self, node: &Node, name: &str) -> Option<T> {
        let names = self.holons.keys().chain(&self.loaded).map(String::as_str);
        let error = Diagnostic::error(format!("no earlier step makes a holon {}", shown(name)))
            .with_help("a holon that is saved already is written `{key: ...}`");
        self.reader.report_with(node.place, error, |error| {
            error.with_suggestion(self.reader.suggest(name, names))
        });
        None
    }
}
