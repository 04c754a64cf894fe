//! An Excel workbook's sheets, as CSV with the same row numbers.

use std::io::Cursor;

use anyhow::{Context, ensure};
use calamine::{Data, Reader, Xlsx};

/// Unpacked. A study of 10,000 sittings takes a tenth of it.
const MOST_BYTES: usize = 64 << 20;

pub(super) fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// Each that has anything in it, with its name.
pub(super) fn sheets(bytes: &[u8]) -> anyhow::Result<Vec<(String, String)>> {
    let too_large = || format!("a workbook may hold at most {} MiB", MOST_BYTES >> 20);
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes))?.decompressed_size();
    ensure!(
        unpacked.is_some_and(|it| it <= MOST_BYTES as u128),
        too_large()
    );
    let mut workbook = Xlsx::new(Cursor::new(bytes))
        .context("this is not an .xlsx workbook; save it as one, or as CSV")?;
    let (mut sheets, mut room) = (Vec::new(), MOST_BYTES);
    for name in workbook.sheet_names() {
        // Cell by cell, because one stray cell in a far corner would make a whole grid enormous.
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            cells => cells?,
        };
        let (mut text, mut at) = (String::new(), (0, 0));
        while let Some(cell) = cells.next_cell()? {
            let (value, (row, column)) = (
                written(cell.get_value().clone().into()),
                cell.get_position(),
            );
            if value.is_empty() {
                continue;
            }
            ensure!(
                (row, column) > at || text.is_empty(),
                "sheet `{name}`, row {}: the cells are out of order",
                row + 1
            );
            let [down, across] =
                [row - at.0, column - if row == at.0 { at.1 } else { 0 }].map(|it| it as usize);
            let quoted = format!(
                "\"{}\"",
                value.replace('"', "\"\"").replace(['\r', '\n'], " ")
            );
            room = room
                .checked_sub(down + across + quoted.len())
                .with_context(too_large)?;
            text.extend(["\n".repeat(down), ",".repeat(across), quoted]);
            at = (row, column);
        }
        sheets.extend((!text.is_empty()).then_some((name, text)));
    }
    ensure!(!sheets.is_empty(), "this workbook is empty");
    Ok(sheets)
}

fn written(value: Data) -> String {
    match value {
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}
