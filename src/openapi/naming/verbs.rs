//! The English that naming needs.

/// Words that are verbs wherever they stand.
const CLEAR: &str = "\
    abort accept acknowledge activate add append apply approve assign associate attach authenticate authorize \
    calculate cancel capture check clear clone close compact compare complete confirm connect convert copy create \
    deactivate decline decrypt delete deliver deny deregister describe destroy detach disable disassociate \
    disconnect dismiss dispatch download duplicate edit enable encrypt enroll evaluate execute expire export \
    extract fail fetch finalize find finish flush generate get import initialize initiate insert inspect \
    invalidate invoke join kill leave list load login logout lookup mark merge migrate modify move mute pause pay \
    ping promote prune publish purge put read reactivate reboot rebuild recover redeliver refresh regenerate \
    register reject reload remix remove rename render renew reopen reorder replace replay rerun resend reset \
    resize resolve restart restore resume retrieve retry revert revoke rollback rotate save search send set ship \
    start stop submit subscribe suspend sync terminate test toggle translate trigger unarchive unassign unblock \
    undelete uninstall unlink unlock unpause unpin unpublish unregister unsubscribe unsuspend update upgrade \
    upload upsert validate verify void wait watch";

/// Words that are as often nouns, and so count only where nothing suggests a resource.
const UNCLEAR: &str = "\
    archive ban block commit count deploy exec fork grant install invite link lock open pin preview pull push \
    query redact refund release reply return run scan schedule scroll share show sign subscribe transfer";

/// What a GET's last segment may be and still read as an action.
const READING: &str =
    "check compare count download export find get inspect list lookup ping query search test validate verify watch";

fn among(words: &str, word: &str) -> bool {
    !word.is_empty()
        && words.match_indices(word).any(|(at, _)| {
            let is_edge = |index: Option<usize>| {
                index.and_then(|index| words.as_bytes().get(index)).is_none_or(|byte| *byte == b' ')
            };
            is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len()))
        })
}

pub fn is_clear(word: &str) -> bool {
    among(CLEAR, word) || word.strip_prefix("un").is_some_and(|undone| among(CLEAR, undone) || among(UNCLEAR, undone))
}

pub fn is_any(word: &str) -> bool {
    is_clear(word) || among(UNCLEAR, word) || is_method(word)
}

pub fn is_reading(word: &str) -> bool {
    among(READING, word)
}

pub fn is_method(word: &str) -> bool {
    among("get post put patch delete head options trace", word)
}

/// The verbs that mostly repeat the method.
pub fn is_basic(word: &str) -> bool {
    is_method(word) || among("list create add update remove read retrieve fetch modify edit set", word)
}

/// The one spelling of verbs that mean the same.
pub fn canonical(word: &str) -> &str {
    match word {
        "read" | "retrieve" | "fetch" | "show" => "get",
        "modify" | "edit" => "update",
        other => other,
    }
}
