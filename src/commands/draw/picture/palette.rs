//! Colours. Those that mean different things differ in lightness, and so also in grey print.

use std::fmt;

use super::scene::{Anchor, Lettering, Pen};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(pub [u8; 3]);

pub(super) const PAPER: Colour = Colour([255, 255, 255]);
pub(super) const INK: Colour = Colour([31, 41, 51]);
pub(super) const MUTED: Colour = Colour([92, 103, 115]);
pub(super) const FAINT: Colour = Colour([154, 165, 177]);
pub(super) const RULE: Colour = Colour([222, 226, 230]);
pub(super) const LOSING: Colour = Colour([16, 52, 96]);
pub(super) const WINNING: Colour = Colour([243, 245, 247]);
pub(super) const DRAWN: Colour = Colour([247, 196, 110]);
pub(super) const WINNING_MOVE: Colour = Colour([200, 82, 0]);
pub(super) const DOT: Colour = Colour([66, 146, 198]);

impl Colour {
    /// From pale at 0 to a blue at 1 that is still lighter than [`LOSING`].
    pub fn ramp(share: f32) -> Self {
        const STOPS: [[f32; 3]; 4] =
            [[252., 250., 212.], [190., 229., 180.], [98., 191., 192.], [52., 134., 192.]];
        let along = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
        let stop = (along as usize).min(STOPS.len() - 2);
        let (from, to, rest) = (STOPS[stop], STOPS[stop + 1], along - stop as f32);
        Self([0, 1, 2].map(|part| (from[part] + (to[part] - from[part]) * rest) as u8))
    }

    /// From 0 for black to 1 for white.
    pub fn lightness(self) -> f32 {
        let [red, green, blue] = self.0.map(f32::from);
        (0.299 * red + 0.587 * green + 0.114 * blue) / 255.0
    }

    /// The colour of text on this one.
    pub fn contrast(self) -> Self {
        if self.lightness() < 0.5 { PAPER } else { INK }
    }

    pub const fn pen(self, width: f32) -> Pen {
        Pen { colour: self, width }
    }

    pub const fn lettering(self, size: f32, anchor: Anchor) -> Lettering {
        Lettering { size, colour: self, anchor }
    }
}

/// Six hexadecimal digits.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| write!(f, "{part:02X}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grey_print_keeps_the_order_of_values_and_the_losing_positions_apart() {
        let ramp: Vec<_> = (0..=10).map(|i| Colour::ramp(i as f32 / 10.0).lightness()).collect();
        assert!(ramp.is_sorted_by(|lighter, darker| lighter - darker > 0.02), "{ramp:?}");
        assert!(ramp[10] - LOSING.lightness() > 0.2);
        assert!(WINNING.lightness() - DRAWN.lightness() > 0.1);
    }
}
