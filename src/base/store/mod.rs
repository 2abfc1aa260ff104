//! Files that outlive a run.

mod checkpoint;
mod draft;
mod identity;

pub(crate) use checkpoint::{
    Checkpoint, Contents, Payload, read_bytes, read_text, read_u64, write_bytes, write_u64,
};
pub(crate) use draft::Draft;
pub(crate) use identity::{declare_input, declare_output, is_standard_output, place_of};
