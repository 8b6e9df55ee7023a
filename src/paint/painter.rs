//! Keeps the ages and trails of the cells in view. No engine knows of them.

use super::state_colours::draw_boldest_states;
use super::theme::{NEWBORN, dying_shade};
use super::{Lattice, Palette, Theme};
use crate::life::{Rule, Universe, Viewport};

/// The shade of a cell whose birth was not seen.
const OLDEST: u8 = u8::MAX;
/// The shade of a cell that has just died.
const JUST_DIED: u8 = NEWBORN - 1;
/// When generations go by unseen, a frame counts as this many at most, so that trails stay visible at speed.
const MAX_GENERATIONS_PER_FRAME: u128 = 3;

/// A picture of a viewport: one shade a texel, row by row, and the colour of each shade.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "described above")]
pub struct Frame<'a> {
    pub viewport: Viewport,
    pub shades: &'a [u8],
    pub palette: Palette,
}

impl Frame<'_> {
    /// Shows cells that have died as dead. A rule's dying states are no trails, and stay.
    pub fn hide_trails(&mut self, rule: &Rule) {
        if self.viewport.level == 0 && rule.states() == 2 && rule.as_states().is_none() {
            let dead = self.palette[0];
            self.palette[..usize::from(NEWBORN)].fill(dead);
        }
    }

    /// Shows only whether cells are alive, under a rule with marks.
    pub fn hide_marks(&mut self, rule: &Rule) {
        if let Some(markers) = rule.markers().filter(|_| Theme::shows_states(rule, self.viewport.level)) {
            self.palette =
                std::array::from_fn(|state| self.palette[usize::from(markers.is_alive(state as u8))]);
        }
    }
}

/// Paints frame after frame of one universe.
#[derive(Debug, Default)]
pub struct Painter {
    viewport: Viewport,
    generation: u128,
    /// The last frame.
    shades: Vec<u8>,
    /// The buffer for the next one.
    next_shades: Vec<u8>,
}

impl Painter {
    /// Ages and trails depend on at most this many earlier frames.
    pub const TRAIL_FRAMES: u32 = 30;

    /// Drops all ages and trails: the next frame shows another scene.
    pub fn reset(&mut self) {
        self.viewport = Viewport::default();
    }

    /// Paints the present generation, in a view in the sheared coordinates of its rule's [`Lattice`].
    pub fn paint(&mut self, universe: &Universe, viewport: Viewport, theme: &Theme) -> Frame<'_> {
        let rule = universe.rule();
        let lattice = Lattice::for_rule(rule);
        let palette = theme.palette(rule, viewport.level);
        let shows_states = Theme::shows_states(rule, viewport.level);
        if shows_states && viewport.level > 0 {
            self.next_shades =
                lattice.draw_with(&viewport, |view| draw_boldest_states(universe, view, &palette));
        } else {
            lattice.draw(universe, &viewport, &mut self.next_shades);
        }
        if viewport.level == 0 && !shows_states {
            let elapsed = universe.generation().checked_sub(self.generation);
            let states = if rule.states() > 2 { self.next_shades.clone() } else { Vec::new() };
            self.states_to_shades(&viewport, elapsed.filter(|_| self.viewport.level == 0));
            shade_dying_states(&mut self.next_shades, &states, rule.states());
        }
        std::mem::swap(&mut self.shades, &mut self.next_shades);
        // States are no ages that a later frame could go on from.
        self.viewport = if shows_states { Viewport::default() } else { viewport };
        self.generation = universe.generation();
        Frame { viewport, shades: &self.shades, palette }
    }

    /// Turns the states in `next_shades` into shades, by the last frame where that showed the same cells.
    fn states_to_shades(&mut self, view: &Viewport, elapsed: Option<u128>) {
        let shared = view.cells().zip(self.viewport.cells()).and_then(|(new, old)| new.intersection(old));
        let known = shared.zip(elapsed);
        for (row, y) in self.next_shades.chunks_mut(view.width.max(1)).zip(view.top..=i64::MAX) {
            let mut seen = 0..0;
            if let Some((shared, elapsed)) =
                known.filter(|(shared, _)| (shared.top..=shared.bottom).contains(&y))
            {
                let old = &self.viewport;
                let before =
                    &self.shades[(y - old.top) as usize * old.width + (shared.left - old.left) as usize..];
                seen = (shared.left - view.left) as usize..(shared.right - view.left) as usize + 1;
                advance_shades(&mut row[seen.clone()], before, elapsed.min(MAX_GENERATIONS_PER_FRAME) as u8);
            }
            for unseen in [0..seen.start, seen.end..view.width] {
                for cell in &mut row[unseen] {
                    *cell = if *cell == 0 { 0 } else { OLDEST };
                }
            }
        }
    }
}

/// Under a rule with dying states, shows those in place of trails.
fn shade_dying_states(shades: &mut [u8], states: &[u8], count: u16) {
    let shade_of: [u8; 256] = std::array::from_fn(|state| dying_shade(state as u8, count));
    for (shade, &state) in shades.iter_mut().zip(states).filter(|(_, state)| **state != 1) {
        *shade = shade_of[usize::from(state)];
    }
}

