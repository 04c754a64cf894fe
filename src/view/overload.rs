//! Tells a sustained overload from a spike.

/// Each frame that is on time takes this much off the count.
const RECOVERY: f32 = 0.1;

/// A count of overloaded frames, which leaks.
#[derive(Default)]
pub struct Overload(f32);

impl Overload {
    /// Takes in a frame, and says whether the count has reached `frames`. It then starts again.
    pub fn reaches(&mut self, frames: f32, is_overloaded: bool) -> bool {
        self.0 = if is_overloaded {
            self.0 + 1.0
        } else {
            (self.0 - RECOVERY).max(0.0)
        };
        let has_reached = self.0 >= frames;
        if has_reached {
            self.0 = 0.0;
        }
        has_reached
    }
}
