//! The functions that are written in jq. Compiling them all takes longer than most filters run.

use std::collections::HashSet;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{Def, Term};
use jaq_core::path::Part;

/// What jq has and jaq lacks.
const PRELUDE: &str = r#"
def join($s): reduce .[] as $x (null;
  (if . == null then "" else . + $s end) + ($x | if . == null then "" else tostring end)) // "";
def @csv: map(if isstring then "\"" + (split("\"") | join("\"\"")) + "\"" end) | join(",");
def @tsv: map(if isstring and . != "" then
  reduce (["\\", "\\\\"], ["\t", "\\t"], ["\n", "\\n"], ["\r", "\\r"]) as [$a, $b] (.; split($a) | join($b))
  end) | join("\t");
def IN(s): any(s == .; .); def IN(a; s): any(a == s; .);
def INDEX(s; f): reduce s as $x ({}; .[$x | f | tostring] = $x); def INDEX(f): INDEX(.[]; f);
def windows($from; $to; $step): [range($from; $to + 1; $step) | {start: ., end: ([. + $step - 1, $to] | min)}];
"#;

fn all() -> Vec<Def> {
    let prelude = jaq_core::load::parse(PRELUDE, |parser| parser.defs()).unwrap_or_default();
    jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(prelude).collect()
}

/// The definitions that `code` may call, directly or not. Each can call only those before it.
pub fn used_by(code: &str) -> Vec<Def<&str>> {
    let mut names: HashSet<&str> =
        code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').collect();
    let mut used = Vec::new();
    for definition in all().into_iter().rev() {
        if names.contains(definition.name.trim_start_matches('@')) {
            note_calls(&definition.body, &mut names);
            used.push(definition);
        }
    }
    used.reverse();
    used
}

fn note_calls<'a>(term: &Term<&'a str>, names: &mut HashSet<&'a str>) {
    let mut inner: Vec<&Term<&str>> = Vec::new();
    match term {
        Term::Call(name, arguments) => {
            names.insert(name.trim_start_matches('@'));
            inner.extend(arguments);
        }
        Term::Str(format, parts) => {
            names.extend(format.map(|name| name.trim_start_matches('@')));
            inner
                .extend(parts.iter().filter_map(|part| if let StrPart::Term(term) = part { Some(term) } else { None }));
        }
        Term::Arr(Some(only)) | Term::Neg(only) | Term::Label(_, only) => inner.push(only),
        Term::Obj(entries) => inner.extend(entries.iter().flat_map(|(key, value)| [key].into_iter().chain(value))),
        Term::BinOp(left, _, right) => inner.extend([&**left, right]),
        Term::Fold(_, source, _, steps) => inner.extend(steps.iter().chain([&**source])),
        Term::TryCatch(body, handler) => inner.extend(handler.as_deref().into_iter().chain([&**body])),
        Term::IfThenElse(branches, otherwise) => {
            inner.extend(branches.iter().flat_map(|(test, then)| [test, then]).chain(otherwise.as_deref()));
        }
        Term::Def(own, rest) => inner.extend(own.iter().map(|definition| &definition.body).chain([&**rest])),
        Term::Path(start, path) => {
            inner.push(start);
            for (part, _) in &path.0 {
                match part {
                    Part::Index(index) => inner.push(index),
                    Part::Range(from, to) => inner.extend(from.iter().chain(to)),
                }
            }
        }
        Term::Id | Term::Recurse | Term::Num(_) | Term::Arr(None) | Term::Break(_) | Term::Var(_) => {}
    }
    inner.into_iter().for_each(|term| note_calls(term, names));
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_compiles_with_only_what_it_uses() {
        for definition in super::all() {
            let arguments = vec!["."; definition.args.len()].join("; ");
            let call = format!("{}({arguments})", definition.name).replace("()", "");
            assert_eq!(crate::jq::Program::compile(&call, &[]).err(), None, "{call}");
        }
    }
}
