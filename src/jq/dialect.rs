//! jaq is a dialect of jq, and agents write jq from memory. Where the two would answer differently, the
//! filter's syntax is turned into calls of functions that answer as jq does.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern};
use jaq_core::ops::Math;
use jaq_core::path::{Opt, Part, Path};

pub type Term<'a> = jaq_core::load::parse::Term<&'a str>;

fn text(text: &str) -> Term<'_> {
    Term::Str(None, vec![StrPart::Str(text)])
}

fn pipe<'a>(first: Term<'a>, then: Term<'a>) -> Term<'a> {
    Term::BinOp(Box::new(first), BinaryOp::Pipe(None), Box::new(then))
}

/// `value as $name | body`
fn bind<'a>(value: Term<'a>, name: &'a str, body: Term<'a>) -> Term<'a> {
    Term::BinOp(Box::new(value), BinaryOp::Pipe(Some(Pattern::Var(name))), Box::new(body))
}

fn step<'a>(from: Term<'a>, part: Part<Term<'a>>, opt: Opt) -> Term<'a> {
    Term::Path(Box::new(from), Path(vec![(part, opt)]))
}

fn is_plain_text(term: &Term) -> bool {
    matches!(term, Term::Str(_, parts) if !parts.iter().any(|part| matches!(part, StrPart::Term(_))))
}

/// Whether a term gives at most one value.
fn is_single(term: &Term) -> bool {
    match term {
        Term::Id | Term::Num(_) | Term::Var(_) | Term::Arr(_) => true,
        Term::Path(start, path) => {
            is_single(start) && path.0.iter().all(|(part, _)| matches!(part, Part::Index(key) if is_single(key)))
        }
        other => is_plain_text(other),
    }
}

pub fn as_jq(term: Term<'_>) -> Term<'_> {
    let boxed = |term: Box<_>| Box::new(as_jq(*term));
    let each = |terms: Vec<_>| terms.into_iter().map(as_jq).collect();
    match term {
        Term::Var("$__loc__") => {
            Term::Obj(vec![(text("file"), Some(text("<top-level>"))), (text("line"), Some(Term::Num("1")))])
        }
        Term::Id | Term::Recurse | Term::Num(_) | Term::Var(_) | Term::Break(_) => term,
        _ if is_plain_text(&term) => term,
        Term::Str(format, parts) => {
            let part = |part| if let StrPart::Term(inner) = part { StrPart::Term(as_jq(inner)) } else { part };
            let pieces = parts.into_iter().map(|piece| Term::Str(format.or(Some("@text")), vec![part(piece)]));
            pieces.reduce(|left, right| binary(left, BinaryOp::Math(Math::Add), right)).unwrap_or_default()
        }
        Term::Arr(items) => Term::Arr(items.map(boxed)),
        Term::Obj(entries) => {
            let entry = |(key, value): (_, Option<_>)| match value {
                Some(value) if !matches!(key, Term::Str(..)) => {
                    (pipe(as_jq(key), Term::Call("__name", Vec::new())), Some(as_jq(value)))
                }
                value => (as_jq(key), value.map(as_jq)),
            };
            Term::Obj(entries.into_iter().map(entry).collect())
        }
        Term::Neg(inner) => Term::Neg(boxed(inner)),
        Term::BinOp(left, op, right) => binary(as_jq(*left), op, as_jq(*right)),
        Term::Label(name, body) => Term::Label(name, boxed(body)),
        Term::Fold(kind, source, pattern, arguments) => Term::Fold(kind, boxed(source), pattern, each(arguments)),
        Term::TryCatch(body, handler) => Term::TryCatch(boxed(body), handler.map(boxed)),
        Term::IfThenElse(branches, otherwise) => Term::IfThenElse(
            branches.into_iter().map(|(test, then)| (as_jq(test), as_jq(then))).collect(),
            otherwise.map(boxed),
        ),
        Term::Def(mut definitions, body) => {
            definitions.iter_mut().for_each(|definition| definition.body = as_jq(std::mem::take(&mut definition.body)));
            Term::Def(definitions, boxed(body))
        }
        Term::Call(name, arguments) => Term::Call(name, each(arguments)),
        Term::Path(start, path) => path.0.into_iter().fold(as_jq(*start), |from, (part, opt)| indexed(from, part, opt)),
    }
}

/// In jq an object has no item 0, a fraction is an index, and a slice of null is null.
fn indexed<'a>(from: Term<'a>, part: Part<Term<'a>>, opt: Opt) -> Term<'a> {
    let tried = |term| if matches!(opt, Opt::Optional) { Term::TryCatch(Box::new(term), None) } else { term };
    let bound = |end: Option<_>| end.map_or(Term::Call("null", Vec::new()), as_jq);
    match part {
        Part::Range(None, None) => step(from, part, opt),
        Part::Index(key) if matches!(key, Term::Str(..)) => step(from, Part::Index(as_jq(key)), opt),
        Part::Index(key) => {
            let checked = Part::Index(Term::Call("__key", vec![Term::Var("$__key")]));
            bind(as_jq(key), "$__key", pipe(from, tried(step(Term::Id, checked, Opt::Essential))))
        }
        Part::Range(start, end) => {
            let slice = Term::Call("__slice", vec![Term::Var("$__start"), Term::Var("$__end")]);
            bind(bound(start), "$__start", bind(bound(end), "$__end", pipe(from, tried(slice))))
        }
    }
}

fn binary<'a>(left: Term<'a>, op: BinaryOp<&'a str>, right: Term<'a>) -> Term<'a> {
    let plain = |left, op, right| Term::BinOp(Box::new(left), op, Box::new(right));
    // An assignment's filter gets the pair of the old value and the new.
    let of_pair = |position| step(Term::Id, Part::Index(Term::Num(position)), Opt::Essential);
    let assign = |place, value, join| Term::Call("__assign", vec![Term::Call("path", vec![place]), value, join]);
    match op {
        BinaryOp::Update => Term::Call("__update", vec![Term::Call("path", vec![left]), right]),
        BinaryOp::Assign => assign(left, right, of_pair("1")),
        BinaryOp::UpdateAlt => assign(left, right, plain(of_pair("0"), BinaryOp::Alt, of_pair("1"))),
        BinaryOp::UpdateMath(math) => assign(left, right, binary(of_pair("0"), BinaryOp::Math(math), of_pair("1"))),
        // Where both sides give several values, jq goes through the left ones for each right one.
        BinaryOp::Math(Math::Mul) => Term::Call("__multiply", vec![right, left]),
        BinaryOp::Math(Math::Div) => Term::Call("__divide", vec![right, left]),
        BinaryOp::Math(Math::Rem) => Term::Call("__remainder", vec![right, left]),
        BinaryOp::Math(_) | BinaryOp::Cmp(_) if !is_single(&left) && !is_single(&right) => {
            bind(right, "$__right", plain(left, op, Term::Var("$__right")))
        }
        op => plain(left, op, right),
    }
}
