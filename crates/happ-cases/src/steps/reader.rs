//! A case as it is read: its agents, and the names that its steps have given so far.

use std::collections::{BTreeMap, BTreeSet};

use dance_engine::case_file;
use dance_source::Diagnostic;
use dance_source::yaml::{Node, Reader, shown};

use crate::pattern::Pattern;
use crate::term::{Marker, Term, Terms};
use crate::value::{NOW, Name, Names};

pub(crate) struct StepReader<'a> {
    pub(crate) reader: &'a Reader<'a>,
    pub(super) agents: Vec<String>,
    pub(super) steps_read: usize,
    /// Whose steps they are, where a step does not say.
    pub(super) acting: String,
    /// The number of the step that gave each name, from 1.
    pub(super) results: BTreeMap<String, usize>,
    /// What a step that cannot be read may have named. Its later uses are not errors too.
    excused: BTreeSet<String>,
    pub(super) columns: Vec<String>,
    /// The agents that have no hApp until they join, and whether a step has had them do so.
    pub(crate) late: BTreeMap<String, bool>,
    /// Within a `repeat`, its `$i`.
    pub(super) round: Option<usize>,
    /// How many values the rounds of `repeat` have come to.
    pub(super) repeated_values: usize,
}

impl<'a> StepReader<'a> {
    /// `place` is where the case names its agents, or else the case.
    pub(crate) fn new(
        reader: &'a Reader<'a>,
        agents: &[String],
        columns: &[&str],
        place: &Node,
    ) -> Self {
        if let Some(both) = agents.iter().find(|it| columns.contains(&it.as_str())) {
            reader.error(
                place,
                format!(
                    "{} is an agent and a column of `rows`; rename one",
                    shown(both)
                ),
            );
        }
        Self {
            reader,
            acting: agents[0].clone(),
            agents: agents.to_vec(),
            late: BTreeMap::new(),
            round: None,
            repeated_values: 0,
            steps_read: 0,
            results: BTreeMap::new(),
            excused: BTreeSet::new(),
            columns: columns.iter().map(|it| (*it).to_owned()).collect(),
        }
    }

    pub(super) fn excuse(&mut self, names: Vec<&str>) {
        self.excused.extend(names.into_iter().map(str::to_owned));
    }

    /// With or without its `$`.
    pub(crate) fn agent(&self, node: &Node) -> Option<String> {
        let (name, agents) = (self.reader.name(node)?, &self.agents);
        let found = agents
            .iter()
            .find(|it| *it == name || Some(it.as_str()) == name.strip_prefix('$'));
        if found.is_none() {
            let help = format!("the case's `agents` are [{}]", agents.join(", "));
            let error = Diagnostic::error(format!("unknown agent {}", shown(name))).with_help(help);
            let nearest = self.reader.suggest(name, agents.iter().map(String::as_str));
            self.reader
                .report(node.place, error.with_suggestion(nearest));
        }
        found.cloned()
    }

    /// The agent of a step's `by`, or else the acting one.
    pub(super) fn by(&self, step: &case_file::Step<'_>) -> Option<String> {
        match step.fields.entry("by") {
            Some((_, node)) => self.agent(node),
            None => Some(self.acting.clone()),
        }
    }

    /// Gives the name in a step's `as` to the step that comes next.
    pub(super) fn name_result(&mut self, step: &case_file::Step<'_>) -> Option<Option<String>> {
        self.give_name(step, "as")
    }

    pub(super) fn give_name(
        &mut self,
        step: &case_file::Step<'_>,
        field: &str,
    ) -> Option<Option<String>> {
        let Some((_, node)) = step.fields.entry(field) else {
            return Some(None);
        };
        let name = self.reader.name(node)?.to_owned();
        let is_word = name.starts_with(|it: char| it.is_alphabetic() || it == '_')
            && name
                .chars()
                .all(|it| it.is_alphanumeric() || "_-".contains(it));
        let objection = match () {
            () if !is_word => "is no name; use letters, digits, `_` and `-`, with no `$`",
            () if self.agents.contains(&name) => "is an agent's name",
            () if self.columns.contains(&name) => "is a column of `rows` too; rename one",
            () if self.round.is_some() && name == "i" => "counts the rounds of `repeat`",
            () if self.round.is_none() && self.results.contains_key(&name) => {
                "is the name of an earlier result"
            }
            () if Marker::of(&format!("${name}")).is_some() => "is a word of patterns",
            () => {
                self.results.insert(name.clone(), self.steps_read + 1);
                return Some(Some(name));
            }
        };
        self.reader
            .refuse(node, format!("{} {objection}", shown(&name)))
    }

    pub(super) fn is_excused(&self, name: &str) -> bool {
        self.excused.contains(name)
    }

    pub(crate) fn value(&self, node: &Node) -> Option<Term> {
        self.with_terms(|terms| {
            let term = terms.read(node)?;
            terms.sound(term.value(&Names::default())).map(|_| term)
        })
    }

    pub(super) fn pattern(&self, node: &Node) -> Option<Term> {
        self.with_terms(|terms| {
            let term = terms.read(node)?;
            terms
                .sound(Pattern::of(&term, &Names::default()))
                .map(|_| term)
        })
    }

    fn with_terms<T>(&self, work: impl FnOnce(&Terms<'_>) -> T) -> T {
        let (reader, check) = (self.reader, &|node: &Node, name: &Name| {
            self.check_name(node, name)
        });
        work(&Terms { reader, check })
    }

    fn check_name(&self, node: &Node, name: &Name) -> Option<()> {
        let root = &name.root;
        if self.results.contains_key(root)
            || self.agents.contains(root)
            || self.is_excused(root)
            || root == NOW
        {
            return Some(());
        }
        let help = match self.columns.contains(root) {
            true => "a column stands only as a whole value, and not within another row's",
            false => {
                "a name is an agent, `$now`, a column of `rows`, or the `as` of an earlier step; put text in quotes"
            }
        };
        let error = Diagnostic::error(format!("unknown name {}", shown(&format!("${root}"))))
            .with_help(help);
        self.reader.report_with(node.place, error, |error| {
            let known = (self.results.keys())
                .chain(&self.agents)
                .chain(&self.columns);
            let known = Vec::from_iter(known.map(|it| format!("${it}")));
            let known = known
                .iter()
                .map(String::as_str)
                .chain(Marker::WORDS.iter().copied());
            error.with_suggestion(self.reader.suggest(&format!("${root}"), known))
        });
        None
    }
}
