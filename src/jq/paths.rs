//! Changing a value at paths, as jq does: through null, past a list's end, and keeping the order of keys.

use std::ops::Range;

use jaq_core::native::{Filter, bome, unary, v};
use jaq_core::{Bind, Cv, Exn, RunPtr, ValX};
use jaq_json::{Error, Map, Rc, ValR};

use super::numbers::as_float;
use super::{Data, Val, kind_of};

/// A larger index is a slip, and would fill the memory with nulls.
const LARGEST_NEW_INDEX: usize = 1 << 24;

pub fn functions() -> [Filter<RunPtr<Data>>; 5] {
    let filters = |count| std::iter::repeat_n(Bind::Fun(()), count).collect();
    [
        ("__key", v(1), |cv| unary(cv, |holder, key| checked_key(&holder, key))),
        ("setpath", v(2), |mut cv| {
            let (value, path) = (cv.0.pop_var(), cv.0.pop_var());
            bome(steps(&path).and_then(|path| set(&mut cv.1, path, value)).map(|()| cv.1))
        }),
        ("delpaths", v(1), |cv| unary(cv, |root, paths| delete_all(root, steps(&paths)?.to_vec()))),
        ("__update", filters(2), |cv| Box::new(std::iter::once(update(cv)))),
        ("__assign", filters(3), |cv| Box::new(assign(cv).unwrap_or_else(|fault| vec![Err(fault)]).into_iter())),
    ]
}

