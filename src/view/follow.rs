//! Follows the History: each object gets an entity here, with a copy of its parts and a track.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::track::{Act, ActionTrack, Began, choreograph};
use crate::base::math::{Place, Pose, TICK_S, Tick, turn_between};
use crate::base::{Poses, Sided};
use crate::frame::{FramePacing, FramePhase, Live, Tracking};
use crate::history::{Cursor, Frame, Record, Start};
use crate::rules::anatomy::TrackedBody;
use crate::rules::two_hands;
use crate::state::parts::{Clock, Game, Hands, Phase, Rig, Thing, Torso, Travel};
use crate::state::settings::Settings;
use crate::state::settings::Wearing;
use crate::state::{ObjectId, Objects};

pub(crate) fn plugin(app: &mut App) {
    let follow = (read_history, set_playhead, place_objects, place_player)
        .chain()
        .in_set(PlacePlayer);
    app.init_resource::<Cast>()
        .init_resource::<Playhead>()
        .init_resource::<Drawn>()
        .init_resource::<Played>()
        .add_systems(Update, follow.in_set(FramePhase::Follow));
}

/// Whoever is looking, as this frame has them in the world. That is the player, except in a replay
/// that is watched from somewhere else.
#[derive(Resource, Default, Clone, Copy)]
pub struct Drawn {
    pub rig: Place,
    pub head: Pose,
    pub torso: Place,
    /// `None` for a hand that is not tracked or not in use, and for both while the runtime has the focus.
    pub hands: Sided<Option<Pose>>,
    /// The same hands, where the world has them.
    pub gloves: Sided<Option<Pose>>,
}

impl Drawn {
    pub fn tracked_body(&self, wearing: Wearing) -> TrackedBody {
        TrackedBody {
            head: self.head,
            torso: self.torso,
            hands: self.hands,
            gloves: self.gloves,
            wearing,
        }
    }
}

/// The player.
#[derive(Resource, Default, Deref)]
pub struct Played(Drawn);

/// After this, whatever looks from elsewhere may change [`Drawn`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlacePlayer;

/// The moment of play that this frame shows, which is between the last two ticks.
#[derive(Resource, Default, Clone, Copy)]
pub(super) struct Playhead {
    tick: Tick,
    /// How far on from the tick before, from 0 to 1.
    share: f32,
}

impl Playhead {
    pub fn tick(self) -> Tick {
        self.tick
    }

    /// How far to interpolate from [`Before`].
    pub fn share(self) -> f32 {
        self.share
    }

    /// How far it is from one tick to another, from 0 to 1.
    pub fn between(self, from: Tick, to: Tick) -> f32 {
        let ticks = (i64::from(self.tick.0) - i64::from(from.0)) as f32 + self.share;
        (ticks / to.0.saturating_sub(from.0).max(1) as f32).clamp(0.0, 1.0)
    }

    pub fn seconds_since(self, tick: Tick) -> f32 {
        (self.tick.0.saturating_sub(tick.0) as f32 + self.share) * TICK_S
    }
}

/// A start state was read, and every object is new.
#[derive(Event)]
pub(super) struct LevelBegan;

/// A part as it was on the tick before the latest.
#[derive(Component, Deref)]
pub(super) struct Before<T: Component>(T);

/// Each object's entity.
#[derive(Resource, Default, Deref)]
pub(super) struct Cast {
    #[deref]
    entities: HashMap<ObjectId, Entity>,
    /// Those that the latest frame changed. The rest are already as they were before.
    unsettled: Vec<Entity>,
}

/// The view starts from the present, however long the game has been going, and again if that jumps.
fn read_history(live: Live, mut cursor: Local<Cursor>, mut commands: Commands) {
    let records = live.history().catch_up(&mut cursor);
    commands.queue(move |world: &mut World| {
        world.resource_scope(|world, mut cast: Mut<Cast>| {
            for record in &records {
                match &**record {
                    Record::Start(start) => cast.begin(start, world),
                    Record::Frame(frame) => cast.advance(frame, world),
                }
            }
        });
    });
}

impl Cast {
    fn begin(&mut self, start: &Start, world: &mut World) {
        for (_, entity) in self.entities.drain() {
            world.despawn(entity);
        }
        self.apply(&start.objects, world);
        // These began before the view was looking, so they are posed but not heard.
        for (at, event) in &start.lately {
            let act =
                choreograph(event).and_then(|(id, act)| Some((*self.entities.get(&id)?, act)));
            if let Some((mut track, act)) =
                act.and_then(|(entity, act)| Some((world.get_mut::<ActionTrack>(entity)?, act)))
            {
                track.add(act, *at);
            }
        }
        world.trigger(LevelBegan);
    }

