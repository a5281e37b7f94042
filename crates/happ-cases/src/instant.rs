//! A point in time, as `starts_at` has it.

use dance_source::yaml::{Node, Reader, shown};
use sweet_stage::holochain::prelude::Timestamp;

/// The years 1970 to 8999.
const MICROS: std::ops::Range<i64> = 0..221_845_392_000_000_000;

pub(crate) fn read_instant(reader: &Reader<'_>, node: &Node) -> Option<Timestamp> {
    let text = reader.text(node)?;
    let help = "write a day, as in 2027-03-01, or a time with its zone, as in 2027-03-01T09:30:00Z";
    let refuse = |why| reader.advise(node, format!("{} {why}", shown(text)), help);
    instant(text).map_or_else(refuse, Some)
}

/// A day alone begins at midnight in UTC.
fn instant(text: &str) -> Result<Timestamp, &'static str> {
    let with = |ending: &str| format!("{text}{ending}").parse::<Timestamp>().ok();
    match with("").or_else(|| with("T00:00:00Z")) {
        Some(time) if MICROS.contains(&time.as_micros()) => Ok(time),
        Some(_) => Err("is outside the years 1970 to 8999"),
        None if with("Z").is_some() => Err("has no time zone"),
        None => Err("is no day or time"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_or_a_time_with_its_zone_is_read_and_nothing_else() {
        let midnight = Ok(Timestamp(1_798_761_600_000_000));
        for text in [
            "2027-01-01",
            "2027-01-01T00:00:00Z",
            "2027-01-01 01:00:00+01:00",
        ] {
            assert_eq!(instant(text), midnight, "{text}");
        }
        assert_eq!(instant("2027-01-01T00:00:00"), Err("has no time zone"));
        assert_eq!(
            instant("1969-12-31"),
            Err("is outside the years 1970 to 8999")
        );
        for text in ["2027", "01/02/2027", "2027-02-30", "1798761600", "now", ""] {
            assert_eq!(instant(text), Err("is no day or time"), "{text}");
        }
    }
}
