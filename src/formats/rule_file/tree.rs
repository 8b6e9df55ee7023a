//! Reads a `@TREE`.

use super::{Fault, NumberedLine, parse_state_count, without_comments};
use crate::life::{DecisionTree, Neighbourhood, Transition};

#[derive(Default)]
struct Reader {
    states: Option<u16>,
    neighbourhood: Option<Neighbourhood>,
    node_count: Option<usize>,
    /// Each node's level.
    levels: Vec<u32>,
    entries: Vec<u32>,
}

/// `tag_line` is the number of the line before `lines`.
pub fn parse(tag_line: u64, lines: &[NumberedLine]) -> Result<Transition, Fault> {
    let mut reader = Reader::default();
    let mut last = tag_line;
    for (number, line) in without_comments(lines) {
        last = number;
        reader.read_line(line).map_err(|fault| (number, fault))?;
    }
    reader.finish().map_err(|fault| (last, fault))
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<(), String> {
        match line.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            None => self.read_node(line)?,
            Some(_) if !self.levels.is_empty() => {
                return Err("the settings must come before the nodes".into());
            }
            Some(("num_states", value)) => self.states = Some(parse_state_count(value)?),
            Some(("num_neighbors", "4")) => self.neighbourhood = Some(Neighbourhood::VonNeumann),
            Some(("num_neighbors", "8")) => self.neighbourhood = Some(Neighbourhood::Moore),
            Some(("num_neighbors", _)) => return Err("num_neighbors must be 4 or 8".into()),
            Some(("num_nodes", value)) => {
                self.node_count = Some(value.parse().map_err(|_| "num_nodes must be a number")?)
            }
            Some((key, _)) => return Err(format!("a tree has no setting \"{key}\"")),
        }
        Ok(())
    }

    fn settings(&self) -> Result<(u16, Neighbourhood), String> {
        Ok(self
            .states
            .zip(self.neighbourhood)
            .ok_or("num_states and num_neighbors must come before the nodes")?)
    }

    fn read_node(&mut self, line: &str) -> Result<(), String> {
        let (states, neighbourhood) = self.settings()?;
        let numbers =
            line.split_whitespace().map(str::parse::<u32>).collect::<Result<Vec<_>, _>>().unwrap_or_default();
        let Some((&level, entries)) =
            numbers.split_first().filter(|(_, entries)| entries.len() == usize::from(states))
        else {
            return Err(format!("expected a node: its level, and a number for each of the {states} states"));
        };
        if !(1..=neighbourhood.neighbour_count() + 1).contains(&level) {
            return Err(format!("a node's level must be from 1 to {}", neighbourhood.neighbour_count() + 1));
        }
        for &entry in entries {
            if level == 1 && entry >= states.into() {
                return Err(format!("there is no state {entry}"));
            } else if level > 1 && self.levels.get(entry as usize) != Some(&(level - 1)) {
                return Err(format!("node {entry} is not an earlier node of level {}", level - 1));
            }
        }
        self.levels.push(level);
        self.entries.extend(entries);
        Ok(())
    }

    fn finish(self) -> Result<Transition, String> {
        let (states, neighbourhood) = self.settings()?;
        if let Some(claimed) = self.node_count.filter(|&claimed| claimed != self.levels.len()) {
            return Err(format!("the tree has {} nodes, and num_nodes says {claimed}", self.levels.len()));
        } else if self.levels.last() != Some(&(neighbourhood.neighbour_count() + 1)) {
            return Err("the tree looks cut short: its last node is not of the highest level".into());
        }
        let tree = Transition::Tree(DecisionTree::new(states, neighbourhood, self.entries));
        if tree.next([0; 9]) == 0 { Ok(tree) } else { Err(super::FILLS_EMPTY_SPACE.into()) }
    }
}
