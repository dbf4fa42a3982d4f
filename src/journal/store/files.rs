//! The names in a run's folder, and careful ways to read and write them.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::StoreError;
use crate::runtime::RunId;

pub(super) const SUMMARY: &str = "run.json";
pub(super) const SETTINGS: &str = "settings.json";
pub(super) const JOURNAL: &str = "journal.jsonl";
pub(super) const EVENTS: &str = "events.jsonl";
pub(super) const REPORT: &str = "report.json";
pub(super) const LOCK: &str = "lock";

pub(super) const BUFFER_BYTES: usize = 64 << 10;

pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |cause| StoreError::Io { action: "read", path: path.to_owned(), cause }
}

pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |cause| StoreError::Io { action: "write", path: path.to_owned(), cause }
}

/// Makes a folder that only its owner can enter, with its parents.
pub(super) fn make_folder(path: &Path) -> Result<(), StoreError> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(writing(path))
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}

pub(super) fn open_to_append(path: &Path) -> Result<File, StoreError> {
    private().append(true).open(path).map_err(writing(path))
}

/// Whether what is written must outlive a loss of power. Invented replies need not, since they cost nothing.
#[derive(Clone, Copy)]
pub(super) struct Durable(pub(super) bool);

impl Durable {
    pub(super) fn sync(self, file: &File) -> io::Result<()> {
        if self.0 { file.sync_data() } else { Ok(()) }
    }

    /// Makes the names in a folder last. Only Unix has a way, and a need, to do so.
    pub(super) fn sync_folder(self, path: &Path) -> Result<(), StoreError> {
        if self.0 && cfg!(unix) {
            File::open(path).and_then(|folder| folder.sync_all()).map_err(writing(path))
        } else {
            Ok(())
        }
    }

    pub(super) fn write(self, path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
        self.replace(path, |file| file.write_all(bytes))
    }

    pub(super) fn write_json(self, path: &Path, value: &impl Serialize) -> Result<(), StoreError> {
        self.replace(path, |file| write_line(file, value))
    }

    /// Leaves either the old contents or all of the new.
    fn replace(self, path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<(), StoreError> {
        let draft = path.with_added_extension("new");
        let write = || {
            let mut file = BufWriter::with_capacity(BUFFER_BYTES, private().write(true).truncate(true).open(&draft)?);
            fill(&mut file)?;
            self.sync(&file.into_inner()?)?;
            fs::rename(&draft, path)
        };
        write().map_err(writing(path))
    }
}

/// Writes `value` as one line of JSON.
pub(super) fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// `None` if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, StoreError> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(reading(path)),
    }
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, StoreError> {
    parse(path, &fs::read(path).map_err(reading(path))?)
}

pub(super) fn parse<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T, StoreError> {
    serde_json::from_slice(bytes)
        .map_err(|cause| StoreError::Damaged { path: path.to_owned(), cause: cause.to_string() })
}

/// Takes a run's lock, which the system releases when the file is closed or the process dies.
pub(super) fn lock(folder: &Path, id: &RunId) -> Result<File, StoreError> {
    let path = folder.join(LOCK);
    let file = open_to_append(&path)?;
    // Whoever merely looks at the lock holds it for a moment too.
    for _ in 0..20 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            Err(TryLockError::Error(cause)) => return Err(writing(&path)(cause)),
        }
    }
    Err(StoreError::Live(id.clone()))
}

pub(super) fn is_locked(folder: &Path) -> bool {
    File::open(folder.join(LOCK)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
