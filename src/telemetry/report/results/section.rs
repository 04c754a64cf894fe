//! A study's part of the page.

use std::collections::BTreeSet;

use bevy::math::Vec2;
use maud::{Markup, html};

use super::paired::Significance;
use super::{MeasureResults, PairedTest, ParticipantValues, StudyResults, plot};
use crate::telemetry::report::RunSummary;
use crate::telemetry::report::chart::{Chart, Series};
use crate::telemetry::report::statistics::{ALPHA, SampleMean, shown_p};
use crate::telemetry::study::measures::{MeasureRole, OPTIC_FLOW};
use crate::telemetry::study::{SessionStatus, answers};

const RULE: &str = "A session counts only if its participant went through all its conditions, had not begun it before, \
    and has not been excluded. Those who stop are often the sickest, so the means may understate sickness.";
const METHOD: &str = "Each point is one participant, and a black bar is the mean with its 95% interval. A difference is taken \
    within each participant who has both values. Beside the paired t-test is Wilcoxon's signed-rank test. Each p is two-sided, and \
    corrected by Holm's method for the other rows of its table. Only the first measure is the primary one: among so many \
    others, some will differ by chance.";

fn mean_of(values: &ParticipantValues) -> Option<SampleMean> {
    SampleMean::of(&Vec::from_iter(values.values().copied()))
}

/// To two places, with no sign on a zero.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

/// With the standard deviation.
fn shown_mean(values: &ParticipantValues) -> Markup {
    html! { @match mean_of(values) {
        Some(it) => { (format!("{:.2}", rounded(it.mean))) @if let Some(it) = it.deviation { " " small { (format!("({it:.2})")) } } },
        None => "–",
    } }
}

fn shown_interval(SampleMean { mean, margin, .. }: SampleMean) -> Markup {
    html! { (format!("{:+.2}", rounded(mean))) @if let Some(it) = margin { " " small { (format!("[{:.2}, {:.2}]", rounded(mean - it), rounded(mean + it))) } } }
}

fn is_found(it: Option<Significance>) -> bool {
    it.is_some_and(|it| it.corrected < ALPHA)
}

fn test_titles(difference: &str) -> Markup {
    html! { th { "n" } th { (difference) " " small { "[95%]" } } th { "d" sub { "z" } } th { "p, t-test" } th { "p, ranks" } }
}

fn test_cells(test: &PairedTest) -> Markup {
    html! {
        td { (test.difference.count) }
        td { (shown_interval(test.difference)) }
        td { (test.effect_size.map_or("–".into(), |it| format!("{:.2}", rounded(it)))) }
        @for p in [test.t_p, test.rank_p] { td.found[is_found(p)] { (p.map_or("–".into(), |it| shown_p(it.corrected))) } }
    }
}

impl StudyResults {
    /// One protocol that was edited between sittings is two studies, and each is named by its first sitting too.
    pub fn name_among(&self, all: &[Self]) -> String {
        let (name, first) = (&self.study.protocol, self.study.sessions[0].sitting_names());
        match all.iter().filter(|it| it.study.protocol == *name).count() {
            1 => name.clone(),
            _ => format!("{name}, as it was for sitting {first}"),
        }
    }

    /// The contrasts of the primary measure that are more than chance.
    pub fn findings(&self) -> impl Iterator<Item = &([usize; 2], PairedTest)> {
        let primary = self.in_role(MeasureRole::Outcome).take(1);
        primary
            .flat_map(|it| &it.contrasts)
            .filter(|(_, it)| is_found(it.t_p))
    }

    /// How many sessions count, as a sentence.
    pub fn tally(&self) -> String {
        format!(
            "Sessions that count: {} of {}.",
            self.counted_sessions().count(),
            self.study.sessions.len()
        )
    }

    pub(in crate::telemetry::report) fn section(
        &self,
        all: &[Self],
        runs: &[RunSummary],
    ) -> Markup {
        html! { section.study {
            h2 { "Study: " (self.name_among(all)) }
            @if self.study.is_simulated {
                p.simulated { b { "Simulated." } " A dry run made these participants up. Their motion is the game's own, and their answers say nothing of people." }
            }
            (self.inclusion())
            @if !self.measures.is_empty() {
                h3 { "Results" }
                (self.headline())
                p { small { (METHOD) } }
                @for it in self.in_role(MeasureRole::Outcome) { (self.outcome(it)) }
            }
            (self.round_the_session())
            (self.order())
            (self.exposure())
            (self.provenance(runs))
        } }
    }

