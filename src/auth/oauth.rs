//! The OAuth grants, on the `oauth2` crate and our transport. Providers' replies are put into the
//! standard's shape first, since real ones stray from it.

use std::cell::RefCell;
use std::time::Duration;

use oauth2::basic::{BasicClient, BasicTokenResponse};
use oauth2::{
    AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, DeviceAuthorizationUrl, EndpointNotSet,
    EndpointSet, HttpRequest, HttpResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken,
    ResourceOwnerPassword, ResourceOwnerUsername, Scope, StandardDeviceAuthorizationResponse, TokenResponse, TokenUrl,
};
use serde_json::{Value, json};
use url::Url;

use super::credentials::{Assertion, Client};
use super::grant::Answer;
use super::{Credentials, jwt};
use crate::clock::Clock;
use crate::error::{Effect, Error, Kind, Result, Task, phrase};
use crate::model::{self, ClientAuth, ErrorRules, Exchange, Payload, Request, media};
use crate::secret::{Redactor, Secret};
use crate::transport::{Connection, Failure, Purpose};
use crate::{json, text};

const MAX_REPLY_BYTES: u64 = 1 << 20;

pub type DeviceCode = StandardDeviceAuthorizationResponse;

/// The line to a provider. It carries the crate's requests, and keeps the provider's refusal, which the
/// crate's errors would blur.
pub struct Line<'a> {
    connection: &'a Connection,
    rules: &'a ErrorRules,
    clock: &'a dyn Clock,
    refusal: RefCell<Option<Error>>,
}

impl<'a> Line<'a> {
    pub fn new(connection: &'a Connection, rules: &'a ErrorRules, clock: &'a dyn Clock) -> Self {
        Self { connection, rules, clock, refusal: RefCell::new(None) }
    }

    pub fn redactor(&self) -> &Redactor {
        &self.connection.redactor
    }

    pub fn unix_now(&self) -> i64 {
        self.clock.unix_now()
    }

