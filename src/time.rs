//! Times as people type them, read in a time zone.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, Zoned};

pub struct Moment {
    pub at: Zoned,
    /// False for a whole day, which `at` is the start of.
    pub has_time: bool,
}

pub fn parse(typed: &str, now: &Zoned) -> Result<Moment, String> {
    const FORMS: &str = "write 2027-03-01, '2027-03-01 14:00', RFC 3339, Unix seconds, today, tomorrow or +2d";
    let zone = now.time_zone();
    let out_of_range = |_| format!("{typed:?} is out of range");
    let exact = |at: Zoned| Ok(Moment { at, has_time: true });
    let day = |date: Date| Ok(Moment { at: date.to_zoned(zone.clone()).map_err(out_of_range)?, has_time: false });
    let days_on = |days: i64| {
        day(Span::new().try_days(days).and_then(|span| now.date().checked_add(span)).map_err(out_of_range)?)
    };
    let seconds_on = |seconds: i64| exact(at_second(now.timestamp().as_second().saturating_add(seconds), zone)?);
    let typed = typed.trim();
    match typed.to_ascii_lowercase().as_str() {
        "now" => return seconds_on(0),
        "today" => return days_on(0),
        "tomorrow" => return days_on(1),
        "yesterday" => return days_on(-1),
        _ => {}
    }
    if typed.starts_with(['+', '-']) {
        let count = |unit: char| typed.strip_suffix(unit)?.parse::<i32>().ok().map(i64::from);
        return match (count('m'), count('h'), count('d'), count('w')) {
            (Some(minutes), ..) => seconds_on(minutes * 60),
            (_, Some(hours), ..) => seconds_on(hours * 3600),
            (_, _, Some(days), _) => days_on(days),
            (.., Some(weeks)) => days_on(weeks * 7),
            _ => Err(format!("{typed:?} is no offset: the units are m, h, d and w")),
        };
    }
    if let Ok(seconds) = typed.parse::<i64>() {
        // Fewer digits are more likely a date, and more are milliseconds.
        return match typed.len() {
            9 | 10 => exact(at_second(seconds, zone)?),
            _ => Err(format!("{typed:?} does not look like Unix seconds: {FORMS}")),
        };
    }
    if let Ok(instant) = typed.parse::<Timestamp>() {
        return exact(instant.to_zoned(zone.clone()));
    }
    let local: DateTime = typed.parse().map_err(|_| format!("{typed:?} is no time: {FORMS}"))?;
    if !typed.contains([':', 'T', 't', ' ']) {
        return day(local.date());
    }
    let changed =
        |_| format!("{typed:?} is skipped or repeated by a daylight-saving change: add its offset, as in +01:00");
    exact(zone.to_ambiguous_zoned(local).unambiguous().map_err(changed)?)
}

/// A length of time: `90s`, `1h30m`, or a number of seconds.
pub fn duration(typed: &str) -> Result<std::time::Duration, String> {
    let with_unit = if typed.parse::<f64>().is_ok() { format!("{typed}s") } else { typed.to_owned() };
    let length = with_unit.parse::<jiff::SignedDuration>().ok().filter(|length| length.as_hours() < 100_000);
    length
        .and_then(|length| length.try_into().ok())
        .ok_or_else(|| format!("{typed:?} is no duration, such as 90s or 10m"))
}

pub fn at_second(seconds: i64, zone: &TimeZone) -> Result<Zoned, String> {
    let instant = Timestamp::from_second(seconds).map_err(|_| format!("{seconds} is out of range for Unix seconds"))?;
    Ok(instant.to_zoned(zone.clone()))
}

pub fn rfc3339(at: &Zoned) -> String {
    at.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

pub fn utc(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> Result<String, String> {
        let zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        let now = jiff::civil::date(2027, 3, 13).at(9, 0, 0, 0).to_zoned(zone).unwrap();
        parse(typed, &now).map(|moment| rfc3339(&moment.at))
    }

    #[test]
    fn days_and_hours_differ_across_a_clock_change() {
        assert_eq!(read("+2d").unwrap(), "2027-03-15T00:00:00-04:00");
        assert_eq!(read("+24h").unwrap(), "2027-03-14T10:00:00-04:00");
        assert_eq!(read("2027-03-14 14:00").unwrap(), "2027-03-14T14:00:00-04:00");
        assert_eq!(read("2027-03-01T14:00+08:00").unwrap(), "2027-03-01T01:00:00-05:00");
    }

    #[test]
    fn doubtful_times_are_refused() {
        for typed in ["2027-03-14 02:30", "2027-11-07 01:30", "20270301", "1803880800000", "01/02/2027", "+2x"] {
            assert!(read(typed).is_err(), "{typed}");
        }
    }
}
