//! From a cell as a spreadsheet writes it to text as a flag takes it. What has two readings is refused.

use jiff::Zoned;
use jiff::civil::{Date, Time};

use crate::model::schema::Type;
use crate::request::Flag;
use crate::{json, text, time};

/// `has_decimal_comma` is for a file whose separator says that its numbers may be written `1,5`.
pub fn read(flag: &Flag, cell: &str, has_decimal_comma: bool, now: &Zoned) -> Result<String, String> {
    let (view, bare) = (flag.view(), cell.trim());
    let choices: Vec<String> = flag.values().into_iter().map(json::to_text).collect();
    let mut alike = choices.iter().filter(|choice| choice.to_lowercase() == bare.to_lowercase());
    if let (Some(choice), None) = (alike.next(), alike.next()) {
        return Ok(choice.clone());
    }
    check_undamaged(bare)?;
    match (&view.types()[..], view.text("format")) {
        ([Type::Boolean], _) => Ok(match bare.to_lowercase().as_str() {
            "true" | "yes" | "y" | "1" | "是" => "true",
            "false" | "no" | "n" | "0" | "否" => "false",
            _ => bare,
        }
        .to_owned()),
        (types @ ([Type::Integer] | [Type::Number] | [Type::Integer, Type::Number]), _) => {
            number(bare, has_decimal_comma, types == [Type::Integer])
        }
        ([Type::String], "decimal") => number(bare, has_decimal_comma, false),
        ([Type::String], "date") => moment(bare).and_then(|(date, time)| match time {
            None => Ok(date.to_string()),
            Some(time) if time == Time::midnight() => Ok(date.to_string()),
            Some(_) => Err(format!("{bare:?} has a time of day, and only a date is taken")),
        }),
        ([Type::String], "date-time") if bare.parse::<jiff::Timestamp>().is_ok() => Ok(bare.replacen(' ', "T", 1)),
        ([Type::String], "date-time" | "time")
            if view.text("format") == "date-time" || flag.is_shortcuts() && bare.contains(['/', '.']) =>
        {
            let local = moment(bare).map(|(date, time)| date.to_datetime(time.unwrap_or_default()))?;
            time::parse(&local.to_string(), now).map(|moment| time::rfc3339(&moment.at))
        }
        ([Type::Array], _) if bare.contains([';', '|', '\n']) && !json::looks_structured(bare) => {
            Err(format!("{:?} may be one item or several; write a JSON array", text::shorten(bare, 40)))
        }
        (types, _) if !types.is_empty() && !types.contains(&Type::String) => Ok(bare.to_owned()),
        _ if is_rounded(bare) => Err(rounded(bare)),
        _ => Ok(cell.to_owned()),
    }
}

/// Refuses what a spreadsheet writes in place of a value that it has lost.
fn check_undamaged(cell: &str) -> Result<(), String> {
    const ERRORS: [&str; 8] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];
    match ERRORS.contains(&cell) {
        true => Err(format!("{cell} is a spreadsheet's error, and no value")),
        false => Ok(()),
    }
}

fn is_rounded(cell: &str) -> bool {
    cell.contains("E+") && cell.replace(',', ".").parse::<f64>().is_ok()
}

fn rounded(cell: &str) -> String {
    format!("{cell:?} may have lost digits in the spreadsheet; format the column as text")
}

fn number(cell: &str, has_decimal_comma: bool, is_whole: bool) -> Result<String, String> {
    let digits: String = cell
        .replace('−', "-")
        .chars()
        .filter(|letter| !letter.is_whitespace() && !matches!(letter, '\'' | '’'))
        .collect();
    let groups = |text: &str, mark: char| {
        let mut parts = text.trim_start_matches(['-', '+']).split(mark);
        let is_digits = |part: &str| part.bytes().all(|digit| digit.is_ascii_digit());
        parts.next().is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0'))
            && parts.all(|part| part.len() == 3 && is_digits(part))
    };
    let ambiguous = |mark: char| {
        let (large, small) = (digits.replace(mark, ""), digits.replace(mark, "."));
        Err(format!(
            "{cell:?} may be {large} or {small}; write it with no separator between thousands, and a point before decimals"
        ))
    };
    if is_whole && digits.to_lowercase().contains("e+") {
        return Err(rounded(cell));
    }
    let spaced = cell.replace(|letter: char| letter.is_whitespace() || matches!(letter, '\'' | '’'), "_");
    if spaced.contains('_') && !groups(spaced.split([',', '.']).next().unwrap_or_default(), '_') {
        return Ok(cell.to_owned());
    }
    let plain = match (digits.matches(',').count(), digits.matches('.').count()) {
        (1, 0) if groups(&digits, ',') => return ambiguous(','),
        (0, 1)
            if has_decimal_comma && groups(&digits, '.')
                || is_whole && digits.contains('.') && groups(&digits, '.') && digits.matches('.').count() == 1 =>
        {
            return ambiguous('.');
        }
        (1, 0) => digits.replace(',', "."),
        (2.., 0) if groups(&digits, ',') => digits.replace(',', ""),
        (0, 2..) if groups(&digits, '.') => digits.replace('.', ""),
        (1.., 1..) => {
            let (whole, fraction) = digits.rsplit_once([',', '.']).unwrap_or_default();
            let mark = [',', '.'].into_iter().find(|mark| groups(whole, *mark));
            mark.map_or(cell.to_owned(), |mark| format!("{}.{fraction}", whole.replace(mark, "")))
        }
        _ => digits,
    };
    Ok(plain.strip_prefix('+').map(str::to_owned).unwrap_or(plain))
}

/// A date, and its time of day if it has one.
fn moment(cell: &str) -> Result<(Date, Option<Time>), String> {
    const TIMES: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%I:%M%p"];
    let start_of_time = cell.find(':').and_then(|colon| cell[..colon].rfind([' ', 'T']));
    let (day, time) =
        start_of_time.map_or((cell, None), |at| (cell[..at].trim_end_matches([',', ' ']), Some(&cell[at + 1..])));
    let time =
        time.map(|time| TIMES.iter().find_map(|form| Time::strptime(form, time).ok()).ok_or_else(|| no_date(cell)));
    Ok((date(day).map_err(|readings| readings.unwrap_or_else(|| no_date(cell)))?, time.transpose()?))
}

fn no_date(cell: &str) -> String {
    format!("{:?} is no date that can be read for certain; write it as 2027-03-04", text::shorten(cell, 40))
}

/// The error says which two dates it may be, where that is the fault.
fn date(day: &str) -> Result<Date, Option<String>> {
    const FORMS: [&str; 7] = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];
    let parts: Vec<&str> =
        day.split(['-', '/', '.', ',', ' ', '年', '月', '日']).filter(|part| !part.is_empty()).collect();
    let has_whole_year = parts.iter().any(|part| part.len() == 4 && part.parse::<u16>().is_ok());
    let read =
        |form: &&str| Date::strptime(form, parts.join(" ")).ok().filter(|date| date.year() >= 1000 && has_whole_year);
    // With dots the day is first, so a file that has the month there is refused and not half misread.
    let forms = FORMS.iter().filter(|form| !(day.contains('.') && form.starts_with("%m")));
    match indexmap::IndexSet::<Date>::from_iter(forms.filter_map(read)).into_iter().collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [one, other] => Err(Some(format!("{day:?} may be {one} or {other}; write the one that is meant"))),
        _ => Err(None),
    }
}
