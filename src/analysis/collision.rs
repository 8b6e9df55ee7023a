//! Whether objects that are apart now may ever collide. In doubt, the answer is that they may.

use super::cells::{gcd, lcm};
use super::{Object, Period};
use crate::life::Rect;

/// The most positions that are checked along the paths of spaceships round a torus.
const MAX_POSITIONS: u128 = 200_000_000;

/// Clusters that move alike, with the rectangle around them all.
struct VelocityGroup<'a> {
    velocity: Period,
    rect: Rect,
    members: Vec<&'a Object>,
}

/// The cells that an object can affect. Cells interact through any cell that sees both.
/// A moving envelope lags by up to a period's displacement.
fn influence_rect(object: &Object) -> Rect {
    let [across, down] = object.species.period.displacement;
    object.envelope().expanded(object.species.reach() + across.abs().max(down.abs()))
}

fn group_by_velocity(clusters: &[Object]) -> Vec<VelocityGroup<'_>> {
    let mut groups: Vec<VelocityGroup> = Vec::new();
    for cluster in clusters {
        let velocity = cluster.species.period;
        let rect = influence_rect(cluster);
        match groups.iter_mut().find(|group| group.velocity.has_same_velocity(velocity)) {
            Some(group) => {
                group.rect = group.rect.union(rect);
                group.members.push(cluster);
            }
            None => groups.push(VelocityGroup { velocity, rect, members: vec![cluster] }),
        }
    }
    groups
}

/// Along each axis, the least and the most that `a` can move against `b` and overlap it.
fn overlap_offsets(a: Rect, b: Rect) -> [[i128; 2]; 2] {
    let gap = |from: i64, to: i64| i128::from(to) - i128::from(from);
    [[gap(a.right, b.left), gap(a.left, b.right)], [gap(a.bottom, b.top), gap(a.top, b.bottom)]]
}

/// How far `a` moves against `b` in some time that is a whole number of periods of both.
fn relative_displacement(a: Period, b: Period) -> [i128; 2] {
    [0, 1].map(|axis| {
        i128::from(a.displacement[axis]) * b.generations as i128
            - i128::from(b.displacement[axis]) * a.generations as i128
    })
}

fn will_overlap(a: Rect, b: Rect, drift: [i128; 2]) -> bool {
    let mut from = 0.0;
    let mut until = f64::INFINITY;
    for ([least, most], speed) in overlap_offsets(a, b).into_iter().zip(drift) {
        if speed != 0 {
            let [one, other] = [least, most].map(|way| way as f64 / speed as f64);
            from = one.min(other).max(from);
            until = one.max(other).min(until);
        } else if least > 0 || most < 0 {
            return false;
        }
    }
    from <= until
}

/// The generations for which clusters must have been followed to have shown every phase of each, and of every
/// two neighbours together.
pub fn window_needed(clusters: &[Object], followed: u128) -> u128 {
    let period = |cluster: &Object| cluster.species.period.generations;
    let mut periods = Vec::from_iter(clusters.iter().map(period));
    periods.sort_unstable();
    periods.dedup();
    let mut needed = periods.last().copied().unwrap_or(0);
    for (index, &long) in periods.iter().enumerate() {
        for &short in periods[..index].iter().filter(|&&short| lcm(short, long) > followed) {
            let with = |wanted: u128| clusters.iter().filter(move |cluster| period(cluster) == wanted);
            if with(long)
                .any(|a| with(short).any(|b| influence_rect(a).intersection(influence_rect(b)).is_some()))
            {
                needed = needed.max(lcm(short, long));
            }
        }
    }
    needed
}

/// Whether any two clusters may meet on the plane.
pub fn may_collide(clusters: &[Object]) -> bool {
    let groups = group_by_velocity(clusters);
    groups.iter().enumerate().any(|(index, ours)| {
        groups[..index].iter().any(|theirs| {
            let drift = relative_displacement(ours.velocity, theirs.velocity);
            let (few, many, drift) = if ours.members.len() < theirs.members.len() {
                (ours, theirs, drift)
            } else {
                (theirs, ours, drift.map(|by| -by))
            };
            let mut candidates = few
                .members
                .iter()
                .map(|member| influence_rect(member))
                .filter(|&rect| will_overlap(rect, many.rect, drift));
            candidates
                .any(|rect| many.members.iter().any(|other| will_overlap(rect, influence_rect(other), drift)))
        })
    })
}

/// Whether any two clusters may meet on a torus of these sides, whose seams they are clear of now.
pub fn may_collide_on_torus(clusters: &[Object], sides: [u32; 2]) -> bool {
    let groups = group_by_velocity(clusters);
    let sides = sides.map(i128::from);
    let mut positions_checked = 0;
    let Some(all) = groups.iter().map(|group| group.rect).reduce(Rect::union) else { return false };
    if all.width() > sides[0] as u128 || all.height() > sides[1] as u128 {
        return true;
    }
    for (index, ours) in groups.iter().enumerate() {
        for theirs in &groups[..index] {
            // The shortest step along the drift. Between two steps, a rectangle is within one step of the last.
            let drift = relative_displacement(ours.velocity, theirs.velocity);
            let step = drift.map(|by| by / gcd(drift[0].unsigned_abs(), drift[1].unsigned_abs()) as i128);
            let count = steps_around_torus(step, sides);
            let pairs = ours.members.iter().flat_map(|a| theirs.members.iter().map(move |b| (a, b)));
            let slack = step[0].abs().max(step[1].abs()) as i64 - 1;
            for (a, b) in pairs {
                positions_checked += count;
                let offsets = overlap_offsets(influence_rect(a).expanded(slack), influence_rect(b));
                let overlaps = |steps: i128, axis: usize| {
                    let [least, most] = offsets[axis];
                    (steps * step[axis] - least).rem_euclid(sides[axis]) <= most - least
                };
                if positions_checked > MAX_POSITIONS
                    || (0..count as i128).any(|steps| overlaps(steps, 0) && overlaps(steps, 1))
                {
                    return true;
                }
            }
        }
    }
    false
}

/// Whether any two clusters may meet on a torus with one endless axis, whose side is 0. Groups of different
/// velocity must keep apart along that axis.
pub fn may_collide_on_tube(clusters: &[Object], sides: [u32; 2]) -> bool {
    let groups = group_by_velocity(clusters);
    let wrapped_axis = usize::from(sides[0] == 0);
    let along = |rect: Rect| {
        if wrapped_axis == 0 {
            Rect { left: 0, right: 0, ..rect }
        } else {
            Rect { top: 0, bottom: 0, ..rect }
        }
    };
    groups.iter().enumerate().any(|(index, ours)| {
        [ours.rect.width(), ours.rect.height()][wrapped_axis] > sides[wrapped_axis].into()
            || groups[..index].iter().any(|theirs| {
                let mut drift = relative_displacement(ours.velocity, theirs.velocity);
                drift[wrapped_axis] = 0;
                will_overlap(along(ours.rect), along(theirs.rect), drift)
            })
    })
}

/// How many such steps lead back to the same position on a torus.
pub fn steps_around_torus(step: [i128; 2], sides: [i128; 2]) -> u128 {
    let [across, down] =
        [0, 1].map(|axis| sides[axis] as u128 / gcd(sides[axis] as u128, step[axis].unsigned_abs()));
    lcm(across, down)
}
