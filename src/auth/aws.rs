//! Signing for AWS: its keys, the region and the service. No metadata service is ever asked.

use std::path::{Path, PathBuf};

use ini::Ini;
use url::Url;

use super::Auth;
use crate::error::{Error, Result, Task, phrase};
use crate::model::{Payload, Place, Request, Source};
use crate::secret::{MASK, Secret};
use crate::sigv4::Signer;
use crate::{files, text};

#[derive(Clone, Debug)]
pub struct AwsKeys {
    pub id: String,
    pub secret: Secret,
    pub session_token: Option<Secret>,
}

/// The labels of an AWS host before its domain, as `["s3", "eu-west-1"]`.
fn own_labels(url: &Url) -> Option<Vec<&str>> {
    let start = [".amazonaws.com", ".amazonaws.com.cn", ".api.aws", ".on.aws"]
        .iter()
        .find_map(|end| url.host_str()?.strip_suffix(end))?;
    Some(start.split('.').filter(|label| *label != "dualstack").collect())
}

fn is_region(label: &str) -> bool {
    let parts: Vec<&str> = label.split('-').collect();
    matches!(parts[..], [area, _, .., number] if area.len() == 2 && area != "s3" && number.parse::<u8>().is_ok())
}

impl Auth {
    /// Whether the API's requests are signed, by the profile's word or else the description's.
    pub fn signs(&self) -> bool {
        let is_described = || self.info.schemes.values().any(|scheme| scheme.place == Place::Signature);
        self.profile().text("auth.type").map_or_else(is_described, |kind| kind == "aws-sigv4")
    }

    /// The keys are not this API's own, so a description alone cannot have them used outside AWS.
    pub(super) fn may_sign_for(&self, url: &Url) -> bool {
        own_labels(url).is_some() || self.own_base(true).is_some() || self.profile().text("auth.type").is_some()
    }

    fn aws_profile(&self) -> &str {
        self.profile().text("auth.aws-profile").or(self.home.world.variable("AWS_PROFILE")).unwrap_or("default")
    }

    fn aws_file(&self, variable: &str, name: &str) -> Option<Ini> {
        let world = &self.home.world;
        let usual =
            || Some(Path::new(world.variable("HOME").or(world.variable("USERPROFILE"))?).join(".aws").join(name));
        Ini::load_from_file_noescape(world.variable(variable).map(PathBuf::from).or_else(usual)?).ok()
    }

    pub(super) fn aws_keys(&self) -> Option<AwsKeys> {
        let keys = |read: &dyn Fn(&str) -> Option<String>| {
            Some(AwsKeys {
                id: read("aws_access_key_id")?,
                secret: read("aws_secret_access_key")?.into(),
                session_token: read("aws_session_token").map(Secret::from),
            })
        };
        let of_environment = keys(&|name| self.home.world.variable(&name.to_ascii_uppercase()).map(str::to_owned));
        of_environment.filter(|_| self.profile().text("auth.aws-profile").is_none()).or_else(|| {
            let file = self.aws_file("AWS_SHARED_CREDENTIALS_FILE", "credentials")?;
            keys(&|name| file.get_from(Some(self.aws_profile()), name).map(str::to_owned))
        })
    }

    fn usual_region(&self) -> Option<String> {
        let of_environment =
            ["AWS_REGION", "AWS_DEFAULT_REGION"].iter().find_map(|name| self.home.world.variable(name));
        of_environment.map(str::to_owned).or_else(|| {
            let (file, name) = (self.aws_file("AWS_CONFIG_FILE", "config")?, self.aws_profile());
            file.get_from(Some(format!("profile {name}")), "region")
                .or(file.get_from(Some(name), "region"))
                .map(str::to_owned)
        })
    }

    pub(super) fn sign(&self, request: &mut Request, keys: &AwsKeys) -> Result<()> {
        let labels = own_labels(&request.url);
        // AWS's hosts with no region in them are signed for its first.
        let of_host =
            labels.as_ref().map(|labels| *labels.iter().rfind(|label| is_region(label)).unwrap_or(&"us-east-1"));
        let region = self.profile().text("auth.region").or(of_host).map(str::to_owned).or_else(|| self.usual_region());
        let named =
            labels.iter().flatten().rfind(|label| !is_region(label)).map(|label| label.trim_end_matches("-url"));
        let service = self.profile().text("auth.service").or(named).or(self.info.signing_name.as_deref());
        let service = service.map(str::to_owned).ok_or_else(|| {
            let key = format!("{}.auth.service", self.api.as_deref().unwrap_or("API"));
            Error::usage("a signature needs the name of its service")
                .suggest(phrase!("For S3 and its like: ", Task::Set(key, "s3".to_owned())))
        })?;
        if keys.secret.expose() == MASK {
            request.set_header("authorization", format!("AWS4-HMAC-SHA256 {MASK}"));
            return Ok(());
        }
        let is_s3 = service == "s3";
        if is_s3 {
            // S3 checks the signature against its own spelling of the path.
            let segments =
                request.url.path().split('/').map(|segment| text::percent_encode(&text::percent_decode(segment)));
            request.url.set_path(&segments.collect::<Vec<_>>().join("/"));
        }
        let digest = match &request.payload {
            Payload::None => Some(files::sha256(b"")),
            Payload::Whole(Source::Bytes(bytes)) => Some(files::sha256(bytes)),
            Payload::Whole(Source::File { path, .. }) => Some(files::digest_file(path)?),
            Payload::Parts(_) => None,
        };
        // The transport adds the boundary to a multipart body's type.
        let is_final = |(name, _): &&(String, String)| name != "content-type" || digest.is_some();
        let headers: Vec<_> =
            request.headers.iter().filter(is_final).filter(|(name, _)| name != "cookie").cloned().collect();
        let signer = Signer {
            key_id: &keys.id,
            secret: keys.secret.expose(),
            session_token: keys.session_token.as_ref().map(Secret::expose),
            region: region.as_deref().unwrap_or("us-east-1"),
            service: &service,
            time: self.home.world.clock.now().into(),
            normalises_path: !is_s3,
            encodes_twice: !is_s3,
            shows_digest: is_s3,
        };
        let added = signer.headers(&request.method, request.url.as_str(), &headers, digest);
        for (name, value) in added.map_err(|cause| Error::input(format!("the request cannot be signed: {cause}")))? {
            request.set_header(&name, value);
        }
        Ok(())
    }
}