/// `paths |= change`. A change that gives nothing deletes.
fn update(mut cv: Cv<'_, Data>) -> ValX<'_, Val> {
    let ((change, change_context), (paths, paths_context)) = (cv.0.pop_fun(), cv.0.pop_fun());
    let (mut root, mut deleted) = (cv.1, Vec::new());
    for path in paths.run((paths_context, root.clone())).collect::<Result<Vec<_>, _>>()? {
        let old = get(&root, steps(&path)?)?;
        match change.run((change_context.clone(), old)).next() {
            Some(new) => set(&mut root, steps(&path)?, new?)?,
            None => deleted.push(path),
        }
    }
    Ok(delete_all(root, deleted)?)
}

/// `paths = values`, once for each value. `join` makes what is stored from the old value and the new.
fn assign(mut cv: Cv<'_, Data>) -> Result<Vec<ValX<'_, Val>>, Exn<'_, Val>> {
    let ((join, join_context), values, paths) = (cv.0.pop_fun(), cv.0.pop_fun(), cv.0.pop_fun());
    let values = values.0.run((values.1, cv.1.clone())).collect::<Result<Vec<_>, _>>()?;
    let paths = paths.0.run((paths.1, cv.1.clone())).collect::<Result<Vec<_>, _>>()?;
    let store = |(mut root, value): (Val, Val)| {
        for path in &paths {
            let pair = [get(&root, steps(path)?)?, value.clone()].into_iter().collect();
            let new = join.run((join_context.clone(), pair)).next().transpose()?;
            set(&mut root, steps(path)?, new.unwrap_or_default())?;
        }
        Ok(root)
    };
    Ok(std::iter::repeat_n(cv.1, values.len()).zip(values).map(store).collect())
}

fn steps(path: &Val) -> Result<&[Val], Error> {
    if let Val::Arr(steps) = path { Ok(steps) } else { Err(Error::str("a path must be an array")) }
}

fn cannot_index(holder: &Val, key: &Val) -> Error {
    Error::str(format!(
        "Cannot index {} with {}",
        kind_of(holder),
        if let Val::TStr(_) = key { key.to_string() } else { kind_of(key).to_owned() }
    ))
}

fn checked_key(holder: &Val, key: Val) -> ValR {
    match (holder, &key) {
        (Val::Arr(_) | Val::Null, Val::Num(number)) if number.as_isize().is_none() => {
            Ok(as_float(&key).filter(|index| !index.is_nan()).map_or(isize::MAX, |index| index.floor() as isize).into())
        }
        (Val::Obj(_) | Val::Null, Val::TStr(_))
        | (Val::Arr(_) | Val::Null, Val::Num(_) | Val::Obj(_))
        | (Val::Arr(_), Val::Arr(_)) => Ok(key),
        _ => Err(cannot_index(holder, &key)),
    }
}

/// The position that an index names. One that is negative counts from the end.
fn position(index: &Val, length: usize) -> Option<usize> {
    let index = as_float(index)?.floor() as isize;
    if index < 0 { length.checked_add_signed(index) } else { Some(index.unsigned_abs()) }
}

fn span(slice: &Map, length: usize) -> Range<usize> {
    let end = |name: &str, default| {
        let given = slice.get(&Val::from(name.to_owned())).filter(|end| **end != Val::Null);
        given.map_or(default, |end| position(end, length).unwrap_or(0).min(length))
    };
    end("start", 0)..end("end", length).max(end("start", 0))
}

fn get(root: &Val, path: &[Val]) -> ValR {
    let Some((key, rest)) = path.split_first() else { return Ok(root.clone()) };
    match (root, key) {
        (Val::Null, _) => Ok(Val::Null),
        (Val::Obj(fields), Val::TStr(_)) => get(fields.get(key).unwrap_or(&Val::Null), rest),
        (Val::Arr(items), Val::Num(_)) => {
            get(position(key, items.len()).and_then(|at| items.get(at)).unwrap_or(&Val::Null), rest)
        }
        (Val::Arr(items), Val::Obj(slice)) => get(&items[span(slice, items.len())].iter().cloned().collect(), rest),
        _ => Err(cannot_index(root, key)),
    }
}

fn set(root: &mut Val, path: &[Val], value: Val) -> Result<(), Error> {
    let Some((key, rest)) = path.split_first() else {
        *root = value;
        return Ok(());
    };
    if *root == Val::Null {
        *root = if let Val::TStr(_) = key { Val::obj(Map::default()) } else { Val::Arr(Rc::default()) };
    }
    match (&mut *root, key) {
        (Val::Obj(fields), Val::TStr(_)) => set(Rc::make_mut(fields).entry(key.clone()).or_default(), rest, value),
        (Val::Arr(items), Val::Num(_)) => {
            let at = position(key, items.len()).filter(|at| *at < items.len().max(LARGEST_NEW_INDEX));
            let (at, items) =
                (at.ok_or_else(|| Error::str(format!("the index {key} is out of bounds")))?, Rc::make_mut(items));
            items.resize(items.len().max(at + 1), Val::Null);
            set(&mut items[at], rest, value)
        }
        (Val::Arr(items), Val::Obj(slice)) => {
            let span = span(slice, items.len());
            let mut part: Val = items[span.clone()].iter().cloned().collect();
            set(&mut part, rest, value)?;
            let Val::Arr(part) = part else { return Err(Error::str("a slice can only be given an array")) };
            Rc::make_mut(items).splice(span, part.iter().cloned());
            Ok(())
        }
        _ => Err(cannot_index(root, key)),
    }
}

fn delete_all(mut root: Val, paths: Vec<Val>) -> ValR {
    let paths = paths.iter().map(steps).collect::<Result<Vec<_>, _>>()?;
    if paths.iter().any(|path| path.is_empty()) {
        return Ok(Val::Null);
    }
    delete(&mut root, &paths).map(|()| root)
}

/// Deletes what is at each of these paths at once, so that no deletion moves the place of another.
fn delete(root: &mut Val, paths: &[&[Val]]) -> Result<(), Error> {
    let mut deeper = indexmap::IndexMap::<&Val, Vec<&[Val]>>::new();
    let mut keys = Vec::new();
    for (key, rest) in paths.iter().filter_map(|path| path.split_first()) {
        if rest.is_empty() { keys.push(key) } else { deeper.entry(key).or_default().push(rest) }
    }
    for (key, paths) in deeper {
        let mut inner = get(root, std::slice::from_ref(key))?;
        if inner != Val::Null {
            delete(&mut inner, &paths)?;
            set(root, std::slice::from_ref(key), inner)?;
        }
    }
    keys.iter().try_for_each(|key| get(root, std::slice::from_ref(key)).map(drop))?;
    match root {
        Val::Obj(fields) if !keys.is_empty() => {
            let keys: std::collections::HashSet<&Val> = keys.into_iter().collect();
            Rc::make_mut(fields).retain(|key, _| !keys.contains(key));
        }
        Val::Arr(items) if !keys.is_empty() => {
            let (length, mut is_kept) = (items.len(), vec![true; items.len()]);
            for key in keys {
                let one = || position(key, length).filter(|at| *at < length).map_or(0..0, |at| at..at + 1);
                is_kept[if let Val::Obj(slice) = key { span(slice, length) } else { one() }].fill(false);
            }
            let mut is_kept = is_kept.into_iter();
            Rc::make_mut(items).retain(|_| is_kept.next().unwrap_or(true));
        }
        _ => {}
    }
    Ok(())
}
