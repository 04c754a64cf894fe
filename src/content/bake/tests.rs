//! The baker against answers that are known.

use std::sync::LazyLock;

use super::*;
use crate::content::{Files, Source};

static CONTENT: LazyLock<Content> = LazyLock::new(|| Content::load(Files::default()).unwrap());

/// A floor, the first piece, under a sky of one colour with no afterglow.
fn level(sky: &str, shapes: &str, lamps: &str) -> Level {
    let text = format!(
        "title = 'Test'\nsea_m = -3\nstart = {{ at = [0, 0, 0] }}\nlamps = [{lamps}]\n\
         shapes = [{{ box = [10, 1, 10], at = [0, -1, 0], paint = 'flags' }}, {shapes}]\n\
         [sky]\nlight = '{sky}'\nbounce = '{sky}'\nafterglow_light = '#000'\nzenith = '#000'\n\
         horizon = '#000'\nafterglow = '#000'\nsea = '#000'\nafterglow_yaw_deg = 0\nhaze_m = 1"
    );
    Level::parse("test".into(), &Source::new("test.toml", text), &CONTENT).unwrap()
}

fn bake(level: &Level) -> Lighting {
    Lighting::bake(level, &CONTENT, BakeQuality::Full, &ProgressBar::hidden())
}

fn lamp(x: f32, y: f32) -> String {
    format!("{{ at = [{x}, {y}, 0], colour = '#fff', power = 2, reach_m = 6 }}")
}

/// Four walls and a roof 0.3 m thick, round a floor 3 m square.
const HUT: &str = "\
    { box = [0.3, 2.5, 3.6], at = [-1.65, 0, 0], repeat = 2, step = [3.3, 0, 0], paint = 'whitewash' },\
    { box = [3, 2.5, 0.3], at = [0, 0, -1.65], repeat = 2, step = [0, 0, 3.3], paint = 'whitewash' },\
    { box = [3.6, 0.3, 3.6], at = [0, 2.5, 0], paint = 'whitewash' }";

impl Lighting {
    /// The red light, filtered as a GPU would.
    fn at(&self, texel: Vec2) -> f32 {
        let (at, picture) = (texel - 0.5, &self.picture);
        let tone =
            f32::from(image::imageops::interpolate_bilinear(picture, at.x, at.y).unwrap()[0]);
        tone * tone / (255.0 * 255.0 - tone * tone)
    }

    fn on(&self, piece: usize, normal: Vec3, point: Vec3) -> f32 {
        self.at(charts::facing(&self.layout.charts[piece], normal)
            .unwrap()
            .texel(point))
    }

    fn on_floor(&self, x: f32, z: f32) -> f32 {
        self.on(0, Vec3::Y, Vec3::new(x, 0.0, z))
    }

    /// On the top of the nearest probe.
    fn in_air(&self, point: Vec3) -> f32 {
        let grid = self.layout.grid;
        let cell = ((point - grid.origin) / grid.spacing_m).round().as_uvec3();
        self.at(grid.texel(cell, 2).as_vec2() + 0.5)
    }
}

#[track_caller]
fn assert_within(actual: f32, expected: f32, share: f32) {
    assert!(
        (actual / expected - 1.0).abs() <= share,
        "{actual} is not {expected}"
    );
}

#[test]
fn an_open_floor_under_a_uniform_sky_has_the_skys_light_from_edge_to_edge() {
    let lighting = bake(&level("#fff", "", ""));
    for (x, z) in [(0.0, 0.0), (5.0, 5.0), (-5.0, 1.3), (2.71, -4.9)] {
        assert_within(lighting.on_floor(x, z), 1.0, 0.01);
    }
    assert_within(lighting.in_air(Vec3::Y), 1.0, 0.01);
}

#[test]
fn a_black_roof_hides_its_form_factor_of_the_sky_with_no_blotches() {
    let roof = "{ cylinder = [4, 0.1], sides = 32, at = [0, 2, 0], paint = 'oil' }";
    let lighting = bake(&level("#fff", roof, ""));
    // A disc of radius r at height h hides r² / (r² + h²).
    assert_within(lighting.on_floor(0.0, 0.0), 0.5, 0.04);
    let ring = (0..24).map(|step| Vec2::from_angle(step as f32 * 0.26) * 2.0);
    for at in ring {
        assert_within(
            lighting.on_floor(at.x, at.y),
            lighting.on_floor(2.0, 0.0),
            0.03,
        );
    }
}

#[test]
fn a_lamp_falls_off_with_distance_and_angle_and_ends_at_its_reach() {
    let lighting = bake(&level("#000", "", &lamp(0.0, 2.0)));
    // 2 (1 - d²/36)² / (1 + d²/3) × 2/d, worked out by hand for d² = 4, 8 and 13.
    for (x, expected) in [(0.0, 0.677), (2.0, 0.233), (3.0, 0.0849)] {
        assert_within(lighting.on_floor(x, 0.0), expected, 0.05);
    }
    assert_eq!(lighting.on_floor(4.5, 4.5), 0.0);
}

#[test]
fn a_sealed_room_stays_dark_right_up_to_its_walls() {
    let lighting = bake(&level("#fff", HUT, &lamp(2.1, 0.5)));
    assert!(lighting.on_floor(2.0, 0.0) > 1.0);
    let across = || (-15..=15).map(|step| step as f32 / 10.0);
    for (a, b) in across().flat_map(|a| across().map(move |b| (a, b))) {
        assert_eq!(lighting.on_floor(a, b), 0.0, "the floor at {a}, {b}");
        assert_eq!(lighting.on(2, Vec3::NEG_X, Vec3::new(1.5, a + 1.0, b)), 0.0);
    }
    assert_eq!(lighting.in_air(Vec3::Y), 0.0);
}

