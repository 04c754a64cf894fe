//! Gets a bot along the navmesh, on foot or by teleport as the settings say.

use bevy::math::FloatPow;
use bevy::prelude::*;

use super::BotKnowledge;
use super::puppet::Puppet;
use super::stealth::Creeper;
use crate::base::math::{Pose, Tick, level, path_length};
use crate::state::ObjectId;
use crate::state::settings::{Controllers, Locomotion};

/// A brisk person's aim.
const AIMING_S: f32 = 0.35;
/// And a startled one's, who only wants to be somewhere else.
const FLICK_S: f32 = 0.1;
/// How near to its aim the hand must have come, for each of those.
const STEADY_RAD: [f32; 2] = [0.05, 0.3];
/// A walker who has gone nowhere for this long teleports instead.
const PATIENCE_S: f32 = 1.0;
/// And one who has gone nowhere for this much longer tries from somewhere else.
const STUCK_S: f32 = 2.0;
/// One who cannot teleport walks aside for this long, and then as long again the way that it was going.
const DETOUR_S: f32 = 1.2;
/// The lengths of hop to try, as shares of the teleport's range.
const HOPS: [f32; 6] = [0.8, 0.65, 0.5, 0.35, 0.2, 0.1];

/// The corners of a way on foot, through any door that is open or can be opened.
pub(super) struct Way(Vec<Vec3>);

impl Way {
    pub fn to(goal: Vec3, known: &BotKnowledge) -> Option<Self> {
        let navmesh = &known.session.stage().navmesh;
        let mut corners = navmesh.path_through(known.feet, goal, known.unlocked_doors())?;
        // A lift is off the mesh, and a hand needs to get nearer than its edge.
        let end = *corners.last()?;
        let last_step = goal.with_y(end.y);
        if last_step.distance(known.feet) < last_step.distance(end) + 0.1 {
            corners = vec![known.feet];
        }
        corners.push(last_step);
        Some(Self(corners))
    }

    pub fn straight(from: Vec3, to: Vec3) -> Self {
        Self(vec![from, to])
    }

    /// The first locked door that is all that keeps it from `goal`.
    pub fn barred_by<'a>(goal: Vec3, known: &BotKnowledge<'a>) -> Option<&'a ObjectId> {
        let (navmesh, unlocked) = (&known.session.stage().navmesh, known.unlocked_doors());
        let every_door = known.doors(|_, _| 1.0);
        if unlocked == every_door || navmesh.path_through(known.feet, goal, unlocked).is_some() {
            return None;
        }
        let corners = navmesh.path_through(known.feet, goal, every_door)?;
        (corners.windows(2))
            .find_map(|leg| navmesh.doorways.across(leg[0], leg[1], unlocked).next())
    }

    pub fn along(&self, distance_m: f32) -> Vec3 {
        along(&self.0, distance_m)
    }

    /// How much of it can be walked with no door to open.
    pub fn open_length_m(&self, known: &BotKnowledge) -> f32 {
        let (doorways, open) = (
            &known.session.stage().navmesh.doorways,
            known.doors(|_, it| it),
        );
        let mut length_m = 0.0;
        for leg in self.0.windows(2) {
            let door = doorways.across(leg[0], leg[1], open).next();
            if let Some(place) = door.and_then(|it| known.object(it)?.place) {
                return length_m + leg[0].distance(place.position) - 1.0;
            }
            length_m += leg[0].distance(leg[1]);
        }
        length_m
    }

    pub fn length_m(&self) -> f32 {
        path_length(&self.0)
    }

    pub fn first_shut_door<'a>(&self, known: &BotKnowledge<'a>) -> Option<&'a ObjectId> {
        let (doorways, open) = (
            &known.session.stage().navmesh.doorways,
            known.doors(|_, it| it),
        );
        (self.0.windows(2)).find_map(|leg| doorways.across(leg[0], leg[1], open).next())
    }
}

#[derive(Default)]
pub(super) struct Traveller {
    /// The direction of the teleport being aimed, and when to let it go.
    aim: Option<(Vec3, Tick)>,
    is_flick: bool,
    /// Where it last was, and when it will count as stuck there.
    progress: (Vec3, Tick),
    followed_at: Tick,
    /// The ways that it walks to get round whatever stopped it, and until when.
    detour: [(Vec3, Tick); 2],
    /// With this, it keeps out of sight and earshot until it is found.
    creeper: Option<Creeper>,
}

