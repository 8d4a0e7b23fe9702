//! Paths and URLs with `{placeholders}`.

/// The `{names}` in a path or URL template.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// A placeholder's parameter, without the marks of `{+name}`, `{name*}`, `{name=**}` or `{name:.*}`.
pub fn placeholder_name(placeholder: &str) -> &str {
    placeholder.split(['=', ':']).next().unwrap_or_default().trim_matches(['+', '*', ' '])
}

/// Fills a template in one pass, so that no value is read as a placeholder.
pub fn fill<E>(template: &str, mut value_of: impl FnMut(&str) -> Result<String, E>) -> Result<String, E> {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, literal)) => filled.extend([value_of(name)?.as_str(), literal]),
            None => filled.extend(["{", piece]),
        }
    }
    Ok(filled)
}

/// A template with each placeholder replaced by what `value_of` gives.
pub fn substitute(template: &str, mut value_of: impl FnMut(&str) -> String) -> String {
    let Ok(filled) = fill(template, |name| Ok::<_, std::convert::Infallible>(value_of(name)));
    filled
}
