//! A scripted OAuth provider with single-use refresh tokens, which also serves the shop.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Ocli, Received, Reply, Server};

#[derive(Default)]
pub struct State {
    /// Token number N is `access-token-N`, and only the latest works.
    pub issued: usize,
    pub rejects_latest: bool,
    pub expires_in: Option<u64>,
    /// What the token endpoint says before it issues any more.
    pub token_replies: VecDeque<Reply>,
    pub revocation_replies: VecDeque<Reply>,
}

pub struct Provider {
    pub server: Server,
    state: Arc<Mutex<State>>,
}

pub fn oauth_error(status: u16, code: &str) -> Reply {
    Reply::json(status, json!({"error": code, "error_description": "the provider's words"}))
}

pub fn oauth_shop() -> Value {
    let scheme = json!({"type": "oauth2", "x-ocli-revocation-url": "/revoke", "flows": {
        "authorizationCode": {"authorizationUrl": "/authorize", "tokenUrl": "/token", "scopes": {}},
        "deviceAuthorization": {"deviceAuthorizationUrl": "/device", "tokenUrl": "/token", "scopes": {}},
        "clientCredentials": {"tokenUrl": "/token", "scopes": {}},
    }});
    let mut document = secured(json!({"oauth": scheme}), json!([{"oauth": []}]));
    for (path, method, scope) in
        [("/items", "get", "items:read"), ("/items", "post", "items:write"), ("/orders", "post", "orders:write")]
    {
        document["paths"][path][method]["security"] = json!([{"oauth": [scope]}]);
    }
    document
}

impl State {
    fn answer(&mut self, request: &Received) -> Reply {
        let origin = request.origin();
        match request.path() {
            "/.well-known/openid-configuration" => Reply::json(
                200,
                json!({"issuer": origin, "token_endpoint": format!("{origin}/token"), "device_authorization_endpoint": format!("{origin}/device")}),
            ),
            "/device" => Reply::json(
                200,
                json!({"device_code": "device-code-1", "user_code": "ABCD", "verification_uri": format!("{origin}/verify"), "expires_in": 60, "interval": 0}),
            ),
            "/token" => self.token_replies.pop_front().unwrap_or_else(|| self.issue(request)),
            "/revoke" => self.revocation_replies.pop_front().unwrap_or_else(|| Reply::bytes(200, "text/plain", "")),
            _ if !self.rejects_latest
                && request.header("authorization") == Some(&format!("Bearer access-token-{}", self.issued)) =>
            {
                made(1)
            }
            _ => refusal(401),
        }
    }

    fn issue(&mut self, request: &Received) -> Reply {
        if field(request, "refresh_token").is_some_and(|token| token != format!("refresh-token-{}", self.issued)) {
            return oauth_error(400, "invalid_grant");
        }
        (self.issued, self.rejects_latest) = (self.issued + 1, false);
        let (access, refresh) = (format!("access-token-{}", self.issued), format!("refresh-token-{}", self.issued));
        Reply::json(
            200,
            json!({"access_token": access, "refresh_token": refresh, "token_type": "Bearer", "expires_in": self.expires_in}),
        )
    }
}

impl Provider {
    pub fn new() -> Self {
        let state = Arc::new(Mutex::new(State { expires_in: Some(3600), ..State::default() }));
        let shared = Arc::clone(&state);
        Self { server: Server::new(move |request| shared.lock().unwrap().answer(request)), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The shop with a public client, not yet logged in.
    pub fn client(&self) -> Ocli {
        open(&oauth_shop(), &self.server).env("OCLI_T_CLIENT_ID", "client")
    }

    pub fn logged_in(&self) -> Ocli {
        let ocli = self.client();
        log_in(&ocli, "");
        ocli
    }

    pub fn requests_to(&self, path: &str) -> Vec<Received> {
        self.server.received().into_iter().filter(|request| request.path() == path).collect()
    }

    pub fn refreshes(&self) -> usize {
        self.requests_to("/token").iter().filter(|request| field(request, "refresh_token").is_some()).count()
    }
}

#[track_caller]
pub fn log_in(ocli: &Ocli, flags: &str) {
    let pending = ocli.run(&format!("auth login {flags}")).ok().json();
    ocli.run(pending["next"].as_str().unwrap().strip_prefix("ocli ").unwrap()).ok();
}

/// Moves the stored login's times back, as if `seconds` had passed.
pub fn age(ocli: &Ocli, seconds: i64) {
    let path = ocli.home().join("state/credentials/t/default.user.json");
    let mut record: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    for (part, time) in ["outline", "content"].iter().flat_map(|part| [(part, "expires_at"), (part, "renew_at")]) {
        record[part][time] = (record[part][time].as_i64().unwrap() - seconds).into();
    }
    std::fs::write(path, record.to_string()).unwrap();
}
