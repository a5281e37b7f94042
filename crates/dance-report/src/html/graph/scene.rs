//! Chooses what of a graph is drawn: all of a small one, and of a large one the part that differs.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::Difference;
use crate::stored::run::Holon;

const MAX_NODES: usize = 24;
const MAX_EDGES: usize = 48;
const MAX_ROWS: usize = 4;
const DESCRIBED_BY: &str = "DescribedBy";
/// Nearly every holon has these, so as arrows they would hide the rest.
const UNDRAWN: [&str; 2] = [DESCRIBED_BY, "OwnedBy"];

#[derive(Debug, Default)]
pub struct Scene<'a> {
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
    pub undrawn_nodes: usize,
    pub undrawn_edges: usize,
}

#[derive(Debug)]
pub struct Node<'a> {
    pub name: &'a str,
    pub kind: NodeKind,
    pub differs: bool,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Saved,
    Deleted,
    /// Not saved by this case: a draft, or a holon of the schema.
    Other,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Row {
    Aside(String),
    Plain(String),
    Expected(String),
    Found(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge<'a> {
    pub from: usize,
    pub to: usize,
    pub name: &'a str,
    pub mark: Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Missing,
    Unexpected,
    AsPlanned,
}

/// The whole graph, with a number for each name. Saved holons keep their positions.
#[derive(Default)]
struct Whole<'a> {
    names: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
    /// The marked edges come first.
    edges: Vec<Edge<'a>>,
    differing: Vec<usize>,
}

impl<'a> Scene<'a> {
    pub fn of(holons: &'a [Holon], differences: &'a [Difference]) -> Self {
        let whole = Whole::of(holons, differences);
        let mut chosen = match whole.names.len() {
            all @ ..=MAX_NODES => (0..all).collect(),
            _ if whole.differing.is_empty() => whole.connected_to_the_first(),
            _ => whole.next_to_the_differences(),
        };
        chosen.sort_unstable();
        let position = |number| chosen.binary_search(&number).ok();
        let within = whole.edges.iter().filter_map(|edge| {
            let (from, to) = (position(edge.from)?, position(edge.to)?);
            Some(Edge { from, to, ..*edge })
        });
        let (loops, edges): (Vec<_>, Vec<_>) =
            within.take(MAX_EDGES).partition(|it| it.from == it.to);
        let nodes = chosen.iter().enumerate().map(|(index, &number)| {
            let name = whole.names[number];
            let is_own = |it: &&Difference| it.holon.as_deref() == Some(name);
            let own: Vec<_> = differences.iter().filter(is_own).collect();
            let loops = loops.iter().filter(|it| it.from == index);
            node(name, holons.get(number), &own, loops)
        });
        Self {
            nodes: nodes.collect(),
            undrawn_nodes: whole.names.len() - chosen.len(),
            undrawn_edges: whole.edges.len() - edges.len() - loops.len(),
            edges,
        }
    }
}

impl<'a> Whole<'a> {
    fn of(holons: &'a [Holon], differences: &'a [Difference]) -> Self {
        let mut whole = Self::default();
        for holon in holons {
            whole.numbers.insert(&holon.name, whole.names.len());
            whole.names.push(&holon.name);
        }
        let mut unexpected = HashSet::new();
        for difference in differences {
            let Some(holon) = &difference.holon else {
                continue;
            };
            let (from, name) = (whole.number(holon), difference.member.as_str());
            whole.differing.push(from);
            for target in &difference.missing {
                whole.link(from, name, target, Mark::Missing);
            }
            for target in &difference.unexpected {
                whole.link(from, name, target, Mark::Unexpected);
                unexpected.insert((from, name, target));
            }
        }
        for (from, holon) in holons.iter().enumerate() {
            for (name, targets) in &holon.relationships {
                if UNDRAWN.contains(&name.as_str()) || holon.inverse_names.contains(name) {
                    continue;
                }
                for target in targets {
                    if !unexpected.contains(&(from, name.as_str(), target)) {
                        whole.link(from, name, target, Mark::AsPlanned);
                    }
                }
            }
        }
        whole
    }

    fn number(&mut self, label: &'a str) -> usize {
        // A member's label says that it is deleted; the holon's own name does not.
        let name = label.strip_suffix(" (deleted)").unwrap_or(label);
        let known = self.numbers.get(label).or(self.numbers.get(name));
        known.copied().unwrap_or_else(|| {
            self.numbers.insert(label, self.names.len());
            self.names.push(label);
            self.names.len() - 1
        })
    }

    fn link(&mut self, from: usize, name: &'a str, target: &'a str, mark: Mark) {
        let to = self.number(target);
        self.edges.push(Edge {
            from,
            to,
            name,
            mark,
        });
    }

    /// The ends of the marked edges, the holons that differ, and then their neighbours.
    fn next_to_the_differences(&self) -> Vec<usize> {
        let differing: HashSet<usize> = self.differing.iter().copied().collect();
        let ends = |edge: &Edge<'_>| [edge.from, edge.to];
        let marked = self.edges.iter().filter(|it| it.mark != Mark::AsPlanned);
        let touching = self.edges.iter().map(ends);
        let touching = touching.filter(|ends| ends.iter().any(|it| differing.contains(it)));
        let mut seen = HashSet::new();
        (marked.flat_map(ends))
            .chain(self.differing.iter().copied())
            .chain(touching.flatten())
            .filter(|it| seen.insert(*it))
            .take(MAX_NODES)
            .collect()
    }

