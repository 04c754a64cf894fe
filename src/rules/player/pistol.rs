//! The flare pistol.

use bevy::prelude::*;

use super::{Player, Presses};
use crate::history::parts::{Chance, Clock, Flare, Pistol};
use crate::history::{Deed, Event, ObjectId, Refusal};
use crate::math::Place;
use crate::rules::chronicle::Context;
use crate::rules::enemy::Noise;
use crate::rules::judge::Bench;
use crate::rules::tick::{RunTick, Step};
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(RunTick, fire.in_set(Step::Fire));
}

fn fire(
    player: Single<(Player, &mut Pistol)>,
    game: Single<(&Clock, &Settings, &mut Chance)>,
    presses: Res<Presses>,
    bench: Bench,
    mut context: ResMut<Context>,
    mut commands: Commands,
) {
    let (player, mut pistol) = player.into_inner();
    let (clock, settings, mut chance) = game.into_inner();
    if !presses.triggers[settings.handedness] {
        return;
    }
    let actor = ObjectId::player();
    let shot = match player.hand(settings.handedness) {
        None => Err(Refusal::Untracked),
        Some(_) if pistol.flares == 0 => Err(Refusal::NoFlares),
        Some(_) if clock.now < pistol.ready_at => Err(Refusal::NotReady),
        Some(hand) => bench
            .judge(player.feet.position)
            .shot(player.head().position, hand),
    };
    let muzzle = match shot {
        Ok(muzzle) => muzzle,
        Err(reason) => {
            return context.push(Event::Refused {
                actor,
                deed: Deed::Fire,
                reason,
            });
        }
    };

    let tuning = &bench.library.tuning.pistol;
    pistol.flares -= 1;
    pistol.ready_at = clock.now.after(tuning.interval_s);
    let (flare, from) = (chance.new_id("flare"), muzzle.position);
    commands.spawn((
        flare.clone(),
        Place::new(from, 0.0),
        Flare {
            velocity: muzzle.forward() * tuning.flare_m_s,
            fired_from: player.feet.position,
            burns_out_at: clock.now.after(tuning.burn_s),
        },
    ));
    commands.trigger(Noise {
        at: player.feet.position,
        felt_by: None,
    });
    context.push(Event::Shot { actor, flare, from });
}
