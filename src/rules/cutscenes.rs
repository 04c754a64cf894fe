//! Starts cutscenes, raises their flags and ends them. All else in a timeline is the view's to show,
//! so there is nothing here that could touch the player.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::delta_recorder::FrameContext;
use super::game::LevelLeft;
use super::judge::RulesEnv;
use super::physics::Physics;
use super::player::PlayerReadOnly;
use super::tick::{RunTick, TickInput, TickPhase};
use crate::base::math::{Pose, Tick};
use crate::content::Library;
use crate::input::Command;
use crate::state::parts::{
    Clock, Cutscene, CutsceneKind, CutsceneState, Game, Lantern, Phase, Story,
};
use crate::state::{Event, ObjectId};

/// A thing is being looked at when it is within this angle of the way that the head faces.
const LOOKING_DEG: f32 = 30.0;
/// What is looked at may be set into a wall.
const SURFACE_M: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunTick,
        (skip, cue, play).chain().in_set(TickPhase::Cutscenes),
    )
    .add_observer(wrap_up);
}

#[derive(SystemParam)]
struct Director<'w, 's> {
    scenes: Query<
        'w,
        's,
        (
            &'static ObjectId,
            &'static Cutscene,
            &'static mut CutsceneState,
        ),
    >,
    story: Single<'w, 's, &'static mut Story>,
    clock: Single<'w, 's, &'static Clock>,
    library: Res<'w, Library>,
    context: ResMut<'w, FrameContext>,
}

impl Director<'_, '_> {
    /// Takes each scene that is playing on by a tick, or to its end if it `is_cut`.
    fn advance(&mut self, is_cut: impl Fn(&Cutscene) -> bool, is_ticking: bool) {
        let now = self.clock.now;
        for (id, scene, mut cutscene_state) in &mut self.scenes {
            let timeline = &self.library.timelines[&scene.timeline];
            let (CutsceneState::Playing { since }, false) = (*cutscene_state, timeline.loops)
            else {
                continue;
            };
            let was_skipped = is_cut(scene);
            let has_come = |s: f32| was_skipped || is_ticking && since.after(s) <= now;
            for signal in timeline.signal.iter().filter(|it| has_come(it.s)) {
                if !self.story.flags.contains(&*signal.flag) {
                    let (scene, flag) = (id.clone(), signal.flag.to_string());
                    self.story.flags.insert(flag.clone());
                    self.context.push(Event::Signal { scene, flag });
                }
            }
            if has_come(timeline.length_s) {
                *cutscene_state = CutsceneState::Ended { began: since };
                self.story.facts.insert(id.clone());
                let name = id.clone();
                self.context.push(Event::TimelineEnd { name, was_skipped });
            }
        }
    }
}

fn skip(mut director: Director, input: Res<TickInput>) {
    if input.commands.contains(&Command::Skip) {
        director.advance(|_| true, false);
    }
}

fn cue(
    mut director: Director,
    player: Single<(PlayerReadOnly, &Lantern)>,
    game: Single<&Game>,
    env: RulesEnv,
) {
    let ((player, &lantern), now) = (player.into_inner(), env.clock.now);
    let speaks = |scene: &Cutscene| env.library.timelines[&scene.timeline].has_speech();
    for (_, scene, mut cutscene_state) in &mut director.scenes {
        let is_lit = scene.kind != CutsceneKind::Echo || lantern == Lantern::Open;
        let holds = is_lit && director.story.holds(&scene.when);
        match (*cutscene_state, scene.kind, holds) {
            (CutsceneState::Waiting, _, true) => {
                *cutscene_state = CutsceneState::Due { since: now }
            }
            (CutsceneState::Due { .. }, CutsceneKind::Echo, false)
            | (CutsceneState::Ended { .. }, CutsceneKind::Again, false) => {
                *cutscene_state = CutsceneState::Waiting
            }
            _ => {}
        }
    }
    let mut is_quiet =
        !(director.scenes.iter()).any(|(_, scene, it)| it.is_playing() && speaks(scene));
    let due = director
        .scenes
        .iter_mut()
        .filter_map(|(id, scene, cutscene_state)| match *cutscene_state {
            CutsceneState::Due { since } if game.phase == Phase::Play => {
                Some((since, (id, scene, cutscene_state)))
            }
            _ => None,
        });
    let mut due: Vec<_> = due.collect();
    due.sort_by_key(|&(since, _)| since);
    for (since, (id, scene, mut cutscene_state)) in due {
        let has_eye = scene.look_at.is_none_or(|(at, patience_s)| {
            now >= since.after(patience_s) || is_looking(player.head(), at, &env.physics)
        });
        if has_eye && (is_quiet || !speaks(scene)) {
            is_quiet &= !speaks(scene);
            begin(id, &mut cutscene_state, now, &mut director.context);
        }
    }
}

fn begin(id: &ObjectId, cutscene_state: &mut CutsceneState, now: Tick, context: &mut FrameContext) {
    *cutscene_state = CutsceneState::Playing { since: now };
    context.push(Event::TimelineStart { name: id.clone() });
}

fn is_looking(head: Pose, at: Vec3, physics: &Physics) -> bool {
    head.forward().angle_between(at - head.position) <= LOOKING_DEG.to_radians()
        && physics.is_clear(head.position, at.move_towards(head.position, SURFACE_M))
}

fn play(mut director: Director) {
    director.advance(|_| false, true);
}

/// No flag is lost by leaving early. A log has none, and may be carried on.
fn wrap_up(_: On<LevelLeft>, mut director: Director) {
    let is_cut = |scene: &Cutscene| scene.kind != CutsceneKind::Again;
    for (id, scene, mut cutscene_state) in &mut director.scenes {
        if is_cut(scene) && matches!(*cutscene_state, CutsceneState::Due { .. }) {
            begin(
                id,
                &mut cutscene_state,
                director.clock.now,
                &mut director.context,
            );
        }
    }
    director.advance(is_cut, false);
}
