//! Works out what each column of a sheet holds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::{Context, bail, ensure};
use regex::Regex;

use super::ssq;

/// Each of the SSQ's items, as its [`words`] run together.
static SYMPTOMS: LazyLock<[Regex; 16]> = LazyLock::new(|| {
    [
        "generaldiscomfort",
        "fatigue",
        "headaches?",
        "eyestrain",
        "difficult[a-z]{0,5}?focuss?ing",
        "(increased)?salivation(increasing)?",
        "sweating",
        "nausea",
        "difficult[a-z]{0,5}?concentrating",
        "fullness(of(the)?head)?",
        "blurr(ed|y)vision",
        "dizz(y|iness)(with)?eyes?open",
        "dizz(y|iness)(with)?eyes?closed",
        "vertigo",
        "stomachawareness",
        "burping",
    ]
    .map(|it| Regex::new(it).expect("the tests use each"))
});
/// An item's number comes first in its name, or after one of these.
const BEFORE_A_NUMBER: [&str; 11] = [
    "q", "sq", "ssq", "vrsq", "item", "question", "symptom", "pre", "post", "before", "after",
];
/// The likeliest first.
const FOR_THE_PARTICIPANT: [&str; 16] = [
    "participant",
    "participantid",
    "participantcode",
    "participantnumber",
    "participantno",
    "subject",
    "subjectid",
    "subjectcode",
    "subjectnumber",
    "pid",
    "recordid",
    "code",
    "id",
    "name",
    "respondentid",
    "responseid",
];
/// Fewer columns than this that are named alike are no sign of a questionnaire.
const FEWEST_ITEMS: usize = 7;

/// The columns of one sitting of a questionnaire.
pub(super) struct ItemBlock {
    /// What tells it from the sheet's other blocks, if it has any.
    pub sitting: String,
    /// By the item's number in the SSQ.
    pub columns: BTreeMap<usize, usize>,
}

pub(super) struct SheetLayout {
    pub participant: usize,
    pub blocks: Vec<ItemBlock>,
    /// The columns to pass through, with titles that all differ.
    pub others: Vec<(usize, String)>,
    pub remarks: Vec<String>,
}

/// Columns whose names differ only in an item's number or its symptom.
struct ColumnFamily {
    /// The words of the name, with `#` for what differs.
    pattern: Vec<String>,
    is_numbered: bool,
    columns: BTreeMap<usize, usize>,
}

/// Runs of letters and runs of digits, in lower case.
pub(super) fn words(name: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\p{Alphabetic}+|[0-9]+").expect("the tests use it"));
    WORD.find_iter(name)
        .map(|it| it.as_str().to_lowercase())
        .collect()
}

pub(super) fn is_header(names: &[String]) -> bool {
    !families(names).is_empty()
}

/// Each way that a name could be an item's: its pattern, whether that is by number, and the item.
fn readings(name: &str) -> Vec<(Vec<String>, bool, usize)> {
    let words = words(name);
    let joined = words.concat();
    // A question's stem may name a symptom too, and the item comes after it.
    let symptoms = SYMPTOMS
        .iter()
        .zip(1..)
        .filter_map(|(it, item)| Some((it.find_iter(&joined).last()?.range(), item)));
    if let Some((found, item)) = symptoms.max_by_key(|(found, _)| found.start) {
        let (mut pattern, mut end) = (Vec::new(), 0);
        for word in &words {
            end += word.len();
            let is_in_symptom = end > found.start && end - word.len() < found.end;
            // "8. Nausea" has its number too.
            pattern.extend((!is_in_symptom && word.parse() != Ok(item)).then(|| word.clone()));
        }
        return vec![(pattern, false, item)];
    }
    let is_named = words.iter().any(|it| it == "ssq" || it == "vrsq");
    let numbered = |index: usize| {
        let mut before = words[..index]
            .iter()
            .rev()
            .filter(|it| it.parse::<usize>().is_err());
        let may_be_one = is_named
            || before
                .next()
                .is_none_or(|it| BEFORE_A_NUMBER.contains(&&**it));
        let item = words[index].parse().ok().filter(|_| may_be_one)?;
        let mut pattern = words.clone();
        pattern[index] = "#".into();
        Some((pattern, true, item))
    };
    // Only the first words, so that a long cell costs no more than its length.
    (0..words.len().min(12)).filter_map(numbered).collect()
}

/// A name that comes again begins another family.
fn families(names: &[String]) -> Vec<ColumnFamily> {
    let mut by_pattern = BTreeMap::<_, BTreeMap<usize, Vec<usize>>>::new();
    for (column, name) in names.iter().enumerate() {
        for (pattern, is_numbered, item) in readings(name) {
            by_pattern
                .entry((pattern, is_numbered))
                .or_default()
                .entry(item)
                .or_default()
                .push(column);
        }
    }
    let mut found = Vec::new();
    for ((pattern, is_numbered), items) in by_pattern {
        // Bare numbers are as likely to be someone's answers, unless they count up.
        let is_bare = pattern
            .iter()
            .all(|it| it == "#" || it.parse::<usize>().is_ok());
        let counts_up =
            (1..=ssq::ITEM_COUNT).all(|it| items.contains_key(&it)) && !items.contains_key(&0);
        if items.len() < FEWEST_ITEMS || is_numbered && is_bare && !counts_up {
            continue;
        }
        let times = items.values().map(Vec::len).max().unwrap_or(0);
        found.extend((0..times).map(|time| {
            ColumnFamily {
                pattern: pattern.clone(),
                is_numbered,
                columns: items
                    .iter()
                    .filter_map(|(&item, columns)| Some((item, *columns.get(time)?)))
                    .collect(),
            }
        }));
    }
    found.sort_by_key(|it| it.columns.values().min().copied());
    found
}