    /// Searches outwards from each holon, in the order planned.
    fn connected_to_the_first(&self) -> Vec<usize> {
        let mut neighbours = vec![Vec::new(); self.names.len()];
        for edge in &self.edges {
            neighbours[edge.from].push(edge.to);
            neighbours[edge.to].push(edge.from);
        }
        let mut chosen = Vec::new();
        let mut queue = VecDeque::new();
        let mut rest = 0..self.names.len();
        while chosen.len() < MAX_NODES
            && let Some(number) = queue.pop_front().or_else(|| rest.next())
        {
            if !chosen.contains(&number) {
                chosen.push(number);
                queue.extend(&neighbours[number]);
            }
        }
        chosen
    }
}

fn node<'a, 'b>(
    name: &'a str,
    holon: Option<&Holon>,
    differences: &[&Difference],
    loops: impl Iterator<Item = &'b Edge<'b>>,
) -> Node<'a> {
    let types = holon.and_then(|it| it.relationships.get(DESCRIBED_BY));
    let mut rows: Vec<Row> = types.iter().map(|it| Row::Aside(it.join(", "))).collect();
    let has_no_arrow = |it: &&&Difference| it.missing.is_empty() && it.unexpected.is_empty();
    for difference in differences.iter().filter(has_no_arrow).take(MAX_ROWS) {
        let member = &difference.member;
        rows.push(Row::Expected(format!("{member}: {}", difference.expected)));
        rows.push(Row::Found(format!("{member}: {}", difference.found)));
    }
    rows.extend(loops.map(|edge| {
        let words = format!("{} → itself", edge.name);
        match edge.mark {
            Mark::Missing => Row::Expected(words),
            Mark::Unexpected => Row::Found(words),
            Mark::AsPlanned => Row::Plain(words),
        }
    }));
    let is_shown = |name: &str| name == "Key" || differences.iter().any(|it| it.member == name);
    let properties = holon.iter().flat_map(|it| &it.properties);
    let mut properties = properties.filter(|(name, _)| !is_shown(name));
    let first = properties.by_ref().take(MAX_ROWS);
    rows.extend(first.map(|(name, value)| Row::Plain(format!("{name}: {value}"))));
    match properties.count() {
        0 => {}
        more => rows.push(Row::Aside(format!("and {more} more"))),
    }
    let kind = match holon {
        Some(holon) if holon.deleted => NodeKind::Deleted,
        Some(_) => NodeKind::Saved,
        None => NodeKind::Other,
    };
    rows.extend((kind == NodeKind::Deleted).then(|| Row::Aside("deleted".to_owned())));
    Node {
        name,
        kind,
        differs: !differences.is_empty(),
        rows,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(length: usize) -> Vec<Holon> {
        let holon = |n: usize| Holon {
            name: n.to_string(),
            relationships: [
                ("Next".to_owned(), vec![((n + 1) % length).to_string()]),
                (
                    "Previous".to_owned(),
                    vec![((n + length - 1) % length).to_string()],
                ),
            ]
            .into(),
            inverse_names: vec!["Previous".to_owned()],
            ..Holon::default()
        };
        (0..length).map(holon).collect()
    }

    #[test]
    fn of_a_large_graph_the_part_that_differs_is_drawn() {
        let holons = chain(10_000);
        let differences = [Difference {
            missing: vec!["42".to_owned()],
            unexpected: vec!["7001".to_owned()],
            ..Difference::new("Next", "", "").of("7000")
        }];

        let scene = Scene::of(&holons, &differences);

        let names: Vec<_> = scene.nodes.iter().map(|it| it.name).collect();
        assert_eq!(names, ["42", "6999", "7000", "7001"]);
        assert_eq!(scene.undrawn_nodes, 9_996);
        assert_eq!(scene.edges.len() + scene.undrawn_edges, 10_001);
        let from_7000 = scene
            .edges
            .iter()
            .filter(|it| scene.nodes[it.from].name == "7000");
        let arrows: Vec<_> = from_7000
            .map(|it| (scene.nodes[it.to].name, it.mark))
            .collect();
        assert_eq!(arrows, [("42", Mark::Missing), ("7001", Mark::Unexpected)]);
        assert_eq!(scene.nodes.iter().filter(|it| it.differs).count(), 1);
    }

    #[test]
    fn of_a_large_graph_without_differences_a_connected_part_is_drawn() {
        let holons = chain(10_000);
        let scene = Scene::of(&holons, &[]);
        assert_eq!(
            (scene.nodes.len(), scene.edges.len()),
            (MAX_NODES, MAX_NODES - 1)
        );
    }

    #[test]
    fn a_link_to_itself_is_a_row() {
        let holons = chain(1);
        let scene = Scene::of(&holons, &[]);
        assert_eq!(
            scene.nodes[0].rows,
            [Row::Plain("Next → itself".to_owned())]
        );
        assert_eq!((scene.edges.len(), scene.undrawn_edges), (0, 0));
    }
}
