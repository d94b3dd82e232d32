//! HTTP and HTTPS, within limits that hold for a run's downloads together.

use std::cell::OnceCell;
use std::io::Read;
use std::time::{Duration, Instant};

use attohttpc::header::{CONTENT_ENCODING, CONTENT_LENGTH, LOCATION, TRANSFER_ENCODING, USER_AGENT};
use attohttpc::{Method, ProxySettings, RequestBuilder, Response, StatusCode};
use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use url::Url;

use super::network::Download;
use super::proxy;
use crate::base::limits::{Exceeded, Limit, Limits};
use crate::base::source::{Credential, LoadError, Location};

const MOST_REDIRECTS: usize = 5;

type Reason = Box<dyn std::error::Error>;

pub struct Downloader {
    limits: Limits,
    /// Read when the first connection needs them.
    authorities: OnceCell<Result<Vec<CertificateDer<'static>>, String>>,
    count: u64,
    size: u64,
    time: Duration,
}

impl Downloader {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), authorities: OnceCell::new(), count: 0, size: 0, time: Duration::ZERO }
    }

    pub fn get(&mut self, at: &Location, credential: Option<&Credential>) -> Result<Download, LoadError> {
        let past = |exceeded| LoadError::PastLimit { name: at.name(), exceeded };
        self.count += 1;
        self.limits.check(Limit::Downloads, self.count).map_err(past)?;
        self.limits.check(Limit::DownloadSize, self.size).map_err(past)?;
        let seconds = self.limits.get(Limit::DownloadTime);
        // A clock cannot count much further.
        let time_left = Duration::from_secs(seconds.min(u32::MAX.into())).saturating_sub(self.time);
        let (started, mut content) = (Instant::now(), Vec::new());
        let outcome = self.follow(at, credential, started + time_left).and_then(|response| {
            let (url, status) = (response.url().clone(), response.status());
            if status.is_success() {
                self.read(response, &mut content)?;
            }
            Ok((url, status))
        });
        let spent = started.elapsed();
        self.time += spent;
        self.size += content.len() as u64;
        self.limits.check(Limit::DownloadSize, self.size).map_err(past)?;
        if spent >= time_left {
            return Err(past(Exceeded { limit: Limit::DownloadTime, bound: seconds }));
        }
        let (url, status) = outcome.map_err(|reason| LoadError::other(at.name(), reason))?;
        match status {
            StatusCode::NOT_FOUND | StatusCode::GONE => Err(LoadError::not_found(at.name())),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                Err(LoadError::Refused { name: at.name(), status: status.to_string() })
            }
            _ if !status.is_success() => Err(LoadError::other(at.name(), format!("the server answers {status}"))),
            _ => {
                let final_location = Location::of_url(url.as_str()).unwrap_or_else(|| at.clone());
                Ok(Download { content: content.into(), final_location })
            }
        }
    }

    /// The first answer that is no redirect. Each step has its own proxy, and only the first server sees `credential`.
    fn follow(&self, at: &Location, credential: Option<&Credential>, deadline: Instant) -> Result<Response, Reason> {
        let mut url = Url::parse(&at.name())?;
        let origin = url.origin();
        for _ in 0..=MOST_REDIRECTS {
            let mut request = self.request(&url, deadline)?;
            if let Some(Credential { header, value }) = credential
                && url.origin() == origin
            {
                request = request.try_header(*header, value)?;
            }
            let response = request.send()?;
            match (response.status().as_u16(), response.headers().get(LOCATION)) {
                (301..=303 | 307 | 308, Some(next)) => url = url.join(&String::from_utf8_lossy(next.as_bytes()))?,
                _ => return Ok(response),
            }
        }
        Err("too many redirects".into())
    }

    fn request(&self, url: &Url, deadline: Instant) -> Result<RequestBuilder, Reason> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(format!("only HTTP and HTTPS are downloaded, not `{}:`", url.scheme()).into());
        }
        let proxy = proxy::for_url(url)?;
        let needs_tls = proxy.iter().chain([url]).any(|peer| peer.scheme() == "https");
        let time_left = deadline.saturating_duration_since(Instant::now());
        let mut request = RequestBuilder::try_new(Method::GET, url)?
            .header(USER_AGENT, concat!("toscac/", env!("CARGO_PKG_VERSION")))
            .proxy_settings(ProxySettings::builder().http_proxy(proxy.clone()).https_proxy(proxy).build())
            .follow_redirects(false)
            .connect_timeout(time_left)
            .read_timeout(time_left)
            .timeout(time_left);
        if needs_tls {
            // In a program that links a second provider and chose none, rustls would panic. An earlier choice stays.
            #[expect(
                deprecated,
                reason = "`ring` lacks post-quantum key exchange, but builds much faster than `aws-lc-rs`"
            )]
            let _ = rustls::crypto::ring::default_provider().install_default();
            let authorities = self.authorities.get_or_init(authorities).clone()?;
            request = authorities.into_iter().fold(request, RequestBuilder::add_root_certificate);
        }
        Ok(request)
    }

    /// Stops one byte past the limit, which counts bytes after decompression.
    fn read(&self, response: Response, content: &mut Vec<u8>) -> Result<(), Reason> {
        let (_, headers, body) = response.split();
        let bytes_left = self.limits.get(Limit::DownloadSize) - self.size;
        let received = body.take(bytes_left.saturating_add(1)).read_to_end(content)?;
        // Chunks and gzip mark their own end. Of a plain body, the client takes whatever came.
        if !headers.contains_key(CONTENT_ENCODING)
            && !headers.contains_key(TRANSFER_ENCODING)
            && let Some(promised) = headers.get(CONTENT_LENGTH)
            && received < promised.to_str()?.parse()?
        {
            return Err("the answer was cut off".into());
        }
        Ok(())
    }
}

/// Those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name, or else the system's. A bare container has none, and gets Mozilla's.
fn authorities() -> Result<Vec<CertificateDer<'static>>, String> {
    let mut found = rustls_native_certs::load_native_certs();
    found.certs.retain(|certificate| RootCertStore::empty().add(certificate.clone()).is_ok());
    match (found.certs.is_empty(), found.errors.first()) {
        (false, _) => Ok(found.certs),
        (true, Some(error)) => Err(format!("the trusted certificates cannot be read: {error}")),
        (true, None) => Ok(webpki_root_certs::TLS_SERVER_ROOT_CERTS.to_vec()),
    }
}
