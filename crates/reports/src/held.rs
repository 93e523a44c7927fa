//! Attempts that wait for a later line, which may still overrule them.

use std::io::{self, Write};

use flate2::{Compression, bufread::DeflateDecoder, write::DeflateEncoder};
use unskip_model::Attempt;

const BATCH: usize = 4096;

/// One run can have a million tests, so all but the latest are kept compressed.
#[derive(Default)]
pub(crate) struct Held {
    packed: Vec<Vec<u8>>,
    latest: Vec<Attempt>,
}

impl Held {
    pub fn push(&mut self, attempt: Attempt) {
        if self.latest.len() == BATCH {
            let batch = std::mem::take(&mut self.latest);
            self.packed.push(pack(&batch).expect("writing to memory cannot fail"));
        }
        self.latest.push(attempt);
    }

    pub fn len(&self) -> usize {
        self.packed.len() * BATCH + self.latest.len()
    }

    pub fn last_mut(&mut self) -> Option<&mut Attempt> {
        self.latest.last_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = Attempt> {
        let unpack = |bytes: &Vec<u8>| unpack(bytes).expect("it reads what `pack` wrote");
        self.packed.iter().flat_map(unpack).chain(self.latest.iter().cloned())
    }
}

fn pack(batch: &[Attempt]) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&serde_json::to_vec(batch)?)?;
    encoder.finish()
}

fn unpack(bytes: &[u8]) -> io::Result<Vec<Attempt>> {
    Ok(serde_json::from_str(&io::read_to_string(DeflateDecoder::new(bytes))?)?)
}
