//! Chooses the reference space that is the play space.

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResourcePlugin;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_xr::session::XrSessionCreated;
use bevy_mod_xr::spaces::XrPrimaryReferenceSpace;
use openxr::ReferenceSpaceType;

use super::lifecycle::or_give_up;
use crate::content::Library;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(ExtractResourcePlugin::<XrPrimaryReferenceSpace>::default())
        .add_systems(
            XrSessionCreated,
            make_floor
                .pipe(or_give_up)
                .run_if(resource_exists::<OxrSession>),
        );
}

fn make_floor(
    session: Res<OxrSession>,
    library: Res<Library>,
    mut commands: Commands,
) -> openxr::Result<()> {
    let (kind, floor_m) = choose(
        &session.enumerate_reference_spaces()?,
        library.tuning.body.eyes_m,
    );
    info!("play space: {kind:?}");
    let space = session.create_reference_space(kind, Isometry3d::from_xyz(0.0, floor_m, 0.0))?;
    commands.insert_resource(XrPrimaryReferenceSpace(space));
    Ok(())
}

/// The best space on offer, and the height of the floor in it. Every runtime has `LOCAL`, whose
/// origin is at the eyes, so there the floor is taken to be a usual height below.
fn choose(offered: &[ReferenceSpaceType], eyes_m: f32) -> (ReferenceSpaceType, f32) {
    let mut on_the_floor = [
        ReferenceSpaceType::STAGE,
        ReferenceSpaceType::LOCAL_FLOOR_EXT,
    ]
    .into_iter();
    let found = on_the_floor.find(|kind| offered.contains(kind));
    found.map_or((ReferenceSpaceType::LOCAL, -eyes_m), |kind| (kind, 0.0))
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
        assert_eq!(choose(&all, 1.65), (Space::STAGE, 0.0));
        assert_eq!(choose(&all[..3], 1.65), (Space::LOCAL_FLOOR_EXT, 0.0));
        assert_eq!(choose(&all[..2], 1.65), (Space::LOCAL, -1.65));
    }
}
