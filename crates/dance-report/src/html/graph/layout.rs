//! Places boxes in columns, so that arrows mostly point right and never run through a box.
//!
//! Nodes take the even columns. An edge has a slot in each column that it crosses, and the first
//! of those holds its label.

const COLUMN_GAP: f64 = 30.0;
const ROW_GAP: f64 = 14.0;
const MARGIN: f64 = 4.0;
/// Nodes without an edge fill rows of about this width, below the rest.
const SHELF_WIDTH: f64 = 860.0;
const SWEEPS: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn sized(width: f64, height: f64) -> Self {
        Self {
            width,
            height,
            ..Self::default()
        }
    }

    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    pub fn middle(&self) -> f64 {
        self.y + self.height / 2.0
    }
}

/// An edge between two different nodes, and the size of its label.
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Rect,
}

/// An edge from left to right, whichever way it points.
pub struct Route {
    pub left: usize,
    pub right: usize,
    pub slots: Vec<Rect>,
}

pub struct Layout {
    pub nodes: Vec<Rect>,
    pub routes: Vec<Route>,
    pub width: f64,
    pub height: f64,
}

/// A node or a slot.
struct Item {
    rect: Rect,
    neighbours: Vec<usize>,
}

pub fn arrange(nodes: &[Rect], links: &[Link]) -> Layout {
    let ranks = ranks(nodes.len(), links);
    let item = |rect| Item {
        rect,
        neighbours: Vec::new(),
    };
    let mut items: Vec<Item> = nodes.iter().copied().map(item).collect();
    let mut columns = vec![Vec::new(); 2 * ranks.iter().max().unwrap_or(&0) + 1];
    let mut paths = Vec::new();
    for link in links {
        let mut ends = [link.from, link.to];
        ends.sort_by_key(|end| ranks[*end]);
        let mut path = vec![ends[0]];
        for column in &mut columns[2 * ranks[ends[0]] + 1..2 * ranks[ends[1]]] {
            column.push(items.len());
            path.push(items.len());
            items.push(item(if path.len() == 2 {
                link.label
            } else {
                Rect::default()
            }));
        }
        path.push(ends[1]);
        for pair in path.windows(2) {
            items[pair[0]].neighbours.push(pair[1]);
            items[pair[1]].neighbours.push(pair[0]);
        }
        paths.push(path);
    }
    let (linked, lone): (Vec<_>, Vec<_>) =
        (0..nodes.len()).partition(|it| !items[*it].neighbours.is_empty());
    for node in linked {
        columns[2 * ranks[node]].push(node);
    }
    place_columns(&mut items, &mut columns);
    let placed = columns.iter().flatten();
    let bottom = placed
        .map(|it| items[*it].rect.bottom() + ROW_GAP)
        .fold(MARGIN, f64::max);
    shelve(&mut items, &lone, bottom);

    let extent =
        |edge: fn(&Rect) -> f64| MARGIN + items.iter().map(|it| edge(&it.rect)).fold(0.0, f64::max);
    let routes = paths.iter().map(|path| Route {
        left: path[0],
        right: path[path.len() - 1],
        slots: path[1..path.len() - 1]
            .iter()
            .map(|it| items[*it].rect)
            .collect(),
    });
    Layout {
        nodes: items[..nodes.len()].iter().map(|it| it.rect).collect(),
        routes: routes.collect(),
        width: extent(Rect::right),
        height: extent(Rect::bottom),
    }
}

/// A rank for each node, such that the ends of no link share one.
fn ranks(count: usize, links: &[Link]) -> Vec<usize> {
    fn visit(node: usize, links: &[Link], seen: &mut [bool], finished: &mut Vec<usize>) {
        if !std::mem::replace(&mut seen[node], true) {
            for link in links.iter().filter(|it| it.from == node) {
                visit(link.to, links, seen, finished);
            }
            finished.push(node);
        }
    }
    let (mut seen, mut finished) = (vec![false; count], Vec::new());
    (0..count).for_each(|node| visit(node, links, &mut seen, &mut finished));
    // In this order only the links that close a cycle point backwards.
    let mut ranks: Vec<Option<usize>> = vec![None; count];
    for &node in finished.iter().rev() {
        let others = links.iter().filter_map(|link| match node {
            _ if node == link.from => ranks[link.to],
            _ if node == link.to => ranks[link.from],
            _ => None,
        });
        ranks[node] = Some(others.max().map_or(0, |rank| rank + 1));
    }
    ranks.into_iter().flatten().collect()
}