    /// One request, with whatever it is answered.
    pub fn exchange(&self, request: &Request) -> Result<Answer> {
        let Connection { transport, redactor, .. } = self.connection;
        redactor.remember_headers(&request.headers);
        // Whatever became of this request, the call that needed the token has not left.
        let unsent = |failure: Failure| Error::from(failure).with_effect(Effect::NotSent);
        let mut response = transport.send(request, Purpose::Login, &mut |_| {}).map_err(unsent)?;
        let (bytes, _) =
            response.body.read_up_to(MAX_REPLY_BYTES).map_err(|cause| Error::new(Kind::Unavailable, cause))?;
        let json = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Answer { url: response.url, status: response.status, headers: response.headers, body: bytes, json })
    }

    /// One request to a provider. A refusal is an error even inside HTTP 200.
    pub fn ask(&self, request: &Request) -> Result<Value> {
        let (response, redactor, rules) = (self.exchange(request)?, self.redactor(), self.rules);
        let as_form = || {
            Value::Object(
                url::form_urlencoded::parse(&response.body)
                    .filter(|(_, value)| !value.is_empty())
                    .map(|(name, value)| (name.into_owned(), value.into()))
                    .collect(),
            )
        };
        let reply = if response.json.is_null() { as_form() } else { response.json.clone() };
        for (_, token) in json::fields(&reply).filter(|(name, _)| name.ends_with("_token") || *name == "device_code") {
            redactor.remember(&json::to_text(token));
        }
        let code = reply["error"].as_str().filter(|code| !code.is_empty());
        if (200..300).contains(&response.status)
            && code.is_none()
            && !rules.failed_when.as_ref().is_some_and(|failed| failed.holds(&reply))
        {
            return Ok(reply);
        }
        let own_codes: Vec<_> = rules.code.iter().flat_map(|path| path.all(&reply)).map(json::to_text).collect();
        let is_temporary = response.status >= 500
            || response.status == 429
            || code == Some("temporarily_unavailable")
            || rules.kind_of(&own_codes, "").is_some_and(Kind::is_temporary);
        let said = [
            reply.get("error"),
            reply.get("error_description").or(reply.get("detail").filter(|detail| detail.is_string())),
            rules.message.as_ref().and_then(|path| path.first(&reply)),
        ];
        let said: Vec<_> = said.into_iter().flatten().map(json::to_text).collect();
        let message = if said.is_empty() {
            format!("HTTP {}", response.status)
        } else {
            text::shorten(&said.join(": "), 300).into_owned()
        };
        let mut error = Error::new(
            if is_temporary { Kind::Unavailable } else { Kind::Unauthenticated },
            format!("{} answered {message}", model::origin(&request.url)),
        );
        error.status = Some(response.status);
        error.vendor_codes = code.map(str::to_owned).into_iter().collect();
        error.details = Some(reply).filter(|_| !said.is_empty());
        Err(if is_temporary {
            error
        } else {
            error.suggest(phrase!("Check the client's id and secret, and log in again: ", Task::ExplainLogin))
        })
    }

    /// The client that `credentials` came from. The provider's answer may repeat their secrets.
    fn client_of<'c>(&self, credentials: &'c Credentials) -> Result<&'c Client> {
        credentials.tell(&self.connection.redactor);
        client_of(credentials)
    }

    fn carry(&self, outgoing: HttpRequest) -> Result<HttpResponse> {
        let mut request = Request::new(
            outgoing.method().as_str(),
            model::http_url(&outgoing.uri().to_string()).map_err(Error::usage)?,
        );
        for (name, value) in outgoing.headers() {
            request.set_header(name.as_str(), String::from_utf8_lossy(value.as_bytes()));
        }
        // The crate names a client even where there is none.
        let pairs = outgoing.body().split(|byte| *byte == b'&').filter(|pair| pair != b"client_id=");
        request.payload = Payload::Whole(pairs.collect::<Vec<_>>().join(&b'&').into());
        let outcome = self.ask(&request);
        self.refusal.replace(outcome.as_ref().err().cloned());
        let (status, reply) = match outcome {
            Ok(reply) => (http::StatusCode::OK, standardised(reply)),
            Err(error) if error.kind.is_temporary() && error.vendor_codes.is_empty() => return Err(error),
            Err(error) => (
                http::StatusCode::BAD_REQUEST,
                json!({"error": error.vendor_codes.first().map_or("invalid_request", String::as_str)}),
            ),
        };
        let mut response = HttpResponse::new(reply.to_string().into_bytes());
        *response.status_mut() = status;
        Ok(response)
    }

    fn explain(&self, cause: impl std::fmt::Display) -> Error {
        self.refusal.take().unwrap_or_else(|| {
            Error::new(Kind::Unauthenticated, format!("the provider's reply is not usable: {cause}"))
                .suggest(Task::ExplainLogin)
        })
    }
}

impl oauth2::SyncHttpClient for Line<'_> {
    type Error = Error;

    fn call(&self, request: HttpRequest) -> Result<HttpResponse> {
        self.carry(request)
    }
}

fn standardised(reply: Value) -> Value {
    const DEVICE_CODE_LIFETIME: u64 = 240;
    let Value::Object(mut fields) = reply else { return reply };
    fields.retain(|_, value| !value.is_null() && value != "");
    for name in ["expires_in", "interval"] {
        let seconds = fields.shift_remove(name).and_then(|value| json::to_text(&value).parse::<f64>().ok());
        fields.extend(seconds.map(|seconds| (name.to_owned(), (seconds as u64).into())));
    }
    if let Some(scopes) = fields.get_mut("scope") {
        *scopes = json::strings(scopes).join(" ").replace(',', " ").into();
    }
    if fields.contains_key("device_code") {
        if fields.get("interval").is_some_and(|seconds| seconds == 0) {
            fields.insert("interval".to_owned(), 1.into());
        }
        fields.entry("expires_in").or_insert(DEVICE_CODE_LIFETIME.into());
        let named_otherwise = fields.shift_remove("verification_url");
        fields.extend(named_otherwise.map(|url| ("verification_uri".to_owned(), url)));
    }
    fields.insert("token_type".to_owned(), "bearer".into());
    Value::Object(fields)
}