impl Traveller {
    pub fn creeping(does_creep: bool) -> Self {
        Self {
            creeper: does_creep.then(default),
            ..default()
        }
    }

    /// Whether letting go of the stick now would set off a teleport.
    pub fn is_aiming(&self) -> bool {
        self.aim.is_some()
    }

    pub fn is_flicking(&self) -> bool {
        self.is_flick && self.is_aiming()
    }

    /// Begins a quick teleport to the first of these places that it can, and says whether it has.
    pub fn flick(
        &mut self,
        marks: impl Iterator<Item = Vec3>,
        known: &BotKnowledge,
        puppet: &Puppet,
    ) -> bool {
        let Some(aim) = first_hop(marks, f32::MAX, known, puppet) else {
            return false;
        };
        (self.aim, self.is_flick) = (Some((aim, known.now.after(FLICK_S))), true);
        true
    }

    /// Begins a teleport as far along the way to `goal` as one will go.
    pub fn hop_towards(&mut self, goal: Vec3, known: &BotKnowledge, puppet: &Puppet) {
        let path = Way::to(goal, known).map_or_else(|| vec![known.feet, goal], |way| way.0);
        self.aim =
            longest_hop(&path, f32::MAX, known, puppet).map(|aim| (aim, known.now.after(AIMING_S)));
    }

    /// Does one tick of the teleport that it is aiming, and says whether there is one.
    pub fn hold_aim(&mut self, known: &BotKnowledge, puppet: &mut Puppet) -> bool {
        let Some((direction, until)) = self.aim else {
            return false;
        };
        let palm = tucked_palm(puppet);
        puppet.put(puppet.main_hand, Pose::facing(palm, direction).into());
        let is_steady = puppet.aim_lag_rad < STEADY_RAD[usize::from(self.is_flick)];
        self.aim.take_if(|_| known.now >= until && is_steady);
        self.is_flick &= self.is_aiming();
        puppet.controls.sticks[puppet.main_hand] = Vec2::Y * f32::from(self.is_aiming());
        true
    }

    /// Does one tick's work towards `goal`.
    pub fn head_for(&mut self, goal: Vec3, known: &BotKnowledge, puppet: &mut Puppet) {
        if !self.hold_aim(known, puppet) {
            self.follow(Way::to(goal, known), goal, known, puppet);
        }
    }

    /// The same, by a way that has been found already.
    pub fn follow(
        &mut self,
        found: Option<Way>,
        goal: Vec3,
        known: &BotKnowledge,
        puppet: &mut Puppet,
    ) {
        let found = match (found, &mut self.creeper) {
            (Some(way), Some(creeper)) if !known.is_fighting() => {
                match creeper.next_leg(&way, known) {
                    None => return,
                    leg => leg,
                }
            }
            (found, _) => found,
        };
        // Standing still on purpose is not being stuck.
        let has_rested =
            known.now > std::mem::replace(&mut self.followed_at, known.now).after(PATIENCE_S);
        if has_rested || self.progress.0.distance(known.feet) > 0.3 {
            self.progress = (known.feet, known.now.after(PATIENCE_S));
        }
        // With no path, as at a gap or a hazard, a teleport may still get it there.
        let found_no_way = found.is_none();
        let can_walk = !found_no_way && known.now < self.progress.1;
        let path = found.map_or_else(|| vec![known.feet, goal], |way| way.0);
        let way = level(along(&path, 0.3) - known.feet).normalize_or_zero();
        match (known.settings.locomotion, known.settings.controllers) {
            (Locomotion::Smooth, Controllers::One) => {
                let way = self.unless_stuck(way, known);
                let is_facing = puppet.look_at(known.feet + way);
                puppet.controls.sticks[puppet.main_hand] = Vec2::Y * f32::from(is_facing);
            }
            (Locomotion::Smooth, _) if can_walk => {
                puppet.look_at(along(&path, 2.5));
                let way = Quat::from_rotation_y(puppet.head().heading()).inverse() * way;
                puppet.controls.sticks[puppet.main_hand.other()] = Vec2::new(way.x, -way.z);
            }
            _ if puppet.look_at(along(&path, 2.5)) && known.can_teleport => {
                let most_m = match self.creeper {
                    Some(_) if !known.is_fighting() && !found_no_way => {
                        known.session.content().tactics.stealth.quiet_hop_m
                    }
                    _ => f32::MAX,
                };
                let is_far = level(goal - known.feet).length() > 1.5;
                let is_stuck = is_far && known.now >= self.progress.1.after(STUCK_S);
                let aim = first_hop(sidesteps(known).filter(|_| is_stuck), most_m, known, puppet)
                    .or_else(|| longest_hop(&path, most_m, known, puppet));
                self.aim = aim.map(|aim| (aim, known.now.after(AIMING_S)));
            }
            _ => {}
        }
    }

