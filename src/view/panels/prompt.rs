//! Questions that something other than the game asks of the player.

use bevy::prelude::*;

use crate::content::sound::Cue;
use crate::frame::FramePhase;
use crate::state::HandAction;
use crate::state::settings::Settings;
use crate::view::haptics::Feel;
use crate::view::sound::Play;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, call_to_the_wrist.in_set(FramePhase::Draw));
}

/// While this exists, the menu shows its prompt and none of the game's own pages.
#[derive(Resource, Default, PartialEq)]
pub struct ActivePrompt(pub Option<Prompt>);

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub title: String,
    pub line: String,
    pub answers: Vec<String>,
    /// For the wrist to show.
    pub dial: Option<Dial>,
}

/// A number that the player is choosing.
#[derive(Clone, Debug, PartialEq)]
pub struct Dial {
    pub question: String,
    pub value: i16,
    /// The least and the greatest, each with its meaning.
    pub ends: [(i16, String); 2],
}

/// The player has picked the answer with this index.
#[derive(Event)]
pub struct Answered(pub usize);

/// The player has asked to try the ways of moving.
#[derive(Event)]
pub struct BeginFitting;

/// A dial is heard and felt as it comes up, and at each step.
fn call_to_the_wrist(
    active_prompt: If<Res<ActivePrompt>>,
    settings: Single<&Settings>,
    mut last: Local<Option<Dial>>,
    mut commands: Commands,
) {
    let dial = active_prompt.0.0.as_ref().and_then(|it| it.dial.as_ref());
    if dial == last.as_ref() {
        return;
    }
    let (cue, feeling) = match (std::mem::replace(&mut *last, dial.cloned()), dial) {
        (Some(old), Some(new)) if old.question == new.question => (Cue::Notch, HandAction::Work),
        (_, Some(_)) => (Cue::Pickup, HandAction::Parry),
        (_, None) => return,
    };
    commands.trigger(Play::close(cue));
    commands.trigger(Feel(settings.wrist_hand(), feeling));
}
