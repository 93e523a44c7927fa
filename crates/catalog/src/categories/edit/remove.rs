//! Deletes items, and says who else uses them.

use std::collections::HashMap;
use std::ptr;

use itertools::Itertools;
use unskip_model::wording;

use crate::categories::layout::{Layout, Listing};
use crate::edit::inexpressible;
use crate::text::Splice;
use crate::yaml::Node;
use crate::{Edit, EditAction, EditError, Rewrite};

impl Layout<'_> {
    pub(super) fn remove(
        &self,
        edits: &[Edit],
        rewrite: &mut Rewrite,
    ) -> Result<Vec<Splice>, EditError> {
        let enabling = edits.iter().filter(|edit| edit.action.enables());
        let asked: HashMap<_, _> =
            enabling.map(|it| ((it.test.as_str(), it.target.as_str()), &it.action)).collect();
        for idle in self.idle() {
            if asked.contains_key(&(self.flavour.everything(), idle.name)) {
                return inexpressible(format!(
                    "{} runs nothing because {}, and only a person can say what it should \
                     select; edit {}:{}",
                    idle.name,
                    idle.cause,
                    self.file.path(),
                    idle.remark.line
                ));
            }
        }

        let action = |listing: &Listing| {
            asked.get(&(listing.test.as_str(), listing.target.as_str())).copied()
        };
        let mut leaving: Vec<&Listing> =
            self.listings.iter().filter(|it| action(it).is_some()).collect();
        let stays_for_others =
            |it: &Listing| self.users(it.item).into_iter().any(|it| action(it).is_none());
        // The standard readers tell a shared list from its copy, so theirs are never copied.
        let may_copy = |it: &mut &Listing| !it.key.is_standard() && stays_for_others(it);
        let copied = leaving.extract_if(.., |it| it.alias.is_some() && may_copy(it));
        let aliases = copied.filter_map(|it| it.alias).sorted_by_key(|alias| alias.range.start);
        let is_kept = |listing: &Listing| action(listing).is_none();
        let copy = |alias| self.unshare(alias, &is_kept, &mut rewrite.notes);
        let copies: Vec<_> =
            aliases.dedup_by_key(|alias| alias.range.start).flat_map(copy).collect();
        leaving.sort_by_key(|it| (it.list.range.start, it.item.range.start));
        for same in leaving.chunk_by(|one, other| ptr::eq(one.item, other.item)) {
            let users = self.users(same[0].item);
            let unasked: Vec<_> = users.iter().filter(|user| action(user).is_none()).collect();
            let sharing = self.sharing(&users);
            // Whoever lifts a blocker has asked for whatever that takes.
            if !unasked.is_empty() && same.iter().all(|it| action(it) != Some(&EditAction::Lift)) {
                let others = wording::list(unasked.iter().map(|user| &user.target));
                return inexpressible(format!(
                    "{}, so it cannot be lifted for some of them alone; name {others} too",
                    sharing.unwrap_or_default()
                ));
            }
            rewrite.notes.extend(sharing.map(|sharing| format!("{sharing}. It goes for all.")));
            rewrite
                .side_effects
                .extend(unasked.iter().map(|it| (it.test.clone(), it.target.clone())));
        }
        let lists = leaving.chunk_by(|one, other| ptr::eq(one.list, other.list));
        Ok(lists.flat_map(|it| self.remove_items(it, &mut rewrite.notes)).chain(copies).collect())
    }

    /// One listing for each target that an item counts for.
    pub(super) fn users(&self, item: &Node) -> Vec<&Listing<'_>> {
        let users = self.listings.iter().filter(|it| ptr::eq(it.item, item));
        users.dedup_by(|one, other| one.target == other.target).collect()
    }

    pub(super) fn sharing(&self, users: &[&Listing]) -> Option<String> {
        let [Listing { test, list, remark, .. }, _, ..] = users else { return None };
        let through = match self.anchor_of(list) {
            Some(anchor) => format!("the anchor &{anchor}"),
            None => "an anchor".to_owned(),
        };
        let targets = wording::list(users.iter().map(|user| &user.target));
        Some(format!("{test} at line {} serves {targets} through {through}", remark.line))
    }

    fn remove_items(&self, leaving: &[&Listing], notes: &mut Vec<String>) -> Vec<Splice> {
        let list = leaving[0].list;
        let goes = |item: &Node| leaving.iter().any(|listing| ptr::eq(listing.item, item));
        let items = list.items().unwrap_or_default();
        let members: Vec<_> = items.iter().map(|item| (item.range.clone(), goes(item))).collect();
        let mut splices = self.page.writer().remove_items(list, |_, item| goes(item));
        splices.extend(self.page.remove_headings(&members, notes));
        // An anchor with nothing under it is null, which the reader refuses where it is nested.
        let is_emptied = self.anchor_of(list).is_some() && members.iter().all(|(_, goes)| *goes);
        if let Some(line) = self.opening_line(list).filter(|_| is_emptied) {
            splices.push(Splice::insert(self.page.code_end(line), " []"));
        }
        splices
    }
}
