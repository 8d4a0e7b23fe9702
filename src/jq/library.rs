//! The functions that are written in jq.

use jaq_core::load::parse::Def;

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

pub fn all() -> impl Iterator<Item = Def> {
    let prelude = jaq_core::load::parse(PRELUDE, |parser| parser.defs()).unwrap_or_default();
    jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(prelude)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_compiles() {
        let call = |definition: super::Def| {
            format!("{}({})", definition.name, vec!["."; definition.args.len()].join("; ")).replace("()", "")
        };
        let calls: Vec<String> = super::all().map(call).collect();
        assert!(calls.contains(&"windows(.; .; .)".to_owned()));
        assert_eq!(crate::jq::Program::compile(&calls.join(", "), &[]).err(), None);
    }
}
