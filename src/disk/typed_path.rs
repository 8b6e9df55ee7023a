//! Paths as people type and paste them.

use std::path::{Path, PathBuf};

/// A path, freed of what file managers and shells put around one. `None` if nothing is left.
pub fn typed_path(text: &str) -> Option<PathBuf> {
    let text = text.trim().trim_matches(['"', '\'']);
    if text.is_empty() {
        return None;
    }
    #[cfg(not(target_family = "wasm"))]
    if text.starts_with("file://")
        && let Some(path) = url::Url::parse(text).ok().and_then(|url| url.to_file_path().ok())
    {
        return Some(path);
    }
    let below_home = text.strip_prefix('~').and_then(|rest| rest.strip_prefix(std::path::is_separator));
    match below_home.zip(std::env::home_dir()) {
        Some((rest, home)) => Some(home.join(rest)),
        None => Some(text.into()),
    }
}

/// Whether a name ends in what is meant as a format. `take 1.5` and `notes.revised` do not.
pub fn names_a_format(path: &Path) -> bool {
    path.extension().and_then(|extension| extension.to_str()).is_some_and(|extension| {
        extension.len() <= 5
            && extension.starts_with(|first: char| first.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// The path with an extension added, unless its name ends in a format already.
pub fn with_default_extension(path: &Path, extension: &str) -> PathBuf {
    match path.file_name().filter(|_| !names_a_format(path)) {
        Some(name) => {
            path.with_file_name(format!("{}.{extension}", name.to_string_lossy().trim_end_matches('.')))
        }
        None => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(windows)]
    #[test]
    fn paths_as_they_are_pasted() {
        for text in
            [" C:\\a b\\é.png\r\n", r#""C:\a b\é.png""#, "C:/a b/é.png", "file:///C:/a%20b/%C3%A9.png"]
        {
            assert_eq!(typed_path(text), Some(r"C:\a b\é.png".into()), "{text}");
        }
        assert_eq!(typed_path(r"~\é.png"), Some(std::env::home_dir().unwrap().join("é.png")));
    }

    #[cfg(unix)]
    #[test]
    fn paths_as_they_are_pasted() {
        let spellings = [
            " /a b/é.png\n",
            "\"/a b/é.png\"",
            "'/a b/é.png'",
            "file:///a%20b/%C3%A9.png",
            "file://localhost/a b/é.png",
        ];
        for text in spellings {
            assert_eq!(typed_path(text), Some("/a b/é.png".into()), "{text}");
        }
        assert_eq!(typed_path("  "), None);
    }

    #[test]
    fn a_name_gets_an_extension_unless_it_names_a_format() {
        let names = [
            ("take", "take.rle"),
            ("take 1.5", "take 1.5.rle"),
            ("a.b/take.", "a.b/take.rle"),
            ("notes.revised", "notes.revised.rle"),
            ("take.MC", "take.MC"),
            ("take.jpg", "take.jpg"),
        ];
        for (typed, whole) in names {
            assert_eq!(with_default_extension(Path::new(typed), "rle"), Path::new(whole));
        }
    }
}
