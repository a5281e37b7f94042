//! A scene as SVG.

use std::io::{self, Write};

use dance_source::plain;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Text;
use super::layout::{Link, Rect, Route, arrange};
use super::scene::{Edge, Mark, Node, NodeKind, Row, Scene};
use crate::words::counted;

/// The drawing's font is monospaced, so a text's width follows from its letters.
const LETTER_WIDTH: f64 = 7.25;
const LINE_HEIGHT: f64 = 17.0;
const PADDING: f64 = 9.0;
const MAX_LETTERS: usize = 32;
/// The share of a node's side over which its arrows are spread.
const PORT_SPREAD: f64 = 0.7;

/// Defined once for all the drawings of a page.
pub const ARROWHEADS: &str = r#"<svg width="0" height="0" class="defs" aria-hidden="true"><defs>
<marker id="head" class="muted" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto-start-reverse"><path d="M0 0L8 4L0 8z"/></marker>
<marker id="head-good" class="good" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto-start-reverse"><path d="M0 0L8 4L0 8z"/></marker>
<marker id="head-bad" class="bad" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto-start-reverse"><path d="M0 0L8 4L0 8z"/></marker>
</defs></svg>"#;

pub fn write(scene: &Scene<'_>, out: &mut dyn Write) -> io::Result<()> {
    if scene.nodes.is_empty() {
        return Ok(());
    }
    let sizes: Vec<Rect> = scene.nodes.iter().map(node_size).collect();
    let links = scene.edges.iter().map(|edge| Link {
        from: edge.from,
        to: edge.to,
        label: Rect::sized(width(&label(edge)) + PADDING, LINE_HEIGHT),
    });
    let layout = arrange(&sizes, &links.collect::<Vec<_>>());
    let (width, height) = (layout.width, layout.height);
    writeln!(
        out,
        r#"<figure><div tabindex="0"><svg viewBox="0 0 {width:.0} {height:.0}" width="{width:.0}" style="min-width:{:.0}px" role="img" aria-label="The holons that the case saved">"#,
        width * 0.75
    )?;
    for (index, edge) in scene.edges.iter().enumerate() {
        let ends =
            [Side::Left, Side::Right].map(|it| port(&layout.nodes, &layout.routes, index, it));
        write_edge(edge, &layout.routes[index], ends, out)?;
    }
    for (node, rect) in scene.nodes.iter().zip(&layout.nodes) {
        write_node(node, rect, out)?;
    }
    write!(out, "</svg></div><figcaption>")?;
    let has_differences = scene.nodes.iter().any(|it| it.differs);
    if has_differences {
        write!(
            out,
            r#"<span class="good">− expected, not found</span> <span class="bad">+ found, not expected</span> "#
        )?;
    }
    if scene.undrawn_nodes + scene.undrawn_edges > 0 {
        let holons = counted(scene.undrawn_nodes, "more holon");
        let links = counted(scene.undrawn_edges, "more link");
        write!(out, "<span>Not drawn: {holons} and {links}.</span>")?;
    }
    writeln!(out, "</figcaption></figure>")
}

/// An end of a route.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

/// Where a route meets its node. Routes that share a side meet it in the order they come from.
fn port(nodes: &[Rect], routes: &[Route], index: usize, side: Side) -> (f64, f64) {
    let end = |route: &Route| match side {
        Side::Left => (route.left, route.slots.first().map_or(0.0, Rect::middle)),
        Side::Right => (route.right, route.slots.last().map_or(0.0, Rect::middle)),
    };
    let (node, own_height) = end(&routes[index]);
    let sharing = || routes.iter().map(end).filter(|it| it.0 == node);
    let above = sharing().filter(|it| it.1 < own_height).count();
    let offset = (above as f64 + 0.5) / sharing().count() as f64 - 0.5;
    let rect = &nodes[node];
    let y = rect.middle() + offset * PORT_SPREAD * rect.height;
    match side {
        Side::Left => (rect.right(), y),
        Side::Right => (rect.x, y),
    }
}

