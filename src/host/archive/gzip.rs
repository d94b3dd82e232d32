//! A gzip stream of several members, which zeros may follow: tar pads what it writes to a pipe or a tape.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

/// Holds nothing once the stream has ended.
pub struct Gunzipped<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Gunzipped<R> {
    pub fn new(packed: R) -> Self {
        Self(Some(GzDecoder::new(packed)))
    }
}

impl<R: BufRead> Read for Gunzipped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let ended = self.0.take();
            if has_more {
                self.0 = ended.map(|ended| GzDecoder::new(ended.into_inner()));
            }
        }
        Ok(0)
    }
}

/// Whether anything follows them.
fn skip_zeros(packed: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let ahead = packed.fill_buf()?;
        match ahead.iter().take_while(|byte| **byte == 0).count() {
            0 => return Ok(!ahead.is_empty()),
            zeros => packed.consume(zeros),
        }
    }
}
