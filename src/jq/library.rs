//! The functions that are written in jq.

use jaq_core::load::parse::Def;

/// jaq's definitions that functions in Rust replace, or that only the replaced ones used.
const DROPPED: [&str; 6] = ["tostring", "tonumber", "setpath", "delpaths", "scan_", "capture_of_match"];

pub fn all() -> impl Iterator<Item = Def> {
    let own: Vec<Def> = jaq_core::load::parse(include_str!("library.jq"), |parser| parser.defs()).unwrap_or_default();
    let is_replaced = |definition: &Def| {
        let is_same = |own: &Def| own.name == definition.name && own.args.len() == definition.args.len();
        DROPPED.contains(&definition.name) || own.iter().any(is_same)
    };
    let mut all: Vec<Def> = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).collect();
    all.retain(|definition| !is_replaced(definition));
    all.into_iter().chain(own)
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
