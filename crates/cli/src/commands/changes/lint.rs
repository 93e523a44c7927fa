//! `unskip lint`.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use clap::{Args, ValueEnum};
use unskip_engine::{
    Result,
    actions::lint::{self, Finding, LintOptions, LintReport, Safety, Severity},
    project::privacy::plain,
    sources::unread,
};
use unskip_model::wording;

use crate::{commands::Answer, output, session::Session};

/// Find faults in the work tree's catalog. Exits with 1 if there are errors
#[derive(Args)]
pub struct Lint {
    /// Report only faults that are new since this revision
    ///
    /// Faults are compared by meaning, from where your branch parted from REV, so an old one stays
    /// old if its test is renamed. A file that does not parse is always reported.
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// As --since, and each new entry needs a real ticket
    #[arg(long, value_name = "REF", conflicts_with = "since")]
    base: Option<String>,
    /// Make the fixes that change nothing about where tests run
    #[arg(long)]
    fix: bool,
    /// Also make the fixes that do, such as putting in a missing comma
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// By default `github` on GitHub Actions, and `text` elsewhere
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// With source excerpts
    Text,
    /// Workflow commands, which annotate a pull request
    Github,
}

impl Lint {
    pub fn run(self, session: &Session) -> Result<Answer> {
        let safety = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let options = LintOptions {
            demand_tickets: self.base.is_some(),
            since: self.base.or(self.since),
            fix: self.fix.then_some(safety),
        };
        let project = session.project()?;
        let unread = unread::caveat(&unread::latest(&project)?);
        let report =
            lint::lint(&project, &options).inspect_err(|_| unread.iter().for_each(output::note))?;
        let on_actions = session.env.variable("GITHUB_ACTIONS") == Some("true");
        let render =
            match self.format.unwrap_or(if on_actions { Format::Github } else { Format::Text }) {
                Format::Text => excerpt,
                Format::Github => annotation,
            };
        session.report(&report.findings, |findings| {
            findings.iter().map(render).for_each(output::line)
        });
        for Finding { file, line, rule, message, .. } in &report.fixed {
            output::note(format_args!("fixed {file}:{line}: {message} [{rule}]"));
        }
        output::note(summary(&report, unread.is_none()));
        unread.into_iter().for_each(output::note);
        let failures =
            if self.strict { report.findings.len() } else { report.count(Severity::Error) };
        Ok(if failures == 0 { Answer::Yes } else { Answer::No })
    }
}

fn excerpt(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let source = Snippet::source(&finding.excerpt.text)
        .path(plain::text(&finding.file))
        .line_start(finding.excerpt.first_line as usize)
        .fold(finding.excerpt.text.lines().count() > 12)
        .annotation(AnnotationKind::Primary.span(finding.highlight.clone()));
    let help = match finding.fix {
        Some(Safety::Safe) => format!("{} (--fix does it)", finding.remedy),
        Some(Safety::Unsafe) => format!("{} (--fix --unsafe-fixes does it)", finding.remedy),
        None => finding.remedy.clone(),
    };
    let title = level.primary_title(plain::text(&finding.message)).id(finding.rule);
    let help = Level::HELP.message(plain::text(&help));
    // The library itself shows the source's control characters as pictures.
    output::adopt_styles(&Renderer::styled().render(&[title.element(source).element(help)])) + "\n"
}

/// Escaped as the runner demands, so that a catalog's text cannot start a command of its own.
fn annotation(finding: &Finding) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file = data(&finding.file).replace(':', "%3A").replace(',', "%2C");
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let message = data(&format!("{}. {}", finding.message, finding.remedy));
    format!("::{command} file={file},line={},title={}::{message}", finding.line, finding.rule)
}

fn summary(report: &LintReport, is_all_read: bool) -> String {
    if report.findings.is_empty() {
        return if is_all_read { "No faults." } else { "The files that are read have no fault." }
            .to_owned();
    }
    let errors = wording::count(report.count(Severity::Error), "error");
    let warnings = wording::count(report.count(Severity::Warning), "warning");
    match report.findings.iter().filter(|finding| finding.fix == Some(Safety::Safe)).count() {
        0 => format!("{errors} and {warnings}."),
        fixable => format!("{errors} and {warnings}. --fix corrects {fixable}."),
    }
}
