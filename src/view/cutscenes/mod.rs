//! Plays cutscenes, which content calls scenes. Each track of a timeline is worked out afresh on every frame
//! from how far its scene has played, so it pauses, skips and replays with no state of its own.

mod actors;
mod lights;
mod monitors;
mod speech;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use monitors::Monitors;
pub(super) use speech::Spoken;

use super::follow::{Cast, Playhead};
use crate::base::math::Tick;
use crate::content::timeline::{Name, Timeline};
use crate::frame::{FramePhase, Live};
use crate::state::ObjectId;
use crate::state::parts::{Cutscene, CutsceneState, Enemy};
use actors::{Actor, Actors};
use monitors::MonitorCamera;

/// An enemy is heard from this far above its feet.
const ENEMY_FACE_M: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    let tracks = (actors::act, (lights::shine, monitors::film, speech::speak)).chain();
    app.add_plugins((actors::plugin, lights::plugin, monitors::plugin))
        .init_resource::<Spoken>()
        .init_resource::<Scrub>()
        .add_systems(Update, tracks.in_set(FramePhase::Perform));
}

/// A scene that is shown at this many seconds, whatever it is really doing. The rules know nothing of it.
#[derive(Resource, Default)]
pub struct Scrub(pub Option<(ObjectId, f32)>);

/// A scene that has begun, and may have ended.
struct ShownScene<'a> {
    entity: Entity,
    scene: &'a Cutscene,
    timeline: &'a Timeline,
    /// For one that has ended, this is well past its end.
    time_s: f32,
    /// The length of the laps that it has finished, if it loops.
    lapped_s: f32,
    is_playing: bool,
}

impl ShownScene<'_> {
    fn cast_as(&self, role: &Name) -> &ObjectId {
        &self.scene.cast[&**role]
    }
}

#[derive(SystemParam)]
struct Cutscenes<'w, 's> {
    all: Query<
        'w,
        's,
        (
            Entity,
            &'static ObjectId,
            &'static Cutscene,
            &'static CutsceneState,
        ),
    >,
    scrub: Res<'w, Scrub>,
    playhead: Res<'w, Playhead>,
    live: Live<'w>,
}

impl Cutscenes<'_, '_> {
    /// In the order in which they began, so that the latest has the last word.
    fn begun(&self) -> Vec<ShownScene<'_>> {
        let begun = self
            .all
            .iter()
            .filter_map(|(entity, id, scene, &cutscene_state)| {
                let timeline = &self.live.content().timelines[&scene.timeline];
                let scrubbed_s = self
                    .scrub
                    .0
                    .as_ref()
                    .filter(|(scrubbed, _)| scrubbed == id)
                    .map(|&(_, time_s)| time_s);
                let (began, time_s) = match cutscene_state {
                    _ if let Some(time_s) = scrubbed_s => (Tick(u32::MAX), time_s),
                    CutsceneState::Playing { since } => (since, self.playhead.seconds_since(since)),
                    CutsceneState::Ended { began } => (began, timeline.length_s + 60.0),
                    CutsceneState::Waiting | CutsceneState::Due { .. } => return None,
                };
                let laps = if timeline.loops {
                    (time_s / timeline.length_s).floor()
                } else {
                    0.0
                };
                let lapped_s = laps * timeline.length_s;
                let showing = ShownScene {
                    entity,
                    scene,
                    timeline,
                    time_s: time_s - lapped_s,
                    lapped_s,
                    is_playing: cutscene_state.is_playing() || scrubbed_s.is_some(),
                };
                Some((began, showing))
            });
        let mut begun: Vec<_> = begun.collect();
        // A loop that begins with another scene takes over from it.
        begun.sort_by_key(|(began, it)| (*began, it.timeline.loops));
        begun.into_iter().map(|(_, showing)| showing).collect()
    }
}

/// Finds where the objects that play roles are.
#[derive(SystemParam)]
struct Whereabouts<'w, 's> {
    placed: Query<
        'w,
        's,
        (&'static Transform, Has<Enemy>),
        (
            Or<(With<Actor>, With<ObjectId>)>,
            Without<lights::Lit>,
            Without<MonitorCamera>,
        ),
    >,
    actors: Res<'w, Actors>,
    cast: Res<'w, Cast>,
    live: Live<'w>,
}

impl Whereabouts<'_, '_> {
    /// An object that has been lost is where it began.
    fn origin(&self, id: &ObjectId) -> Option<Transform> {
        let placed = self.actors.get(id).or_else(|| self.cast.get(id));
        let placed = placed.and_then(|&entity| Some(*self.placed.get(entity).ok()?.0));
        placed.or_else(|| {
            self.live
                .stage()
                .level
                .face_of(id)
                .map(Transform::from_translation)
        })
    }

    fn face(&self, id: &ObjectId) -> Option<Vec3> {
        let is_enemy = |&entity: &Entity| self.placed.get(entity).is_ok_and(|(_, it)| it);
        let up_m = match self.live.stage().level.prop(id) {
            Some(prop) => prop.face_m(),
            None if self.cast.get(id).is_some_and(is_enemy) => ENEMY_FACE_M,
            None => 0.1,
        };
        Some(self.origin(id)?.translation + Vec3::Y * up_m)
    }
}