#[test]
fn light_bounces_into_a_shadow_and_none_leaves_a_sealed_room() {
    let table = "{ box = [1.5, 0.1, 1.5], at = [0, 0.8, 0], paint = 'timber' }";
    let lighting = bake(&level("#000", &format!("{HUT}, {table}"), &lamp(0.0, 2.0)));
    assert!(lighting.on_floor(0.0, 0.0) > 0.1);
    assert!(lighting.on_floor(0.0, 0.0) < lighting.on_floor(1.4, 0.0));
    assert_eq!(lighting.on_floor(1.8, 0.0), 0.0);
}

#[test]
fn two_floors_that_meet_have_the_same_light_along_the_join() {
    let beside = "{ box = [3.3, 1, 7], at = [6.65, -1, 0.4], paint = 'flags' }";
    let lighting = bake(&level("#333", beside, &lamp(4.5, 2.0)));
    for z in [-3.0, -1.1, 0.0, 2.3] {
        let join = Vec3::new(5.0, 0.0, z);
        assert_within(
            lighting.on(1, Vec3::Y, join),
            lighting.on(0, Vec3::Y, join),
            0.06,
        );
    }
}

#[test]
fn the_groove_where_two_walls_butt_is_lit_as_they_are() {
    let walls = "{ box = [2, 2, 0.3], at = [-1, 0, 0], paint = 'brick' },\
        { box = [2, 1, 0.3], at = [1, 0, 0], repeat = 2, step = [0, 1, 0], paint = 'brick' }";
    let level = level("#fff", walls, "");
    let lighting = bake(&level);
    let wall = &level.scenery.pieces[1];
    let faces = wall.form.chamfered(0.03).faces;
    let groove = faces
        .iter()
        .find(|it| it.plane.normal.distance(Vec3::new(0.707, 0.0, 0.707)) < 0.01);
    let chart = lighting
        .chart(1, true, groove.unwrap().plane.normal)
        .unwrap();
    let light = lighting.at(chart.texel(Vec3::new(-0.02, 1.0, 0.13)));
    assert_within(
        light,
        lighting.on(1, Vec3::Z, Vec3::new(-1.0, 1.0, 0.15)),
        0.1,
    );
}

#[test]
fn a_highlight_comes_from_the_brighter_lamp_and_from_none_that_is_behind_a_wall() {
    let level = level("#000", HUT, &[lamp(1.0, 2.0), lamp(-4.0, 2.0)].join(","));
    let lighting = bake(&level);
    let chart = charts::facing(&lighting.layout.charts[0], Vec3::Y).unwrap();
    for (x, lamp) in [(-1.0, 0), (1.2, 0), (-2.5, 1)] {
        let texel = chart.texel(Vec3::X * x).as_uvec2();
        let bytes = lighting.picture.get_pixel(texel.x + WIDTH, texel.y).0;
        let way = Vec4::from(bytes.map(f32::from)).xyz() - 127.5;
        let off_rad = way.angle_between(level.scenery.lamps[lamp].at - Vec3::X * x);
        assert!(off_rad < 0.06 && bytes[3] > 60, "{x}: {bytes:?}");
    }
}

#[test]
fn a_thing_mirrors_the_room_that_it_is_in() {
    let panel = "{ box = [0.1, 2.5, 3], at = [1.45, 0, 0], paint = 'oil' }";
    let lighting = bake(&level("#000", &format!("{HUT}, {panel}"), &lamp(0.0, 2.0)));
    let reflections = &lighting.layout.reflections;
    let seen = |from: Vec3, way| lighting.at(reflections.texel(reflections.probe_at(from), way));
    let (inside, outside) = (Vec3::new(-0.7, 1.0, 0.5), Vec3::new(-2.7, 1.0, 0.5));
    assert!(seen(inside, Vec3::NEG_X) > 0.3 && seen(inside, Vec3::X) < 0.05);
    assert!(seen(inside, Vec3::NEG_Y) > 0.1);
    assert_eq!(
        [Vec3::NEG_X, Vec3::X].map(|way| seen(outside, way)),
        [0.0; 2]
    );
}

#[test]
fn the_shore_is_as_far_off_as_what_stands_in_the_sea_at_each_tide() {
    let reef = "{ box = [4, 1.5, 4], at = [12, -4, 0], paint = 'rock' }";
    let lighting = bake(&level("#000", reef, ""));
    let shore = lighting.layout.shore;
    let gap_m = |x: f32, sea_m| {
        let at = (Vec2::X * x - shore.placing().xy()) * shore.placing().z;
        let texel = lighting
            .picture
            .get_pixel(at.x.round() as u32, at.y.round() as u32 + shore.first_row);
        Vec4::from(texel.0.map(f32::from)).dot(shore.tide_shares(sea_m)) * 3.0 / 255.0
    };
    assert_within(gap_m(15.0, -3.0), 1.0, 0.1);
    assert_eq!([gap_m(12.0, -3.0), gap_m(20.0, -3.0)], [0.0, 3.0]);
    assert_within(gap_m(15.0, -2.2), 3.0, 0.01);
    assert_within(gap_m(6.5, -0.6), 1.5, 0.1);
}
