//! Decompresses gzip as it is read, and refuses decompression bombs.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use crate::base::Error;

/// The first byte of the gzip signature. No text starts with it.
pub(super) const MAGIC: u8 = 0x1f;

/// Any file may unpack to this many bytes, and to [`MAX_RATIO`] more for each of its own.
const ALWAYS_ALLOWED: u64 = 256 << 20;
const MAX_RATIO: u64 = 100;

pub(super) struct Decompressor<R> {
    decoder: MultiGzDecoder<io::Take<R>>,
    name: String,
    unpacked: u64,
}

impl<R: Read> Decompressor<R> {
    pub fn new(name: &str, packed: R) -> Self {
        // What is left of this limit tells how much has been read.
        let decoder = MultiGzDecoder::new(packed.take(u64::MAX));
        Self { decoder, name: name.to_owned(), unpacked: 0 }
    }
}

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let name = &self.name;
        let length = self.decoder.read(buffer).map_err(|error| {
            let fault = match error.kind() {
                io::ErrorKind::UnexpectedEof => "is cut short",
                io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => "is damaged",
                _ => return error,
            };
            io::Error::other(Error::input(format!("the gzip data of `{name}` {fault}")))
        })?;
        self.unpacked += length as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > ALWAYS_ALLOWED + MAX_RATIO * packed {
            let message = format!("`{name}` unpacks to over {MAX_RATIO} times its size");
            let help = "if it really is a graph, unpack it first";
            return Err(io::Error::other(Error::too_large(message).help(help)));
        }
        Ok(length)
    }
}
