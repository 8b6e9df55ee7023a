//! Tells an SVG from a web page by the first element of its text.

/// What an XML document's root element is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XmlRoot {
    /// `svg`, with any prefix.
    Svg,
    /// Another element, or the text is not XML.
    Other,
    /// The text ends among the declarations and comments that come before the root.
    NotReached,
}

/// The root of the document that begins with `text`, as its doctype or its first element names it.
pub fn xml_root(text: &str) -> XmlRoot {
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let end_mark = if rest.starts_with("<?") {
            "?>"
        } else if rest.starts_with("<!--") {
            "-->"
        } else {
            break;
        };
        match rest.split_once(end_mark) {
            Some((_, after)) => rest = after,
            None => return XmlRoot::NotReached,
        }
    }
    let tag = match rest.strip_prefix("<!DOCTYPE") {
        Some(doctype) => doctype.trim_start(),
        None if rest.is_empty() || rest.starts_with('<') => rest.get(1..).unwrap_or_default(),
        None => return XmlRoot::Other,
    };
    match tag.split_once(|c: char| c.is_whitespace() || "/>[".contains(c)) {
        Some((name, _)) if name == "svg" || name.ends_with(":svg") => XmlRoot::Svg,
        Some(_) => XmlRoot::Other,
        None => XmlRoot::NotReached,
    }
}
