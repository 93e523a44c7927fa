use std::{collections::BTreeSet, fs};

use serde_json::Value;
use unskip_testkit::{corpus, repo::Repo};

use crate::support::Unskip;

#[test]
#[ignore = "needs the corpus"]
fn list_gives_exactly_the_real_catalogs_disables_with_their_kinds_and_tickets() {
    let repo = Repo::clone_of(&corpus().join("catalogs/hip-tests.bundle"));
    let rows = Unskip::in_dir(repo.path()).rows(&["list", "--offline"]);

    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |row: &Value| {
        let on_entry =
            row["tickets"].as_array().unwrap().iter().filter(|ticket| ticket["source"] == "entry");
        // The expected file holds Jira keys and addresses, and no bare pull request numbers.
        let keys: BTreeSet<_> = on_entry
            .map(|ticket| text(&ticket["key"]))
            .filter(|key| !key.starts_with('#'))
            .collect();
        let keys = Vec::from_iter(keys).join(",");
        [text(&row["test"]), text(&row["target"]), text(&row["kind"]), keys].join("\t")
    };
    let expected = fs::read_to_string(corpus().join("catalogs/hip-tests.expected.tsv")).unwrap();
    let expected: BTreeSet<_> =
        expected.lines().skip(1).map(|line| line.rsplit_once('\t').unwrap().0.to_owned()).collect();

    assert_eq!(rows.len(), 436);
    assert_eq!(rows.iter().map(line).collect::<BTreeSet<_>>(), expected);
}
