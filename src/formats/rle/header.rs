//! The lines before the cells: comments, `#CXRLE`, and `x = 3, y = 3, rule = B3/S23`.

use super::NamedRule;
use super::runs::looks_like_cells;
use crate::formats::comments::CommentReader;
use crate::formats::rule_file::is_name;
use crate::formats::{FilePattern, LineError};
use crate::life::{Pattern, Rect, Rule, RuleSpec, StoredCells, Topology};

/// What the lines before the cells say. Other formats keep their rule and comments here too,
/// since such lines may come before they are told apart.
#[derive(Default)]
pub struct Header {
    pub comments: CommentReader,
    pub spec: RuleSpec,
    /// Whether `spec` comes from the file.
    has_rule: bool,
    /// What the header claims. It neither clips nor pads.
    pub size: (u64, u64),
    position: Option<(i64, i64)>,
    pub generation: u128,
    /// The rule that the user has given.
    fallback: Option<Rule>,
    /// Until this is looked up, `spec` has a rule with every state.
    named_rule: Option<NamedRule>,
}

impl Header {
    pub fn with_fallback_rule(fallback: Option<Rule>) -> Self {
        Self {
            spec: RuleSpec { rule: fallback.clone().unwrap_or_default(), topology: None },
            fallback,
            ..Self::default()
        }
    }

    /// A header with the same fallback rule, and nothing that has been read.
    pub fn cleared(&self) -> Self {
        Self::with_fallback_rule(self.fallback.clone())
    }

    /// Takes the rule that stands on line `number`.
    pub fn set_rule(&mut self, text: &str, number: u64) -> Result<(), LineError> {
        let (typed, suffix) = RuleSpec::split(text);
        let spelt_out = Rule::from_notation(typed).ok().filter(|rule| rule.as_states().is_none());
        self.named_rule = (spelt_out.is_none() && is_name(typed)).then(|| NamedRule::new(text, number));
        let rule = match spelt_out {
            Some(rule) => rule,
            None if self.named_rule.is_some() => Rule::ANY_STATES,
            None => typed
                .parse()
                .map(|spec: RuleSpec| spec.rule)
                .or_else(|error| self.fallback.clone().ok_or(error))?,
        };
        self.spec = RuleSpec::with_suffix(rule, suffix)?;
        self.has_rule = true;
        Ok(())
    }

    /// Notes that the cells up to line `number` have a state.
    pub fn note_state(&mut self, state: u8, number: u64) {
        if let Some(named_rule) = &mut self.named_rule {
            named_rule.note_state(state, number);
        }
    }

    /// Takes a line that begins with `#`.
    pub fn read_comment(&mut self, line: &str, number: u64) -> Result<(), LineError> {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            return self.read_cxrle(&fields.replace(" =", "=").replace("= ", "=").replace(", ", ","));
        }
        match rule_of_comment(line) {
            Some(rule) => self.set_rule(rule, number)?,
            None => self.comments.read_line(line),
        }
        Ok(())
    }

    fn read_cxrle(&mut self, fields: &str) -> Result<(), LineError> {
        let coordinate = |text: &str| match text.parse::<i128>() {
            Ok(at) => i64::try_from(at).map_err(|_| LineError::OutOfRange),
            Err(_) => Err(LineError::Position),
        };
        for (key, value) in fields.split_whitespace().filter_map(|field| field.split_once('=')) {
            if key.eq_ignore_ascii_case("gen") {
                self.generation = value.replace(',', "").parse().map_err(|_| LineError::Position)?;
            } else if key.eq_ignore_ascii_case("pos") {
                let (x, y) = value.split_once(',').ok_or(LineError::Position)?;
                self.position = Some((coordinate(x)?, coordinate(y)?));
            }
        }
        Ok(())
    }

    pub fn read_size_line(&mut self, line: &SizeLine, number: u64) -> Result<(), LineError> {
        self.size = line.size;
        line.rule.filter(|rule| !rule.is_empty()).map_or(Ok(()), |rule| self.set_rule(rule, number))
    }

    /// Where the first cell lies.
    pub fn origin(&self) -> (i64, i64) {
        self.position.unwrap_or_else(|| {
            let Some(topology) = self.spec.topology else { return (0, 0) };
            let grid = topology.rect();
            let (width, height) = self.size;
            if (1..=grid.width()).contains(&width.into()) && (1..=grid.height()).contains(&height.into()) {
                (-((width / 2) as i64), -((height / 2) as i64))
            } else {
                let corner = Topology::rect_or_else(Some(topology), || Rect::cell(0, 0));
                (corner.left, corner.top)
            }
        })
    }

    /// The rectangle from the first cell that the header claims.
    pub fn frame(&self) -> Rect {
        let (left, top) = self.origin();
        let (width, height) = self.size;
        let last = |first: i64, side: u64| first.saturating_add_unsigned(side.saturating_sub(1));
        Rect { left, top, right: last(left, width), bottom: last(top, height) }
    }

    /// The pattern of these cells.
    pub fn into_pattern(self, cells: StoredCells) -> FilePattern {
        let Self {
            spec: RuleSpec { rule, topology },
            has_rule,
            named_rule,
            generation,
            comments: CommentReader { metadata, .. },
            ..
        } = self;
        let pattern = Pattern { cells, rule, topology, generation, metadata };
        FilePattern { pattern, has_rule, named_rule, frame: None, warnings: Vec::new() }
    }
}

