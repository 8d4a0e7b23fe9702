//! Arithmetic and the reading of numbers, where jaq's differ from jq's. Whole numbers stay exact at any size.

use jaq_core::RunPtr;
use jaq_core::native::{Filter, bome, v};
use jaq_json::{Error, Num, ValR};

use super::{Data, Val, as_text, kind_of};

const LONGEST_REPEATED_TEXT: f64 = (512 << 20) as f64;

pub fn functions() -> [Filter<RunPtr<Data>>; 4] {
    [
        ("__multiply", v(2), |mut cv| bome(multiply(cv.0.pop_var(), cv.0.pop_var()))),
        ("__divide", v(2), |mut cv| bome(divide(cv.0.pop_var(), cv.0.pop_var()))),
        ("__remainder", v(2), |mut cv| bome(remainder(cv.0.pop_var(), cv.0.pop_var()))),
        ("tonumber", v(0), |cv| bome(to_number(cv.1))),
    ]
}

pub fn as_float(value: &Val) -> Option<f64> {
    jaq_std::ValT::as_f64(value)
}

/// A float that is whole as an integer, which can be an index or a count.
fn whole(value: Val) -> Val {
    const EXACT: f64 = (1_u64 << 53) as f64;
    match value {
        Val::Num(Num::Float(number)) if number.fract() == 0.0 && number.abs() <= EXACT && number != 0.0 => {
            (number as isize).into()
        }
        other => other,
    }
}

fn multiply(left: Val, right: Val) -> ValR {
    let repeated = |text: &Val, times: &Val| Some((as_text(text)?.to_owned(), as_float(times)?));
    match repeated(&left, &right).or_else(|| repeated(&right, &left)) {
        None => (left * right).map(whole),
        Some((_, times)) if times < 0.0 || times.is_nan() => Ok(Val::Null),
        Some((text, times)) if text.len() as f64 * times > LONGEST_REPEATED_TEXT => {
            Err(Error::str("the repeated text is too long"))
        }
        Some((text, times)) => Ok(text.repeat(times as usize).into()),
    }
}

fn by_zero(left: &Val, right: &Val) -> Error {
    Error::str(format!("{} ({left}) and number ({right}) cannot be divided because the divisor is zero", kind_of(left)))
}

fn divide(left: Val, right: Val) -> ValR {
    if as_float(&right) == Some(0.0) { Err(by_zero(&left, &right)) } else { (left / right).map(whole) }
}

/// Of the whole parts.
fn remainder(left: Val, right: Val) -> ValR {
    let truncated = |value: Val| match &value {
        Val::Num(Num::Float(_) | Num::Dec(_)) => as_float(&value).map_or(value, |number| (number as isize).into()),
        _ => value,
    };
    let (left, right) = (truncated(left), truncated(right));
    if as_float(&right) == Some(0.0) { Err(by_zero(&left, &right)) } else { left % right }
}

fn to_number(value: Val) -> ValR {
    let read = |text: &str| {
        let exact = text.parse::<serde_json::Number>().ok().map(|number| super::from_json(&number.into()));
        exact.or_else(|| text.parse().ok().map(|number| whole(Val::Num(Num::Float(number)))))
    };
    match &value {
        Val::Num(_) => Ok(value),
        _ => as_text(&value)
            .and_then(read)
            .ok_or_else(|| Error::str(format!("{} ({value}) cannot be parsed as a number", kind_of(&value)))),
    }
}