type Configured = BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

fn configured(client: &Client, token_url: &str) -> Result<Configured> {
    let configured = BasicClient::new(ClientId::new(client.id.clone()))
        .set_token_uri(TokenUrl::from_url(model::http_url(token_url).map_err(Error::usage)?));
    Ok(match &client.secret {
        Some(secret) => configured
            .set_client_secret(ClientSecret::new(secret.expose().to_owned()))
            .set_auth_type(auth_type(client.auth)),
        None => configured,
    })
}

fn auth_type(auth: ClientAuth) -> AuthType {
    if auth == ClientAuth::Body { AuthType::RequestBody } else { AuthType::BasicAuth }
}

fn scopes(names: &[String]) -> impl Iterator<Item = Scope> {
    names.iter().cloned().map(Scope::new)
}

/// `before` with what a token reply brought. What the reply leaves out, such as the refresh token, stays.
fn updated(line: &Line, before: &Credentials, reply: &BasicTokenResponse) -> Credentials {
    let mut after = before.clone();
    after.set_token(
        reply.access_token().secret().clone(),
        reply.expires_in().map(|lifetime| lifetime.as_secs()).or(jwt::lifetime(
            reply.access_token().secret(),
            true,
            line.unix_now(),
        )),
        line.clock.unix_now(),
    );
    after.refresh_token = reply.refresh_token().map(|token| token.secret().clone().into()).or(after.refresh_token);
    if let Some(granted) = reply.scopes() {
        after.scopes = granted.iter().map(|scope| scope.to_string()).filter(|scope| !scope.is_empty()).collect();
    }
    after
}

fn client_of(credentials: &Credentials) -> Result<&Client> {
    credentials.client.as_ref().ok_or_else(|| Error::new(Kind::Unauthenticated, "this credential has no OAuth client"))
}

/// A new token: by the refresh token, or for an app by its own id and secret.
pub fn renew(line: &Line, current: &Credentials) -> Result<Credentials> {
    let client = line.client_of(current)?;
    if let Some(exchange) = &client.exchange {
        return exchanged(line, current, client, exchange);
    }
    if let Some(assertion) = &client.assertion {
        return asserted(line, current, client, assertion);
    }
    let reply = match current.refresh_token.as_ref().filter(|_| !client.is_app) {
        Some(token) => {
            let url = client.refresh_url.as_ref().unwrap_or(&client.token_url);
            configured(client, url)?.exchange_refresh_token(&RefreshToken::new(token.expose().to_owned())).request(line)
        }
        None => {
            let configured = configured(client, &client.token_url)?;
            let request = configured.exchange_client_credentials().add_scopes(scopes(&current.scopes));
            extra(client).fold(request, |request, (name, value)| request.add_extra_param(name, value)).request(line)
        }
    };
    Ok(updated(line, current, &reply.map_err(|cause| line.explain(cause))?))
}

fn extra(client: &Client) -> impl Iterator<Item = (&String, &String)> {
    client.extra.iter().filter(|(_, value)| !value.is_empty())
}

pub fn by_password(line: &Line, wanted: &Credentials, user: &str, password: &Secret) -> Result<Credentials> {
    let client = line.client_of(wanted)?;
    line.redactor().remember(password.expose());
    let (user, password) =
        (ResourceOwnerUsername::new(user.to_owned()), ResourceOwnerPassword::new(password.expose().to_owned()));
    let configured = configured(client, &client.token_url)?;
    let request = configured.exchange_password(&user, &password).add_scopes(scopes(&wanted.scopes));
    let reply =
        extra(client).fold(request, |request, (name, value)| request.add_extra_param(name, value)).request(line);
    let refused = |cause| match line.explain(cause) {
        error if error.kind.is_temporary() => error,
        error => {
            error.suggest("Check the user's name and the password, and the client's id if the server knows clients.")
        }
    };
    Ok(updated(line, wanted, &reply.map_err(refused)?))
}

