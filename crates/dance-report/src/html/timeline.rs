//! A case on a hApp, with time running down and a lane for each agent.

use dance_source::plain;
use maud::{Markup, html};

use crate::stored::run::Case;
use crate::timeline::{Moment, MomentKind};

/// Those that lead up to the end. The JSON report has them all.
const MOMENTS_SHOWN: usize = 600;

pub fn figure(case: &Case) -> Markup {
    let (agents, all) = (&case.timeline.agents, &case.timeline.moments);
    let failed = case.failure.as_ref().and_then(|it| it.step);
    let hidden = all.len().saturating_sub(MOMENTS_SHOWN);
    let is_same_row =
        |a: &Moment, b: &Moment| (a.step, a.agent.is_some()) == (b.step, b.agent.is_some());
    html! {
        figure {
            div tabindex="0" {
                table.timeline {
                    tr { th { "Step" } @for agent in agents { th scope="col" { (plain(agent)) } } }
                    @for row in all[hidden..].chunk_by(is_same_row) {
                        tr.failed[Some(row[0].step) == failed] {
                            th { (row[0].step) }
                            @if row[0].agent.is_none() {
                                td.all colspan=(agents.len()) {
                                    @for it in row { (moment(it, agents)) }
                                }
                            } @else {
                                @for agent in agents {
                                    @let own = row.iter().filter(|it| it.agent.as_ref() == Some(agent));
                                    td { @for it in own { (moment(it, agents)) } }
                                }
                            }
                        }
                    }
                }
            }
            figcaption {
                @if hidden > 0 {
                    "The first " (hidden) " events are not drawn; --json has them all."
                }
            }
        }
    }
}

fn moment(moment: &Moment, agents: &[String]) -> Markup {
    let (class, label) = match moment.kind {
        MomentKind::Call => ("call", "call"),
        MomentKind::Result => ("result", "returns"),
        MomentKind::Write => ("write", "writes"),
        MomentKind::Delivery => ("delivery", "receives"),
        MomentKind::Signal => ("signal", "signal"),
        MomentKind::Refusal => ("refusal", "refused"),
        MomentKind::Network => ("network", "network"),
    };
    let lane = |name: Option<&String>| agents.iter().position(|it| Some(it) == name);
    html! {
        p class=(class) {
            em { (label) }
            @if let Some(from) = &moment.from {
                @let is_from_left = lane(Some(from)) < lane(moment.agent.as_ref());
                b { @if is_from_left { (plain(from)) " →" } @else { "← " (plain(from)) } } " "
            }
            (plain(&moment.text))
        }
    }
}
