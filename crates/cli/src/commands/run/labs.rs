use clap::Args;
use unskip_engine::{
    Result,
    actions::labs::{self, LabStatus},
};
use unskip_model::wording::count;

use crate::{output, session::Session};

/// Show each lab: whether it is reachable, its GPUs, its build, and what it could try
///
/// It runs each lab's `setup`, and no test.
#[derive(Args)]
pub struct Labs {}

impl Labs {
    pub fn run(self, session: &Session) -> Result<()> {
        let labs = labs::list(&session.project()?, &session.task)?;
        session.report(labs.as_slice(), |labs| {
            if labs.is_empty() {
                return output::note("There is no lab. Add one under `labs` in the settings.");
            }
            let header = ["lab", "target", "reachable", "gpus", "commit", "could try"];
            output::table(header, labs.iter().map(cells));
            for LabStatus { name, problem, .. } in labs {
                problem.iter().for_each(|problem| output::warning(&format!("{name}: {problem}")));
            }
        });
        Ok(())
    }
}

fn cells(lab: &LabStatus) -> [String; 6] {
    let gpus = lab.gpus.first().map(|model| format!("{} x {model}", lab.gpus.len()));
    [
        lab.name.clone(),
        lab.target.to_string(),
        if lab.reachable { "yes" } else { "no" }.to_owned(),
        gpus.unwrap_or_else(|| "-".to_owned()),
        lab.commit.as_ref().map_or("-", |commit| commit.short()).to_owned(),
        count(lab.could_try.len(), "disable"),
    ]
}
