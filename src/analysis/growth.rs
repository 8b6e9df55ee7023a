//! Patterns that grow for ever: Catagolue's codes for them, and what a gun, a puffer or a rake puts out.

use std::sync::Arc;

use md5::{Digest, Md5};

use super::ash::shortest_repeating_divisor;
use super::cells::{Cell, UnionFind, for_each_nearby_pair, isolated_universe, list_cells, translated};
use super::names::name_of;
use super::survey::{SurveyDurations, survey};
use super::{Object, Period, Species, census};
use crate::job::Progress;
use crate::life::{Cells, Engine, EngineError, Limits, Universe};

/// Catagolue's limit on the period of a population's gain.
pub const MAX_GROWTH_PERIOD: usize = 4800;
/// An analysis looks for growth after so many generations, up to such a period. Most guns need only the first look.
const LOOKS: [(u128, usize); 3] = [(1024, 256), (8192, 512), (8192, MAX_GROWTH_PERIOD)];
/// A look is left out if its blocks times its generations come to more than this.
const MAX_LOOK_COST: u128 = 6_000_000;
/// The cells may take so many times as long to repeat as the population's gain, as when they come back mirrored.
const MAX_PERIOD_MULTIPLE: u128 = 8;
const SURVEY: SurveyDurations = SurveyDurations { lead: 12, window: 12, isolated: 64 };
/// Cells that are the same after so many generations belong to a trail.
const TRAIL_AGE: u128 = 120;
/// Other growth is sampled so often, at this interval.
const SLOPE_SAMPLES: u32 = 8000;
const SLOPE_INTERVAL: u32 = 128;
/// Chaos has grown past the limit by then, and what has not is regular. Runs as short as the interval never find that
/// out by themselves.
const SAMPLES_BEFORE_HASHLIFE: usize = 128;

/// A population that gains the same in every period.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinearGrowth {
    /// Catagolue's, such as `yl144_1_16_afb5f3db909e60548f086e22ee3353ac`.
    pub code: String,
    pub period: usize,
}

/// What keeps putting out objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmitterKind {
    /// It stays in place.
    Gun,
    /// It moves, and leaves something that does not.
    Puffer,
    /// It moves, and puts out only spaceships.
    Rake,
}

impl EmitterKind {
    /// The word in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
        }
    }
}

/// A gun, a puffer or a rake.
#[derive(Debug)]
pub struct Emitter {
    /// Which of those.
    pub kind: EmitterKind,
    /// When and where it comes back.
    pub period: Period,
    /// The objects of one period, each kind with its count, the commonest first.
    pub output: Vec<(Arc<Species>, usize)>,
}

/// What is known of a pattern whose population grows in a line.
#[derive(Debug)]
pub struct Growth {
    /// Catagolue's code.
    pub code: String,
    /// The name of the pattern that has that code.
    pub name: Option<&'static str>,
    /// `None` if no one part repeats and puts out separate objects.
    pub emitter: Option<Emitter>,
}

/// The growth of a universe on the plane, if it is linear with a period under `max_period` from now on.
pub fn linear_growth(
    universe: &Universe,
    max_period: usize,
    progress: &Progress,
) -> Result<Option<LinearGrowth>, EngineError> {
    let mut universe = universe.duplicate(progress)?;
    // Under a rule that strobes, only even generations count.
    let stride = 1 + usize::from(universe.rule().is_strobing());
    let mut populations = vec![0; 3 * max_period];
    for population in populations.iter_mut().step_by(stride) {
        *population = universe.population() as i64;
        progress.check()?;
        universe.advance(stride as u128, None)?;
    }
    let gain = |at: usize, lag: usize| populations[at + lag] - populations[at];
    let gain_repeats =
        |lag: usize, after: usize| (0..max_period).all(|at| gain(at, lag) == gain(at + after, lag));
    let Some(period) = (1..max_period).find(|&lag| gain_repeats(lag, lag)) else { return Ok(None) };
    let gain_period = (1..period).find(|&after| gain_repeats(period, after)).unwrap_or(period);
    // The sums wrap at 32 bits in Catagolue's codes.
    let [sum, squares, cubes] = [1, 2, 3].map(|power| {
        (0..period).fold(0i32, |sum, at| sum.wrapping_add((gain(at, gain_period) as i32).wrapping_pow(power)))
    });
    let code = format!("yl{period}_{gain_period}_{sum}_{:x}", Md5::digest(format!("{squares}#{cubes}")));
    Ok((sum != 0).then_some(LinearGrowth { code, period }))
}