/// The parts of a line such as `x = 3, y = 3, rule = B3/S23`.
pub struct SizeLine<'a> {
    size: (u64, u64),
    rule: Option<&'a str>,
    /// Those that follow on the same line.
    pub cells: &'a str,
    /// Words stand before it: a forum's "Code:", or a sentence that only speaks of x and y.
    pub follows_words: bool,
}

impl<'a> SizeLine<'a> {
    pub fn find(line: &'a str) -> Option<Self> {
        if line.starts_with(['#', '!']) {
            return None;
        }
        let starts = line.match_indices(['x', 'X']).map(|(at, _)| at);
        starts.filter(|&at| !line[..at].ends_with(char::is_alphanumeric)).find_map(|at| {
            let (size, rule, cells) = parse_size_line(&line[at..])?;
            Some(Self { size, rule, cells, follows_words: at > 0 })
        })
    }
}

/// Whether a line that is no header was meant as one. Passed over as prose, it would lose its rule.
pub fn is_broken_header(line: &str) -> bool {
    let compact = line.replace(' ', "").to_ascii_lowercase();
    ["x=", "y="].iter().any(|key| compact.starts_with(key))
        && (compact.contains(",y=") || compact.contains("rule=") || line.len() < 16)
}

/// The rule of a line such as `#r 23/36`, in which the space may be missing.
pub fn rule_of_comment(line: &str) -> Option<&str> {
    let (tag, text) = line.split_at_checked(2)?;
    // With a capital it is Life 1.05's rule line, but in old RLE a position, which Golly passes over.
    let is_position = || text.split_whitespace().filter(|word| word.parse::<i64>().is_ok()).count() == 2;
    let is_rule_tag = tag == "#r" || tag == "#R" && !is_position();
    let is_notation = || {
        text.trim_start_matches(['B', 'b', 'S', 's']).starts_with(|c: char| c.is_ascii_digit() || c == '/')
    };
    (is_rule_tag && (text.starts_with([' ', '\t']) || is_notation() || text.parse::<RuleSpec>().is_ok()))
        .then(|| text.trim_start())
}

/// What follows `key =`, if `text` begins so.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (word, rest) = text.trim_start_matches([' ', '\t', ',']).split_at_checked(key.len())?;
    word.eq_ignore_ascii_case(key).then_some(rest)?.trim_start().strip_prefix('=').map(str::trim_start)
}

/// The sizes, the rule, and the cells of a header line.
fn parse_size_line(text: &str) -> Option<((u64, u64), Option<&str>, &str)> {
    let (width, rest) = parse_number(value_of("x", text)?)?;
    let (height, rest) = parse_number(value_of("y", rest)?)?;
    let Some(rest) = value_of("rule", rest) else {
        let cells = rest.trim_start_matches([' ', '\t', ',']);
        return (cells.is_empty() || looks_like_cells(cells)).then_some(((width, height), None, cells));
    };
    // A rule may hold spaces and commas, and chat programs put the cells on its line.
    let mut gaps = rest.match_indices([' ', '\t']).map(|(at, _)| at).take(8);
    let ends_rule = |at: usize| !rest[..at].trim_end().ends_with([',', '/']) && looks_like_cells(&rest[at..]);
    let (rule, cells) = rest.split_at(gaps.find(|&at| ends_rule(at)).unwrap_or(rest.len()));
    // Some programs add fields of their own after the rule.
    let rule =
        rule.split_once('=').and_then(|(before, _)| before.rsplit_once(',')).map_or(rule, |(rule, _)| rule);
    Some(((width, height), Some(rule.trim_end_matches([' ', ','])), cells))
}

fn parse_number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
}
