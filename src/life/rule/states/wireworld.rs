//! Brian Silverman's WireWorld: electrons that run along wires.

use super::StateStyle;
use super::cells::{Cells3x3, OWN};

pub const NAME: &str = "WireWorld";
pub const STATES: u16 = 4;

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

pub fn next(cells: Cells3x3) -> u8 {
    let heads = cells.iter().filter(|&&state| state == HEAD).count();
    match cells[OWN] {
        HEAD => TAIL,
        TAIL => WIRE,
        WIRE if (1..=2).contains(&heads) => HEAD,
        unchanged => unchanged,
    }
}

pub fn style() -> StateStyle {
    StateStyle::from_list(
        "Empty",
        [(0xE8F7FF, "Electron head"), (0x2F9BFF, "Electron tail"), (0xA85A1C, "Wire")],
    )
}