/// Catagolue's code for other growth, by the slope of the summed population on logarithmic scales. `None` if it does
/// not grow. It is followed until it has `max_population` cells.
pub fn chaotic_growth_code(
    universe: Universe,
    max_population: u128,
    progress: &Progress,
) -> Result<Option<&'static str>, EngineError> {
    let on_engine = |universe: &Universe, engine: Option<Engine>| {
        let limits = Limits { engine, ..universe.limits() };
        Universe::new(&universe.as_pattern(Default::default()), limits, progress)
            .map(|(universe, _)| universe)
    };
    let mut universe = on_engine(&universe, None)?;
    let mut sum = 1.0;
    let mut logarithms = Vec::new();
    while logarithms.len() < 2
        || logarithms.len() < SLOPE_SAMPLES as usize && universe.population() <= max_population
    {
        if logarithms.len() == SAMPLES_BEFORE_HASHLIFE {
            universe = on_engine(&universe, Some(Engine::HashLife))?;
        }
        universe.run(SLOPE_INTERVAL.into(), progress)?;
        sum += universe.population() as f64;
        logarithms.push(f64::ln(sum));
    }
    if slope(&logarithms, |sample| sample + 1.0) < 1.15 {
        return Ok(None);
    }
    Ok(Some(
        match slope(&logarithms, |sample| sample * f64::from(SLOPE_INTERVAL) + MAX_GROWTH_PERIOD as f64) {
            ..1.65 => "zz_REPLICATOR",
            ..2.1 => "zz_LINEAR",
            ..2.9 => "zz_EXPLOSIVE",
            _ => "zz_QUADRATIC",
        },
    ))
}

/// The slope of the best line through some values, against the logarithm of each one's time.
fn slope(values: &[f64], time_of: impl Fn(f64) -> f64) -> f64 {
    let times = Vec::from_iter((0..values.len()).map(|sample| time_of(sample as f64).ln()));
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    let covariance: f64 = times.iter().zip(values).map(|(time, value)| (time - mean) * value).sum();
    covariance / times.iter().map(|time| (time - mean).powi(2)).sum::<f64>()
}

/// Describes a growing universe, if it soon grows in a line.
pub fn describe_growth(start: &Universe, progress: &Progress) -> Result<Option<Growth>, EngineError> {
    let mut universe = start.duplicate(progress)?;
    for (generations, max_period) in LOOKS {
        let is_affordable =
            |universe: &Universe| universe.block_count() * 3 * max_period as u128 <= MAX_LOOK_COST;
        if !is_affordable(&universe) {
            break;
        }
        universe
            .run((start.generation().saturating_add(generations) & !1) - universe.generation(), progress)?;
        if !is_affordable(&universe) {
            break;
        }
        if let Some(LinearGrowth { code, period }) = linear_growth(&universe, max_period, progress)? {
            let name = name_of(&code, universe.rule());
            let mut emitter = find_emitter(&universe, period as u128, false, progress)?;
            if emitter.is_none() {
                emitter = find_emitter(&universe, period as u128, true, progress)?;
            }
            return Ok(Some(Growth { code, name, emitter }));
        }
    }
    Ok(None)
}

/// A growing pattern at one time.
struct Stage {
    /// What repeats by itself.
    objects: Vec<Object>,
    /// All other cells, in reading order.
    emitter: Vec<Cell>,
}

impl Stage {
    /// A trail so close that it is one cluster with its puffer is cut off where it has stopped changing, if `cuts_trail`.
    fn after(
        start: &Universe,
        generations: u128,
        cuts_trail: bool,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let mut universe = start.duplicate(progress)?;
        universe.run(generations, progress)?;
        let found = survey(universe.duplicate(progress)?, SURVEY, true, progress)?;
        let mut objects = found.objects;
        let mut emitter = found.aperiodic.concat();
        emitter.sort_unstable();
        if cuts_trail {
            universe.run(SURVEY.lead + TRAIL_AGE, progress)?;
            let trail = take_lasting_islands(&mut emitter, &list_cells(&universe));
            let alone = isolated_universe(&trail, universe.rule(), universe.generation(), universe.limits())?;
            objects.extend(survey(alone, SURVEY, true, progress)?.objects);
        }
        Ok(Self { objects, emitter })
    }

