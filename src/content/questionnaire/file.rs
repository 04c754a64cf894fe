//! A questionnaire as it is written.

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::{AnswerScale, Questionnaire, QuestionnaireItem, ScaleForm, Subscale};
use crate::content::problem::{first_broken, unknown, within_limits};
use crate::content::wrapping::{LINE_CHARS, room_above};
use crate::content::{ContentError, Source};

const MOST_ITEMS: usize = 200;
const MOST_SCORES: usize = 32;
/// With Back and Stop, they fill a page.
const MOST_BUTTONS: usize = 5;
/// A dial's page also says how to work it, which takes the room of this many buttons.
const DIAL_BUTTONS: usize = 6;
/// With its number, it fills a line of the wrist.
const LONGEST_END_CHARS: usize = 18;
const LARGEST_VALUE: i16 = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuestionnaireFile {
    title: String,
    #[serde(default)]
    source: String,
    #[serde(default)]
    question: String,
    scale: Option<Spanned<ScaleEntry>>,
    items: Spanned<Vec<Spanned<WrittenItem>>>,
    #[serde(default)]
    scores: Vec<SubscaleEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScaleEntry {
    #[serde(default)]
    least: i16,
    answers: Option<Vec<String>>,
    most: Option<i16>,
    ends: Option<[String; 2]>,
    start: Option<i16>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ItemEntry {
    text: String,
    scale: Option<Spanned<ScaleEntry>>,
    #[serde(default)]
    reversed: bool,
}

/// Its text alone, or a table. An untagged enum would lose the line and cause of a fault in the table.
struct WrittenItem(ItemEntry);

impl<'de> Deserialize<'de> for WrittenItem {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ItemVisitor).map(Self)
    }
}

