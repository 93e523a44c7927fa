//! The header of an export. Jira repeats a column for each value that a field has.

use csv::StringRecord;

/// The names that one column goes by, in lower case and without punctuation.
pub(super) type Column = &'static [&'static str];

pub(super) const KEY: Column = &["issuekey", "workitemkey", "key"];
pub(super) const SUMMARY: Column = &["summary"];
pub(super) const STATUS: Column = &["status"];
pub(super) const CATEGORY: Column = &["statuscategory"];
pub(super) const RESOLUTION: Column = &["resolution"];
pub(super) const ASSIGNEE: Column = &["assignee"];
pub(super) const FIX_VERSION: Column = &["fixversions", "fixversion"];
pub(super) const CREATED: Column = &["created"];
pub(super) const UPDATED: Column = &["updated"];
pub(super) const RESOLVED: Column = &["resolved", "resolutiondate"];
pub(super) const DESCRIPTION: Column = &["description"];
pub(super) const COMMENT: Column = &["comment", "comments"];

pub(super) struct Columns {
    names: Vec<String>,
    pub links: Vec<LinkColumn>,
}

/// `Outward issue link (Duplicate)`
pub(super) struct LinkColumn {
    pub index: usize,
    pub kind: String,
    pub outward: bool,
}

impl Columns {
    /// Nothing, unless the record is a header.
    pub fn of(record: &StringRecord) -> Option<Self> {
        let names: Vec<_> = record.iter().map(normal_name).collect();
        let links = record.iter().zip(&names).enumerate().filter_map(|(index, (title, name))| {
            let outward = name.starts_with("outward");
            let kind =
                title.split_once(['(', '（'])?.1.trim_end_matches([')', '）']).trim().to_owned();
            (outward || name.starts_with("inward")).then_some(LinkColumn { index, kind, outward })
        });
        let columns = Self { links: links.collect(), names };
        (columns.has(KEY) && columns.has(STATUS)).then_some(columns)
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    pub fn has(&self, column: Column) -> bool {
        self.indices(column).next().is_some()
    }

    pub fn indices(&self, column: Column) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(move |&index| column.contains(&self.names[index].as_str()))
    }
}

/// Spreadsheets number the columns that repeat: `Comment.1`, `Comment2`. No title is long.
fn normal_name(title: &str) -> String {
    let letters = title.chars().take(100).filter(|letter| letter.is_alphabetic());
    letters.flat_map(char::to_lowercase).collect()
}