    /// How far the emitter has moved since an earlier stage, if it is back.
    fn displacement_from(&self, earlier: &Self) -> Option<[i64; 2]> {
        let (&(y, x, _), &(first_y, first_x, _)) = self.emitter.first().zip(earlier.emitter.first())?;
        let displacement = [x - first_x, y - first_y];
        translated(&earlier.emitter, displacement).eq(self.emitter.iter().copied()).then_some(displacement)
    }
}

/// Takes out each group of touching cells that are all among the later ones.
fn take_lasting_islands(cells: &mut Vec<Cell>, later: &[Cell]) -> Vec<Cell> {
    let mut islands = UnionFind::new(cells.len());
    for_each_nearby_pair(cells, cells, 1, |a, b| _ = islands.union(a, b));
    let (lasting, changing): (Vec<_>, Vec<_>) = islands
        .partition(cells)
        .into_iter()
        .partition(|island| island.iter().all(|cell| later.binary_search(cell).is_ok()));
    *cells = changing.concat();
    cells.sort_unstable();
    let mut lasting = lasting.concat();
    lasting.sort_unstable();
    lasting
}

/// All that does not repeat by itself is the emitter. Once that is back, the other objects have gained its output.
fn find_emitter(
    universe: &Universe,
    gain_period: u128,
    cuts_trail: bool,
    progress: &Progress,
) -> Result<Option<Emitter>, EngineError> {
    let stage_after = |generations: u128| Stage::after(universe, generations, cuts_trail, progress);
    let before = stage_after(0)?;
    let is_back = |generations: u128| Ok(stage_after(generations)?.displacement_from(&before).is_some());
    for multiple in (1..=MAX_PERIOD_MULTIPLE).map(|multiple| multiple * gain_period) {
        if !is_back(multiple)? {
            continue;
        }
        // Oscillators in the output can make the gain slower to repeat than the emitter.
        let generations = shortest_repeating_divisor(multiple, is_back)?;
        let after = stage_after(generations)?;
        let period =
            Period { generations, displacement: after.displacement_from(&before).unwrap_or_default() };
        let output = gained_objects(&before, &after);
        let kind = match period.is_moving() {
            false => EmitterKind::Gun,
            true if output.iter().all(|(species, _)| species.period.is_moving()) => EmitterKind::Rake,
            true => EmitterKind::Puffer,
        };
        return Ok((!output.is_empty()).then_some(Emitter { kind, period, output }));
    }
    Ok(None)
}

fn gained_objects(before: &Stage, after: &Stage) -> Vec<(Arc<Species>, usize)> {
    let both = [&after.objects[..], &before.objects[..]].concat();
    let gains = census(&both).into_iter().filter_map(|entry| {
        let now = entry.members.iter().filter(|&&index| index < after.objects.len()).count();
        let gain = (2 * now).checked_sub(entry.members.len()).filter(|&gain| gain > 0)?;
        Some((entry.species, gain))
    });
    let mut gains = Vec::from_iter(gains);
    gains.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    gains
}

impl Growth {
    /// "Gosper glider gun: a gun of period 30. Its output is 1 × Glider a period."
    pub fn describe(&self) -> Option<String> {
        let Emitter { kind, period, output } = self.emitter.as_ref()?;
        let start = self.name.map_or("A".to_owned(), |name| format!("{name}: a"));
        let speed = period.speed().map_or(String::new(), |speed| format!(", at {speed}"));
        let total: usize = output.iter().map(|(_, count)| count).sum();
        let objects = match &output[..] {
            [(species, count)] => format!("{count} × {}", species.name().unwrap_or("an unnamed object")),
            _ => format!("{total} objects of {} kinds", output.len()),
        };
        Some(format!(
            "{start} {} of period {}{speed}. Its output is {objects} a period.",
            kind.name(),
            period.generations
        ))
    }
}
