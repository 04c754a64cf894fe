//! Doors, levers, cranks, buttons, lifts and ladders. None moves the player unless they have worked
//! it, and none ever pushes them. A door does not shut on an enemy.

use std::f32::consts::FRAC_PI_4;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::anatomy;
use super::delta_recorder::FrameContext;
use super::enemy::Active;
use super::judge::RulesEnv;
use super::lifts::{carry_riders, recall};
use super::physics::{BodyHandle, Physics};
use super::player::{Player, PlayerItem};
use super::tick::{RunTick, TickPhase};
use crate::base::Side;
use crate::base::math::{Place, Pose, TICK_S};
use crate::content::fixture::Mechanism;
use crate::content::level::Marker;
use crate::content::{Content, Library};
use crate::state::parts::{
    Fixture, FixtureKind, Footing, Grasp, Hands, MoveCause, Rig, Story, Travel,
};
use crate::state::{Event, HandAction, Object, ObjectId, Refusal};

/// A hand moves a fixture up to this many times as fast as it moves by itself.
const BY_HAND: f32 = 3.0;
/// A finger or a palm this near a button presses it.
const PRESS_M: f32 = 0.06;
const LADDER_HALF_WIDTH_M: f32 = 0.22;

const DRAWING_IN_M: [f32; 5] = [0.0, 0.1, 0.2, 0.3, 0.45];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        RunTick,
        (follow_hands, recall, travel, carry_riders)
            .chain()
            .in_set(TickPhase::Work),
    );
}

pub(super) fn bundle(
    marker: &Marker<Fixture>,
    content: &Content,
    physics: &mut Physics,
) -> impl Bundle + use<> {
    let body = add_body(&marker.part, marker.place, content, physics);
    (
        marker.id.clone(),
        marker.place,
        marker.part.clone(),
        Travel::default(),
        body,
    )
}

/// Its moving part, where that is before it has travelled.
pub(super) fn add_body(
    fixture: &Fixture,
    place: Place,
    content: &Content,
    physics: &mut Physics,
) -> BodyHandle {
    let mechanism = &content.mechanisms[&fixture.kind];
    let moving = mechanism.prefab.joints.first();
    let pieces = moving.map_or(&[][..], |joint| &joint.model.pieces);
    physics.add_fixture(pieces, mechanism.pose(fixture, place, 0.0))
}

/// Where a recorded fixture's moving part is.
pub(super) fn pose_of(object: &Object, content: &Content) -> Option<Pose> {
    let fixture = object.fixture.as_ref()?;
    Some(content.mechanisms[&fixture.kind].pose(fixture, object.place?, object.travel?.share))
}

impl Fixture {
    /// Where a body stands at the bottom and at the top of a ladder, which is climbed from its +Z side.
    pub fn ends(&self, place: Place) -> [Vec3; 2] {
        [Vec3::Z * 0.55, Vec3::new(0.0, self.rise_m, -0.7)].map(|end| place.pose().point(end))
    }

    /// Where `hand` would take hold of it, if it can be taken hold of.
    pub(super) fn handle(
        &self,
        place: Place,
        travel: Travel,
        hand: Pose,
        content: &Content,
    ) -> Option<Vec3> {
        let mechanism = &content.mechanisms[&self.kind];
        match self.kind {
            FixtureKind::Lift => None,
            FixtureKind::Ladder => {
                let range_m = self
                    .nearest_rung(place, hand.position)
                    .distance(hand.position);
                Some(self.nearest_rung(place, hand.position + hand.forward() * range_m))
            }
            _ => Some(
                mechanism
                    .pose(self, place, travel.share)
                    .point(mechanism.handle),
            ),
        }
    }

    /// Where the line along which `hand` points meets a door's leaf, which reaches from its hinge to just past its handle.
    pub(super) fn leaf_ahead(
        &self,
        place: Place,
        travel: Travel,
        hand: Pose,
        content: &Content,
    ) -> Option<Vec3> {
        let mechanism =
            Some(&content.mechanisms[&self.kind]).filter(|_| self.kind == FixtureKind::Door)?;
        let leaf = mechanism.pose(self, place, travel.share);
        let local = leaf.inverse() * hand;
        let ahead_m = -local.position.z / local.forward().z;
        let point = local.point(Vec3::NEG_Z * ahead_m);
        let extent = Rect::from_corners(Vec2::ZERO, mechanism.handle.xy() * Vec2::new(1.12, 2.0));
        (ahead_m > 0.0 && extent.contains(point.xy())).then(|| leaf.point(point))
    }