/// Turns states into shades, given the shades `generations` earlier. Both ages and trails change quickly at first,
/// then slowly. Plain arithmetic, so that it is vectorised.
fn advance_shades(cells: &mut [u8], before: &[u8], generations: u8) {
    // With no time gone by, a change is an edit: what was erased leaves no trail.
    let died = if generations == 0 { 0 } else { JUST_DIED };
    for (cell, &shade) in cells.iter_mut().zip(before) {
        let aged = shade.saturating_add(((!shade >> 2 & 31) + 1).wrapping_mul(generations));
        let faded = shade.saturating_sub(((shade >> 3) + 1).wrapping_mul(generations));
        *cell = match (*cell != 0, shade >= NEWBORN) {
            (true, true) => aged,
            (true, false) => NEWBORN,
            (false, true) => died,
            (false, false) => faded,
        };
    }
}

/// The shades that cells pass through, one generation at a time.
pub(super) fn reachable_shades() -> Vec<u8> {
    let mut reachable = Vec::new();
    let mut shades = [JUST_DIED, NEWBORN];
    while shades != [0, OLDEST] {
        reachable.extend(shades);
        let before = std::mem::replace(&mut shades, [0, 1]);
        advance_shades(&mut shades, &before, 1);
    }
    reachable.extend(shades);
    reachable.sort_unstable();
    reachable.dedup();
    reachable
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::reference::cell_set;
    use crate::life::{Limits, Pattern};
    use crate::paint::THEMES;

    fn blinker(grid: &str) -> Universe {
        let pattern = Pattern {
            topology: grid.parse().ok(),
            ..Pattern::from_cells(cell_set(&[(-1, 0), (0, 0), (1, 0)]))
        };
        Universe::new(&pattern, Limits::default(), &Default::default()).unwrap().0
    }

    fn row(painter: &mut Painter, universe: &Universe, left: i64) -> Vec<u8> {
        painter
            .paint(universe, Viewport { left, top: 0, width: 3, height: 1, level: 0 }, &THEMES[0])
            .shades
            .to_vec()
    }

    #[test]
    fn cells_are_born_age_and_leave_trails_that_follow_a_pan() {
        let mut universe = blinker("T9");
        let mut painter = Painter::default();
        assert_eq!(row(&mut painter, &universe, -1), [OLDEST; 3]);
        universe.advance(1, None).unwrap();
        assert_eq!(row(&mut painter, &universe, -1), [JUST_DIED, OLDEST, JUST_DIED]);
        assert_eq!(row(&mut painter, &universe, 0), [OLDEST, JUST_DIED, 0]);
        universe.advance(1, None).unwrap();
        assert_eq!(row(&mut painter, &universe, 0), [OLDEST, NEWBORN, 0]);
        universe.set_cell(1, 0, 0).unwrap();
        assert_eq!(row(&mut painter, &universe, 0), [OLDEST, 0, 0]);
    }

    #[test]
    fn without_trails_only_live_cells_differ_from_the_background() {
        let mut universe = blinker("T9");
        let mut painter = Painter::default();
        row(&mut painter, &universe, -1);
        universe.advance(1, None).unwrap();
        let view = Viewport { left: -1, top: 0, width: 3, height: 1, level: 0 };
        let mut frame = painter.paint(&universe, view, &THEMES[0]);
        let visible = |frame: &Frame| {
            Vec::from_iter(
                frame.shades.iter().map(|&shade| frame.palette[usize::from(shade)].0 != THEMES[0].dead),
            )
        };
        assert_eq!(visible(&frame), [true; 3]);
        frame.hide_trails(universe.rule());
        assert_eq!(visible(&frame), [false, true, false]);
    }

    #[test]
    fn every_dying_state_has_a_colour_of_its_own_in_every_theme() {
        let rule = "/2/8".parse::<crate::life::RuleSpec>().unwrap().rule;
        let cells = crate::life::reference::cell_set_from_states(&Vec::from_iter(
            (1..8).map(|state| (state.into(), 0, state)),
        ));
        let universe = Universe::new(
            &Pattern { rule, ..Pattern::from_cells(cells) },
            Limits::default(),
            &Default::default(),
        )
        .unwrap()
        .0;
        for theme in &THEMES {
            let mut painter = Painter::default();
            let frame =
                painter.paint(&universe, Viewport { left: 0, top: 0, width: 8, height: 1, level: 0 }, theme);
            let colours = frame.shades.iter().map(|&shade| frame.palette[usize::from(shade)].0);
            assert_eq!(std::collections::BTreeSet::from_iter(colours).len(), 8, "{}", theme.name);
        }
    }

    #[test]
    fn trails_fade_to_nothing_and_ages_reach_the_end() {
        for generations in 1..=MAX_GENERATIONS_PER_FRAME as u8 {
            let mut shades = [JUST_DIED, NEWBORN];
            for _ in 0..40 {
                let before = std::mem::replace(&mut shades, [0, 1]);
                advance_shades(&mut shades, &before, generations);
            }
            assert_eq!(shades, [0, OLDEST]);
        }
    }

    #[test]
    fn three_cells_show_from_any_distance() {
        let universe = blinker("T2000");
        for level in 1..30 {
            let mut painter = Painter::default();
            let frame = painter.paint(
                &universe,
                Viewport::covering(universe.topology().unwrap().rect(), level),
                &THEMES[0],
            );
            assert!(frame.shades.iter().any(|&shade| frame.palette[usize::from(shade)].0 != THEMES[0].dead));
        }
    }
}
