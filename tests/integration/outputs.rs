//! The files that `run` writes.

use std::io::Read;

use crate::{Process, TestFolder, wait_until};

/// The R-pentomino where the test pictures have it, on 8 x 6 cells.
fn r_pentomino(alive: u8) -> Vec<u8> {
    (0..48).map(|index| if [10, 11, 17, 18, 26].contains(&index) { alive } else { 0 }).collect()
}

#[test]
fn a_png_is_the_whole_grid_in_black_and_white() {
    let folder = TestFolder::new();
    folder.run("run @phone.jpg --size 8x6 --fit stretch -o made/on/the/way/BW.PNG").ok();
    let picture = image::load_from_memory(&folder.read("made/on/the/way/BW.PNG")).unwrap().into_luma8();
    assert_eq!((picture.dimensions(), picture.to_vec()), ((8, 6), r_pentomino(255)));
}

#[test]
fn a_png_opens_as_the_same_cells() {
    let folder = TestFolder::new();
    let soup = folder.run("run soup --seed 2 --size 333x77 -o -").ok().out;
    folder.run("run soup --seed 2 --size 333x77 -o soup.png").ok();
    assert_eq!(folder.run("run soup.png -o -").ok().out, soup);
}

#[test]
fn an_npy_has_its_header_and_states() {
    let folder = TestFolder::new();
    folder.run("run @phone.jpg --size 8x6 -o cells.npy").ok();
    let file = folder.read("cells.npy");
    let (header, states) = file[10..].split_at(u16::from_le_bytes([file[8], file[9]]).into());
    assert!(
        file.starts_with(b"\x93NUMPY\x01\x00")
            && header.ends_with(b"\n")
            && (10 + header.len()).is_multiple_of(64)
    );
    assert_eq!(header.trim_ascii(), b"{'descr': '|u1', 'fortran_order': False, 'shape': (6, 8), }");
    assert_eq!(states, r_pentomino(1));
}

#[test]
fn names_and_comments_are_kept() {
    assert!(TestFolder::new().run("run @latin1.rle -o -").ok().out.contains("\n#O Renée Müller\n"));
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let folder = TestFolder::new();
    let mut process = Process::spawn(&mut folder.command("run soup --seed 1 --size 2000x2000 -o -"));
    let mut stdout = process.0.stdout.take().unwrap();
    let reader = std::thread::spawn(move || stdout.read_exact(&mut [0; 10]));
    wait_until("ten bytes are printed", || reader.is_finished());
    reader.join().unwrap().unwrap();
    assert_eq!(process.finish().ok().err, "");
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = TestFolder::new();
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    ["real.rle", "ordinary"].into_iter().for_each(|name| folder.write(name, "old"));
    std::fs::set_permissions(folder.path("real.rle"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.rle", folder.path("link.rle")).unwrap();
    folder.run("run soup -o link.rle").ok();
    folder.run("run soup -o new.rle").ok();
    assert!(folder.path("link.rle").is_symlink() && folder.read("real.rle").starts_with(b"#CXRLE"));
    assert_eq!([mode("real.rle"), mode("new.rle")], [0o640, mode("ordinary")]);
}

#[test]
fn a_file_that_another_program_has_open_for_a_moment_is_replaced() {
    let folder = TestFolder::new();
    folder.write("scene.rle", "old");
    let reader = std::fs::File::open(folder.path("scene.rle")).unwrap();
    let file = vivarium::internal::AtomicFile::new(&folder.path("scene.rle")).unwrap();
    std::io::Write::write_all(&mut file.file(), b"new").unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(200));
        drop(reader);
    });
    file.finish().unwrap();
    assert_eq!(folder.read("scene.rle"), b"new");
}
