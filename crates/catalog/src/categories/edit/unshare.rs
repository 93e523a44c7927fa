//! Puts a copy in place of an alias, so that an item can leave one list and stay in the others.

use std::ptr;

use crate::categories::layout::{Layout, Listing};
use crate::text::Splice;
use crate::yaml::{Node, write::quote};

impl Layout<'_> {
    pub(super) fn unshare(
        &self,
        alias: &Node,
        is_kept: &dyn Fn(&Listing) -> bool,
        notes: &mut Vec<String>,
    ) -> Vec<Splice> {
        let through = |it: &&Listing| it.alias.is_some_and(|own| ptr::eq(own, alias));
        let all: Vec<_> = self.listings.iter().filter(through).collect();
        let Some(Listing { target, owner, .. }) = all.first() else { return Vec::new() };
        let kept: Vec<_> =
            all.iter().copied().filter(|it| it.target == *target && is_kept(it)).collect();
        let (page, range) = (&self.page, alias.range.clone());
        let written = &page.text[range.clone()];
        notes
            .push(format!("{target} now has its own copy of {written}, so that no other changes."));

        let (line, mut lines) = (page.line_at(range.start), with_comments(&kept));
        let before = page.lines.before(range.start).trim();
        let pair = owner.value.members().into_iter().find(|it| ptr::eq(&*it.value, alias));
        match pair.filter(|_| !owner.value.is_flow()) {
            Some(pair) if !kept.is_empty() => self.fill(pair, &lines),
            None if before == "-" => {
                // A blank line keeps the next item from under the copy's heading.
                let is_followed = page.lines.get(line + 1).trim_start().starts_with('-');
                let has_heading = kept.last().is_some_and(|it| it.remark.heading.is_some());
                lines.extend((is_followed && has_heading).then(String::new));
                let copy = page.writer().insert_lines(line, page.indent(line).len(), &lines);
                vec![copy, page.writer().delete_lines(&range)]
            }
            _ => {
                let items = Vec::from_iter(kept.iter().map(|it| quote(it.pattern))).join(", ");
                vec![Splice::replace(range, format!("[{items}]"))]
            }
        }
    }
}

/// The items as a block, each with the reason and the heading that it had.
pub(super) fn with_comments(items: &[&Listing]) -> Vec<String> {
    let (mut lines, mut above) = (Vec::new(), "");
    for Listing { pattern, remark, .. } in items {
        let (heading, reason) = (remark.heading.as_deref().unwrap_or(""), &remark.reason);
        let comments = |text: &str| Vec::from_iter(text.lines().map(|line| format!("# {line}")));
        if heading != above {
            lines.extend(if heading.is_empty() { vec![String::new()] } else { comments(heading) });
            above = heading;
        }
        let mut own = comments(reason);
        let beside = own.pop().map(|comment| format!("  {comment}")).unwrap_or_default();
        lines.extend(own.into_iter().chain([format!("- {}{beside}", quote(pattern))]));
    }
    lines
}
