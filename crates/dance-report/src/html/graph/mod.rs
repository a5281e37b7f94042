//! The holons that a case saved, as SVG. `scene` chooses what is drawn, and `layout` where.

mod layout;
mod scene;

use dance_source::plain;
use layout::{Link, Rect, Route, arrange};
use maud::{Markup, html};
use scene::{Edge, Mark, Node, NodeKind, Row, Scene};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::Difference;
use crate::stored::run::Holon;
use crate::words::counted;

/// The drawing's font is monospaced, so a text's width follows from its letters.
const LETTER_WIDTH: f64 = 7.25;
const LINE_HEIGHT: f64 = 17.0;
const PADDING: f64 = 9.0;
const MAX_LETTERS: usize = 32;
/// The share of a node's side over which its arrows are spread.
const PORT_SPREAD: f64 = 0.7;

/// Defined once for all the drawings of a page.
pub fn arrowheads() -> Markup {
    html! {
        svg width="0" height="0" class="defs" aria-hidden="true" {
            defs {
                @for (id, class) in [("head", "muted"), ("head-good", "good"), ("head-bad", "bad")] {
                    marker id=(id) class=(class) viewBox="0 0 8 8" refX="7" refY="4" markerWidth="9"
                        markerHeight="9" markerUnits="userSpaceOnUse" orient="auto-start-reverse" {
                        path d="M0 0L8 4L0 8z" {}
                    }
                }
            }
        }
    }
}

pub fn figure(holons: &[Holon], differences: &[Difference]) -> Markup {
    let scene = Scene::of(holons, differences);
    if scene.nodes.is_empty() {
        return Markup::default();
    }
    let sizes: Vec<Rect> = scene.nodes.iter().map(node_size).collect();
    let links = scene.edges.iter().map(|edge| Link {
        from: edge.from,
        to: edge.to,
        label: Rect::sized(width(&label(edge)) + PADDING, LINE_HEIGHT),
    });
    let layout = arrange(&sizes, &links.collect::<Vec<_>>());
    let (width, height) = (whole(layout.width), whole(layout.height));
    let port = |index, side| port(&layout.nodes, &layout.routes, index, side);
    html! {
        figure {
            div tabindex="0" {
                svg viewBox={ "0 0 " (width) " " (height) } width=(width)
                    style={ "min-width:" (whole(layout.width * 0.75)) "px" }
                    role="img" aria-label="The holons that the case saved" {
                    @for (index, (it, route)) in scene.edges.iter().zip(&layout.routes).enumerate() {
                        (edge(it, route, port(index, Side::Left), port(index, Side::Right)))
                    }
                    @for (it, rect) in scene.nodes.iter().zip(&layout.nodes) { (node(it, rect)) }
                }
            }
            figcaption {
                @if scene.nodes.iter().any(|it| it.differs) {
                    span.good { "− expected, not found" } " " span.bad { "+ found, not expected" } " "
                }
                @if scene.undrawn_nodes + scene.undrawn_edges > 0 {
                    span {
                        "Not drawn: " (counted(scene.undrawn_nodes, "more holon"))
                        " and " (counted(scene.undrawn_edges, "more link")) "."
                    }
                }
            }
        }
    }
}

fn whole(pixels: f64) -> String {
    format!("{pixels:.0}")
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

fn edge(edge: &Edge<'_>, route: &Route, start: (f64, f64), end: (f64, f64)) -> Markup {
    let (class, head) = match edge.mark {
        Mark::Missing => ("good missing", "head-good"),
        Mark::Unexpected => ("bad unexpected", "head-bad"),
        Mark::AsPlanned => ("muted", "head"),
    };
    let (mut x, mut y) = start;
    let mut path = format!("M{x:.0} {y:.0}");
    let slots = route.slots.iter().map(|it| (it.x, it.middle(), it.right()));
    for (left, level, right) in slots.chain([(end.0 - 6.0, end.1, end.0)]) {
        let bend = (x + left) / 2.0;
        path += &format!("C{bend:.0} {y:.0} {bend:.0} {level:.0} {left:.0} {level:.0}H{right:.0}");
        (x, y) = (right, level);
    }
    let tip = |at_end: bool| (at_end == (edge.to == route.right)).then(|| format!("url(#{head})"));
    html! {
        g.edge.(class) {
            path d=(path) marker-start=[tip(false)] marker-end=[tip(true)] {}
            @if let Some(slot) = route.slots.first() {
                text x=(whole(slot.x + slot.width / 2.0)) y=(whole(slot.middle() - 5.0)) {
                    (cut(&label(edge)))
                }
            }
        }
    }
}

fn node(node: &Node<'_>, rect: &Rect) -> Markup {
    let kind = match node.kind {
        NodeKind::Saved => "saved",
        NodeKind::Deleted => "deleted",
        NodeKind::Other => "other",
    };
    html! {
        g.node.(kind).differs[node.differs]
            transform=(format!("translate({:.0} {:.0})", rect.x, rect.y)) {
            rect width=(whole(rect.width)) height=(whole(rect.height)) rx="7" {}
            @for ((class, words), line) in lines(node).zip(1..) {
                @let shown = cut(&words);
                text class=(class) x=(PADDING) y=(f64::from(line) * LINE_HEIGHT + 2.0) {
                    (shown) @if shown != words { title { (plain(&words)) } }
                }
            }
        }
    }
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
