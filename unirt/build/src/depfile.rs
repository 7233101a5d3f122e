//! Reads the make rule in which a compiler lists the files that it read.

/// The rule's target. A fixed word needs no unquoting.
pub const TARGET: &str = "module";

/// The files that `rule` lists. Its writer puts a backslash before the letters in `escaped`.
pub fn prerequisites(rule: &str, escaped: &str) -> Vec<String> {
    let mut letters = rule.split_once(": ").map_or("", |(_, files)| files).chars().peekable();
    let (mut files, mut file) = (Vec::new(), String::new());
    while let Some(letter) = letters.next() {
        match (letter, letters.peek()) {
            ('\\', Some(&next)) if escaped.contains(next) => file.extend(letters.next()),
            ('$', Some('$')) => file.extend(letters.next()),
            ('\\', Some('\r' | '\n')) => {}
            (' ' | '\r' | '\n', _) => files.push(std::mem::take(&mut file)),
            _ => file.push(letter),
        }
    }
    files.push(file);
    files.retain(|file| !file.is_empty());
    files
}
