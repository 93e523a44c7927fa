#![no_main]

use unskip_model::TicketSource;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let linker = unskip_fuzz::catalog::linker();
    let references = linker.references(text);
    assert!(references.is_sorted_by(|one, next| one.range.end <= next.range.start));
    for reference in references {
        assert!(text.get(reference.range).is_some());
        assert_eq!(linker.parse(&reference.key), Some(reference.key));
    }
    linker.links(text, TicketSource::Entry);
    linker.links(text, TicketSource::PullRequest);
    linker.parse(text);
    linker.unfilled(text);
});
