#![no_main]

use unskip_fuzz::{
    jira_export::{self, Rules},
    markup,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let rules = Rules { date_order: None, done_statuses: &[], open_statuses: &[] };
    for ticket in jira_export::read(data, &rules).into_iter().flat_map(|export| export.tickets) {
        markup::check(&ticket.body.description);
        ticket.body.comments.iter().for_each(|comment| markup::check(&comment.text));
    }
});
