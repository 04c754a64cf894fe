//! What each hand feels.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::rubbing::{Rub, RubKind};
use super::track::{Act, Began};
use crate::base::Side;
use crate::content::Library;
use crate::state::HandAction;
use crate::state::parts::{Grasp, Hands, Thing};
use crate::state::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(feel_action)
        .add_observer(feel_rubbing)
        .add_observer(feel);
}

/// A hand should feel as it does when it does this.
#[derive(Event)]
pub(super) struct Feel(pub Side, pub HandAction);

/// An impact this fast, on the hardest material, is felt at full strength.
const HARDEST_M_S: f32 = 3.0;

/// The hands that are on each thing.
#[derive(SystemParam)]
struct Holders<'w, 's> {
    things: Query<'w, 's, &'static Thing>,
    hands: Query<'w, 's, &'static Hands>,
    library: Option<Res<'w, Library>>,
}

impl Holders<'_, '_> {
    /// What they feel of it being struck or rubbed at that speed. A hard thing gives a short, sharp pulse.
    fn pulses(&self, thing: Entity, speed_m_s: f32) -> impl Iterator<Item = HapticPulse> {
        let held = self
            .things
            .get(thing)
            .ok()
            .and_then(|it| Some((it.holder.hand()?, &self.library.as_ref()?.things[&it.kind])));
        held.into_iter().flat_map(move |(side, kind)| {
            let is_supported = self
                .hands
                .iter()
                .any(|it| matches!(it[side.other()].grasp, Grasp::Support(_)));
            let hardness = kind.material.hardness;
            [side]
                .into_iter()
                .chain(is_supported.then_some(side.other()))
                .map(move |side| HapticPulse {
                    side,
                    strength: (0.15 + speed_m_s / HARDEST_M_S).min(1.0)
                        * 0.4f32.lerp(1.0, hardness),
                    length_s: 0.08f32.lerp(0.025, hardness),
                })
        })
    }
}

impl HapticPulse {
    fn send(self, settings: &Settings, commands: &mut Commands) {
        if settings.haptics > 0.0 {
            commands.trigger(Self {
                strength: self.strength * settings.haptics,
                ..self
            });
        }
    }
}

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
    holders: Holders,
    mut commands: Commands,
) {
    match began.act {
        _ if spectating.is_some() => {}
        Act::Handle(side, deed) => commands.trigger(Feel(side, deed)),
        Act::Knock { speed_m_s, .. } => holders
            .pulses(began.entity, speed_m_s)
            .for_each(|it| it.send(&settings, &mut commands)),
        Act::Break { .. } => holders
            .pulses(began.entity, HARDEST_M_S)
            .for_each(|it| it.send(&settings, &mut commands)),
        Act::Flinch { .. } => {
            for side in Side::BOTH {
                commands.trigger(Feel(side, HandAction::Parry));
            }
        }
        Act::BeRefused(_) => commands.trigger(Feel(settings.handedness, HandAction::Touch)),
        // The wrist has something new to say.
        Act::Progress | Act::Checkpoint | Act::Mark | Act::BeTaken | Act::Fill | Act::Return => {
            commands.trigger(Feel(settings.wrist_hand(), HandAction::Stow))
        }
        _ => {}
    }
}

fn feel_rubbing(
    rub: On<Rub>,
    settings: Single<&Settings>,
    spectating: Option<Res<super::Spectating>>,
    holders: Holders,
    mut commands: Commands,
) {
    for pulse in holders
        .pulses(rub.entity, rub.speed_m_s / 4.0)
        .filter(|_| spectating.is_none())
    {
        let length_s = if rub.kind == RubKind::Shake {
            pulse.length_s
        } else {
            0.1
        };
        HapticPulse { length_s, ..pulse }.send(&settings, &mut commands);
    }
}

fn feel(feel: On<Feel>, settings: Single<&Settings>, mut commands: Commands) {
    let (strength, length_s) = match feel.1 {
        HandAction::Tether | HandAction::Release => (0.15, 0.015),
        HandAction::Touch | HandAction::Work | HandAction::Shutter => (0.3, 0.02),
        HandAction::Grab | HandAction::Pull | HandAction::Support | HandAction::Open => (0.4, 0.04),
        HandAction::Stow | HandAction::Load | HandAction::Snag | HandAction::Shut => (0.5, 0.07),
        HandAction::Fire | HandAction::Strike | HandAction::Block => (1.0, 0.09),
        HandAction::Parry => (1.0, 0.2),
    };
    HapticPulse {
        side: feel.0,
        strength,
        length_s,
    }
    .send(&settings, &mut commands);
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
