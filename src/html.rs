//! The tags of a web page.

use std::collections::HashMap;

use html5gum::{DefaultEmitter, Token, Tokenizer};

pub struct Tag {
    /// In lower case, as its attributes' names are.
    pub name: String,
    attributes: HashMap<String, String>,
    /// What follows it, up to the next start tag.
    pub text: String,
}

impl Tag {
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }
}

pub fn tags(page: &[u8]) -> Vec<Tag> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (mut emitter, mut tags) = (DefaultEmitter::default(), Vec::new());
    emitter.naively_switch_states(true);
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match token {
            Token::StartTag(tag) => tags.push(Tag {
                name: text(&tag.name),
                attributes: tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect(),
                text: String::new(),
            }),
            Token::String(more) => tags.last_mut().into_iter().for_each(|tag| tag.text += &text(&more)),
            _ => {}
        }
    }
    tags
}
