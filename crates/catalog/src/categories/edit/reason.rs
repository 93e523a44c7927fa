//! Rewrites the comment at the end of an item's line.

use crate::categories::layout::Layout;
use crate::edit::inexpressible;
use crate::text::{self, Splice};
use crate::{Edit, EditAction, EditError};

impl Layout<'_> {
    pub(super) fn comment(
        &self,
        Edit { test, target, action }: &Edit,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Splice>, EditError> {
        let refuse = |why: &str| inexpressible(format!("{test} on {target} {why}"));
        let mut listings = self.listings.iter();
        let Some(listing) = listings.find(|it| *test == it.test && it.target == *target) else {
            return refuse("stands for a whole category; edit the comment above that by hand");
        };
        let line = self.page.line_at(listing.item.range.end);
        let items = listing.list.items().unwrap_or_default();
        if items.iter().filter(|item| self.page.line_at(item.range.end) == line).count() > 1 {
            return refuse(
                "shares its line with other items, so it cannot have a comment of its own",
            );
        }
        let sharing = self.sharing(&self.users(listing.item));
        notes.extend(sharing.map(|sharing| format!("{sharing}. They share its reason.")));

        let words = text::one_line(action.text().unwrap_or_default());
        let present = self.page.comment_after(line);
        let mut splices = Vec::new();
        let comment = match (action, present) {
            (EditAction::AddTicket { .. }, Some(present)) => {
                if text::has_word(&present.text, &words) {
                    return Ok(splices);
                }
                format!("# {} ({words})", present.text)
            }
            (EditAction::AddTicket { .. }, None) => format!("# {words}"),
            _ => {
                let is_it = |range| range == &listing.item.range;
                let members: Vec<_> =
                    items.iter().map(|item| (item.range.clone(), is_it(&item.range))).collect();
                splices.extend(self.page.remove_headings(&members, notes));
                format!("# {words}")
            }
        };
        splices.push(match present {
            Some(present) => Splice::replace(present.range.clone(), comment),
            None => Splice::insert(self.page.code_end(line), format!("  {comment}")),
        });
        Ok(splices)
    }
}
