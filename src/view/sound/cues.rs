//! Which action makes which sound.

use bevy::prelude::*;

use super::{Play, SoundSource, StopWarning};
use crate::base::math::Place;
use crate::content::Library;
use crate::content::archetype::{Archetype, AttackKind};
use crate::content::sound::Cue;
use crate::state::parts::{Attack, Awareness, Enemy, Grenade, MoveCause, Phase, Shell, Tern};
use crate::state::{HandAction, HitZone, Refusal};
use crate::view::Drawn;
use crate::view::track::{Act, Began};

/// A long wind-up slows its sound to match, but by no more than this.
const SLOWEST: f32 = 0.45;
const WHISTLE_M: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(cue_action)
        .add_observer(light_fuse)
        .add_observer(whistle);
}

fn cue_action(
    began: On<Began>,
    (places, terns): (Query<&Place>, Query<&Tern>),
    enemies: Query<(&Enemy, &Attack)>,
    (drawn, library): (Res<Drawn>, Res<Library>),
    mut commands: Commands,
) {
    let (entity, act) = (began.entity, began.act);
    if let Ok((enemy, attack)) = enemies.get(entity) {
        let archetype = &library.archetypes[&enemy.archetype];
        if matches!(act, Act::Reel | Act::Fall | Act::RunDown) {
            commands.trigger(StopWarning(entity));
        }
        if let Some(play) = enemy_sound(act, archetype, attack) {
            let source = SoundSource::On(entity, archetype.senses.eye_height_m);
            commands.trigger(Play { source, ..play });
        }
    } else if let (Act::Startle, Ok(tern)) = (act, terns.get(entity)) {
        let pitch = 1.0 + ops::sin(tern.perch.position.element_sum() * 9.1) * 0.12;
        for cue in [Cue::Wings, Cue::Cry] {
            commands.trigger(Play::on(cue, entity, 0.3).pitched(pitch));
        }
    } else if let Some(play) = other_sound(act, places.get(entity).ok(), &drawn) {
        commands.trigger(play);
    }
}

fn light_fuse(added: On<Add, Grenade>, mut commands: Commands) {
    commands.trigger(Play::on(Cue::Fuse, added.entity, 0.2).urgent());
}

/// It comes from where the shell will land, which is what a player needs to know, and ends as it does.
fn whistle(
    added: On<Add, Shell>,
    shells: Query<&Shell>,
    library: Res<Library>,
    mut commands: Commands,
) -> Result {
    let shell = shells.get(added.entity)?;
    let speed = library.sounds.length_s(&Cue::Whistle) / shell.arc.seconds;
    let over_the_mark = shell.lands + Vec3::Y * WHISTLE_M;
    commands.trigger(
        Play::at(Cue::Whistle, over_the_mark)
            .pitched(speed.clamp(SLOWEST, 1.0 / SLOWEST))
            .urgent(),
    );
    Ok(())
}

fn enemy_sound(act: Act, archetype: &Archetype, attack: &Attack) -> Option<Play> {
    let voice = |cue| Play::close(cue).pitched(archetype.voice_pitch);
    let weapon = attack
        .blow
        .as_ref()
        .map(|blow| &archetype.weapons[blow.weapon]);
    Some(match act {
        Act::Notice(Awareness::Calm) | Act::RunDown => voice(Cue::StandDown),
        Act::Notice(Awareness::Alert) => voice(Cue::Suspicion),
        Act::Notice(Awareness::Combat) => voice(Cue::Alarm),
        Act::BeDazzled => Play::close(Cue::Parry).pitched(1.5),
        Act::BeStripped => Play::close(Cue::Unlock),
        Act::Rally => voice(Cue::Rally),
        Act::WindUp { length_s, .. } => Play::close(weapon?.warning.sound.clone())
            .pitched((weapon?.wind_up_s / length_s).max(SLOWEST))
            .urgent(),
        Act::Swing => match weapon?.kind {
            AttackKind::Melee(_) => Play::close(weapon?.strike_sound.clone()),
            // These are heard as each projectile leaves.
            AttackKind::Rivets(_) | AttackKind::Grenade(_) => return None,
        },
        Act::Launch { .. } => Play::close(weapon?.strike_sound.clone()),
        Act::Reload => Play::close(Cue::Reload),
        Act::Dent(None) => Play::close(Cue::Clang),
        Act::Dent(Some(HitZone::Armour)) => Play::close(Cue::Thud),
        Act::Dent(Some(HitZone::WeakPoint)) => Play::close(Cue::Rupture),
        Act::Fall => Play::close(Cue::Collapse).pitched(archetype.voice_pitch.sqrt()),
        _ => return None,
    })
}

fn other_sound(act: Act, place: Option<&Place>, drawn: &Drawn) -> Option<Play> {
    let own = match act {
        Act::Burst { at } => return Some(Play::at(Cue::Burst, at)),
        Act::Splash { at } => return Some(Play::at(Cue::Splash, at + Vec3::Y * 0.1)),
        Act::Unlock => return Some(Play::at(Cue::Unlock, place?.position + Vec3::Y)),
        Act::Ricochet { at } => return Some(Play::at(Cue::Ricochet, at)),
        Act::Blast { at } => return Some(Play::at(Cue::Blast, at)),
        Act::Lob { from } => return Some(Play::at(Cue::Mortar, from)),
        Act::Foam { at } => return Some(Play::at(Cue::Foam, at + Vec3::Y * 0.3)),
        Act::Fill => return Some(Play::at(Cue::Load, place?.position).pitched(0.6)),
        Act::Notch => return Some(Play::at(Cue::Notch, place?.position + Vec3::Y * 1.5)),
        Act::Handle(side, deed) => {
            let source = drawn.gloves[side]
                .map_or(SoundSource::Close, |hand| SoundSource::At(hand.position));
            return Some(Play {
                source,
                ..Play::close(handling_cue(deed))
            });
        }
        Act::Jump(MoveCause::Teleport) | Act::Dash => Cue::Teleport,
        Act::Jump(MoveCause::SnapTurn | MoveCause::Crouch) => Cue::Turn,
        Act::BeRefused(Refusal::NoFlares | Refusal::NotReady | Refusal::Empty) => Cue::Empty,
        Act::BeRefused(_) => Cue::Refused,
        Act::Flinch { .. } => Cue::Hurt,
        Act::BeTaken => Cue::Pickup,
        Act::Rally => Cue::Rally,
        Act::Progress | Act::Checkpoint => Cue::Progress,
        Act::Enter(Phase::Win) => Cue::Victory,
        Act::Enter(Phase::Down | Phase::Lose) => Cue::Defeat,
        _ => return None,
    };
    Some(Play::close(own))
}

fn handling_cue(deed: HandAction) -> Cue {
    match deed {
        HandAction::Touch => Cue::Pat,
        HandAction::Strike | HandAction::Snag => Cue::Knock,
        HandAction::Open => Cue::Breech,
        HandAction::Shut => Cue::Snap,
        HandAction::Grab | HandAction::Release | HandAction::Tether | HandAction::Support => {
            Cue::Grab
        }
        HandAction::Stow => Cue::Stow,
        HandAction::Pull => Cue::Pull,
        HandAction::Fire => Cue::Shot,
        HandAction::Load => Cue::Load,
        HandAction::Shutter => Cue::Shutter,
        HandAction::Work => Cue::Click,
        HandAction::Parry => Cue::Parry,
        HandAction::Block => Cue::Thud,
    }
}
