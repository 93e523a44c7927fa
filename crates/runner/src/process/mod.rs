//! One process, from its start until nothing that it started is left.

mod stacks;
mod tree;

use std::{
    cell::{Cell, RefCell},
    ffi::OsString,
    io,
    path::PathBuf,
    pin::pin,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use futures_util::future::{join, maybe_done};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader},
    process::{ChildStdout, Command},
    time::{Instant, sleep_until, timeout},
};
use tokio_util::sync::CancellationToken;

use self::tree::Tree;
pub use self::tree::end_marked;
use crate::{Context, Error, Result, Variables};

/// A longer line arrives in pieces.
const PIECE_BYTES: u64 = 64 * 1024;
/// Pipes that stay open this long after the end are held by a process that got away.
const DRAIN: Duration = Duration::from_secs(2);
/// SIGHUP, SIGINT, SIGKILL and SIGTERM, by which a scheduler or a shutdown ends every process of a job.
const OUTSIDE_SIGNALS: [i64; 4] = [1, 2, 9, 15];
/// How much later than a test this process may get the same signal.
const SIGNAL_LAG: Duration = Duration::from_secs(1);
pub(crate) const QUESTION_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_ANSWER_BYTES: usize = 256 << 20;
const MAX_COMPLAINT_BYTES: usize = 64 << 10;

/// A command line that no shell reads.
#[derive(Clone)]
pub(crate) struct Invocation {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub dir: Option<PathBuf>,
    pub variables: Variables,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    /// A signal is its number, negated.
    Exited(i64),
    TimedOut,
    Cancelled,
}

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Out,
    Err,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Streams {
    Apart,
    /// In one pipe, which keeps their order.
    Merged,
}

pub(crate) struct TimeLimit {
    timeout: Duration,
    grace: Duration,
    deadline: Cell<Instant>,
    /// A debugger looks at the process before it is ended.
    pub keeps_stacks: bool,
    pub stacks: Cell<Option<std::result::Result<String, String>>>,
}

impl TimeLimit {
    pub fn new(timeout: Duration, grace: Duration) -> Self {
        let deadline = Cell::new(Instant::now() + timeout);
        Self { timeout, grace, deadline, keeps_stacks: false, stacks: Cell::new(None) }
    }

    /// The next test of the process has the whole timeout again.
    pub fn renew(&self) {
        self.deadline.set(Instant::now() + self.timeout);
    }

    async fn runs_out(&self) {
        while Instant::now() < self.deadline.get() {
            sleep_until(self.deadline.get()).await;
        }
    }
}

/// What a program said when it was asked something.
pub(crate) struct Answer {
    pub code: i64,
    pub stdout: String,
    pub stderr: String,
}

impl Invocation {
    pub fn new(program: impl Into<PathBuf>, variables: &Variables) -> Self {
        Self { program: program.into(), args: Vec::new(), dir: None, variables: variables.clone() }
    }

    #[must_use]
    pub fn with_args(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut invocation = self.clone();
        invocation.args.extend(args.into_iter().map(Into::into));
        invocation
    }

    /// Hands each line of output to `sink`, with its line end.
    pub async fn run(
        &self,
        streams: Streams,
        time_limit: &TimeLimit,
        cancellation: &CancellationToken,
        sink: impl FnMut(Stream, &[u8]),
    ) -> io::Result<Ending> {
        let mut command = self.command();
        let merged = (streams == Streams::Merged).then(|| merge(&mut command)).transpose()?;
        let mut tree = Tree::spawn(command)?;
        let (stdout, stderr) = tree.pipes();
        let stdout = merged.or(stdout);
        let sink = RefCell::new(sink);
        let pipes = join(pump(stdout, Stream::Out, &sink), pump(stderr, Stream::Err, &sink));
        let mut pipes = pin!(maybe_done(pipes));
        let mut supervised = pin!(supervise(tree, time_limit, &self.variables, cancellation));
        let ending = tokio::select! {
            ending = &mut supervised => ending,
            () = &mut pipes => supervised.await,
        };
        let _ = timeout(DRAIN, pipes).await;
        ending
    }

