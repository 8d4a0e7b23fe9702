//! A dry run's requests as curl commands.

use crate::model::{Payload, Source};
use crate::pipeline::Preview;
use crate::text;

/// One curl command for each request.
pub fn as_curl(previews: &[Preview]) -> String {
    let command = |preview: &Preview| {
        let request = &preview.request;
        let method = if request.method == "HEAD" {
            vec!["--head".to_owned()]
        } else {
            vec!["--request".to_owned(), request.method.clone()]
        };
        let mut words = [vec!["curl".to_owned(), "--globoff".to_owned()], method, vec![preview.shown_url()]].concat();
        let is_multipart = matches!(request.payload, Payload::Parts(_));
        for (name, value) in request.headers.iter().filter(|(name, _)| !is_multipart || name != "content-type") {
            words.extend([
                "--header".to_owned(),
                if value.is_empty() { format!("{name};") } else { format!("{name}: {value}") },
            ]);
        }
        let quoted = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        let text_of = |source: &Source| {
            if let Source::Bytes(bytes) = source { std::str::from_utf8(bytes).ok().map(str::to_owned) } else { None }
        };
        let path_of = |source: &Source| {
            if let Source::File { path, .. } = source { path.to_string_lossy().into_owned() } else { "-".to_owned() }
        };
        match &request.payload {
            Payload::None => {}
            Payload::Whole(source) => words.extend(text_of(source).map_or_else(
                || ["--data-binary".to_owned(), format!("@{}", path_of(source))],
                |text| ["--data-raw".to_owned(), text],
            )),
            Payload::Parts(parts) => {
                for part in parts {
                    let content = match &part.file_name {
                        Some(name) => format!("@{};filename={}", quoted(&path_of(&part.source)), quoted(name)),
                        None => quoted(&text_of(&part.source).unwrap_or_default()),
                    };
                    words.extend([
                        "--form".to_owned(),
                        format!(
                            "{}={content}{}",
                            part.name,
                            part.media_type.as_ref().map(|name| format!(";type={name}")).unwrap_or_default()
                        ),
                    ]);
                }
            }
        }
        preview.redactor.redact(&text::command_line(words)) + "\n"
    };
    previews.iter().map(command).collect()
}
