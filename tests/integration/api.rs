//! The public interface, as a program that depends on it sees it. Nothing here may ever need changing.

use vivarium::{Bounds, Error, Universe};

use super::*;

#[test]
fn the_library_agrees_with_the_command_line() -> Result<(), Error> {
    let folder = TestFolder::new();
    let mut soup = Universe::soup(40, 30, 0.3, 7)?;
    soup.advance(20)?;
    let expected = folder.run("run soup --size 40x30 --density 30% --seed 7 -g 20 -o -").ok().out;
    assert_eq!((soup.generation(), soup.to_rle()?), (20, expected.clone()));
    assert_eq!(soup.save(folder.path("a.mc"))?, None);
    assert_eq!(Universe::open(folder.path("a.mc"))?.to_rle()?, expected);
    assert!(soup.save(folder.path("a.cells"))?.is_some_and(|warning| warning.contains("the grid")));
    Ok(())
}

#[test]
fn cells_bounds_and_errors() -> Result<(), Error> {
    let mut grid = Universe::parse("x = 0, y = 0, rule = B3/S23:P9,9\n!")?;
    assert_eq!((grid.bounds(), grid.warnings()), (None, &[][..]));
    (-1..=1).try_for_each(|x| grid.set_cell(x, 2, 1))?;
    grid.advance(1)?;
    assert!(matches!(grid.bounds(), Some(Bounds { left: 0, top: 1, right: 0, bottom: 3, .. })));
    assert_eq!([grid.cell(0, 1), grid.cell(1, 2), grid.cell(99, 0)], [1, 0, 0]);
    assert!(
        grid.set_cell(5, 0, 1).is_err()
            && grid.set_cell(0, 0, 2).is_err()
            && grid.advance(u128::MAX).is_err()
    );
    assert!(Universe::soup(0, 5, 0.5, 1).is_err() && Universe::soup(5, 5, f64::NAN, 1).is_err());
    assert!(Universe::parse("hello").unwrap_err().to_string().starts_with("the text: "));
    fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Universe, Error)>();
    Ok(())
}

#[test]
fn completions_and_the_manual_name_the_commands() {
    let folder = TestFolder::new();
    for words in ["completions bash", "completions zsh", "completions fish", "manual"] {
        let text = folder.run(words).ok().out.replace("\\-", "-");
        assert!(["analyse", "link", "max-generations"].iter().all(|word| text.contains(word)), "{words}");
    }
    folder.run("completions cmd").fails(2, "bash");
}
