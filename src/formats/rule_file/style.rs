//! Reads `@COLORS` and `@NAMES`.

use std::array::from_fn;

use super::{NumberedLine, icons};
use crate::life::StateStyle;

/// The background that Golly shows anyway, and that many files repeat without meaning it.
const GOLLY_BACKGROUND: [u8; 3] = [48; 3];

pub fn parse(
    states: u16,
    colours: &[NumberedLine],
    names: &[NumberedLine],
    icons: &[NumberedLine],
) -> StateStyle {
    StateStyle {
        colours: parse_colours(states.into(), colours),
        names: parse_names(states.into(), names),
        icons: icons::parse(states, icons),
    }
}

fn parse_colours(states: usize, lines: &[NumberedLine]) -> Vec<Option<[u8; 3]>> {
    let mut colours = vec![None; states];
    for (_, line) in lines {
        let words =
            line.split('#').next().unwrap_or(line).split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers = Vec::from_iter(words.map_while(|word| word.parse::<u8>().ok()));
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b, ..] => {
                for (step, colour) in colours[1..].iter_mut().enumerate() {
                    *colour = Some(gradient([r, g, b], [last_r, last_g, last_b], step, states - 2));
                }
            }
            [state, r, g, b, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = Some([r, g, b])
            }
            _ => {}
        }
    }
    colours[0] = colours[0].filter(|&background| background != GOLLY_BACKGROUND);
    if colours.iter().any(Option::is_some) { colours } else { Vec::new() }
}

fn gradient(first: [u8; 3], last: [u8; 3], step: usize, steps: usize) -> [u8; 3] {
    let steps = steps.max(1);
    from_fn(|channel| {
        ((usize::from(first[channel]) * (steps - step) + usize::from(last[channel]) * step + steps / 2)
            / steps) as u8
    })
}

fn parse_names(states: usize, lines: &[NumberedLine]) -> Vec<Option<String>> {
    let mut names = Vec::new();
    for (_, line) in lines {
        if let Some((state, name)) = line.split_once([' ', '\t'])
            && let Ok(state) = state.parse::<usize>()
            && state < states
        {
            names.resize(states, None);
            names[state] = Some(name.split('#').next().unwrap_or(name).trim().to_owned())
                .filter(|name| !name.is_empty());
        }
    }
    names
}