    /// The part of a ladder that is nearest to `point`.
    pub fn nearest_rung(&self, place: Place, point: Vec3) -> Vec3 {
        let least = Vec3::new(-LADDER_HALF_WIDTH_M, 0.3, 0.0);
        let most = Vec3::new(LADDER_HALF_WIDTH_M, self.rise_m + 0.8, 0.0);
        place
            .pose()
            .point(place.pose().inverse().point(point).clamp(least, most))
    }
}

/// The fixtures, as hands find and work them.
#[derive(SystemParam)]
pub(super) struct Fixtures<'w, 's> {
    all: Query<
        'w,
        's,
        (
            &'static ObjectId,
            &'static Fixture,
            &'static Place,
            &'static mut Travel,
        ),
        Without<Rig>,
    >,
    story: Single<'w, 's, &'static Story>,
}

impl Fixtures<'_, '_> {
    pub fn iter(&self) -> impl Iterator<Item = (&ObjectId, &Fixture, Place, Travel)> {
        self.all
            .iter()
            .map(|(id, fixture, &place, &travel)| (id, fixture, place, travel))
    }

    pub fn lock(&self, id: &ObjectId) -> Option<Refusal> {
        let (_, fixture, ..) = self.all.iter().find(|(other, ..)| *other == id)?;
        fixture.lock(&self.story)
    }

    /// Sends a fixture to the other end of its travel. A button does that to what it drives.
    pub fn press(&mut self, id: &ObjectId) {
        let Some((_, fixture, _, mut travel)) =
            self.all.iter_mut().find(|(other, ..)| *other == id)
        else {
            return;
        };
        let is_button = fixture.kind == FixtureKind::Button;
        travel.target = if is_button || travel.target < 0.5 {
            1.0
        } else {
            0.0
        };
        let Some(driven) = fixture.drives.clone().filter(|_| is_button) else {
            return;
        };
        let now_going = self
            .all
            .iter()
            .find(|(other, ..)| **other == driven)
            .map(|(.., travel)| travel.target);
        // Its levers and cranks go with it, so that they still show where it is.
        for (other, fixture, _, mut travel) in &mut self.all {
            if *other == driven
                || fixture.kind != FixtureKind::Button && fixture.drives.as_ref() == Some(&driven)
            {
                travel.target = f32::from(now_going.is_some_and(|target| target < 0.5));
            }
        }
    }
}

fn follow_hands(
    player: Single<(Player, &Hands)>,
    mut fixtures: Fixtures,
    env: RulesEnv,
    mut context: ResMut<FrameContext>,
) {
    let (player, hands) = player.into_inner();
    let (library, judge) = (&env.library, env.judge(&player));
    for (side, hand) in Side::BOTH
        .into_iter()
        .filter_map(|side| Some((side, player.hand(side)?.pose)))
    {
        let mut poked = None;
        for (id, fixture, &place, mut travel) in &mut fixtures.all {
            let mechanism = &library.mechanisms[&fixture.kind];
            let part = mechanism.pose(fixture, place, travel.share);
            let handle = part.point(mechanism.handle);
            let gap_m = handle.distance(hand.position);
            if hands[side].grasp == Grasp::Handle(id.clone()) {
                let wanted = travel.share + share_towards(mechanism, part, hand.position);
                // Out of reach the hand keeps its hold, but moves nothing.
                let is_in_reach = gap_m <= library.tuning.hands.let_go_m;
                travel.target = if is_in_reach {
                    wanted.clamp(0.0, 1.0)
                } else {
                    travel.share
                };
            }
            let is_touched =
                gap_m.min(handle.distance(anatomy::fingertip(hand).position)) < PRESS_M;
            if fixture.kind == FixtureKind::Button
                && is_touched
                && judge.check_reach(player.head().position, handle).is_ok()
            {
                poked = Some(id.clone()).filter(|_| travel.share == 0.0 && travel.target == 0.0);
                travel.target = 1.0;
            }
        }
        if let Some(button) = poked.filter(|button| fixtures.lock(button).is_none()) {
            fixtures.press(&button);
            context.push(worked(side, button));
        }
    }
}

