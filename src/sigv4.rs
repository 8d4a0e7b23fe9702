//! AWS's Signature Version 4, for a request that is given as its parts.

use std::time::SystemTime;

use aws_sigv4::http_request::{
    PayloadChecksumKind, PercentEncodingMode, SignableBody, SignableRequest, SigningSettings, UriPathNormalizationMode,
};
use aws_sigv4::sign::v4::SigningParams;

pub struct Signer<'a> {
    pub key_id: &'a str,
    pub secret: &'a str,
    pub session_token: Option<&'a str>,
    pub region: &'a str,
    pub service: &'a str,
    pub time: SystemTime,
    /// Whether the service resolves `.`, `..` and `//` in a path, which S3 does not.
    pub normalises_path: bool,
    /// Whether it encodes the path once more, which S3 does not.
    pub encodes_twice: bool,
    /// Whether it wants the body's digest in a header, which S3 does.
    pub shows_digest: bool,
}

impl Signer<'_> {
    /// The headers to add. `digest` is the body's SHA-256 in hexadecimal, and without one the body is not signed.
    pub fn headers(
        &self,
        method: &str,
        url: &str,
        headers: &[(String, String)],
        digest: Option<String>,
    ) -> Result<Vec<(String, String)>, String> {
        let mut settings = SigningSettings::default();
        if !self.normalises_path {
            settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;
        }
        if !self.encodes_twice {
            settings.percent_encoding_mode = PercentEncodingMode::Single;
        }
        if self.shows_digest || digest.is_none() {
            settings.payload_checksum_kind = PayloadChecksumKind::XAmzSha256;
        }
        let token = self.session_token.map(str::to_owned);
        let identity = aws_credential_types::Credentials::new(self.key_id, self.secret, token, None, "ocli").into();
        let params = SigningParams::builder().identity(&identity).region(self.region).name(self.service);
        let params = params.time(self.time).settings(settings).build().map_err(|cause| cause.to_string())?;
        let body = digest.map_or(SignableBody::UnsignedPayload, SignableBody::Precomputed);
        let headers = headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let signed = SignableRequest::new(method, url, headers, body)
            .and_then(|request| aws_sigv4::http_request::sign(request, &params.into()))
            .map_err(|cause| cause.to_string())?;
        Ok(signed.output().headers().map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }
}