/// RFC 7523's grant, which the crate lacks.
fn asserted(line: &Line, current: &Credentials, client: &Client, from: &Assertion) -> Result<Credentials> {
    let assertion = jwt::assertion(current, client, from, line.unix_now())?;
    line.redactor().remember(&assertion);
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    form.append_pair("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer").append_pair("assertion", &assertion);
    form.extend_pairs(extra(client).filter(|(name, _)| *name != "aud"));
    form.extend_pairs(
        client.secret.iter().flat_map(|secret| [("client_id", &*client.id), ("client_secret", secret.expose())]),
    );
    let mut request = Request::new("POST", model::http_url(&client.token_url).map_err(Error::usage)?);
    request.set_header("content-type", media::FORM);
    request.payload = Payload::Whole(form.finish().into_bytes().into());
    let reply = serde_json::from_value(standardised(line.ask(&request)?)).map_err(|cause| line.explain(cause))?;
    Ok(updated(line, current, &reply))
}

/// The provider compares it as text, so it must not be respelled.
fn redirect_url(redirect: &str) -> Result<RedirectUrl> {
    RedirectUrl::new(redirect.to_owned()).map_err(|cause| Error::usage(format!("auth.redirect-uri: {cause}")))
}

fn exchanged(line: &Line, current: &Credentials, client: &Client, exchange: &Exchange) -> Result<Credentials> {
    let fill = |template: &str| {
        model::substitute(template, |name| match name {
            "client_id" => client.id.clone(),
            "client_secret" => client.secret.as_ref().map_or("", Secret::expose).to_owned(),
            other => format!("{{{other}}}"),
        })
    };
    let body: json::Object = exchange
        .body
        .iter()
        .map(|(name, value)| (name.clone(), value.as_str().map_or_else(|| value.clone(), |text| fill(text).into())))
        .collect();
    let mut request = Request::new("POST", model::http_url(&client.token_url).map_err(Error::usage)?);
    request.set_header("content-type", media::JSON);
    request.payload = Payload::Whole(Value::Object(body).to_string().into_bytes().into());
    let reply = line.ask(&request)?;
    let token = exchange
        .token
        .first(&reply)
        .ok_or_else(|| Error::new(Kind::Unauthenticated, "the token exchange's reply holds no token"))?;
    let mut renewed = current.clone();
    renewed.set_token(
        json::to_text(token),
        exchange.expires_in.as_ref().and_then(|path| json::to_text(path.first(&reply)?).parse().ok()),
        line.clock.unix_now(),
    );
    Ok(renewed)
}

/// The URL at which a person approves a login, and the PKCE verifier that goes with it.
pub fn authorization_url(
    wanted: &Credentials,
    endpoint: &Url,
    redirect: &str,
    state: &str,
    asks_consent: bool,
) -> Result<(Url, Secret)> {
    let client = client_of(wanted)?;
    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    let configured = configured(client, &client.token_url)?
        .set_auth_uri(AuthUrl::from_url(endpoint.clone()))
        .set_redirect_uri(redirect_url(redirect)?);
    let request = configured
        .authorize_url(|| CsrfToken::new(state.to_owned()))
        .add_scopes(scopes(&wanted.scopes))
        .set_pkce_challenge(challenge);
    let asks_consent = asks_consent && !client.extra.contains_key("prompt");
    let request = if asks_consent { request.add_extra_param("prompt", "consent") } else { request };
    let request = extra(client).fold(request, |request, (name, value)| request.add_extra_param(name, value));
    Ok((request.url().0, verifier.into_secret().into()))
}