    fn inclusion(&self) -> Markup {
        let study = &self.study;
        let left_out = Vec::from_iter(
            study
                .sessions
                .iter()
                .filter(|it| it.status() != SessionStatus::Complete),
        );
        let of = |condition| {
            self.observations
                .iter()
                .filter(move |it| it.condition == condition)
        };
        let included = Vec::from_iter(study.participants().into_iter().filter_map(|sessions| {
            let own = Vec::from_iter(
                sessions
                    .into_iter()
                    .filter(|it| it.status() == SessionStatus::Complete),
            );
            let had = BTreeSet::from_iter(own.iter().flat_map(|it| it.parts().into_values())).len();
            let remarks = [
                (had < self.conditions.len())
                    .then(|| format!("only {had} of {} conditions", self.conditions.len())),
                (own.len() > 1).then(|| format!("{} sessions", own.len())),
                own.iter()
                    .any(|it| it.sittings.len() > 1)
                    .then(|| "cut off and resumed".into()),
                own.first()?
                    .answer(None, answers::REPLACES)
                    .map(|it| format!("replaces {it}")),
            ];
            let remarks =
                String::from_iter(remarks.into_iter().flatten().map(|it| format!(" ({it})")));
            Some(own[0].participant.clone() + &remarks)
        }));
        html! {
            h3 { "Who was included" }
            p { b { (self.tally()) } " " (RULE) }
            @if !included.is_empty() { p { "Included, because they finished: " small { (included.join(", ")) "." } } }
            div.charts {
                @if !left_out.is_empty() { table.left-out {
                    caption { "Left out" }
                    tr { th { "Participant" } th { "Sitting" } th { "Why" } }
                    @for it in left_out { tr {
                        th { (it.participant) }
                        td { (it.sitting_names()) }
                        td.prose { (it.reason()) @if let Some(other) = study.replacement_for(&it.participant) { "; replaced by " (other) } }
                    } }
                } }
                @if !self.conditions.is_empty() { table {
                    caption { "All sessions, by condition" }
                    tr { td {} th { "Reached" } th { "Completed" } th { "Stopped in it" } th { "Counted" } }
                    @for (index, name) in self.conditions.iter().enumerate() { tr {
                        th { (name) }
                        td { (of(index).count()) }
                        td { (of(index).filter(|it| it.is_completed).count()) }
                        td { (of(index).filter(|it| study.sessions[it.session].answers.has(Some(it.place), answers::STOPPED_BY)).count()) }
                        td { (of(index).filter(|it| it.counts).count()) }
                    } }
                } }
            }
        }
    }

    fn headline(&self) -> Markup {
        let primary = self
            .in_role(MeasureRole::Outcome)
            .next()
            .filter(|it| !it.contrasts.is_empty());
        html! { @if let Some(primary) = primary { div.verdict.finding {
            p { (primary.measure.title) ": " @match self.findings().count() {
                0 => "these data do not tell the conditions apart.",
                _ if primary.contrasts.len() == 1 => "the conditions differ by more than chance.",
                some => { (some) " of " (primary.contrasts.len()) " contrasts " (if some == 1 { "is" } else { "are" }) " more than chance." }
            } }
            ul { @for &([from, to], test) in self.findings() { li {
                b { (self.conditions[to]) } " was " (if test.difference.mean > 0.0 { "higher" } else { "lower" }) " than "
                b { (self.conditions[from]) } ": " (shown_interval(test.difference)) ", n = " (test.difference.count) "."
            } } }
        } } }
    }

    fn outcome(&self, results: &MeasureResults) -> Markup {
        let MeasureResults {
            measure, values, ..
        } = results;
        let paired = |column: &String| {
            self.by_condition(|it| measure.change_in(it).and(it.get(column).copied()))
        };
        let sides = measure
            .column_before
            .as_ref()
            .map(|before| [before, &measure.column].map(paired));
        html! { div.measure {
            h4 { (measure.title) }
            (plot::draw(if results.is_change { "after, less before" } else { "" }, &self.conditions, values))
            div.wide {
                @if let Some([before, after]) = sides.filter(|_| results.is_change) { table {
                    tr { td {} th { "Before" } th { "After" } (test_titles("Change")) }
                    @for &(index, test) in &results.changes { tr {
                        th { (self.conditions[index]) } td { (shown_mean(&before[index])) } td { (shown_mean(&after[index])) } (test_cells(&test))
                    } }
                } } @else { table {
                    tr { td {} th { "n" } th { "Mean " small { "(SD)" } } th { "95% interval" } }
                    @for (name, own) in self.conditions.iter().zip(values) { tr {
                        th { (name) } td { (own.len()) } td { (shown_mean(own)) }
                        td { @if let Some(SampleMean { mean, margin: Some(it), .. }) = mean_of(own) { (format!("{:.2} to {:.2}", rounded(mean - it), rounded(mean + it))) } }
                    } }
                } }
                @if !results.contrasts.is_empty() { table {
                    tr { th { @if results.is_change { "Contrast of changes" } @else { "Contrast" } } (test_titles("Difference")) }
                    @for &([from, to], test) in &results.contrasts { tr {
                        th { (self.conditions[to]) " − " (self.conditions[from]) } (test_cells(&test))
                    } }
                } }
            }
        } }
    }

