//! An X server in memory, with real key and mouse events, and photographs of it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use image::{Rgb, RgbImage};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use super::playing::Killed;
use super::process::Sandbox;

/// Drawing in software takes every core, so the tests that draw take turns.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Display {
    pub name: String,
    _server: Killed,
}

impl Display {
    /// Starts a server, and points `sandbox` at it.
    pub fn start(sandbox: &mut Sandbox) -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-screen", "0", "1920x720x24"]);
        let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Killed(server.expect("Xvfb should start; scripts/test installs it"));
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next();
        let name = format!(":{}", number.unwrap().unwrap());
        sandbox.environment.push(("DISPLAY", name.clone()));
        Self {
            name,
            _server: server,
        }
    }

    #[track_caller]
    pub fn xdotool(&self, arguments: &str) {
        let mut command = Command::new("timeout");
        command
            .env("DISPLAY", &self.name)
            .args(["60", "xdotool"])
            .args(arguments.split_whitespace());
        assert!(command.status().unwrap().success(), "xdotool {arguments}");
    }

    /// Gives the game's window this size and the focus, with the mouse in its middle.
    #[track_caller]
    pub fn take_window(&self, width: u16, height: u16) {
        self.xdotool(&format!("search --sync --name ^Skerry$ windowsize {width} {height} windowfocus --sync mousemove {} {}", width / 2, height / 2));
    }

    /// The part of the screen of that size whose top left is `left` pixels along the top edge.
    pub fn photograph(&self, left: i16, width: u16, height: u16) -> RgbImage {
        let (connection, screen) = x11rb::connect(Some(&self.name)).unwrap();
        let root = connection.setup().roots[screen].root;
        let request = connection.get_image(ImageFormat::Z_PIXMAP, root, left, 0, width, height, !0);
        let bytes = request.unwrap().reply().unwrap().data;
        let pixels = bytes.chunks(4).flat_map(|bgr| [bgr[2], bgr[1], bgr[0]]);
        RgbImage::from_vec(width.into(), height.into(), pixels.collect()).unwrap()
    }
}

/// The share of a picture's pixels of which `holds` is true.
pub fn share_of(picture: &RgbImage, holds: impl Fn([u8; 3]) -> bool) -> f32 {
    picture.pixels().filter(|pixel| holds(pixel.0)).count() as f32 / picture.pixels().len() as f32
}

/// The share of pixels that differ by more than dither could explain.
pub fn difference(a: &RgbImage, b: &RgbImage) -> f32 {
    let differ = |(a, b): &(&Rgb<u8>, &Rgb<u8>)| (0..3).any(|c| a[c].abs_diff(b[c]) > 12);
    a.pixels().zip(b.pixels()).filter(differ).count() as f32 / a.pixels().len() as f32
}

/// Whether a picture has both the dusk's blue and a lamp's warmth in it, and so is not blank.
pub fn shows_the_world(picture: &RgbImage) -> bool {
    share_of(picture, |[r, _, b]| b > 40 && b - 20 > r) > 0.1
        && share_of(picture, |[r, _, b]| r > 80 && r - 30 > b) > 0.01
}

/// Whether a picture has a lamplit room in it, and is not all of one colour.
pub fn shows_the_boathouse(picture: &RgbImage) -> bool {
    (0.15..0.98).contains(&share_of(picture, |[r, _, b]| r > 80 && r - 30 > b))
}

/// The colour of the wrist's health bar, which nothing in the world has.
pub fn is_health_green([r, g, b]: [u8; 3]) -> bool {
    r.abs_diff(107) < 15 && g.abs_diff(214) < 15 && b.abs_diff(168) < 15
}