    /// The navmesh knows nothing of a crank's post, or of an enemy that is in the way.
    fn unless_stuck(&mut self, way: Vec3, known: &BotKnowledge) -> Vec3 {
        if known.now >= self.progress.1.after(STUCK_S) {
            let aside = sidesteps(known).next().map_or(way, |it| it - known.feet);
            self.detour = [(aside, 1.0), (way, 2.0)]
                .map(|(way, legs)| (way, known.now.after(DETOUR_S * legs)));
            self.progress.1 = known.now;
        }
        let mut legs = self.detour.into_iter();
        legs.find(|&(_, until)| known.now < until)
            .map_or(way, |(way, _)| way)
    }
}

/// It aims from close to its chest, where no door post can be in the way of its hand.
fn tucked_palm(puppet: &Puppet) -> Vec3 {
    puppet.head().position - Vec3::Y * 0.25
}

/// Places round the feet, in an order that changes, from which a blocked way may be open.
fn sidesteps(known: &BotKnowledge) -> impl Iterator<Item = Vec3> {
    let (feet, first_rad) = (known.feet, known.now.0 as f32);
    (0..6).map(move |step| feet + Quat::from_rotation_y(first_rad + step as f32) * Vec3::X)
}

/// The aim that lands the teleport marker furthest along the path.
fn longest_hop(path: &[Vec3], most_m: f32, known: &BotKnowledge, puppet: &Puppet) -> Option<Vec3> {
    let range_m = known.session.content().tuning.teleport.range_m;
    first_hop(
        HOPS.iter().map(|share| along(path, share * range_m)),
        most_m,
        known,
        puppet,
    )
}

/// The aim that lands the teleport marker on the first of these that it can.
fn first_hop(
    marks: impl Iterator<Item = Vec3>,
    most_m: f32,
    known: &BotKnowledge,
    puppet: &Puppet,
) -> Option<Vec3> {
    let palm = tucked_palm(puppet);
    let mut aims = marks.flat_map(|mark| lobs(palm, mark, known).map(|aim| (mark, aim)));
    let lands = |&(mark, aim): &(Vec3, Vec3)| {
        let marker = known
            .session
            .judge()
            .teleport(puppet.head().position, Pose::facing(palm, aim));
        marker.landing.is_ok_and(|landing| {
            level(landing.feet - mark).length() < 0.7
                && (0.2..most_m).contains(&landing.feet.distance(known.feet))
                && !known.session.judge().is_in_hazard(landing.feet)
        })
    };
    aims.find(lands).map(|(_, aim)| aim)
}

/// The directions of the low arc and the high arc between two points, or of the longest if none gets there.
fn lobs(from: Vec3, to: Vec3, known: &BotKnowledge) -> [Vec3; 2] {
    let tuning = &known.session.content().tuning;
    let (speed_squared, gravity) = (tuning.teleport.arc_m_s.squared(), tuning.body.gravity_m_s2);
    let (across, rise) = (level(to - from), to.y - from.y);
    let spare = speed_squared.squared()
        - gravity * (gravity * across.length_squared() + 2.0 * rise * speed_squared);
    [-1.0, 1.0]
        .map(|sign| across + Vec3::Y * (speed_squared + sign * spare.max(0.0).sqrt()) / gravity)
}

/// The point that is `distance_m` along a path, or its end.
fn along(path: &[Vec3], mut distance_m: f32) -> Vec3 {
    for leg in path.windows(2) {
        let length_m = leg[0].distance(leg[1]);
        if distance_m < length_m {
            return leg[0].lerp(leg[1], distance_m / length_m);
        }
        distance_m -= length_m;
    }
    path.last().copied().unwrap_or_default()
}
