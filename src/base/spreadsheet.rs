//! CSV files as spreadsheets save them, and text that must stay text in one.

use std::borrow::Cow;
use std::io::{self, BufRead, Cursor, Read};

use anyhow::{Context, bail};
use csv::ByteRecord;

/// A title and some notes may stand above the header, in this many lines and bytes.
const MOST_LINES_ABOVE: usize = 50;
const MOST_BYTES_ABOVE: u64 = 1 << 20;

pub struct Spreadsheet<R> {
    /// In lower case.
    header: Vec<String>,
    rows: csv::Reader<io::Chain<Cursor<Vec<u8>>, R>>,
    row: ByteRecord,
}

impl<R: BufRead> Spreadsheet<R> {
    /// The header is the first line with a cell named `key`, and it shows which separator is in use.
    pub fn open(mut text: R, key: &str) -> anyhow::Result<Self> {
        let mut top = Vec::new();
        (&mut text).take(MOST_BYTES_ABOVE).read_to_end(&mut top)?;
        let reader = |separator| {
            let mut builder = csv::ReaderBuilder::new();
            builder
                .delimiter(separator)
                .has_headers(false)
                .flexible(true);
            builder
        };
        let find = |separator| {
            let rows = reader(separator).from_reader(&top[..]).into_byte_records();
            let names = |row: ByteRecord| {
                row.iter()
                    .map(|it| String::from_utf8_lossy(it).trim().to_lowercase())
                    .collect()
            };
            let rows = rows.take(MOST_LINES_ABOVE).flatten().map(names).enumerate();
            let mut rows = rows
                .filter(|(_, it): &(_, Vec<String>)| it.len() > 1 && it.iter().any(|it| it == key));
            rows.next().map(|found| (separator, found))
        };
        let Some((separator, (index, header))) = b",;\t|".iter().copied().find_map(find) else {
            bail!("there is no header row with a `{key}` column");
        };
        let mut rows = reader(separator).from_reader(Cursor::new(top).chain(text));
        rows.byte_records().nth(index);
        Ok(Self {
            header,
            rows,
            row: ByteRecord::new(),
        })
    }

    pub fn column(&self, name: &str) -> anyhow::Result<Option<usize>> {
        let mut found = (0..self.header.len()).filter(|&index| self.header[index] == name);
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

    /// The row's number, as a spreadsheet or an editor counts them.
    pub fn line(&self) -> u64 {
        self.row.position().map_or(0, |at| at.line())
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

    /// `None` for an empty cell. Where commas do not separate, they may be decimal points.
    pub fn number(&self, column: usize) -> anyhow::Result<Option<f64>> {
        let text = self.text(column);
        if text.is_empty() {
            return Ok(None);
        }
        let number = text
            .parse()
            .or_else(|_| text.replace(',', ".").parse())
            .ok();
        let number = number.filter(|it: &f64| it.is_finite());
        number.map(Some).with_context(|| {
            format!(
                "`{}` is `{text}`, which is not a number",
                self.header[column]
            )
        })
    }
}

/// A spreadsheet would run a cell that starts as a formula does, and takes an apostrophe to mean text.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    match cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']) {
        true => format!("'{cell}").into(),
        false => cell.into(),
    }
}