    fn advance(&mut self, frame: &Frame, world: &mut World) {
        for entity in self.unsettled.drain(..) {
            world.get_entity_mut(entity).into_iter().for_each(settle);
        }
        self.apply(&frame.changed, world);
        let clock = world.get::<Clock>(self.entities[ObjectId::GAME]);
        let now = clock.map_or(Tick(0), |clock| clock.now);
        for (id, act) in frame.context.iter().filter_map(choreograph) {
            // A flare that bursts on the tick it is fired is never an object, so the game stands in.
            let entity = *self
                .entities
                .get(&id)
                .unwrap_or(&self.entities[ObjectId::GAME]);
            if matches!(act, Act::Jump(_) | Act::Arrive) {
                settle(world.entity_mut(entity));
            }
            if let Some(mut track) = world.get_mut::<ActionTrack>(entity) {
                track.add(act, now);
            }
            world.trigger(Began { entity, act });
        }
        for entity in frame
            .removed
            .iter()
            .filter_map(|id| self.entities.remove(id))
        {
            world.despawn(entity);
        }
    }

    fn apply(&mut self, objects: &Objects, world: &mut World) {
        for (id, object) in objects {
            if let Some(&entity) = self.entities.get(id) {
                object.copy_to(&mut world.entity_mut(entity));
                self.unsettled.push(entity);
                continue;
            }
            let bare = (
                id.clone(),
                ActionTrack::default(),
                Transform::IDENTITY,
                Visibility::Inherited,
            );
            let mut entity = world.spawn(bare);
            self.entities.insert(id.clone(), entity.id());
            object.copy_to(&mut entity);
            settle(entity);
        }
    }
}

/// Makes the present state the one to interpolate from.
fn settle(mut entity: EntityWorldMut) {
    fn keep<T: Component + Clone>(entity: &mut EntityWorldMut) {
        if let Some(part) = entity.get::<T>().cloned() {
            entity.insert(Before(part));
        }
    }
    keep::<Place>(&mut entity);
    keep::<Rig>(&mut entity);
    keep::<Poses>(&mut entity);
    keep::<Torso>(&mut entity);
    keep::<Thing>(&mut entity);
    keep::<Travel>(&mut entity);
    keep::<Hands>(&mut entity);
}

fn set_playhead(
    game: Single<(&Game, &Clock)>,
    pace: Res<FramePacing>,
    mut playhead: ResMut<Playhead>,
) {
    let (game, clock) = *game;
    *playhead = Playhead {
        tick: clock.now,
        share: if game.phase == Phase::Menu {
            1.0
        } else {
            pace.overstep
        },
    };
}

fn place_objects(
    mut objects: Query<(&Before<Place>, &Place, &mut Transform), Without<Rig>>,
    playhead: Res<Playhead>,
) {
    for (before, &place, mut transform) in &mut objects {
        transform.set_if_neq(before.lerp(place, playhead.share).pose().into());
    }
}

fn place_player(
    player: Single<(
        &Before<Rig>,
        &Rig,
        &Before<Poses>,
        &Poses,
        Option<&Before<Torso>>,
    )>,
    states: Single<(&Before<Hands>, &Hands)>,
    settings: Single<&Settings>,
    things: Query<&Thing>,
    (tracking, pace, live): (Tracking, Res<FramePacing>, Live),
    (mut drawn, mut played): (ResMut<Drawn>, ResMut<Played>),
) {
    let (before, rig, poses_before, &poses, torso_before) = *player;
    let rig = before.lerp(rig.0, pace.overstep);
    let (poses, has_hands) = match live.is_played_here() {
        true => (tracking.poses(), !tracking.is_suspended()),
        false => (poses_before.lerp(poses, pace.overstep), true),
    };
    let head = rig.pose() * poses.head;
    let mut torso = live.history().player().torso;
    if let Some(before) = torso_before {
        torso.heading_rad +=
            turn_between(torso.heading_rad, before.heading_rad) * (1.0 - pace.overstep);
    }
    let hands = Sided::from_fn(|side| {
        // Any hand can work a panel, so that no setting can lock the player out of the menu.
        let is_in_use = settings.uses(side) || live.game().phase != Phase::Play;
        poses.hands[side]
            .filter(|_| is_in_use && has_hands)
            .map(|hand| rig.pose() * hand.pose)
    });
    let ((states_before, states), is_playing) = (*states, live.game().phase == Phase::Play);
    let aims = if is_playing {
        two_hands::aims(hands, states)
    } else {
        hands
    };
    let gloves = Sided::from_fn(|side| {
        let (aim, state) = (aims[side]?, &states[side]);
        Some(match state.held_back.filter(|_| is_playing) {
            Some(to) => held_back(
                aim,
                states_before[side]
                    .held_back
                    .map_or(to, |from| from.lerp(to, pace.overstep)),
            ),
            // Hands have no bodies at a panel, and had none before version 5 of recordings.
            None if !is_playing || state.is_at_wall && live.content().files.is_released() => {
                let held = things
                    .iter()
                    .find(|thing| thing.holder.hand() == Some(side) && is_playing);
                live.judge().stopped(head.position, aim, held)
            }
            None => aim,
        })
    });
    let gloves = if is_playing {
        two_hands::joined(gloves, hands, states)
    } else {
        gloves
    };
    *drawn = Drawn {
        rig,
        head,
        torso: rig.place(torso.place(poses.head)),
        hands,
        gloves,
    };
    played.0 = *drawn;
}

