//! Why a pattern could not be read.

use std::io;

use super::{RuleFileError, RuleText};
use crate::job::Cancelled;
use crate::life::{OutOfMemory, RuleError, Size, SizeError};
use crate::numbers::{format_memory, pluralise, with_commas};

/// Why a pattern could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ReadError {
    #[error("the file is empty")]
    Empty,
    #[error(
        "this is neither a pattern (RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, an apgcode, a grid of two signs or a list of coordinates) nor a picture (PNG, JPEG, GIF, WebP, BMP, TIFF, Netpbm or SVG)"
    )]
    NotAPattern,
    #[error("{}. If it is UTF-16 text, it lacks its byte-order mark; save it as UTF-8", Self::NotAPattern)]
    Binary,
    #[error(
        "this is a web page (HTML), not a pattern. If it shows one, copy that from the browser; otherwise the download may have failed"
    )]
    WebPage,
    #[error("this is JSON, not a pattern; if it holds one, save that by itself as plain text")]
    Json,
    #[error("this is rich text (RTF), not a pattern; save it as plain text")]
    RichText,
    #[error(
        "this is a script for Golly, and Vivarium runs none; run it there, and save the pattern that it makes"
    )]
    GollyScript,
    #[error("this is a pattern in three dimensions, for Golly's script 3D.lua; Vivarium has only two")]
    Golly3D,
    #[error(
        "this is a ZIP archive with no pattern file in it, or an office document; save the pattern as plain text or CSV"
    )]
    Zip,
    #[error("the ZIP archive cannot be read: {0}")]
    Archive(String),
    #[error("{0}: {1}")]
    InEntry(String, Box<ReadError>),
    #[error("the archive has no pattern but what its script {0} would make, and Vivarium runs no scripts")]
    OnlyScript(String),
    #[error("this holds the rule {}, and no pattern", .0.name())]
    OnlyRule(Box<RuleText>),
    #[error("a rule is longer than the limit of {0}")]
    RuleTooLong(String),
    #[error(transparent)]
    RuleFile(RuleFileError),
    #[error("there is no pattern {wanted}: it holds {}", pluralise(*.count as u128, "pattern"))]
    NoSuchPattern { wanted: usize, count: usize },
    #[error("the text states a rule for the pattern, but {0}")]
    StatedRule(RuleError),
    #[error(
        "the text names the rules {0} and {1}; say which is meant on a line such as \"#r {0}\" before the pattern"
    )]
    SeveralRules(String, String),
    #[error("this looks like an SVG picture; remove the comments before its <svg> tag to open it")]
    SvgAfterComments,
    #[error("the file unpacks to more than the limit of {} of text with next to no cells in it", format_memory((*.0).into()))]
    DecompressionBomb(u64),
    #[error("the file is cut short: its compressed data ends too soon")]
    Truncated,
    #[error("the text is longer than the limit of {}", format_memory((*.0).into()))]
    TooLong(u64),
    #[error("line {0}: {1}")]
    AtLine(u64, LineError),
    #[error("it cannot be read: {0}")]
    Io(io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum LineError {
    #[error("expected a header such as \"x = 3, y = 3, rule = B3/S23\"")]
    Header,
    #[error("is this line prose or cells? Put a header such as \"x = 0, y = 0\" on a line before the cells")]
    Ambiguous,
    #[error("the rule must come before the cells, and in RLE before the header or in it")]
    LateRule,
    #[error("expected a position and a generation, as in \"#CXRLE Pos=-1,-1 Gen=0\"")]
    Position,
    #[error("{0:?} has no meaning among the cells of this pattern")]
    Character(char),
    #[error("a cell is in state {0}, and the rule has only {1} states, counted from 0")]
    State(u32, u16),
    #[error("this line stands among the rows of cells; begin it with \"!\" if it is a comment")]
    ProseAmongRows,
    #[error("does this line belong to the cells near it? Join it to them, or remove it")]
    StrayRow,
    #[error("this line seems to hold cells among other text; put the cells on lines of their own")]
    CellsAmongWords,
    #[error("this row has an empty field, where the other rows have a sign for each cell")]
    EmptyField,
    #[error("this row has {}, and the first row has {}", pluralise(*.0 as u128, "cell"), .1)]
    RowLength(usize, usize),
    #[error("expected two whole numbers such as \"-1 0\", and nothing else")]
    Coordinates,
    #[error("are the spaces in or before this row dead cells? Write those as dots")]
    Spaces,
    #[error("expected two coordinates such as \"-1 0\", \"#P\" with two, or a row such as \".**\"")]
    LifeLine,
    #[error("the rule is of MCell's game \"{0}\", which Vivarium does not run")]
    UnsupportedGame(String),
    #[error("the board is wrong: {0}")]
    Board(SizeError),
    #[error("these cells have no \"#L\" before them")]
    MissingLineMarker,
    #[error("the file looks cut short: it has no #L line of cells")]
    NoCells,
    #[error("the apgcode cannot be opened: {0}")]
    Apgcode(&'static str),
    #[error("a run of live cells is longer than the limit of {}", with_commas(Size::MAX_SIDE))]
    RunTooLong,
    #[error("a run or a position reaches past the limit of 2^63 cells from the origin")]
    OutOfRange,
    #[error("the file is cut short: it ends in the middle of a run")]
    EndsInRun,
    #[error("the file looks cut short: it ends at row {0} of {1}; if it is whole, end it with \"!\"")]
    EndsEarly(u64, u64),
    #[error("expected a leaf of 8 x 8 cells such as \".*$..*$***$\", or a node such as \"4 1 0 2 0\"")]
    Node,
    #[error("node {0} is used before it is defined")]
    UndefinedNode(usize),
    #[error("node {0} is not one level below the node that uses it")]
    WrongLevel(usize),
    #[error("a node's level is past the limit of {0}")]
    TooDeep(u32),
    #[error("expected a generation, as in \"#G 1000\"")]
    Generation,
    #[error("the file is cut short: its last node does not hold the others")]
    MissingRoot,
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    RuleFile(RuleFileError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}
