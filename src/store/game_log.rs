//! `games.csv`: a row for every game, written as the run goes.

use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::file::replace_with;
use super::journal::as_text;
use crate::error::{Error, Result, refuse};
use crate::game::Side;
use crate::job::Job;
use crate::learn::{Record, Rival};
use crate::platform::{File, open_to_change};

/// The length and the CRC-32C of a log's beginning.
type Mark = (u64, u32);

/// Every row repeats the opponent's name.
const LONGEST_NAME: usize = 100;

pub(crate) struct GameLog {
    path: PathBuf,
    file: File,
    /// Of all that is written.
    mark: Mark,
    rows: Vec<u8>,
    /// The field of the user's opponent, between its commas.
    given: String,
}

/// A log that is known to agree with a checkpoint. Nothing in it has been changed yet.
pub(crate) struct CheckedLog {
    path: PathBuf,
    mark: Mark,
    /// Whether it has gained the line ends or the byte order mark that Windows programs write.
    needs_mending: bool,
}

impl CheckedLog {
    /// Opens the log at its mark, and drops the rows of any games played after it.
    pub(crate) fn open(self, opponent: &str) -> Result<GameLog> {
        let Self { path, mark, needs_mending } = self;
        if needs_mending {
            replace_with(&path, |mended| {
                read_plain(&File::open(&path)?, mark.0, |bytes| mended.write_all(bytes)).map(drop)
            })?;
        }
        let failed = |cause| Error::io("write", &path, cause);
        let mut file = open_to_change(&path, true).map_err(failed)?;
        file.set_len(mark.0).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
        let mut log =
            GameLog { path, file, mark, rows: Vec::new(), given: format!(",{},", field(opponent)) };
        if mark.0 == 0 {
            log.rows.extend(b"game,opponent,first,result,plies\n");
            log.flush()?;
        }
        Ok(log)
    }
}

impl GameLog {
    pub(super) const NAME: &str = "games.csv";

    /// Holds the log to a checkpoint's mark. One that was emptied begins again.
    pub(crate) fn check(folder: &Path, mark: Mark, job: &Job) -> Result<CheckedLog> {
        let path = folder.join(Self::NAME);
        let afresh = |path| Ok(CheckedLog { path, mark: (0, 0), needs_mending: false });
        let unusable = |fault: &str| {
            refuse!(
                "{} {fault}. The model still plays. To train on, restore a copy, or put an empty \
                 file there to do without the earlier rows, or repeat the run from its recipe.toml",
                path.display()
            )
        };
        let file = match open_to_change(&path, false) {
            _ if mark.0 == 0 => return afresh(path),
            Err(cause) if cause.kind() == ErrorKind::NotFound => return unusable("is missing"),
            opened => opened.map_err(|cause| Error::io("write", &path, cause))?,
        };
        let mut found = (0, 0);
        let read = read_plain(&file, mark.0, |bytes| {
            found = advance(found, bytes);
            job.check_stop().map_err(io::Error::other)
        });
        job.check_stop()?;
        let needs_mending = read.map_err(|cause| Error::io("read", &path, cause))?;
        if found.0 == 0 {
            job.warn(format!("{} is empty, so it will lack the earlier games", path.display()));
            return afresh(path);
        } else if found != mark {
            return unusable("has changed since the checkpoint");
        }
        Ok(CheckedLog { path, mark, needs_mending })
    }

    /// Adds the games that follow the first `played`, if their numbers are multiples of `every`.
    pub(crate) fn add(&mut self, played: u64, records: &[Record], every: u64) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        let skipped = (played + 1).next_multiple_of(every) - (played + 1);
        let numbered = (played + 1..).zip(records);
        for (number, record) in numbered.skip(skipped as usize).step_by(every as usize) {
            let opponent = match record.pairing.opponent {
                Some(Rival::Easy) => ",easy,",
                Some(Rival::Hard) => ",hard,",
                Some(Rival::Given) => &self.given,
                None => ",self,",
            };
            let first =
                if record.pairing.program == Side::First { "program," } else { "opponent," };
            for field in [digits.format(number), opponent, first, record.verdict.word(), ","] {
                self.rows.extend(field.as_bytes());
            }
            self.rows.extend(digits.format(record.plies).as_bytes());
            self.rows.push(b'\n');
        }
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        self.file.write_all(&self.rows).map_err(|cause| Error::io("write", &self.path, cause))?;
        self.mark = advance(self.mark, &self.rows);
        self.rows.clear();
        Ok(())
    }

    /// Makes sure that the rows are on disk, and gives the mark for a checkpoint.
    pub(crate) fn secure(&self) -> Result<Mark> {
        self.file.sync_data().map_err(|cause| Error::io("write", &self.path, cause))?;
        Ok(self.mark)
    }
}

/// A name as one short field on one line, which no spreadsheet takes for a formula.
fn field(name: &str) -> String {
    let plain = name.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let field = as_text(String::from_iter(plain.take(LONGEST_NAME)).trim_start());
    if field.contains([',', ';', '"']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}

fn advance((length, crc): Mark, bytes: &[u8]) -> Mark {
    (length + bytes.len() as u64, crc32c::crc32c_append(crc, bytes))
}

/// Hands `each` a log's first `length` bytes, less any carriage returns and byte order mark, and
/// says whether it had those.
fn read_plain(
    file: &File,
    mut length: u64,
    mut each: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<bool> {
    let (mut reader, mut plain) = (BufReader::with_capacity(1 << 16, file), Vec::new());
    let mut had_more = reader.fill_buf()?.starts_with("\u{feff}".as_bytes());
    reader.consume(if had_more { '\u{feff}'.len_utf8() } else { 0 });
    while let bytes = reader.fill_buf()?
        && let read @ 1.. = length.min(bytes.len() as u64) as usize
    {
        let mut bytes = &bytes[..read];
        if bytes.contains(&b'\r') {
            plain.clear();
            plain.extend(bytes.iter().filter(|&&byte| byte != b'\r'));
            (bytes, had_more) = (&plain, true);
        }
        each(bytes)?;
        length -= bytes.len() as u64;
        reader.consume(read);
    }
    Ok(had_more)
}