    /// Runs a short command for what it prints.
    pub async fn ask(&self, context: &Context<'_>) -> Result<Answer> {
        self.ask_within(QUESTION_TIMEOUT, context).await
    }

    pub async fn ask_within(
        &self,
        time_allowed: Duration,
        context: &Context<'_>,
    ) -> Result<Answer> {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let keep = |stream, piece: &[u8]| match stream {
            Stream::Out if stdout.len() <= MAX_ANSWER_BYTES => stdout.extend(piece),
            Stream::Err if stderr.len() <= MAX_COMPLAINT_BYTES => stderr.extend(piece),
            _ => {}
        };
        let time_limit = TimeLimit::new(time_allowed, Duration::ZERO);
        let program = self.program.clone();
        let why = match self.run(Streams::Apart, &time_limit, &context.cancellation, keep).await {
            Err(source) => return Err(Error::Start { program, source }),
            Ok(Ending::Cancelled) => return Err(Error::Cancelled),
            Ok(Ending::TimedOut) => format!("no answer in {} s", time_allowed.as_secs()),
            Ok(_) if stdout.len() > MAX_ANSWER_BYTES => {
                format!("it printed over {} MiB", MAX_ANSWER_BYTES >> 20)
            }
            Ok(Ending::Exited(code)) => {
                let [stdout, stderr] =
                    [stdout, stderr].map(|it| String::from_utf8_lossy(&it).into());
                return Ok(Answer { code, stdout, stderr });
            }
        };
        Err(Error::Listing { program, why })
    }

    fn command(&self) -> Command {
        let mut command = Command::from(unskip_process::command(&self.program));
        command.args(&self.args).env_clear().envs(self.variables.iter());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        command
    }
}

fn merge(command: &mut Command) -> io::Result<ChildStdout> {
    #[cfg(unix)]
    use std::os::fd::OwnedFd as Owned;
    #[cfg(windows)]
    use std::os::windows::io::OwnedHandle as Owned;

    let (reader, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    ChildStdout::from_std(Owned::from(reader).into())
}

/// The tree is dropped on the way out, which kills whatever a test left behind.
async fn supervise(
    mut tree: Tree,
    time_limit: &TimeLimit,
    variables: &Variables,
    cancellation: &CancellationToken,
) -> io::Result<Ending> {
    let (ending, grace) = tokio::select! {
        biased;
        () = cancellation.cancelled() => (Ending::Cancelled, Duration::ZERO),
        status = tree.leader_exit() => return Ok(own_ending(code_of(status?), cancellation).await),
        () = time_limit.runs_out() => (Ending::TimedOut, time_limit.grace),
    };
    if ending == Ending::TimedOut && time_limit.keeps_stacks {
        let processes = tree.processes();
        let stacks = stacks::stacks(&processes, variables);
        time_limit.stacks.set(cancellation.run_until_cancelled(stacks).await);
    }
    tree.end(grace).await;
    Ok(ending)
}

/// A test that is ended together with its whole job has not crashed.
async fn own_ending(code: i64, cancellation: &CancellationToken) -> Ending {
    // A shell adds 128 to the signal that ended its child.
    let is_signal = OUTSIDE_SIGNALS.iter().any(|signal| [-signal, 128 + signal].contains(&code));
    if is_signal && timeout(SIGNAL_LAG, cancellation.cancelled()).await.is_ok() {
        return Ending::Cancelled;
    }
    Ending::Exited(code)
}

async fn pump(
    pipe: Option<impl AsyncRead + Unpin>,
    stream: Stream,
    sink: &RefCell<impl FnMut(Stream, &[u8])>,
) {
    let Some(mut reader) = pipe.map(BufReader::new) else { return };
    let mut piece = Vec::new();
    while let Ok(1..) = (&mut reader).take(PIECE_BYTES).read_until(b'\n', &mut piece).await {
        sink.borrow_mut()(stream, &piece);
        piece.clear();
    }
}

fn code_of(status: ExitStatus) -> i64 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (-signal).into();
    }
    status.code().unwrap_or(-1).into()
}