struct ItemVisitor;

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = ItemEntry;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an item's text, or a table with its `text`")
    }

    fn visit_str<E>(self, text: &str) -> Result<ItemEntry, E> {
        Ok(ItemEntry {
            text: text.into(),
            ..ItemEntry::default()
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ItemEntry, A::Error> {
        ItemEntry::deserialize(MapAccessDeserializer::new(map))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SubscaleEntry {
    name: Spanned<String>,
    #[serde(default)]
    items: Vec<Spanned<usize>>,
    #[serde(default)]
    scores: Vec<Spanned<String>>,
    weights: Option<Vec<f64>>,
    times: Option<f64>,
    over: Option<f64>,
}

/// Whether it can begin the name of a column in any program.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && (name.chars()).all(|it| it.is_alphanumeric() || "_-".contains(it))
}

impl Questionnaire {
    pub fn parse(name: &str, source: &Source) -> Result<Self, ContentError> {
        let file: QuestionnaireFile = source.toml()?;
        let (entries, listed) = (file.items.get_ref(), source.at(file.items.span()));
        let counts = [
            (entries.len(), MOST_ITEMS, "items"),
            (file.scores.len(), MOST_SCORES, "scores"),
        ];
        within_limits(source.whole(), &counts)?;
        first_broken(
            &listed,
            [(!entries.is_empty(), "give at least one item".into())],
        )?;
        let advice = "name this file with a letter, and then letters, digits, `-` or `_`";
        first_broken(source.whole(), [(is_plain(name), advice.into())])?;

        let item = |entry: &Spanned<WrittenItem>| {
            let WrittenItem(own) = entry.get_ref();
            let scale = own.scale.as_ref().or(file.scale.as_ref());
            let advice = "give this item a `scale`, or give one to the whole questionnaire";
            let scale = scale.ok_or_else(|| source.at(entry.span()).error(advice))?;
            Ok(QuestionnaireItem {
                text: own.text.clone(),
                scale: (scale.get_ref().read()).map_err(|it| source.at(scale.span()).error(it))?,
                is_reversed: own.reversed,
            })
        };
        let mut read = Self {
            name: name.to_lowercase(),
            items: ContentError::gather(entries.iter().map(item))?,
            title: file.title,
            source: file.source,
            question: file.question,
            scores: Vec::new(),
            text: source.text().into(),
        };
        let unfit = |(index, entry): (usize, &Spanned<_>)| {
            let cause = read.fit(index).err()?;
            Some(source.at(entry.span()).error(cause))
        };
        ContentError::unless_none(entries.iter().enumerate().filter_map(unfit))?;
        for entry in &file.scores {
            read.scores.push(read.subscale(entry, source)?);
        }
        Ok(read)
    }

    fn fit(&self, item: usize) -> Result<(), String> {
        let room = room_above(match &self.items[item].scale.form {
            ScaleForm::Buttons(labels) => labels.len() + 2,
            ScaleForm::Dial { .. } => DIAL_BUTTONS,
        });
        match self.wording(item, None).len() {
            _ if self.items[item].text.trim().is_empty() => Err("give this item some text".into()),
            lines if lines > room => Err(format!(
                "with the `question`, this takes {lines} lines of {LINE_CHARS} letters, and its page has room for {room}; shorten it or the `question`"
            )),
            _ => Ok(()),
        }
    }

    fn subscale(&self, entry: &SubscaleEntry, source: &Source) -> Result<Subscale, ContentError> {
        let of_an_item = |number: &Spanned<usize>| match *number.get_ref() {
            it if (1..=self.items.len()).contains(&it) => Ok(vec![(it - 1, 1.0)]),
            _ => Err((source.at(number.span()))
                .error(format!("the items are numbered 1 to {}", self.items.len()))),
        };
        let earlier = |name: &str| {
            let mut scores = self.scores.iter();
            scores.find(|it| it.name == name.to_lowercase())
        };
        let of_a_score = |name: &Spanned<String>| {
            let names = self.scores.iter().map(|it| &it.name);
            let fault = || (source.at(name.span())).error(unknown("earlier score", name, names));
            Ok(earlier(name.get_ref()).ok_or_else(fault)?.terms.clone())
        };
        let parts = (entry.items.iter().map(of_an_item)).chain(entry.scores.iter().map(of_a_score));
        let parts = ContentError::gather(parts)?;
        let weights = (entry.weights.clone()).unwrap_or_else(|| vec![1.0; parts.len()]);
        let (name, count) = (entry.name.get_ref(), parts.len());
        let rules = [
            (
                is_plain(name) && earlier(name).is_none(),
                "give each score a name of its own: a letter, and then letters, digits, `-` or `_`"
                    .into(),
            ),
            (count > 0, "give this score some `items` or `scores`".into()),
            (
                weights.len() == count,
                format!("give {count} `weights`, one for each of its items and then its scores"),
            ),
            (entry.over != Some(0.0), "`over` cannot be 0".into()),
        ];
        first_broken(&source.at(entry.name.span()), rules)?;

        let factor = entry.times.unwrap_or(1.0) / entry.over.unwrap_or(1.0);
        let mut terms = std::collections::BTreeMap::new();
        for (part, weight) in parts.into_iter().zip(weights) {
            for (index, own) in part {
                *terms.entry(index).or_default() += own * weight * factor;
            }
        }
        Ok(Subscale {
            name: name.to_lowercase(),
            terms: terms.into_iter().collect(),
        })
    }
}

impl ScaleEntry {
    fn read(&self) -> Result<AnswerScale, String> {
        let are_within = |labels: &[String], most: usize| {
            let fits = |it: &String| (1..=most).contains(&it.trim().chars().count());
            (labels.iter().all(fits).then_some(()))
                .ok_or(format!("each label has from 1 to {most} letters"))
        };
        let numbers = [self.least].into_iter().chain(self.most);
        if numbers.map(i16::unsigned_abs).max() > Some(LARGEST_VALUE.unsigned_abs()) {
            return Err(format!(
                "a scale is within -{LARGEST_VALUE} to {LARGEST_VALUE}"
            ));
        }
        match (&self.answers, self.most, &self.ends, self.start) {
            (Some(labels), None, None, None) if (2..=MOST_BUTTONS).contains(&labels.len()) => {
                are_within(labels, LINE_CHARS)?;
                Ok(AnswerScale {
                    values: self.least..=self.least + labels.len() as i16 - 1,
                    form: ScaleForm::Buttons(labels.clone()),
                })
            }
            (None, Some(most), Some(ends), start) => {
                let (values, start) = (self.least..=most, start.unwrap_or(self.least));
                if most <= self.least || !values.contains(&start) {
                    return Err("`most` must be over `least`, and `start` between them".into());
                }
                are_within(ends, LONGEST_END_CHARS)?;
                let ends = ends.clone();
                Ok(AnswerScale {
                    values,
                    form: ScaleForm::Dial { start, ends },
                })
            }
            _ => Err(format!(
                "give a scale either 2 to {MOST_BUTTONS} `answers`, or `most` and the meanings of its two `ends`"
            )),
        }
    }
}
