//! The bytes of a file or a stream, within the budget.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::parallel;
use crate::base::store::declare_input;
use crate::base::{Budget, Error, Result};

/// How much is read between polls of the budget.
pub(super) const BLOCK: usize = 4 << 20;

pub(super) fn load(name: &str, reader: &mut dyn Read, budget: &Budget) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let block = reader.take(BLOCK as u64).read_to_end(&mut bytes);
        if block.map_err(|error| unreadable(name, error))? < BLOCK {
            return Ok(bytes);
        }
        budget.report("bytes", bytes.len() as u64, None)?;
        budget.claim::<u8>(BLOCK)?;
    }
}

pub(super) fn open_file(path: &Path, budget: &Budget) -> Result<File> {
    declare_input(Some(path), budget)?;
    let failed = |error| suggest_neighbour(unreadable(&path.display().to_string(), error), path);
    File::open(path).map_err(failed)
}

/// The bytes of any file of the user's, or an error that names it.
pub(crate) fn load_file(path: &Path, budget: &Budget) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let failed = |error: io::Error| unreadable(&name, error);
    let mut file = open_file(path, budget)?;
    let about = file.metadata().map_err(failed)?;
    let length = usize::try_from(about.len()).unwrap_or(usize::MAX);
    if !about.is_file() || length < BLOCK {
        return load(&name, &mut file, budget);
    }
    // Page faults take most of the time, and several threads can handle them at once.
    budget.claim::<u8>(length)?;
    let mut bytes = vec![0; length];
    let share = length.div_ceil(parallel::threads_for(length, budget));
    parallel::map::<_, _, Result<()>>(bytes.chunks_mut(share).enumerate(), |(index, chunk)| {
        let mut file = File::open(path).map_err(failed)?;
        file.seek(SeekFrom::Start((index * share) as u64)).map_err(failed)?;
        chunk.chunks_mut(BLOCK).try_for_each(|block| {
            file.read_exact(block).map_err(failed)?;
            budget.poll()
        })
    })?;
    Ok(bytes)
}

pub(super) fn unreadable(name: &str, error: io::Error) -> Error {
    // A reader that polls the budget wraps an `Error` of this crate.
    let error = match error.downcast::<Error>() {
        Ok(own) => return own,
        Err(error) => error,
    };
    Error::input(match error.kind() {
        io::ErrorKind::NotFound => format!("there is no file `{name}`"),
        io::ErrorKind::IsADirectory => format!("`{name}` is a folder, not a file"),
        _ => format!("cannot read `{name}`: {error}"),
    })
}

/// Suggests a file of nearly that name in the same folder.
fn suggest_neighbour(error: Error, path: &Path) -> Error {
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    let Ok(entries) = path.with_file_name(".").read_dir() else { return error };
    let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    error.suggest(&typed, names.take(10_000).filter(|name| *name != typed))
}
