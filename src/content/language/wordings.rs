//! The content's own text, with the id by which a language lays its own over it. A number in an id counts from 1.

use super::Phrase;
use crate::content::Content;
use crate::content::level::Level;
use crate::content::questionnaire::{Questionnaire, ScaleForm};
use crate::content::timeline::{SpokenLine, Timeline};

impl Level {
    pub fn title_phrase(&self) -> Phrase {
        Phrase::content("level", &self.name, &self.title)
    }

    pub fn objective_phrase(&self, index: usize) -> Option<Phrase> {
        Some(numbered(
            "objective",
            &self.name,
            index,
            &self.objectives.get(index)?.text,
        ))
    }

    pub fn hint_phrase(&self, index: usize) -> Option<Phrase> {
        Some(numbered(
            "hint",
            &self.name,
            index,
            self.objectives.get(index)?.hint.as_ref()?,
        ))
    }

    pub fn goal_phrase(&self, index: usize) -> Option<Phrase> {
        Some(numbered(
            "goal",
            &self.name,
            index,
            &self.waves.as_ref()?.goals.get(index)?.text,
        ))
    }

    pub fn sign_phrase(&self, index: usize) -> Option<Phrase> {
        Some(numbered(
            "sign",
            &self.name,
            index,
            &self.signs.get(index)?.0.text,
        ))
    }

    /// Each with what is written.
    pub fn notes(&self) -> impl Iterator<Item = (&str, Phrase)> {
        self.things.iter().filter_map(|it| {
            let text = &*it.part.note.as_ref()?.0;
            Some((
                text,
                Phrase::content("note", format!("{}-{}", self.name, it.id), text),
            ))
        })
    }

    pub fn wordings(&self) -> Vec<Phrase> {
        let objectives = (0..self.objectives.len())
            .flat_map(|it| [self.objective_phrase(it), self.hint_phrase(it)])
            .flatten();
        let goals = (0..).map_while(|it| self.goal_phrase(it));
        let signs = (0..).map_while(|it| self.sign_phrase(it));
        let notes = self.notes().map(|(_, it)| it);
        [self.title_phrase()]
            .into_iter()
            .chain(objectives)
            .chain(goals)
            .chain(signs)
            .chain(notes)
            .collect()
    }
}

impl SpokenLine {
    pub fn speaker_phrase(&self) -> Phrase {
        Phrase::content("speaker", &self.speaker, &self.speaker)
    }

    pub fn phrase(&self) -> Phrase {
        Phrase::content("line", &self.place, &self.text)
    }
}

impl Questionnaire {
    pub fn question_phrase(&self) -> Phrase {
        Phrase::content("question", &self.name, &self.question)
    }

    pub fn item_phrase(&self, item: usize) -> Phrase {
        numbered("question", &self.name, item, &self.items[item].text)
    }

    /// Its buttons' labels, or its dial's ends.
    pub fn answer_phrases(&self, item: usize) -> Vec<Phrase> {
        let labels = match &self.items[item].scale.form {
            ScaleForm::Buttons(labels) => &labels[..],
            ScaleForm::Dial { ends, .. } => ends,
        };
        let name = format!("{}-{}", self.name, item + 1);
        labels
            .iter()
            .enumerate()
            .map(|(index, it)| numbered("answer", &name, index, it))
            .collect()
    }

    pub fn wordings(&self) -> Vec<Phrase> {
        let items = (0..self.items.len()).flat_map(|it| {
            [self.item_phrase(it)]
                .into_iter()
                .chain(self.answer_phrases(it))
        });
        [self.question_phrase()].into_iter().chain(items).collect()
    }
}

impl Content {
    pub fn enemy_phrase(&self, archetype: &str) -> Phrase {
        let mut letters = archetype.chars();
        Phrase::content(
            "enemy",
            archetype,
            String::from_iter(
                letters
                    .next()
                    .into_iter()
                    .flat_map(char::to_uppercase)
                    .chain(letters),
            ),
        )
    }

    /// What a boss's phase asks for, or else how that kind of enemy is beaten.
    pub fn advice_phrase(&self, archetype: &str, phase: usize) -> Option<Phrase> {
        let own = self.archetypes.get(archetype)?;
        Some(match own.answers.get(phase) {
            Some(answer) => numbered("advice", archetype, phase, &answer.advice),
            None => Phrase::content("advice", archetype, &own.advice),
        })
    }

    pub fn credits_phrase(&self, index: usize) -> Option<Phrase> {
        Some(Phrase::content(
            "credits",
            index + 1,
            self.credits.get(index)?,
        ))
    }

    pub fn wrist_page_phrase(&self, page: &str) -> Phrase {
        Phrase::content("wrist", page, page.replace('_', "-"))
    }

    pub fn wrist_row_phrase(&self, page: &str, index: usize) -> Option<Phrase> {
        Some(numbered(
            "wrist",
            page,
            index,
            self.wrist_pages.get(page)?.0.get(index)?.text.as_ref()?,
        ))
    }

    /// All that is no one level's or protocol's.
    pub fn wordings(&self) -> Vec<Phrase> {
        let enemies = self.archetypes.iter().flat_map(|(name, it)| {
            let advice =
                (0..it.answers.len().max(1)).filter_map(|phase| self.advice_phrase(name, phase));
            [self.enemy_phrase(name)].into_iter().chain(advice)
        });
        let wrist = self.wrist_pages.iter().flat_map(|(name, page)| {
            let rows = (0..page.0.len()).filter_map(|it| self.wrist_row_phrase(name, it));
            [self.wrist_page_phrase(name)].into_iter().chain(rows)
        });
        let lines = || {
            self.timelines
                .values()
                .flat_map(Timeline::audio_clips)
                .filter_map(|it| it.line.as_ref())
        };
        (enemies.chain(wrist))
            .chain((0..).map_while(|it| self.credits_phrase(it)))
            .chain(self.sounds.captions.values().cloned())
            .chain(lines().map(SpokenLine::speaker_phrase))
            .chain(lines().map(SpokenLine::phrase))
            .collect()
    }
}

fn numbered(kind: &str, name: &str, index: usize, original: &str) -> Phrase {
    Phrase::content(kind, format!("{name}-{}", index + 1), original)
}