pub fn redeem_code(
    line: &Line,
    wanted: &Credentials,
    code: &str,
    redirect: &str,
    verifier: &Secret,
) -> Result<Credentials> {
    let client = line.client_of(wanted)?;
    let configured = configured(client, &client.token_url)?.set_redirect_uri(redirect_url(redirect)?);
    [code, verifier.expose()].iter().for_each(|secret| line.connection.redactor.remember(secret));
    let request = configured
        .exchange_code(AuthorizationCode::new(code.to_owned()))
        .set_pkce_verifier(PkceCodeVerifier::new(verifier.expose().to_owned()));
    // RFC 8707 wants it said again. The other fields are for the consent page.
    let resource = extra(client).filter(|(name, _)| *name == "resource");
    let request = resource.fold(request, |request, (name, value)| request.add_extra_param(name, value));
    Ok(updated(line, wanted, &request.request(line).map_err(|cause| line.explain(cause))?))
}

pub fn start_device(line: &Line, wanted: &Credentials, endpoint: &Url, auth: ClientAuth) -> Result<DeviceCode> {
    let client = line.client_of(wanted)?;
    let configured = configured(client, &client.token_url)?
        .set_auth_type(auth_type(auth))
        .set_device_authorization_url(DeviceAuthorizationUrl::from_url(endpoint.clone()));
    let mut request = configured.exchange_device_code().add_scopes(scopes(&wanted.scopes));
    if auth == ClientAuth::Basic && client.secret.is_some() {
        // Feishu's CLI sends it in the form as well as in the header.
        request = request.add_extra_param("client_id", &client.id);
    }
    let request = extra(client).fold(request, |request, (name, value)| request.add_extra_param(name, value));
    request.request(line).map_err(|cause| line.explain(cause))
}

/// Polls until a person has answered, as often as the provider allows.
pub fn await_device(line: &Line, wanted: &Credentials, code: &DeviceCode, patience: Duration) -> Result<Credentials> {
    let client = line.client_of(wanted)?;
    line.connection.redactor.remember(code.device_code().secret());
    let reply = configured(client, &client.token_url)?.exchange_device_access_token(code).request(
        line,
        |pause| line.clock.sleep(pause),
        Some(patience),
    );
    Ok(updated(line, wanted, &reply.map_err(|cause| line.explain(cause))?))
}

/// Revokes the tokens where the provider offers that, and tells whether it does.
pub fn revoke(line: &Line, credentials: &Credentials) -> Result<bool> {
    let Some((client, url)) =
        credentials.client.as_ref().and_then(|client| Some((client, client.revocation_url.as_ref()?)))
    else {
        return Ok(false);
    };
    credentials.tell(&line.connection.redactor);
    // The crate's own revocation refuses loopback providers, which have no TLS.
    for (hint, token) in [("refresh_token", &credentials.refresh_token), ("access_token", &credentials.token)] {
        let Some(token) = token else { continue };
        let mut request = Request::new("POST", model::http_url(url).map_err(Error::usage)?);
        let mut form = url::form_urlencoded::Serializer::new(String::new());
        form.append_pair("token", token.expose()).append_pair("token_type_hint", hint);
        match (&client.secret, client.auth) {
            (Some(secret), ClientAuth::Basic) => {
                request.set_header(
                    "authorization",
                    super::place::basic(
                        &format!("{}:{}", text::percent_encode(&client.id), text::percent_encode(secret.expose())),
                        &line.connection.redactor,
                    ),
                );
            }
            (secret, _) => drop(
                form.append_pair("client_id", &client.id)
                    .extend_pairs(secret.iter().map(|secret| ("client_secret", secret.expose()))),
            ),
        }
        request.set_header("content-type", media::FORM);
        request.payload = Payload::Whole(form.finish().into_bytes().into());
        // Revoking the refresh token may have ended the access token already.
        line.ask(&request).map(drop).or_else(|error| {
            if hint == "access_token" && credentials.refresh_token.is_some() { Ok(()) } else { Err(error) }
        })?;
    }
    Ok(true)
}