impl ColumnFamily {
    /// Its columns by the SSQ's numbers, or why it is neither an SSQ nor a VRSQ.
    fn items(&self) -> Result<BTreeMap<usize, usize>, String> {
        let are = |wanted: &[usize]| self.columns.keys().eq(BTreeSet::from_iter(wanted));
        let missing = (1..=ssq::ITEM_COUNT).find(|it| !self.columns.contains_key(it));
        let is_plain = self.pattern == ["q", "#"];
        match missing {
            // More questions may follow the SSQ's, but any other long family is another questionnaire.
            None if is_plain || self.columns.len() == ssq::ITEM_COUNT => {
                Ok(self.columns.range(1..=ssq::ITEM_COUNT).map(|(&item, &column)| (item, column)).collect())
            }
            None => Err(format!("`{}` has {} items, and the SSQ has 16", self.pattern.concat(), self.columns.len())),
            Some(_) if are(&ssq::in_the_vrsq()) => Ok(self.columns.clone()),
            Some(_) if self.is_numbered && are(&[1, 2, 3, 4, 5, 6, 7, 8, 9]) => Err(
                "nine numbered items may be the VRSQ's, in an order that cannot be told; name their columns by symptom".into(),
            ),
            Some(item) if self.is_numbered => Err(format!("there is no `{}` column", self.pattern.concat().replace('#', &item.to_string()))),
            Some(item) => Err(format!("there is no column for \"{}\"", ssq::symptom(item))),
        }
    }
}

impl SheetLayout {
    /// `wording` is a second header, with the text of each question. It knows better than the numbers in the first.
    pub fn of(names: &[String], wording: Option<&[String]>) -> anyhow::Result<Self> {
        let (mut whole, mut remarks) = (Vec::new(), Vec::new());
        for family in families(wording.unwrap_or(names)) {
            let first = family
                .columns
                .values()
                .min()
                .and_then(|&it| names.get(it))
                .context("the second header is longer than the first")?;
            match family.items() {
                Ok(columns) => whole.push((family.pattern, columns)),
                Err(_) if whole.iter().any(|(it, _)| *it == family.pattern) => {
                    bail!("two columns are named `{first}`")
                }
                Err(cause) => remarks.push(format!(
                    "the columns from `{first}` are not scored: {cause}"
                )),
            }
        }
        ensure!(!whole.is_empty(), "{}", remarks.join("; "));
        let blocks = Vec::from_iter(
            sittings(&whole)
                .into_iter()
                .zip(whole)
                .map(|(sitting, (_, columns))| ItemBlock { sitting, columns }),
        );
        let items = BTreeSet::from_iter(blocks.iter().flat_map(|it| it.columns.values().copied()));
        ensure!(
            items.last() < Some(&names.len()),
            "the second header is longer than the first"
        );

        let named = |wanted: &str| {
            let is_it = |it: &String| words(it).concat() == wanted;
            names
                .iter()
                .position(is_it)
                .or_else(|| wording?.iter().position(is_it))
        };
        let participant = FOR_THE_PARTICIPANT
            .into_iter()
            .find_map(named)
            .context("there is no `participant` column, nor one such as `subject` or `id`")?;
        let mut times = BTreeMap::<String, usize>::new();
        let others = (0..names.len())
            .filter(|it| *it != participant && !items.contains(it))
            .map(|column| {
                let title = Some(names[column].clone())
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| format!("column_{}", column + 1));
                let time = times
                    .entry(title.clone())
                    .and_modify(|it| *it += 1)
                    .or_insert(1);
                (
                    column,
                    if *time > 1 {
                        format!("{title}_{time}")
                    } else {
                        title
                    },
                )
            });
        Ok(Self {
            others: others.collect(),
            participant,
            blocks,
            remarks,
        })
    }

    pub fn item_columns(&self) -> impl Iterator<Item = usize> {
        self.blocks
            .iter()
            .flat_map(|it| it.columns.values().copied())
    }
}

/// The words that only some of the patterns have, or else their places in the sheet.
fn sittings<T>(blocks: &[(Vec<String>, T)]) -> Vec<String> {
    let mut counts = BTreeMap::<&String, usize>::new();
    for word in blocks
        .iter()
        .flat_map(|(pattern, _)| BTreeSet::from_iter(pattern))
    {
        *counts.entry(word).or_default() += 1;
    }
    let own_words = |(pattern, _): &(Vec<String>, T)| {
        Vec::from_iter(
            pattern
                .iter()
                .filter(|it| counts[it] < blocks.len() && *it != "#")
                .map(String::as_str),
        )
        .join(" ")
    };
    let names = Vec::from_iter(blocks.iter().map(own_words));
    let are_distinct =
        BTreeSet::from_iter(&names).len() == names.len() && names.iter().all(|it| !it.is_empty());
    match blocks.len() == 1 || are_distinct {
        true => names,
        false => (1..=blocks.len()).map(|it| it.to_string()).collect(),
    }
}