/// A glove eases from the newest pose to the rules' over the first few millimetres, so that a touch does not jolt it.
fn held_back(newest: Pose, ruled: Pose) -> Pose {
    const EASING_M: f32 = 0.006;
    const REACH_M: f32 = 0.2;
    let gap_m = newest.position.distance(ruled.position)
        + newest.rotation.angle_between(ruled.rotation) * REACH_M;
    newest.lerp(ruled, (gap_m / EASING_M).min(1.0))
}

#[cfg(test)]
pub(super) mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;
    use crate::base::Hand;
    use crate::base::Side;
    use crate::content::{Content, Files, Library};
    use crate::frame::LivePlugin;
    use crate::input::Feed;
    use crate::rules::Opening;
    use crate::rules::stage::Stage;
    use crate::session::bot::{Bot, BotKind};
    use crate::session::{Recorded, Replay, Session};

    /// An app that follows a game of this level, and draws nothing.
    pub fn following(level: &str) -> App {
        let content = Arc::new(Content::load(Files::default()).unwrap());
        let opening = Opening::of(Arc::new(Stage::load(level, &content).unwrap()), 0);
        let session = Session::start(content.clone(), opening, None).unwrap();
        let mut app = App::new();
        app.insert_resource(Library(content))
            .init_resource::<crate::frame::Outcome>()
            .add_plugins((LivePlugin::new(session, None, default(), default()), plugin));
        app
    }

    #[test]
    fn a_replay_begins_every_action_that_play_did_on_the_same_objects() {
        #[derive(Resource, Default)]
        struct Acts(Vec<(ObjectId, Act)>);

        let (folder, content) = (
            tempfile::tempdir().unwrap(),
            Arc::new(Content::load(Files::default()).unwrap()),
        );
        let (path, stage) = (
            folder.path().join("run"),
            Arc::new(Stage::load("slipway", &content).unwrap()),
        );
        let watch = |source: LivePlugin| {
            let mut app = App::new();
            app.insert_resource(Library(content.clone()))
                .init_resource::<crate::frame::Outcome>()
                .init_resource::<Acts>()
                .init_resource::<Time<Real>>()
                .configure_sets(Update, FramePhase::Tick.before(FramePhase::Follow))
                .add_plugins((source, plugin))
                .add_observer(
                    |began: On<Began>, ids: Query<&ObjectId>, mut acts: ResMut<Acts>| {
                        acts.0
                            .push((ids.get(began.entity).unwrap().clone(), began.act));
                    },
                );
            app.update();
            let mut now = Duration::from_secs(1);
            while app.world().resource::<Playhead>().tick < Tick(4000) {
                now += Duration::from_millis(50);
                app.world_mut()
                    .resource_mut::<Feed>()
                    .advance(now, |_, _| default());
                app.world_mut()
                    .resource_mut::<Time<Real>>()
                    .advance_by(Duration::from_millis(50));
                app.update();
            }
            crate::frame::finish(app.world_mut());
            app.world_mut().remove_resource::<Acts>().unwrap().0
        };
        let session =
            Session::start(content.clone(), Opening::of(stage.clone(), 0), Some(&path)).unwrap();
        let played = watch(LivePlugin::new(
            session,
            Some(Bot::new(BotKind::Win, 0)),
            default(),
            default(),
        ));
        let recorded = Recorded::open(&path, &content, &[stage]).unwrap();
        let replayed = watch(LivePlugin::replaying(
            Replay::new(recorded.into(), Tick(0)).unwrap(),
        ));
        // Each stops within a frame of the same tick.
        assert!(played.starts_with(&replayed) && replayed.len() + 3 > played.len());
        assert!(
            played
                .iter()
                .any(|(_, act)| matches!(act, Act::WindUp { .. }))
        );
    }

    #[test]
    fn without_the_focus_the_hands_are_hidden_and_the_head_is_still_followed() {
        let mut app = following("range");

        let mut feed = app.world_mut().resource_mut::<Feed>();
        feed.newest.hands[Side::Right] = Some(Hand::default());
        let poses = feed.newest;
        feed.advance(Duration::ZERO, |_, _| poses);
        app.update();
        let focused = app.world().resource::<Drawn>();
        assert!(focused.gloves[Side::Right].is_some());
        let height_m = focused.head.position.y;

        let mut feed = app.world_mut().resource_mut::<Feed>();
        feed.pause();
        feed.newest.head.position.y -= 0.5;
        app.update();
        let unfocused = app.world().resource::<Drawn>();
        assert!(unfocused.gloves[Side::Right].is_none());
        assert!((height_m - unfocused.head.position.y - 0.5).abs() < 1e-4);
    }
}
