//! Paths as people type and paste them.

use std::path::PathBuf;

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
    match text.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => Some(home.join(rest)),
        None => Some(text.into()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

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
}
