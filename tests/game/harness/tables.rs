//! The tables of a study's report.

use std::collections::HashMap;

use super::process::Sandbox;

pub type TableRow = HashMap<String, String>;

impl Sandbox {
    /// Reports on `study` in `page.html`, and gives the rows of one of its tables.
    #[track_caller]
    pub fn table(&self, name: &str) -> Vec<TableRow> {
        let ran = self.run("report study -o page.html --tables tables");
        assert_eq!(ran.status, Some(0), "{ran:?}");
        let mut table = csv::Reader::from_path(self.path(&format!("tables/{name}.csv"))).unwrap();
        table.deserialize().map(Result::unwrap).collect()
    }
}

/// For each row, its cells in these columns, with spaces between.
pub fn cells(rows: &[TableRow], columns: &str) -> Vec<String> {
    let of = |row: &TableRow| Vec::from_iter(columns.split(' ').map(|it| &*row[it])).join(" ");
    rows.iter().map(of).collect()
}
