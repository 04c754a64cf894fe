//! A run's figures, and the budgets that they break.

use super::Run;
use super::run::Column;
use super::statistics::{Estimate, known, missed_percent, percentile_of};
use crate::base::profiler::CostCategory;
use crate::content::budgets::DESKTOP_PERIOD_MS;
use crate::frame::timings::NoteKind;

/// A figure with a limit.
pub struct Check {
    pub name: String,
    pub unit: &'static str,
    /// `None` if the run could not measure it.
    pub found: Option<Estimate>,
    pub most: f32,
}

impl Check {
    pub fn is_broken(&self) -> bool {
        self.found
            .is_some_and(|found| found.value > self.most + 1e-4)
    }
}

pub struct Figures {
    /// The one that it had for longest.
    pub period_ms: f32,
    pub checks: Vec<Check>,
    /// For each of [`CostCategory::GROUPS`].
    pub groups: Vec<Check>,
}

impl Figures {
    /// Each frame is held to the budgets of its own period, which may change during a run.
    pub fn of(run: &Run) -> Self {
        let (frames, budgets) = (&run.frames, &run.budgets);
        let period_ms = percentile_of(&frames.period_ms, 0.5).unwrap_or(DESKTOP_PERIOD_MS);
        let p99 = |values: &[f32]| {
            Estimate::of_run(&frames.time_s, |range| percentile_of(&values[range], 0.99))
        };
        let against = |name: &str, values: &[f32], allowed: &dyn Fn(f32) -> f32| {
            let (most, mut last) = (allowed(period_ms), (period_ms, 1.0));
            let scaled = values.iter().zip(&frames.period_ms).map(|(ms, &own_ms)| {
                if own_ms > 0.0 && own_ms != last.0 {
                    last = (own_ms, most / allowed(own_ms));
                }
                ms * last.1
            });
            Check {
                name: format!("{name}, p99"),
                unit: "ms",
                found: p99(&scaled.collect::<Column>()),
                most,
            }
        };
        let none_of = |name: &str, count: Option<f32>| Check {
            name: name.into(),
            unit: "",
            found: count.map(Estimate::exact),
            most: 0.0,
        };
        // Version 1 has no groups, and all of its time is taken as theirs.
        let work = |index: usize| match frames.groups.iter().map(|group| group[index]).sum::<f32>()
        {
            total if total.is_nan() => frames.cpu_ms[index],
            total => total,
        };
        let work: Column = (0..frames.time_s.len()).map(work).collect();
        let missed = Estimate::of_run(&frames.time_s, |range| {
            missed_percent(&frames.missed[range])
        });
        let input = p99(&frames.input_to_display_ms);
        let breaks = run
            .notes
            .iter()
            .filter(|note| matches!(note.what, NoteKind::PresenceBreak { .. }))
            .count();
        let pipelines = known(&frames.pipelines_built)
            .into_iter()
            .reduce(|a, b| a + b);
        let checks = vec![
            Check {
                name: "Refreshes missed".into(),
                unit: "%",
                found: missed,
                most: (1.0 - budgets.targets.served) * 100.0,
            },
            Check {
                name: "Time at half rate".into(),
                unit: "%",
                found: run
                    .half_rate_share()
                    .map(|share| Estimate::exact(share * 100.0)),
                most: (1.0 - budgets.targets.served) * 100.0,
            },
            against("The game's work", &work, &|ms| budgets.work_ms(ms)),
            against("GPU time", &frames.gpu_ms, &|ms| budgets.gpu_ms(ms)),
            Check {
                name: "Button to predicted display, p99".into(),
                unit: "ms",
                found: input,
                most: budgets.targets.input_ms,
            },
            none_of("Breaks in presence", input.map(|_| breaks as f32)),
            none_of("Pipelines built during play", pipelines),
        ];
        let groups = CostCategory::GROUPS.iter().zip(&frames.groups);
        let groups = groups.map(|(&group, values)| {
            against(group.label(), values, &|ms| budgets.allowed(ms)[group])
        });
        Self {
            period_ms,
            checks,
            groups: groups.collect(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().chain(&self.groups)
    }

    /// A sentence for each budget that is broken.
    pub fn faults(&self) -> Vec<String> {
        let broken = self.all().filter(|check| check.is_broken());
        let explain = |Check {
                           name,
                           unit,
                           found,
                           most,
                       }: &Check| {
            found.map(|found| match *unit {
                "" => format!("{name}: {:.0}, and there should be none", found.value),
                _ => format!(
                    "{name}: {:.2} {unit}, against {most:.2} {unit}",
                    found.value
                ),
            })
        };
        broken.filter_map(explain).collect()
    }
}