fn place_columns(items: &mut [Item], columns: &mut [Vec<usize>]) {
    let mut x = MARGIN;
    for column in columns.iter() {
        let width = column
            .iter()
            .map(|it| items[*it].rect.width)
            .fold(0.0, f64::max);
        let mut y = 0.0;
        for &index in column {
            let rect = &mut items[index].rect;
            (rect.x, rect.y, rect.width) = (x, y, width);
            y = rect.bottom() + ROW_GAP;
        }
        x += width + COLUMN_GAP;
    }
    for _ in 0..SWEEPS {
        let all = 0..columns.len();
        for index in all.clone().chain(all.rev()) {
            settle(items, &mut columns[index]);
        }
    }
    let placed = || columns.iter().flatten();
    let top = placed()
        .map(|it| items[*it].rect.y)
        .fold(f64::MAX, f64::min);
    placed().for_each(|it| items[*it].rect.y += MARGIN - top);
}

/// Moves each item of a column as near to the middle of its neighbours as the others allow.
fn settle(items: &mut [Item], column: &mut Vec<usize>) {
    let wish = |index: usize| {
        let neighbours = &items[index].neighbours;
        let sum: f64 = neighbours.iter().map(|it| items[*it].rect.middle()).sum();
        (sum / neighbours.len() as f64, index)
    };
    let mut wishes: Vec<(f64, usize)> = column.drain(..).map(wish).collect();
    wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Stacked tightly, each item wants a shift. Those that would collide share the mean of theirs.
    let mut groups: Vec<(f64, usize)> = Vec::new();
    let mut y = 0.0;
    for (middle, index) in wishes {
        column.push(index);
        let rect = &mut items[index].rect;
        rect.y = y;
        y = rect.bottom() + ROW_GAP;
        let (mut sum, mut size) = (middle - rect.middle(), 1);
        while let Some(above) = groups.pop_if(|it| it.0 / it.1 as f64 > sum / size as f64) {
            (sum, size) = (sum + above.0, size + above.1);
        }
        groups.push((sum, size));
    }
    let shifts = groups
        .iter()
        .flat_map(|&(sum, size)| vec![sum / size as f64; size]);
    for (index, shift) in column.iter().zip(shifts) {
        items[*index].rect.y += shift;
    }
}

fn shelve(items: &mut [Item], lone: &[usize], top: f64) {
    let (mut x, mut y, mut next_y) = (MARGIN, top, top);
    for &index in lone {
        let rect = &mut items[index].rect;
        if x > MARGIN && x + rect.width > SHELF_WIDTH {
            (x, y) = (MARGIN, next_y);
        }
        (rect.x, rect.y) = (x, y);
        x = rect.right() + ROW_GAP;
        next_y = next_y.max(rect.bottom() + ROW_GAP);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_every_graph_of_four_nodes_nothing_overlaps_or_leaves_the_picture() {
        let nodes = [30.0, 90.0, 45.0, 60.0].map(|height| Rect::sized(400.0 - height, height));
        let pairs = (0..4).flat_map(|from| (0..4).map(move |to| (from, to)));
        let pairs: Vec<_> = pairs.filter(|(from, to)| from != to).collect();
        for subset in 0..1 << pairs.len() {
            let chosen = pairs
                .iter()
                .enumerate()
                .filter(|(bit, _)| subset >> bit & 1 == 1);
            let label = Rect::sized(70.0, 18.0);
            let links: Vec<_> = chosen
                .map(|(_, &(from, to))| Link { from, to, label })
                .collect();

            let layout = arrange(&nodes, &links);

            assert!(layout.routes.iter().all(|it| !it.slots.is_empty()));
            let slots = layout.routes.iter().flat_map(|it| &it.slots);
            let boxes: Vec<&Rect> = layout.nodes.iter().chain(slots).collect();
            for (index, a) in boxes.iter().enumerate() {
                assert!(a.x >= 0.0 && a.y >= 0.0, "graph {subset}");
                assert!(a.right() <= layout.width && a.bottom() <= layout.height);
                for b in &boxes[..index] {
                    let beside = a.right() < b.x || b.right() < a.x;
                    assert!(
                        beside || a.bottom() < b.y || b.bottom() < a.y,
                        "graph {subset}"
                    );
                }
            }
        }
    }
}
