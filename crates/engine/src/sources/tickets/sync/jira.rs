//! Asks one Jira site, a batch at a time.

use unskip_remote::{
    jira::{BATCH_SIZE, Jira},
    ticket::Question,
};

use super::{Round, source_of};
use crate::{Result, project::settings::JiraSite, sources::tickets::save::Tally};

pub(super) struct JiraReader<'a> {
    pub site: &'a JiraSite,
    client: Option<Box<Jira>>,
}

impl<'a> JiraReader<'a> {
    pub fn new(site: &'a JiraSite) -> Self {
        Self { site, client: None }
    }

    /// Each batch is stored as it arrives, so a sync that is cut short loses none.
    pub fn ask(&mut self, round: &Round, questions: &[Question], tally: &mut Tally) -> Result<()> {
        let Round { project, saver, task, .. } = round;
        let stage = source_of(self.site);
        task.progress(&stage, 0, None);
        let client = match &mut self.client {
            Some(client) => client,
            none => {
                let client = self.site.connect(project, task)?;
                task.wait_for(async { Ok(client.myself().await?) })?;
                none.insert(Box::new(client))
            }
        };
        for (index, batch) in questions.chunks(BATCH_SIZE).enumerate() {
            task.progress(&stage, (index * BATCH_SIZE) as u64, Some(questions.len() as u64));
            let answers = task.wait_for(async { Ok(client.look_up(batch).await?) })?;
            saver.answers(answers, tally, task)?;
        }
        Ok(())
    }
}
