//! The multiline adjacency lists of networkx: `a 2`, and then two lines such as `b {}`.

use super::Document;
use super::cells::{CommentStart, comment_start};
use crate::base::Result;
use crate::graph::builder::{Builder, Draft};

/// The rows of a list by networkx. Only its first line has a comment with no blank after the `#`.
pub(super) fn rows<'a>(document: &'a Document<'a>) -> impl Iterator<Item = &'a str> {
    document.lines(&[]).filter(|line| {
        let is_comment = document.offset(line) == 0 || document.options.comments == Some(true);
        comment_start(line)
            .is_none_or(|comment_start| comment_start == CommentStart::Joined && !is_comment)
    })
}

/// A vertex, and how many successors follow.
fn head(line: &str) -> Option<(&str, u64)> {
    let (name, count) = line.rsplit_once([' ', '\t', ','])?;
    Some((name, count.parse().ok()?))
}

/// The name before the attributes of an arc.
fn successor(line: &str) -> Option<&str> {
    let (name, _) = line.split_once('{').filter(|_| line.ends_with('}'))?;
    name.strip_suffix([' ', '\t', ','])
}

pub(super) fn detect(document: &Document) -> bool {
    let is_sink = |line: &&str| head(line).is_some_and(|(_, count)| count == 0);
    let mut lines = rows(document).skip_while(is_sink);
    lines.next().and_then(head).is_some() && lines.next().and_then(successor).is_some()
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let (mut builder, mut lines) = (Builder::new(document.budget), rows(document).peekable());
    while let Some(line) = lines.next() {
        let missing = || document.error(line, "expected a vertex and how many successors it has");
        let (name, promised) = head(line).ok_or_else(missing)?;
        let (from, mut found) = (builder.vertex(name)?, 0);
        while let Some(name) = lines.peek().copied().and_then(successor) {
            let to = builder.vertex(name)?;
            builder.links.add(from, to, true)?;
            found += 1;
            lines.next();
        }
        document.check_count(line, promised, found, "successor")?;
    }
    Ok(builder.draft())
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn counts_are_no_vertices() {
        assert_read(&[
            ("# GMT\n# \nz 0\na 2\nb {}\nc {'weight': 3}\nb 1\nc {}\nc 0\n", "a>b a>c b>c z"),
            ("1 1\r\n2 {}\r\n2 0\r\n", "1>2"),
            ("(0, 1) 1\n(0, 0) {}\n", "(0, 1)>(0, 0)"),
        ]);
    }

    #[test]
    fn a_wrong_count_is_refused() {
        assert_refused(&[
            ("a 1\nb {}\nb 2\nc {}\n", 3, "cut short"),
            ("a 1\nb {}\nc {}\n", 1, "promises 1 successor"),
            ("a 1\nb {}\nb\n", 3, "how many"),
        ]);
    }
}
