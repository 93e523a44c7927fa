//! The real hip-tests catalog.

use unskip_model::{Queue, TicketSource};
use unskip_testkit::{
    corpus,
    jira::{Issue, Kind},
    repo::Repo,
};

use super::Scene;

#[test]
#[ignore = "needs the corpus"]
fn fixing_a_ticket_moves_exactly_its_disables() {
    const KEY: &str = "AIRUNTIME-2337";
    let scene =
        Scene::around(Repo::clone_of(&corpus().join("catalogs/hip-tests.bundle")), Kind::Cloud, "");
    scene.jira.add(KEY, Issue::open("Intermittent failure"));
    scene.jira.add("AIRUNTIME-2744", Issue::open("An umbrella").closed("Fixed"));
    scene.sync();
    let before = scene.queues();
    assert!(!before.contains(&Queue::TicketClosed));

    scene.jira.edit(KEY, |issue| issue.closed("Fixed"));
    scene.sync();
    let moved: Vec<_> =
        scene.rows().into_iter().zip(before).filter(|(row, queue)| row.queue != *queue).collect();
    assert_eq!(moved.len(), 12);
    for (row, _) in moved {
        assert_eq!(row.queue, Queue::TicketClosed);
        assert!(
            row.tickets.iter().any(|cell| cell.key == KEY && cell.source == TicketSource::Entry)
        );
    }
}
