//! HTTP and HTTPS, within limits that hold for a run's downloads together.

use std::io::Read;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::Agent;

use super::network::Download;
use crate::limits::{Exceeded, Limit, Limits};
use crate::source::LoadError;

const MOST_REDIRECTS: u32 = 5;
/// What a file's name may hold and a URL may not, beside all that is not ASCII.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'{').add(b'}');

pub struct Downloader {
    agent: Agent,
    limits: Limits,
    count: u64,
    size: u64,
    time: Duration,
}

impl Downloader {
    pub fn new(limits: &Limits) -> Self {
        let config = Agent::config_builder()
            .max_redirects(MOST_REDIRECTS)
            .user_agent(concat!("toscac/", env!("CARGO_PKG_VERSION")));
        Self { agent: config.build().new_agent(), limits: limits.clone(), count: 0, size: 0, time: Duration::ZERO }
    }

    pub fn get(&mut self, url: String) -> Download {
        let past = |exceeded| LoadError::PastLimit { name: url.clone(), exceeded };
        self.count += 1;
        self.limits.check(Limit::Downloads, self.count).map_err(past)?;
        self.limits.check(Limit::DownloadSize, self.size).map_err(past)?;
        let (started, mut content) = (Instant::now(), Vec::new());
        let outcome = self.fetch(&url, &mut content);
        self.time += started.elapsed();
        self.size += content.len() as u64;
        self.limits.check(Limit::DownloadSize, self.size).map_err(past)?;
        match outcome {
            Ok(()) => Ok(content.into()),
            Err(ureq::Error::Timeout(_)) => {
                Err(past(Exceeded { limit: Limit::DownloadTime, bound: self.limits.get(Limit::DownloadTime) }))
            }
            Err(ureq::Error::StatusCode(404 | 410)) => Err(LoadError::not_found(url)),
            Err(error) => Err(LoadError::other(url, error)),
        }
    }

    /// Stops one byte past the limit, which counts bytes after decompression.
    fn fetch(&self, url: &str, content: &mut Vec<u8>) -> Result<(), ureq::Error> {
        // A clock cannot count much further.
        let seconds = self.limits.get(Limit::DownloadTime).min(u32::MAX.into());
        let time_left = Duration::from_secs(seconds).saturating_sub(self.time);
        let bytes_left = self.limits.get(Limit::DownloadSize) - self.size;
        let request = self.agent.get(utf8_percent_encode(url, ESCAPED).to_string());
        let response = request.config().timeout_global(Some(time_left)).build().call()?;
        response.into_body().into_reader().take(bytes_left.saturating_add(1)).read_to_end(content)?;
        Ok(())
    }
}
