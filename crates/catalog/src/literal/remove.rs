//! The smallest splices that take members out of a list or a map.

use std::ops::Range;

use super::{Format, Literal, Member, Node, Style, Value};
use crate::text::{self, Splice};

impl Literal<'_> {
    /// Takes out the members at some positions, and each comment that then speaks for nothing.
    pub fn remove(&self, parent: &Node, goes: impl Fn(usize) -> bool) -> Vec<Splice> {
        let (page, members, runs) = (&self.page, parent.members(), self.runs(parent));
        let kept: Vec<_> = (0..members.len()).filter(|&at| !goes(at)).collect();
        if parent.style == Style::Set && kept.is_empty() {
            return vec![Splice::replace(parent.range.clone(), "set()")];
        }
        if let (Style::Append { is_needed }, []) = (parent.style, &kept[..]) {
            let call = Member::item(Node::inline(parent.range.clone(), Value::Code));
            let lines = page.line_at(call.range.start)..page.line_at(call.range.end) + 1;
            return vec![match !is_needed && self.has_own_lines(&call) {
                true => page.delete_lines(&lines),
                false => Splice::replace(call.range, "pass"),
            }];
        }
        let places = members.iter().enumerate().map(|(at, it)| (it.range.clone(), goes(at)));
        let mut splices = page.writer().remove(parent.is_bracketed(), places);
        splices.extend(page.delete_comments(&runs, &goes));
        match (parent.style, &kept[..]) {
            (Style::Block(Some(colon)), []) => {
                let empty = if matches!(parent.value, Value::Map(_)) { " {}" } else { " []" };
                splices.push(Splice::insert(page.code_end(page.line_at(colon)), empty));
            }
            (Style::Tables, _) => {
                let tops = (0..members.len()).filter(|&at| goes(at)).map(|at| runs[at].start);
                let gaps = tops.filter(|&top| top > 1 && page.lines.get(top - 1).trim().is_empty());
                splices.extend(gaps.map(|top| page.delete_lines(&(top - 1..top))));
            }
            (_, &[.., at]) if parent.is_bracketed() => {
                splices.extend(self.mend_last_comma(parent, &members[at], kept.len()));
            }
            _ => {}
        }
        splices
    }

    /// JSON allows no comma after the last member, and a tuple of one needs it.
    fn mend_last_comma(&self, parent: &Node, kept: &Member, count: usize) -> Option<Splice> {
        let last = parent.members().last().filter(|last| self.comma_after(last).is_none())?;
        let on_last_row = self.page.line_at(kept.range.end) >= self.page.line_at(last.range.start);
        if on_last_row {
            let is_single = parent.style == Style::Tuple && count == 1;
            return is_single.then(|| Splice::insert(kept.range.end, ","));
        }
        // Those that follow it on its line take its comma with them, and leave their own.
        let line = self.page.line_at(kept.range.end);
        let row_end = parent.members().iter().rfind(|it| self.page.line_at(it.range.start) == line);
        let comma = self.comma_after(row_end.unwrap_or(kept))?;
        matches!(self.format, Format::Json | Format::Json5)
            .then(|| Splice::delete(comma..comma + 1))
    }

    /// Makes two of a member of `parent`, each with its comment. A list in it loses the item at
    /// `apart` in the first, and all others in the second.
    pub fn split(
        &self,
        parent: &Node,
        member: &Member,
        list: &Node,
        apart: usize,
    ) -> Option<Splice> {
        let page = &self.page;
        let begins_line = self.begins_line(member);
        let top = page.lines.start(page.above(page.line_at(member.range.start)).start);
        let mut whole = if begins_line { top } else { member.range.start }..member.range.end;
        if !parent.is_bracketed() {
            whole.end = page.trailing(page.line_at(whole.end)).map_or(whole.end, |it| it.end);
        }
        let version = |splices: Vec<Splice>| {
            let within = |Splice { range, text }: Splice| {
                let range: Range<usize> =
                    range.start.checked_sub(whole.start)?..range.end - whole.start;
                Some(Splice { range, text })
            };
            let splices = splices.into_iter().map(within).collect::<Option<_>>()?;
            Some(text::apply(&page.text[whole.clone()], splices))
        };
        if !whole.contains(&list.range.start) {
            return None;
        }
        let rest = version(self.remove(list, |at| at == apart))?;
        let own = version(self.remove(list, |at| at != apart))?;
        let between = match parent.style {
            Style::Tables => page.line_end().repeat(2),
            Style::Block(_) => page.line_end().to_owned(),
            _ if begins_line => format!(",{}", page.line_end()),
            _ => ", ".to_owned(),
        };
        Some(Splice::replace(whole, [rest, between, own].concat()))
    }
}
