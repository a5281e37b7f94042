//! What one process measured.

use serde::{Deserialize, Serialize};

use crate::Outcome;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sample {
    /// The time of each repetition.
    pub(crate) seconds: Vec<f64>,
    /// Resident memory when the measured work began, and at its highest after that.
    pub(crate) start_mb: f64,
    pub(crate) peak_mb: f64,
    pub(crate) most_descriptors: usize,
    /// For each repetition, the time of each of its parts, if it has any.
    pub(crate) parts: Vec<Vec<f64>>,
}

impl Sample {
    /// Starts on the measured work; what the process used before does not count as a peak.
    pub(crate) fn start() -> Outcome<Self> {
        std::fs::write("/proc/self/clear_refs", "5")?;
        Ok(Self {
            start_mb: status_mb("VmRSS:")?,
            ..Self::default()
        })
    }

    pub(crate) fn add(&mut self, time: std::time::Duration) -> Outcome<()> {
        self.seconds.push(time.as_secs_f64());
        self.peak_mb = status_mb("VmHWM:")?;
        self.most_descriptors = self
            .most_descriptors
            .max(std::fs::read_dir("/proc/self/fd")?.count());
        Ok(())
    }
}

pub(crate) fn status_mb(field: &str) -> Outcome<f64> {
    status_mb_of("self", field)
}

pub(crate) fn status_mb_of(process: &str, field: &str) -> Outcome<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let value = status
        .lines()
        .find_map(|line| line.strip_prefix(field))
        .ok_or("no such field in the process's status")?;
    Ok(value.trim().trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The median, the range and the number of `seconds`, as three cells of a table.
pub(crate) fn spread(seconds: &[f64]) -> String {
    let (least, most) = seconds
        .iter()
        .fold((f64::MAX, 0.0_f64), |(least, most), it| {
            (least.min(*it), most.max(*it))
        });
    format!(
        "{} | {} to {} | {}",
        time(median(seconds)),
        time(least),
        time(most),
        seconds.len()
    )
}

pub(crate) fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1000.0),
        ..1.0 => format!("{:.0} ms", seconds * 1000.0),
        _ => format!("{seconds:.1} s"),
    }
}
