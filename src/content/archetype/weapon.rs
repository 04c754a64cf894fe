//! An enemy's attacks. Each has a wind-up with a pose, a light and a sound, or it does not load.

use bevy::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use crate::content::animation::{Animation, Clip};
use crate::content::look::Colour;
use crate::content::particles::SpriteShape;
use crate::content::prefab::{Prefab, Prefabs};
use crate::content::sound::{Cue, Sounds};
use crate::content::{ContentError, Origin, Source};

/// Promise 2: an attack shows for at least this long before it can land.
pub const SHORTEST_WIND_UP_S: f32 = 0.3;
const USUAL_RECOVERY_S: f32 = 0.3;

/// One of an enemy's attacks.
pub struct Weapon {
    pub name: String,
    pub origin: Origin,
    pub kind: AttackKind,
    /// It is begun from this near.
    pub range_m: f32,
    pub damage: u16,
    /// From this wind-up to the enemy's next, at the least.
    pub interval_s: f32,
    /// Never less than [`SHORTEST_WIND_UP_S`].
    pub wind_up_s: f32,
    pub swing_s: f32,
    pub recovery_s: f32,
    /// Whether the legs go on walking through it.
    pub walks: bool,
    /// The hook does not stop it, and nor does a flinch.
    pub is_heavy: bool,
    /// While this holds, it takes the place of the enemy's first attack.
    pub when: Option<Provocation>,
    pub warning: Telegraph,
    pub strike_clip: Clip,
    pub strike_sound: Cue,
}

/// A way in which the player is getting the better of an enemy.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provocation {
    /// Its attacks keep being stopped.
    Foiled,
    /// It has walked as near as it can, and its first attack does not reach.
    OutOfReach,
}

/// How a wind-up shows.
pub struct Telegraph {
    pub clip: Clip,
    pub sound: Cue,
    /// With none, it is the colour in `look.toml`.
    pub colour: Option<Colour>,
    pub sprite: SpriteShape,
    /// The index of the joint that carries the light.
    pub joint: Option<usize>,
}

/// How an attack reaches the player. Match on it with no wildcard, so that a new kind is a compile
/// error wherever it must be handled.
pub enum AttackKind {
    Melee(Melee),
    Rivets(Rivets),
    Grenade(GrenadeThrow),
}

/// A blow by hand, which lands halfway through the swing on whoever is in this fan.
pub struct Melee {
    pub reach_m: f32,
    pub arc_deg: f32,
    /// How far it may leap towards its aim, between the start of the swing and the blow.
    pub lunge_m: f32,
}

/// A burst, spread evenly over the swing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rivets {
    pub count: u8,
    pub muzzle: Vec3,
    pub speed_m_s: f32,
    pub radius_m: f32,
    /// How fast the aim creeps after the player, once the wind-up has begun.
    pub tracking_m_s: f32,
    /// With this, the gun is empty after a burst.
    #[serde(default)]
    pub reload_s: f32,
    /// With this, the hook can bat one back, and it then does so much to an enemy.
    pub returned_damage: Option<u16>,
    /// What each looks like, if not a rivet.
    pub prefab: Option<Spanned<String>>,
}

/// A grenade, which leaves as the swing begins.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrenadeThrow {
    pub muzzle: Vec3,
    pub flight_s: f32,
    /// From landing.
    pub fuse_s: f32,
    /// From being caught.
    pub caught_fuse_s: f32,
    pub blast_m: f32,
    /// What it does to an enemy, once the player has had it.
    pub returned_damage: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WeaponEntry {
    range_m: f32,
    damage: u16,
    interval_s: f32,
    wind_up_s: Spanned<f32>,
    swing_s: f32,
    recovery_s: Option<f32>,
    #[serde(default)]
    walks: bool,
    #[serde(default)]
    heavy: bool,
    when: Option<Provocation>,
    reach_m: Option<f32>,
    arc_deg: Option<f32>,
    lunge_m: Option<f32>,
    rivets: Option<Rivets>,
    grenade: Option<GrenadeThrow>,
    pose: Option<String>,
    sound: Option<Spanned<Cue>>,
    strike_sound: Option<Spanned<Cue>>,
    #[serde(default)]
    light: LightEntry,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct LightEntry {
    colour: Option<Colour>,
    sprite: Option<SpriteShape>,
    joint: Option<Spanned<String>>,
}

impl Weapon {
    pub(super) fn read(
        name: String,
        entry: Spanned<WeaponEntry>,
        source: &Source,
        (prefab, animation): (&Prefab, &Animation),
        (sounds, prefabs): (&Sounds, &Prefabs),
    ) -> Result<Self, ContentError> {
        let (here, entry) = (source.at(entry.span()), entry.into_inner());
        if *entry.wind_up_s.get_ref() < SHORTEST_WIND_UP_S {
            let cause = format!("every attack must show for at least {SHORTEST_WIND_UP_S} s");
            return Err(source.at(entry.wind_up_s.span()).error(cause));
        }
        let kind = match (entry.reach_m, entry.arc_deg, entry.rivets, entry.grenade) {
            (Some(reach_m), Some(arc_deg), None, None) => AttackKind::Melee(Melee {
                reach_m,
                arc_deg,
                lunge_m: entry.lunge_m.unwrap_or(0.0),
            }),
            _ if entry.lunge_m.is_some() => {
                return Err(
                    here.error("`lunge_m` is for a blow, which has `reach_m` and `arc_deg`")
                );
            }
            (None, None, Some(mut rivets), None) => {
                if let Some(name) = &mut rivets.prefab {
                    *name.get_mut() = source.look_up(name, "prefab", prefabs)?.0.clone();
                }
                AttackKind::Rivets(rivets)
            }
            (None, None, None, Some(lob)) => AttackKind::Grenade(lob),
            _ => {
                let cause = "an attack has either `reach_m` and `arc_deg`, `rivets` or `grenade`";
                return Err(here.error(cause));
            }
        };
        let clip = |stage: &str| {
            let name = entry.pose.as_ref().map(|pose| format!("{pose}_{stage}"));
            let clip = animation.clip(name.as_deref().unwrap_or(stage));
            clip.cloned().map_err(|cause| here.error(cause))
        };
        let sound = |name: Option<Spanned<Cue>>, usual| {
            name.map_or(Ok(usual), |name| sounds.look_up(name, source))
        };
        let joints = prefab.joint_indices();
        let joint = match &entry.light.joint {
            Some(name) => Some(*source.look_up(name, "joint", &joints)?.1),
            None => joints.get("eye").copied(),
        };
        Ok(Self {
            name: name.to_lowercase(),
            origin: here.clone(),
            kind,
            range_m: entry.range_m,
            damage: entry.damage,
            interval_s: entry.interval_s,
            wind_up_s: entry.wind_up_s.into_inner(),
            swing_s: entry.swing_s,
            recovery_s: entry.recovery_s.unwrap_or(USUAL_RECOVERY_S),
            walks: entry.walks,
            is_heavy: entry.heavy,
            when: entry.when,
            warning: Telegraph {
                clip: clip("wind_up")?,
                sound: sound(entry.sound, Cue::WindUp)?,
                colour: entry.light.colour,
                sprite: entry.light.sprite.unwrap_or(SpriteShape::Star),
                joint,
            },
            strike_clip: clip("strike")?,
            strike_sound: sound(entry.strike_sound, Cue::Swing)?,
        })
    }
}
