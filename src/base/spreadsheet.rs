//! CSV files as spreadsheets save them, and text that must stay text in one.

use std::borrow::Cow;
use std::io::{self, BufRead, Cursor, Read};

use anyhow::{Context, bail, ensure};
use csv::ByteRecord;

/// A title and some notes may stand above the header, in this many lines and bytes.
const MOST_LINES_ABOVE: usize = 50;
const MOST_BYTES_ABOVE: u64 = 1 << 20;

pub struct Spreadsheet<R> {
    header: Vec<String>,
    rows: csv::Reader<io::Chain<io::Chain<Cursor<Vec<u8>>, R>, Cursor<[u8; 1]>>>,
    row: ByteRecord,
}

impl<R: BufRead> Spreadsheet<R> {
    /// The header is the first line with a cell named `key`.
    pub fn open(text: R, key: &str) -> anyhow::Result<Self> {
        let has_key = |names: &[String]| {
            names.len() > 1 && names.iter().any(|it| it.eq_ignore_ascii_case(key))
        };
        Self::open_at(text, has_key)?
            .with_context(|| format!("there is no header row with a `{key}` column"))
    }

    /// The header is the first line whose cells pass that test, and it shows which separator is in use.
    pub fn open_at(mut text: R, is_header: impl Fn(&[String]) -> bool) -> io::Result<Option<Self>> {
        let mut top = Vec::new();
        (&mut text).take(MOST_BYTES_ABOVE).read_to_end(&mut top)?;
        // Every row ends in this one byte, so that the reader's count of lines is known after each.
        let ending = if top.contains(&b'\n') { b'\n' } else { b'\r' };
        let reader = |separator| {
            let mut builder = csv::ReaderBuilder::new();
            builder
                .delimiter(separator)
                .terminator(csv::Terminator::Any(ending))
                .has_headers(false)
                .flexible(true);
            builder
        };
        let find = |separator| {
            let rows = reader(separator).from_reader(&top[..]).into_byte_records();
            let mut rows = rows
                .take(MOST_LINES_ABOVE)
                .flatten()
                .map(|it| cells_of(&it))
                .enumerate();
            rows.find(|(_, names)| is_header(names))
                .map(|found| (separator, found))
        };
        Ok(b",;\t|"
            .iter()
            .copied()
            .find_map(find)
            .map(|(separator, (index, header))| {
                let mut rows = reader(separator)
                    .from_reader(Cursor::new(top).chain(text).chain(Cursor::new([ending])));
                rows.byte_records().nth(index);
                Self {
                    header,
                    rows,
                    row: ByteRecord::new(),
                }
            }))
    }

    /// The columns', as they were typed.
    pub fn names(&self) -> &[String] {
        &self.header
    }

    pub fn cells(&self) -> Vec<String> {
        cells_of(&self.row)
    }

    pub fn column(&self, name: &str) -> anyhow::Result<Option<usize>> {
        let mut found =
            (0..self.header.len()).filter(|&index| self.header[index].eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (_, Some(_)) => bail!("two columns are named `{name}`"),
            (first, None) => Ok(first),
        }
    }

    pub fn needed_column(&self, name: &str) -> anyhow::Result<usize> {
        self.column(name)?
            .with_context(|| format!("there is no `{name}` column"))
    }

    /// Moves on to the next row that has anything in it, and says whether there is one.
    pub fn advance(&mut self) -> csv::Result<bool> {
        while self.rows.read_byte_record(&mut self.row)? {
            if self.row.iter().any(|cell| !cell.trim_ascii().is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Calls `read` on each whole row. A run that was killed may have left the last one short.
    pub fn each_row(
        &mut self,
        mut read: impl FnMut(&Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        while self.advance()? {
            let line = self.line();
            match self.is_short() {
                true => ensure!(!self.advance()?, "line {line} has too few cells"),
                false => read(self).with_context(|| format!("line {line}"))?,
            }
        }
        Ok(())
    }

    /// The row's number, as a spreadsheet or an editor counts them.
    pub fn line(&self) -> u64 {
        // Counted back from its end, because its start is taken to be before any blank lines above it.
        let (end, breaks) = (
            self.rows.position(),
            self.row.as_slice().iter().filter(|&&it| it == b'\n'),
        );
        end.line()
            .saturating_sub(1 + breaks.count() as u64)
            .max(end.record())
    }

    /// Whether the row stops short of the header's last column.
    pub fn is_short(&self) -> bool {
        self.row.len() < self.header.len()
    }

    /// Whether the row has anything beyond the header's last column.
    pub fn is_long(&self) -> bool {
        self.row
            .iter()
            .skip(self.header.len())
            .any(|cell| !cell.trim_ascii().is_empty())
    }

    pub fn text(&self, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.row.get(column).unwrap_or_default().trim_ascii())
    }

    /// `None` for an empty cell.
    pub fn number(&self, column: usize) -> anyhow::Result<Option<f64>> {
        let text = self.text(column);
        if text.is_empty() {
            return Ok(None);
        }
        number_in(&text).map(Some).with_context(|| {
            format!(
                "`{}` is `{text}`, which is not a number",
                self.header[column]
            )
        })
    }
}

fn cells_of(row: &ByteRecord) -> Vec<String> {
    row.iter()
        .map(|it| String::from_utf8_lossy(it).trim().into())
        .collect()
}

/// A spreadsheet would run a cell that starts as a formula does, and takes an apostrophe to mean text.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    match cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']) {
        true => format!("'{cell}").into(),
        false => cell.into(),
    }
}

/// The same, unless it is a number, which may have a sign.
pub fn as_cell(cell: &str) -> Cow<'_, str> {
    cell.parse::<f64>()
        .map_or_else(|_| as_text(cell), |_| cell.into())
}

/// Undoes [`as_text`].
pub fn from_text(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|it| as_text(it) != *it)
        .unwrap_or(cell)
}

/// Where commas do not separate, they may be decimal points.
pub fn number_in(cell: &str) -> Option<f64> {
    let number = cell.parse().or_else(|_| cell.replace(',', ".").parse());
    number.ok().filter(|it: &f64| it.is_finite())
}
