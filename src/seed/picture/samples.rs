//! The photographs that are built in.

/// A built-in photograph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// What it shows.
    pub name: &'static str,
    /// Who made it, and on what terms it is used.
    pub credit: &'static str,
    /// The file.
    pub bytes: &'static [u8],
}

/// All of them.
pub static SAMPLES: [Sample; 2] = [
    Sample {
        name: "Astronaut",
        credit: "Eileen Collins, by NASA. Public domain",
        bytes: include_bytes!("../../../assets/pictures/astronaut.jpg"),
    },
    Sample {
        name: "Cat",
        credit: "By Stefan van der Walt. CC0",
        bytes: include_bytes!("../../../assets/pictures/cat.jpg"),
    },
];
