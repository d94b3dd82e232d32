//! Files with holes in the pax format, as GNU tar and bsdtar write them. The `tar` crate fills in only GNU's own format.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use tar::Entry;

const BLOCK: usize = 512;
/// No number has more digits.
const LONGEST_LINE: u64 = 21;

/// What a member's pax header says of its holes.
pub struct Sparse {
    /// The member itself stands under another name, for the sake of programs that know no holes.
    pub name: Option<String>,
    pub size: u64,
    /// The offset and then the length of each run of data. From version 1.0 on, they precede the data instead.
    map: Option<Vec<u64>>,
}

impl Sparse {
    pub fn of(entry: &mut Entry<'_, impl Read>) -> io::Result<Option<Self>> {
        let (mut name, mut size, mut map) = (None, None, Some(Vec::new()));
        for field in entry.pax_extensions()?.into_iter().flatten().flatten() {
            let value = String::from_utf8_lossy(field.value_bytes());
            match (field.key_bytes().strip_prefix(b"GNU.sparse."), &mut map) {
                (Some(b"name"), _) => name = Some(value.into_owned()),
                (Some(b"size" | b"realsize"), _) => size = Some(number(&value)?),
                (Some(b"major"), _) if value == "1" => map = None,
                (Some(b"map" | b"offset" | b"numbytes"), Some(map)) => {
                    map.extend(value.split(',').map(number).collect::<io::Result<Vec<_>>>()?);
                }
                _ => {}
            }
        }
        Ok(size.map(|size| Self { name, size, map }))
    }

    /// The whole file, from the member's `data`.
    pub fn filled(self, data: impl Read) -> io::Result<impl Read> {
        let mut data = BufReader::new(data);
        let map = self.map.map_or_else(|| read_map(&mut data), Ok)?;
        let (mut runs, mut position) = (VecDeque::new(), 0);
        for &[offset, length] in map.as_chunks().0.iter().chain([&[self.size, 0]]) {
            runs.push_back(Run { zeros: offset.checked_sub(position).ok_or_else(damaged)?, data: length });
            position = offset.saturating_add(length);
        }
        Ok(Filled { data, runs })
    }
}

/// The count of runs and then their numbers, one a line, padded to a whole block.
fn read_map(data: &mut impl BufRead) -> io::Result<Vec<u64>> {
    let mut length = 0;
    let mut next = || {
        let mut line = String::new();
        length += data.take(LONGEST_LINE).read_line(&mut line)?;
        number(line.trim_end())
    };
    let map = (0..next()?.saturating_mul(2)).map(|_| next()).collect::<io::Result<_>>()?;
    data.read_exact(&mut [0; BLOCK][..length.next_multiple_of(BLOCK) - length])?;
    Ok(map)
}

fn number(text: &str) -> io::Result<u64> {
    text.parse().map_err(|_| damaged())
}

fn damaged() -> io::Error {
    io::Error::other("the list of a member's holes makes no sense")
}

/// The bytes that are left of a hole, and of the data after it.
struct Run {
    zeros: u64,
    data: u64,
}

struct Filled<R> {
    data: R,
    runs: VecDeque<Run>,
}

impl<R: Read> Read for Filled<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.runs.pop_front_if(|run| run.zeros == 0 && run.data == 0).is_some() {}
        let Some(run) = self.runs.front_mut() else { return Ok(0) };
        let left = if run.zeros > 0 { run.zeros } else { run.data };
        let count = left.min(buffer.len() as u64);
        let part = &mut buffer[..count as usize];
        if run.zeros > 0 {
            part.fill(0);
            run.zeros -= count;
        } else {
            self.data.read_exact(part)?;
            run.data -= count;
        }
        Ok(part.len())
    }
}
