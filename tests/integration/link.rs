//! Links: made by `link`, and opened as a SOURCE.

use super::*;

const BASE: &str = "https://example.org/life/";

impl TestFolder {
    fn link(&self, words: &str) -> String {
        self.run(&format!("link {words} --base {BASE}#old")).ok().out.trim().to_owned()
    }

    fn rle(&self, words: &str) -> String {
        self.run(&format!("run {words} -o -")).ok().out
    }

    fn piped(&self, text: &str) -> RunOutput {
        RunOutput::from_command(&mut self.command("run - -o -"), text.as_bytes())
    }
}

#[test]
fn a_link_gives_the_cells_of_its_source() {
    let folder = TestFolder::new();
    for words in [
        "gosper-glider-gun -g 77",
        "soup --seed 3 --size 90x70 --density 31.7% --boundary klein -g 25",
        "soup --seed 18446744073709551615 --patch 30x20 --symmetry rotate4 --rule 345/2/4 -g 9",
        "soup --seed 3 --size 40x40 --boundary infinite --rule B013568/S01 -g 7",
        "soup --seed 3 --size 100x100 --patch 10x10 --gliders 2",
        "@phone.jpg --method dither --size 80x80 --boundary mirror",
        "fireworks -g 5",
        "fireworks --boundary sphere --rule B36/S23 -g 2",
        "@far-apart.rle",
    ] {
        let link = folder.link(words);
        assert!(link.starts_with(&format!("{BASE}#life.1.")));
        assert_eq!(folder.rle(&link), folder.rle(words), "{words}");
    }
}

#[test]
fn soups_and_guns_are_short_and_a_vast_gun_travels_as_a_quadtree() {
    let folder = TestFolder::new();
    for words in ["fireworks -g 5", "soup --size 2000x2000 -g 1e30", "gosper-glider-gun"] {
        assert!(folder.link(words).len() < 400, "{words}");
    }
    let words = "gosper-glider-gun -g 2^30";
    let facts =
        |words: &str| ["population", "bounds"].map(|key| folder.json(&format!("run {words}"))[key].clone());
    assert_eq!(facts(&folder.link(words)), facts(words));
    folder.run("link soup --size 900x900 --patch 800x800 --gliders 1").fails(1, "share it as a file");
    folder.run("link acorn --base example.org").fails(1, "https://");
    assert!(folder.run("link acorn --base=").ok().out.starts_with("vivarium:#life.1."));
}

#[test]
fn links_as_mail_and_chats_pass_them_on() {
    let folder = TestFolder::new();
    let link = folder.link("gosper-glider-gun");
    let cells = folder.rle("gosper-glider-gun");
    let (head, tail) = link.split_at(70);
    for text in [
        format!("\u{FEFF}  {link}\r\n"),
        format!("<{link}>."),
        format!("({link})?from=chat"),
        format!("{head}\r\n> {tail}"),
        format!("Look at this:\n{link} and tell me"),
        link.replace('#', "%23"),
        link.replace('_', "\\_"),
    ] {
        assert_eq!(folder.piped(&text).ok().out, cells, "{text}");
    }
    assert!(folder.piped(&format!("#C {link}\n3o!")).ok().out.ends_with("3o!\n"));
}

#[test]
fn a_cut_or_altered_link_is_refused() {
    let folder = TestFolder::new();
    let link = folder.link("glider");
    for end in (BASE.len()..link.len()).step_by(7).chain([link.len() - 1]) {
        folder
            .run(&format!("run {}", &link[..end]))
            .fails(1, if end < BASE.len() + 6 { "no scene" } else { "cut short" });
    }
    for at in (BASE.len() + 8..link.len() - 9).step_by(5).chain([link.len() - 1]) {
        let other = if &link[at..=at] == "0" { '1' } else { '0' };
        folder.run(&format!("run {}{other}{}", &link[..at], &link[at + 1..])).fails(1, "altered");
    }
    folder.run(&format!("run {}", link.replace("life.1.", "life.2."))).fails(1, "later version");
}

#[test]
fn the_links_of_version_1_open_whole() {
    let folder = TestFolder::new();
    let links = Vec::from_iter(include_str!("../stored/links-1.txt").lines());
    assert!(folder.rle(links[0]).ends_with("x = 3, y = 3, rule = B36/S23:T20,10\nbo$2bo$3o!\n"));
    let soup = "soup --seed 7 --size 64x48 --density 30% --symmetry mirror -g 10";
    assert_eq!(folder.rle(links[1]), folder.rle(soup));
}
