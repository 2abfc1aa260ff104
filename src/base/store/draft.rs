//! Replaces a file atomically, by writing a temporary file and renaming it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::platform::process_id;

/// A temporary file beside its destination, named `.NAME.NUMBER.draft`. It is removed
/// unless it is committed.
pub(crate) struct Draft {
    pub file: File,
    path: PathBuf,
}

const SUFFIX: &str = ".draft";

impl Draft {
    pub fn beside(place: &Path) -> io::Result<Self> {
        // Threads of one process may write to one place.
        static BEGUN: AtomicU64 = AtomicU64::new(0);
        let (process, count) = (process_id(), BEGUN.fetch_add(1, Relaxed));
        let path = place.with_file_name(format!("{}{process}{count:06}{SUFFIX}", prefix(place)));
        let draft = Self { file: File::create_new(&path)?, path };
        // The lock only keeps `remove_abandoned` away, so a file system without locks will do.
        let _ = draft.file.try_lock();
        if let Ok(metadata) = fs::metadata(place) {
            draft.file.set_permissions(metadata.permissions())?;
        }
        Ok(draft)
    }

    pub fn commit(self, place: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.path, place)
    }

    /// Removes the drafts that killed runs left beside `place`.
    pub fn remove_abandoned(place: &Path) {
        let folder = place.parent().filter(|folder| *folder != Path::new(""));
        let Ok(entries) = fs::read_dir(folder.unwrap_or(Path::new("."))) else { return };
        let prefix = prefix(place);
        for entry in entries.flatten() {
            let name = entry.file_name();
            let process = (name.as_encoded_bytes().strip_prefix(prefix.as_bytes()))
                .and_then(|rest| rest.strip_suffix(SUFFIX.as_bytes()));
            if process.is_some_and(|digits| digits.iter().all(u8::is_ascii_digit))
                && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn prefix(place: &Path) -> String {
    /// The destination's name may already be as long as the file system allows.
    const MOST_LETTERS: usize = 50;
    let name = place.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.", String::from_iter(name.chars().take(MOST_LETTERS)))
}

impl Drop for Draft {
    fn drop(&mut self) {
        // After a commit there is nothing left to remove.
        let _ = fs::remove_file(&self.path);
    }
}
