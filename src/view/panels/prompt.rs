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
    pub title: &'static str,
    pub line: String,
    pub answers: Vec<&'static str>,
    /// For the wrist to show.
    pub dial: Option<Dial>,
}

/// A number that the player is choosing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dial {
    pub question: &'static str,
    pub value: u8,
    /// The least and the greatest, each with its meaning.
    pub ends: [(u8, &'static str); 2],
}

/// The player has picked the answer with this label.
#[derive(Event)]
pub struct Answered(pub &'static str);

/// A dial is heard and felt as it comes up, and at each step.
fn call_to_the_wrist(
    active_prompt: If<Res<ActivePrompt>>,
    settings: Single<&Settings>,
    mut last: Local<Option<Dial>>,
    mut commands: Commands,
) {
    let dial = active_prompt.0.0.as_ref().and_then(|prompt| prompt.dial);
    let (cue, feeling) = match (std::mem::replace(&mut *last, dial), dial) {
        (Some(old), Some(new)) if old.question == new.question && old != new => {
            (Cue::Notch, HandAction::Work)
        }
        (old, Some(new)) if old != Some(new) => (Cue::Pickup, HandAction::Parry),
        _ => return,
    };
    commands.trigger(Play::close(cue));
    commands.trigger(Feel(settings.wrist_hand(), feeling));
}
