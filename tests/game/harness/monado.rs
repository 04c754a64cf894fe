//! Monado, a real OpenXR runtime, with a headset and two Index controllers that a test moves.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use bevy::prelude::*;
use image::RgbImage;
use skerry::base::math::Pose;
use skerry::base::{Side, Sided};

use super::display::{Display, take_turn};
use super::playing::{Killed, eventually};
use super::process::Sandbox;
use super::validation;

const INSIDE: &str = "SKERRY_TEST_IS_WITH_MONADO";
const PORT: u16 = 4242;
/// The size of `r_remote_data` in Monado 25's remote driver.
const PACKET_BYTES: usize = 376;
/// The compositor's window, which is put beside the game's.
const WINDOW_LEFT: i16 = 1280;
const EYE_SIZE: (u16, u16) = (192, 216);

/// Runs the calling test again under `scripts/with-monado`, and there gives it a headset.
pub fn with_headset(test: impl FnOnce(&Sandbox, &mut Headset)) {
    if std::env::var_os(INSIDE).is_some() {
        let mut sandbox = Sandbox::new();
        let mut headset = Headset::start(&mut sandbox);
        // Only now, because it is the game that is on trial and not Monado's compositor.
        sandbox.environment.extend(validation::environment());
        return test(&sandbox, &mut headset);
    }
    let _turn = take_turn();
    let name = std::thread::current().name().unwrap().to_owned();
    let mut again = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-monado"));
    again
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", &name])
        .env(INSIDE, "1");
    let output = again.output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && text.contains(" 1 passed"),
        "{text}"
    );
}

#[derive(Clone, Copy, Default)]
pub struct Controller {
    pub pose: Pose,
    pub trigger: f32,
    pub velocity_m_s: Vec3,
    pub squeeze: f32,
    /// The fingers touch the grip, with no force.
    pub is_resting: bool,
    pub stick: Vec2,
    pub b: bool,
    pub is_off: bool,
    /// From the thumb, if the hand is tracked.
    pub curls: Option<[f32; 5]>,
}

pub struct Headset {
    pub head: Pose,
    pub hands: Sided<Controller>,
    socket: TcpStream,
    pub service: Killed,
    pub display: Display,
}

impl Headset {
    fn start(sandbox: &mut Sandbox) -> Self {
        let display = Display::start(sandbox);
        let home = sandbox.path("").display().to_string();
        let config = format!(
            r#"{{"active": "remote", "remote": {{"version": 0, "port": {PORT}, "view_count": 2}}}}"#
        );
        sandbox.write("monado/config_v0.json", config);
        sandbox.environment.extend([
            ("XDG_RUNTIME_DIR", home.clone()),
            ("XDG_CONFIG_HOME", home),
            (
                "XR_RUNTIME_JSON",
                "/usr/share/openxr/1/openxr_monado.json".into(),
            ),
            (
                "XR_ENABLE_API_LAYERS",
                "XR_APILAYER_LUNARG_core_validation".into(),
            ),
            ("XR_CORE_VALIDATION_EXPORT_TYPE", "text".into()),
        ]);
        let mut service = Command::new("monado-service");
        service
            .envs(sandbox.environment.clone())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        service.envs([
            ("XRT_NO_STDIN", "1"),
            ("XRT_COMPOSITOR_FORCE_XCB", "1"),
            ("XRT_COMPOSITOR_COMPUTE", "0"),
            ("XRT_COMPOSITOR_DISABLE_DEFERRED", "1"),
            ("XRT_COMPOSITOR_SCALE_PERCENTAGE", "20"),
            ("XRT_COMPOSITOR_DEFAULT_FRAMERATE", "15"),
        ]);
        let service = Killed(service.spawn().unwrap());
        let (width, height) = (EYE_SIZE.0 * 2, EYE_SIZE.1);
        display.xdotool(&format!(
            "search --sync --name ^Monado$ windowmove {WINDOW_LEFT} 0 windowsize {width} {height}"
        ));
        assert!(
            eventually(|| sandbox.path("monado_comp_ipc").exists()),
            "Monado did not start"
        );

        let mut socket = TcpStream::connect(("127.0.0.1", PORT)).unwrap();
        // The driver first sends its state at reset, and its state now.
        socket.read_exact(&mut [0; 2 * PACKET_BYTES]).unwrap();
        let at_rest = |side: Side| Controller {
            pose: Pose::new(Vec3::new(0.2 * side.sign(), 1.3, -0.4), Quat::IDENTITY),
            ..default()
        };
        let mut headset = Self {
            head: Pose::new(Vec3::Y * 1.6, Quat::IDENTITY),
            hands: Sided::from_fn(at_rest),
            socket,
            service,
            display,
        };
        headset.act(|_| {});
        headset
    }

    /// Changes the head or hands, and tells the runtime.
    pub fn act(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        let mut packet = b"mndrmt3\0".to_vec();
        // No separate pose for each eye.
        packet.extend([0; 96]);
        packet.extend(pose_bytes(self.head));
        packet.extend([0; 4]);
        for side in Side::BOTH {
            packet.extend(self.hands[side].bytes());
        }
        assert_eq!(packet.len(), PACKET_BYTES);
        self.socket.write_all(&packet).unwrap();
    }

    /// What the compositor shows to the left eye and to the right.
    pub fn eyes(&self) -> [RgbImage; 2] {
        let (width, height) = EYE_SIZE;
        let both = self.display.photograph(WINDOW_LEFT, width * 2, height);
        let [width, height] = [width, height].map(u32::from);
        [0, width].map(|left| image::imageops::crop_imm(&both, left, 0, width, height).to_image())
    }

    /// Runs `monado-ctl`.
    pub fn control(&self, sandbox: &Sandbox, arguments: &[&str]) {
        let output = Command::new("monado-ctl")
            .envs(sandbox.environment.clone())
            .args(arguments)
            .output();
        assert!(output.unwrap().status.success());
    }
}

impl Controller {
    fn bytes(self) -> Vec<u8> {
        // Two velocities and five finger curls come first; then trigger, squeeze, force, stick and trackpad.
        let mut axes = [0.0; 19];
        axes[..3].copy_from_slice(&self.velocity_m_s.to_array());
        axes[6..11].copy_from_slice(&self.curls.unwrap_or_default());
        axes[6..11].reverse();
        let touch = self.squeeze.max(f32::from(self.is_resting));
        axes[11..14].copy_from_slice(&[self.trigger, touch, self.squeeze]);
        axes[14..16].copy_from_slice(&self.stick.to_array());
        // Hand tracking, active, and then a click and a touch for system, A, B, trigger and stick.
        let mut flags = [0; 16];
        flags[0] = u8::from(self.curls.is_some());
        flags[1] = u8::from(!self.is_off);
        flags[6] = u8::from(self.b);
        pose_bytes(self.pose)
            .chain(axes.into_iter().flat_map(f32::to_le_bytes))
            .chain(flags)
            .collect()
    }
}

fn pose_bytes(pose: Pose) -> impl Iterator<Item = u8> {
    let numbers = pose
        .rotation
        .to_array()
        .into_iter()
        .chain(pose.position.to_array());
    numbers.flat_map(f32::to_le_bytes)
}
