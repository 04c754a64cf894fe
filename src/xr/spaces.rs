//! The spaces by which the head and hands are located.

use bevy::prelude::*;
use bevy_mod_openxr::session::OxrSession;
use bevy_mod_openxr::spaces::OxrSpaceExt;
use bevy_mod_xr::session::{XrPreDestroySession, XrSessionCreated};
use bevy_mod_xr::spaces::XrSpace;
use openxr::ReferenceSpaceType;

use super::actions::Actions;
use crate::base::{Side, Sided};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(XrSessionCreated, make_spaces)
        .add_systems(XrPreDestroySession, destroy_spaces);
}

#[derive(Resource)]
pub(super) struct Spaces {
    pub head: XrSpace,
    pub grips: Sided<XrSpace>,
    pub aims: Sided<XrSpace>,
}

fn make_spaces(
    session: Res<OxrSession>,
    actions: If<Res<Actions>>,
    mut commands: Commands,
) -> Result {
    let of_hands = |action| {
        Sided::try_from_fn(|side| {
            session.create_action_space(action, actions.hands[side], Isometry3d::IDENTITY)
        })
    };
    commands.insert_resource(Spaces {
        head: session
            .create_reference_space(ReferenceSpaceType::VIEW, Isometry3d::IDENTITY)?
            .0,
        grips: of_hands(&actions.grip)?,
        aims: of_hands(&actions.aim)?,
    });
    Ok(())
}

fn destroy_spaces(session: If<Res<OxrSession>>, spaces: If<Res<Spaces>>, mut commands: Commands) {
    let of_hands = Side::BOTH
        .into_iter()
        .flat_map(|side| [spaces.grips[side], spaces.aims[side]]);
    for space in of_hands.chain([spaces.head]) {
        destroy(&session, space);
    }
    commands.remove_resource::<Spaces>();
}

/// A space would go with its session, but OpenXR's validation layer does not see that. It then refuses the next
/// space that is given the same handle.
pub(super) fn destroy(session: &OxrSession, space: XrSpace) {
    // SAFETY: the session made it, and the caller forgets it.
    unsafe { (session.instance().fp().destroy_space)(space.as_raw_openxr_space()) };
}
