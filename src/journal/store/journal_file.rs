//! `journal.jsonl`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::StoreError;
use super::files::{self, Durable};
use crate::journal::{FORMAT, Journal, Record};

/// The records of a journal, and how many bytes they take. Only a torn last line can lie beyond those.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) records: Vec<Record>,
    length: usize,
    lacks_line_end: bool,
}

pub(super) fn read(path: &Path) -> Result<Contents, StoreError> {
    let mut file = BufReader::with_capacity(files::BUFFER_BYTES, File::open(path).map_err(files::reading(path))?);
    let (mut contents, mut line) = (Contents::default(), Vec::new());
    for number in 1.. {
        line.clear();
        if file.read_until(b'\n', &mut line).map_err(files::reading(path))? == 0 {
            break;
        }
        match serde_json::from_slice(&line) {
            Ok(Record::Launched { format }) if format > FORMAT => {
                return Err(StoreError::TooNew { path: path.to_owned(), format });
            }
            Ok(record) => contents.records.push(record),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(cause) if !cause.is_data() && (!line.ends_with(b"\n") || is_at_end(&mut file)) => break,
            Err(_) => {
                let cause = format!("line {number} is no record. Mend or delete that line to go on");
                return Err(StoreError::Damaged { path: path.to_owned(), cause });
            }
        }
        contents.length += line.len();
        contents.lacks_line_end = !line.ends_with(b"\n");
    }
    Ok(contents)
}

fn is_at_end(file: &mut impl BufRead) -> bool {
    file.fill_buf().is_ok_and(<[u8]>::is_empty)
}

pub(super) struct JournalFile {
    path: PathBuf,
    durable: Durable,
    /// `None` after a failed write: what came next would follow a torn line, or lack a record that it depends on.
    file: Mutex<Option<File>>,
}

impl JournalFile {
    /// Opens the journal to go on after `contents`.
    pub(super) fn open(path: PathBuf, contents: &Contents, durable: Durable) -> Result<Self, StoreError> {
        let mut file = files::open_to_append(&path)?;
        let line_end: &[u8] = if contents.lacks_line_end { b"\n" } else { b"" };
        file.set_len(contents.length as u64).and_then(|()| file.write_all(line_end)).map_err(files::writing(&path))?;
        Ok(Self { path, durable, file: Mutex::new(Some(file)) })
    }

    fn write(&self, mut file: &File, records: &[Record]) -> io::Result<()> {
        let mut lines = Vec::new();
        records.iter().try_for_each(|record| files::write_line(&mut lines, record))?;
        file.write_all(&lines)?;
        let was_paid_for = |record: &Record| matches!(record, Record::Result { .. } | Record::Failed { .. });
        if records.iter().any(was_paid_for) { self.durable.sync(file) } else { Ok(()) }
    }
}

impl Journal for JournalFile {
    fn append(&self, records: &[Record]) -> io::Result<()> {
        let mut slot = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let file = slot.take().ok_or_else(|| io::Error::other("an earlier write failed"))?;
        self.write(&file, records)
            .map_err(|cause| io::Error::new(cause.kind(), format!("{}: {cause}", self.path.display())))?;
        *slot = Some(file);
        Ok(())
    }
}
