//! Chooses the reference space that is the play space.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::{XrPreDestroySession, XrSessionCreated};
use bevy_mod_xr::spaces::{XrPrimaryReferenceSpace, XrReferenceSpace, XrSpace};
use openxr::ReferenceSpaceType;

use super::lifecycle::or_fail;
use super::spaces;
use crate::content::Library;

/// How long the head may be lost in one space, and found in a worse one, before that one is used.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(ExtractResourcePlugin::<XrPrimaryReferenceSpace>::default())
        .add_systems(XrSessionCreated, make_floor.pipe(or_fail))
        .add_systems(XrPreDestroySession, destroy_floors);
}

/// The spaces that could be the play space, best first.
#[derive(Resource)]
pub(super) struct Floors {
    spaces: Vec<(ReferenceSpaceType, XrReferenceSpace)>,
    in_use: usize,
    /// Since when the head could be located only in a later one.
    failing_since: Option<Duration>,
}

impl Floors {
    /// Whether a change of this kind of space concerns the game. `LOCAL` is the one that moves when
    /// the player asks to recentre, whichever is in use.
    pub fn heeds(&self, changed: ReferenceSpaceType) -> bool {
        self.spaces
            .get(self.in_use)
            .is_some_and(|&(in_use, _)| changed == in_use)
            || changed == ReferenceSpaceType::LOCAL
    }

    /// For a frame on which the head was located in the space in use.
    pub fn note_head(&mut self) {
        self.failing_since = None;
    }

    /// For a frame on which it was not. A runtime may list `STAGE` although no room has been set up.
    /// This gives the space that is to be used from now on, if it is time for another.
    pub fn fall_back(
        &mut self,
        now: Duration,
        has_head: impl Fn(&XrSpace) -> bool,
    ) -> Option<XrReferenceSpace> {
        let working = self
            .spaces
            .iter()
            .enumerate()
            .skip(self.in_use)
            .find(|(_, (_, space))| has_head(space))
            .map(|(index, _)| index)
            .filter(|&index| index > self.in_use);
        self.failing_since = working.map(|_| self.failing_since.unwrap_or(now));
        self.failing_since
            .take_if(|since| now.saturating_sub(*since) >= PATIENCE)?;
        self.in_use = working?;
        let (kind, space) = self.spaces[self.in_use];
        warn!("play space: {kind:?}, because the runtime cannot locate the head in a better one");
        Some(space)
    }
}

fn make_floor(
    session: Res<OxrSession>,
    library: Res<Library>,
    mut commands: Commands,
) -> openxr::Result<()> {
    let offered = session.enumerate_reference_spaces()?;
    let make = |(kind, floor_m)| {
        Ok((
            kind,
            session.create_reference_space(kind, Isometry3d::from_xyz(0.0, floor_m, 0.0))?,
        ))
    };
    let spaces: Vec<_> = rank(&offered, library.tuning.body.eyes_m)
        .map(make)
        .collect::<openxr::Result<_>>()?;
    let (kind, space) = spaces[0];
    info!("play space: {kind:?}");
    commands.insert_resource(XrPrimaryReferenceSpace(space));
    commands.insert_resource(Floors {
        spaces,
        in_use: 0,
        failing_since: None,
    });
    Ok(())
}

fn destroy_floors(session: If<Res<OxrSession>>, mut floors: If<ResMut<Floors>>) {
    for (_, space) in floors.spaces.drain(..) {
        spaces::destroy(&session, *space);
    }
}

/// The spaces on offer, best first, each with the height of the floor in it. Every runtime has `LOCAL`,
/// whose origin is at the eyes, so there the floor is taken to be a usual height below.
fn rank(
    offered: &[ReferenceSpaceType],
    eyes_m: f32,
) -> impl Iterator<Item = (ReferenceSpaceType, f32)> {
    let on_the_floor = [
        ReferenceSpaceType::STAGE,
        ReferenceSpaceType::LOCAL_FLOOR_EXT,
    ]
    .into_iter()
    .filter(|kind| offered.contains(kind));
    on_the_floor
        .map(|kind| (kind, 0.0))
        .chain([(ReferenceSpaceType::LOCAL, -eyes_m)])
}

#[cfg(test)]
mod tests {
    use ReferenceSpaceType as Space;

    use super::*;

    #[test]
    fn with_no_stage_the_floor_comes_from_local_floor_or_local() {
        let all = [
            Space::VIEW,
            Space::LOCAL,
            Space::LOCAL_FLOOR_EXT,
            Space::STAGE,
        ];
        let choose = |offered, eyes_m| rank(offered, eyes_m).next().unwrap();
        assert_eq!(choose(&all, 1.65), (Space::STAGE, 0.0));
        assert_eq!(choose(&all[..3], 1.65), (Space::LOCAL_FLOOR_EXT, 0.0));
        assert_eq!(choose(&all[..2], 1.65), (Space::LOCAL, -1.65));
    }
}
