//! What each hand feels.

use bevy::prelude::*;

use super::track::{Act, Began};
use crate::base::Side;
use crate::state::HandAction;
use crate::state::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(feel_action).add_observer(feel);
}

/// A hand should feel as it does when it does this.
#[derive(Event)]
pub(super) struct Feel(pub Side, pub HandAction);

/// A vibration, for whatever can make one.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub struct HapticPulse {
    pub side: Side,
    /// From 0 to 1.
    pub strength: f32,
    pub length_s: f32,
}

fn feel_action(
    began: On<Began>,
    settings: Single<&Settings>,
    spectating: Option<Res<super::Spectating>>,
    mut commands: Commands,
) {
    match began.act {
        _ if spectating.is_some() => {}
        Act::Handle(side, deed) => commands.trigger(Feel(side, deed)),
        Act::Flinch { .. } => {
            for side in Side::BOTH {
                commands.trigger(Feel(side, HandAction::Parry));
            }
        }
        Act::BeRefused(_) => commands.trigger(Feel(settings.handedness, HandAction::Touch)),
        // The wrist has something new to say.
        Act::Progress | Act::Checkpoint | Act::Mark | Act::BeTaken | Act::Fill => {
            commands.trigger(Feel(settings.wrist_hand(), HandAction::Stow))
        }
        _ => {}
    }
}

fn feel(feel: On<Feel>, settings: Single<&Settings>, mut commands: Commands) {
    let (strength, length_s) = match feel.1 {
        HandAction::Tether | HandAction::Release => (0.15, 0.015),
        HandAction::Touch | HandAction::Work | HandAction::Shutter => (0.3, 0.02),
        HandAction::Grab | HandAction::Pull => (0.4, 0.04),
        HandAction::Stow | HandAction::Load => (0.5, 0.07),
        HandAction::Fire | HandAction::Strike => (1.0, 0.09),
        HandAction::Parry => (1.0, 0.2),
    };
    if settings.haptics > 0.0 {
        commands.trigger(HapticPulse {
            side: feel.0,
            strength: strength * settings.haptics,
            length_s,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Resource, Default)]
    struct Felt(Vec<HapticPulse>);

    fn felt(act: Act, settings: Settings) -> Vec<HapticPulse> {
        let mut app = App::new();
        app.add_plugins(plugin).init_resource::<Felt>();
        app.add_observer(|pulse: On<HapticPulse>, mut felt: ResMut<Felt>| felt.0.push(*pulse));
        let entity = app.world_mut().spawn(settings).id();
        app.world_mut().trigger(Began { entity, act });
        app.world_mut().flush();
        app.world_mut().remove_resource::<Felt>().unwrap().0
    }

    #[test]
    fn haptics_mirror_for_left_handed_play_and_follow_the_strength_setting() {
        let right = Settings::default();
        let left = Settings {
            handedness: Side::Left,
            haptics: 0.5,
            ..right
        };
        let ([usual], [mirrored]) = (
            &felt(Act::Progress, right)[..],
            &felt(Act::Progress, left)[..],
        ) else {
            panic!("progress is felt once");
        };
        assert_eq!((usual.side, mirrored.side), (Side::Left, Side::Right));
        assert_eq!(mirrored.strength, usual.strength / 2.0);
        assert_eq!(
            felt(
                Act::Progress,
                Settings {
                    haptics: 0.0,
                    ..right
                }
            ),
            []
        );
    }
}