fn write_edge(
    edge: &Edge<'_>,
    route: &Route,
    [start, end]: [(f64, f64); 2],
    out: &mut dyn Write,
) -> io::Result<()> {
    let (class, head) = match edge.mark {
        Mark::Missing => ("good missing", "head-good"),
        Mark::Unexpected => ("bad unexpected", "head-bad"),
        Mark::AsPlanned => ("muted", "head"),
    };
    let (mut x, mut y) = start;
    write!(out, r#"<g class="edge {class}"><path d="M{x:.0} {y:.0}"#)?;
    let slots = route.slots.iter().map(|it| (it.x, it.middle(), it.right()));
    for (left, level, right) in slots.chain([(end.0 - 6.0, end.1, end.0)]) {
        let bend = (x + left) / 2.0;
        write!(
            out,
            "C{bend:.0} {y:.0} {bend:.0} {level:.0} {left:.0} {level:.0}H{right:.0}"
        )?;
        (x, y) = (right, level);
    }
    let tip = if edge.to == route.right {
        "end"
    } else {
        "start"
    };
    write!(out, r#"" marker-{tip}="url(#{head})"/>"#)?;
    if let Some(slot) = route.slots.first() {
        let (x, y) = (slot.x + slot.width / 2.0, slot.middle() - 5.0);
        let words = cut(&label(edge));
        write!(
            out,
            r#"<text x="{x:.0}" y="{y:.0}">{}</text>"#,
            Text(&words)
        )?;
    }
    writeln!(out, "</g>")
}

fn write_node(node: &Node<'_>, rect: &Rect, out: &mut dyn Write) -> io::Result<()> {
    let kind = match node.kind {
        NodeKind::Saved => "saved",
        NodeKind::Deleted => "deleted",
        NodeKind::Other => "other",
    };
    write!(
        out,
        r#"<g class="node {kind}{}" transform="translate({:.0} {:.0})"><rect width="{:.0}" height="{:.0}" rx="7"/>"#,
        if node.differs { " differs" } else { "" },
        rect.x,
        rect.y,
        rect.width,
        rect.height,
    )?;
    for ((class, words), line) in lines(node).zip(1..) {
        let (y, shown) = (f64::from(line) * LINE_HEIGHT + 2.0, cut(&words));
        write!(
            out,
            r#"<text class="{class}" x="{PADDING}" y="{y}">{}"#,
            Text(&shown)
        )?;
        if shown != words {
            write!(out, "<title>{}</title>", Text(&words))?;
        }
        write!(out, "</text>")?;
    }
    writeln!(out, "</g>")
}

fn lines<'a>(node: &'a Node<'_>) -> impl Iterator<Item = (&'static str, String)> + 'a {
    let rows = node.rows.iter().map(|row| match row {
        Row::Aside(words) => ("muted", words.clone()),
        Row::Plain(words) => ("", words.clone()),
        Row::Expected(words) => ("good", format!("− {words}")),
        Row::Found(words) => ("bad", format!("+ {words}")),
    });
    [("name", node.name.to_owned())].into_iter().chain(rows)
}

fn label(edge: &Edge<'_>) -> String {
    match edge.mark {
        Mark::Missing => format!("− {}", edge.name),
        Mark::Unexpected => format!("+ {}", edge.name),
        Mark::AsPlanned => edge.name.to_owned(),
    }
}

fn node_size(node: &Node<'_>) -> Rect {
    let widest = lines(node).map(|it| width(&it.1)).fold(40.0, f64::max);
    let height = (node.rows.len() + 1) as f64 * LINE_HEIGHT + 13.0;
    Rect::sized(widest + 2.0 * PADDING, height)
}

fn width(words: &str) -> f64 {
    cut(words).width() as f64 * LETTER_WIDTH
}

fn cut(words: &str) -> String {
    let mut shown = String::new();
    let mut used = 0;
    for letter in plain(words).chars() {
        used += letter.width().unwrap_or(0);
        if used > MAX_LETTERS {
            shown.push('…');
            break;
        }
        shown.push(letter);
    }
    shown
}
