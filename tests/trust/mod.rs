//! What a user must be able to rely on: credentials stay where they belong, and writes happen once or not at all.

mod app_tokens;
mod audit;
mod batch;
mod breaker;
mod confirmation;
mod connecting;
mod credential_sources;
mod diff;
mod discovery;
mod dry_run;
mod fault_storm;
mod fixtures;
#[cfg(unix)]
mod full_disk;
mod idempotency;
mod ledger;
mod login;
mod masking;
mod origins;
mod policy;
mod profiles;
mod projects;
mod provider;
mod refresh;
mod released_home;
mod retries;
mod scopes;
mod security_schemes;
mod shortcut_checks;
mod shortcut_flags;
mod shortcut_recovery;
mod shortcut_steps;
mod shortcut_storm;
mod stored_formats;
