//! A case on a hApp, with time running down and a lane for each agent.

use std::io::{self, Write};

use super::Text;
use crate::stored::run::Case;
use crate::timeline::{Moment, MomentKind};

/// Those that lead up to the end. The JSON report has them all.
const MOMENTS_SHOWN: usize = 600;

pub fn write(case: &Case, out: &mut dyn Write) -> io::Result<()> {
    let (agents, all) = (&case.timeline.agents, &case.timeline.moments);
    if all.is_empty() {
        return Ok(());
    }
    write!(
        out,
        r#"<figure><div tabindex="0"><table class="timeline"><tr><th>Step"#
    )?;
    for agent in agents {
        write!(out, r#"<th scope="col">{}"#, Text(agent))?;
    }
    let failed = case.failure.as_ref().and_then(|it| it.step);
    let hidden = all.len().saturating_sub(MOMENTS_SHOWN);
    let is_same_row =
        |a: &Moment, b: &Moment| (a.step, a.agent.is_some()) == (b.step, b.agent.is_some());
    for row in all[hidden..].chunk_by(is_same_row) {
        let class = if Some(row[0].step) == failed {
            "failed"
        } else {
            ""
        };
        write!(out, "\n<tr class=\"{class}\"><th>{}", row[0].step)?;
        if row[0].agent.is_none() {
            write!(out, r#"<td class="all" colspan="{}">"#, agents.len())?;
            row.iter()
                .try_for_each(|it| write_moment(it, agents, out))?;
            continue;
        }
        for agent in agents {
            write!(out, "<td>")?;
            let mut own = row.iter().filter(|it| it.agent.as_ref() == Some(agent));
            own.try_for_each(|it| write_moment(it, agents, out))?;
        }
    }
    write!(out, "</table></div><figcaption>")?;
    if hidden > 0 {
        write!(
            out,
            "The first {hidden} events are not drawn; --json has them all."
        )?;
    }
    writeln!(out, "</figcaption></figure>")
}

fn write_moment(moment: &Moment, agents: &[String], out: &mut dyn Write) -> io::Result<()> {
    let (class, label) = match moment.kind {
        MomentKind::Call => ("call", "call"),
        MomentKind::Result => ("result", "returns"),
        MomentKind::Write => ("write", "writes"),
        MomentKind::Delivery => ("delivery", "receives"),
        MomentKind::Signal => ("signal", "signal"),
        MomentKind::Refusal => ("refusal", "refused"),
        MomentKind::Network => ("network", "network"),
    };
    write!(out, r#"<p class="{class}"><em>{label}</em>"#)?;
    if let Some(from) = &moment.from {
        let lane = |name: Option<&String>| agents.iter().position(|it| Some(it) == name);
        match lane(Some(from)) < lane(moment.agent.as_ref()) {
            true => write!(out, "<b>{} →</b> ", Text(from))?,
            false => write!(out, "<b>← {}</b> ", Text(from))?,
        }
    }
    write!(out, "{}</p>", Text(&moment.text))
}
