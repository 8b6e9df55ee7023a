//! The photographs that are built in.

/// A built-in photograph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplePicture {
    /// What it shows.
    pub name: &'static str,
    /// Who made it, and on what terms it is used.
    pub credit: &'static str,
    /// The file.
    pub bytes: &'static [u8],
}

/// Every built-in photograph.
pub static SAMPLE_PICTURES: [SamplePicture; 2] = [
    SamplePicture {
        name: "Astronaut",
        credit: "Eileen Collins, by NASA. Public domain",
        bytes: include_bytes!("../../../assets/pictures/astronaut.jpg"),
    },
    SamplePicture {
        name: "Cat",
        credit: "By Stefan van der Walt. CC0",
        bytes: include_bytes!("../../../assets/pictures/cat.jpg"),
    },
];
