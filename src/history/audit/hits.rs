//! Promise 2: every hit was announced.

use std::collections::BTreeMap;

use super::{Audit, AuditedTick, FindingKind};
use crate::base::math::Tick;
use crate::content::archetype::SHORTEST_WIND_UP_S;
use crate::state::{Cause, Event, ObjectId};

#[derive(Default)]
pub(super) struct HitAuditor {
    /// Each attack's actor, and the play clock at its telegraph. Time in the menu is no warning.
    telegraphs: BTreeMap<ObjectId, (ObjectId, Tick)>,
}

impl HitAuditor {
    pub fn check(&mut self, step: &AuditedTick, audit: &mut Audit) {
        let (tick, now, mut explained) = (step.frame.tick, step.after.clock().now, 0u32);
        for event in &step.frame.context {
            match event {
                Event::Telegraph { attack, actor, .. } => {
                    _ = self.telegraphs.insert(attack.clone(), (actor.clone(), now))
                }
                Event::Damage {
                    target,
                    amount,
                    cause,
                    ..
                } if target.is_player() => {
                    explained += u32::from(*amount);
                    audit.hits += u32::from(matches!(cause, Cause::Blow { .. }));
                    if let Some((kind, what)) = self.judge(cause, now, step) {
                        audit.note(tick, kind, what);
                    }
                }
                _ => {}
            }
        }
        let [before, after] =
            [step.before, step.after].map(|it| u32::from(it.player().health.points));
        if after + explained < before {
            audit.note(
                tick,
                FindingKind::UnannouncedHit,
                format!("health fell from {before} to {after}, and nothing hit the player"),
            );
        }
    }

    fn judge(&self, cause: &Cause, now: Tick, step: &AuditedTick) -> Option<(FindingKind, String)> {
        let unannounced = |what| Some((FindingKind::UnannouncedHit, what));
        match cause {
            Cause::Blow { actor, attack, .. } => {
                match self
                    .telegraphs
                    .get(attack)
                    .filter(|(announcer, ..)| announcer == actor)
                {
                    Some(&(_, at)) if now >= at.after(SHORTEST_WIND_UP_S) => None,
                    Some(&(_, at)) => unannounced(format!(
                        "`{actor}` hit only {:.2} s after the telegraph of `{attack}`",
                        now.seconds_since(at)
                    )),
                    None => unannounced(format!(
                        "`{actor}` hit with `{attack}`, which had no telegraph"
                    )),
                }
            }
            Cause::Hazard { hazard }
                if step
                    .before
                    .objects()
                    .get(hazard)
                    .is_some_and(|it| it.trigger.is_some()) =>
            {
                Some((
                    FindingKind::Hazard,
                    format!("hurt by the hazard `{hazard}`"),
                ))
            }
            Cause::Sea => Some((FindingKind::Fall, "went into the sea".into())),
            other => unannounced(format!(
                "hurt by something that gives no warning: {}",
                serde_json::json!(other)
            )),
        }
    }
}