/// The share of its travel that would bring a turning part's handle nearest to `hand`.
fn share_towards(mechanism: &Mechanism, part: Pose, hand: Vec3) -> f32 {
    let Ok((axis, whole_rad)) = Dir3::new_and_length(mechanism.turn_rad) else {
        return 0.0;
    };
    let [from, to] =
        [mechanism.handle, part.inverse().point(hand)].map(|arm| arm.reject_from_normalized(*axis));
    ops::atan2(from.cross(to).dot(*axis), from.dot(to)) / whole_rad
}

fn travel(
    player: Single<(Player, &Hands)>,
    mut fixtures: Query<(&ObjectId, &Fixture, &Place, &mut Travel, &BodyHandle), Without<Rig>>,
    enemies: Query<&Place, (With<Active>, Without<Rig>)>,
    library: Res<Library>,
    mut physics: ResMut<Physics>,
    mut context: ResMut<FrameContext>,
) {
    let (mut player, hands) = player.into_inner();
    let mut driven = Vec::new();
    for (id, fixture, &place, mut travel, &body) in &mut fixtures {
        if travel.share == travel.target {
            // A button springs back.
            travel.target *= f32::from(fixture.kind != FixtureKind::Button);
            continue;
        }
        let mechanism = &library.mechanisms[&fixture.kind];
        let holder = Side::BOTH
            .into_iter()
            .find(|&side| hands[side].grasp == Grasp::Handle(id.clone()));
        let seconds = match (fixture.kind, holder) {
            (FixtureKind::Lift, _) => fixture.rise_m / library.tuning.hands.lift_m_s,
            (_, Some(_)) => mechanism.seconds / BY_HAND,
            (_, None) => mechanism.seconds,
        };
        let most = TICK_S / seconds;
        let share = travel
            .target
            .clamp(travel.share - most, travel.share + most);
        let [from, to] = [travel.share, share].map(|share| mechanism.pose(fixture, place, share));
        let is_in_the_way =
            |enemy: &Place| physics.would_touch(body, to, player.body().at(enemy.position));
        let is_shutting = fixture.kind == FixtureKind::Door && share < travel.share;
        if is_shutting && enemies.iter().any(is_in_the_way)
            || !make_way(&mut player, &physics, body, [from, to])
        {
            continue;
        }
        physics.move_fixture(body, to);
        let notches = (mechanism.turn_rad.length() / FRAC_PI_4)
            .max(fixture.rise_m * 2.0)
            .max(1.0)
            .round();
        if (share * notches).round() != (travel.share * notches).round() {
            context.push(Event::Notch {
                fixture: id.clone(),
            });
            context.extend(holder.map(|side| worked(side, id.clone())));
        }
        travel.share = share;
        driven.extend(
            fixture
                .drives
                .clone()
                .filter(|_| fixture.kind != FixtureKind::Button)
                .map(|id| (id, travel.target)),
        );
    }
    for (id, .., mut travel, _) in &mut fixtures {
        if let Some((_, target)) = driven.iter().find(|(driven, _)| driven == id) {
            travel.target = *target;
        }
    }
}

/// Carries a player who stands on a fixture, and says whether it is free to move.
fn make_way(
    player: &mut PlayerItem,
    physics: &Physics,
    fixture: BodyHandle,
    [from, to]: [Pose; 2],
) -> bool {
    let body = player.body();
    let is_riding = *player.footing == Footing::Grounded
        && physics
            .floor(body.feet)
            .is_some_and(|floor| floor.fixture == Some(fixture));
    if !is_riding {
        return !physics.would_touch(fixture, to, body);
    }
    // A shoulder that is over the edge would stop the lift at the next floor, so the body draws in. The view does not.
    let (rise, middle) = (
        to.position - from.position,
        from.position.with_y(body.feet.y),
    );
    let mut places = DRAWING_IN_M
        .iter()
        .map(|&in_m| body.feet.move_towards(middle, in_m) + rise);
    let Some(feet) = places.find(|&feet| physics.fits(body.at(feet))) else {
        return false;
    };
    player.shift(MoveCause::Platform, rise);
    player.feet.position = feet;
    true
}

fn worked(hand: Side, fixture: ObjectId) -> Event {
    Event::Handle {
        actor: ObjectId::player(),
        hand,
        deed: HandAction::Work,
        object: Some(fixture),
    }
}