    /// What was asked before all the conditions, or after them.
    fn round_the_session(&self) -> Markup {
        let changes = self.session_changes();
        let rows = Vec::from_iter(self.all_measures().filter_map(|measure| {
            let test = changes
                .iter()
                .find(|it| it.0.column == measure.column)
                .map(|it| it.1);
            let sides = [measure.column_before.as_ref(), Some(&measure.column)].map(|column| {
                self.outer_values(|it| {
                    it.get(column?)
                        .copied()
                        .filter(|_| test.is_none() || measure.change_in(it).is_some())
                })
            });
            sides
                .iter()
                .any(|it| !it.is_empty())
                .then_some((measure.title, sides, test))
        }));
        html! { @if !rows.is_empty() { div.block {
            h3 { "Before and after the whole session" }
            div.wide { table {
                tr { td {} th { "Before" } th { "After" } (test_titles("Change")) }
                @for (title, sides, test) in rows { tr {
                    th { (title) }
                    @for it in &sides { td { (shown_mean(it)) } }
                    @match test { Some(it) => (test_cells(&it)), None => td colspan="5" { (sides[0].len().max(sides[1].len())) } }
                } }
            } }
        } } }
    }

    fn order(&self) -> Markup {
        let (effects, places) = (self.order_effects(), 1..=self.conditions.len());
        let count = |condition, place| {
            self.counted()
                .filter(|it| (it.condition, it.place) == (condition, place))
                .count()
        };
        let counts = places
            .clone()
            .flat_map(|place| (0..self.conditions.len()).map(move |it| count(it, place)));
        let is_balanced = BTreeSet::from_iter(counts).len() == 1;
        html! { @if !effects.is_empty() { div.block {
            h3 { "Order effects" }
            p { @if is_balanced { "Each condition came in each place equally often." } @else {
                "The orders are " b { "not balanced" } ", so an effect of order can pass for one of condition, and the reverse."
            } }
            div.wide { table {
                tr { td {} @for place in places.clone() { th { "Place " (place) } } (test_titles("Last − first")) }
                @for (it, test) in &effects { tr {
                    th { (it.measure.title) @if it.is_change { ", change" } }
                    @for own in self.by_place(it) { td { (shown_mean(&own)) } }
                    (test_cells(test))
                } }
                @for (index, name) in self.conditions.iter().enumerate() { tr {
                    th { small { "Times that it was " (name) } }
                    @for place in places.clone() { td { small { (count(index, place)) } } }
                } }
            } }
        } } }
    }

    fn exposure(&self) -> Markup {
        let table = |role, caption: &str| {
            html! { @if self.in_role(role).next().is_some() { div.wide { table {
                caption { (caption) ": mean " small { "(SD)" } ", and range" }
                tr { td {} @for name in &self.conditions { th colspan="2" { (name) } } }
                @for it in self.in_role(role) { tr {
                    th { (it.measure.title) }
                    @for own in &it.values { @let ends = [f64::min, f64::max].map(|end| own.values().copied().reduce(end));
                        td { (shown_mean(own)) }
                        td { @if let [Some(least), Some(most)] = ends { small { (format!("{least:.1} to {most:.1}")) } } }
                    }
                } }
            } } } }
        };
        let motion = Vec::from_iter(self.in_role(MeasureRole::Exposure));
        html! { @if self.measures.iter().any(|it| it.measure.role != MeasureRole::Outcome) {
            div.block {
                h3 { "What each condition gave" }
                (table(MeasureRole::Exposure, "Motion"))
                (table(MeasureRole::Frames, "Frames on the course, with menus left out"))
            }
            div.charts.small {
                @for it in motion { figure { figcaption { b { (it.measure.title) } } (plot::draw("", &self.conditions, &it.values)) } }
            }
            div.charts { (self.against_flow()) }
        } }
    }

    fn against_flow(&self) -> Markup {
        let Some(rating) = self.study.rating() else {
            return Markup::default();
        };
        let column = format!("{}_mean", rating.name);
        let series = self.conditions.iter().enumerate().map(|(index, name)| {
            let own = self
                .counted()
                .filter(|it| it.condition == index)
                .map(|it| &it.readings);
            let points = own.filter_map(|it| {
                Some(Vec2::new(
                    *it.get(OPTIC_FLOW)? as f32,
                    *it.get(&column)? as f32,
                ))
            });
            Series {
                name: name.clone(),
                points: points.collect(),
                is_joined: false,
            }
        });
        Chart {
            title: &format!("{} against optic flow", rating.title),
            across: "mean optic flow, °/s",
            up: "mean rating",
            series: series.collect(),
            ..Default::default()
        }
        .draw()
    }
}
