//! An outside program that takes lines and gives lines. It cannot block us, and never outlives us.

use std::io::{self, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::error::{Error, Result, quote, refuse};
use crate::job::{Job, lock};
use crate::notation::lines;

/// The lines that wait to be read. A program that writes more is held up.
const WAITING_LINES: usize = 16;
const MOST_LINES_TO_AN_ANSWER: usize = 100_000;
const STOP_CHECK_GAP: Duration = Duration::from_millis(50);
/// How long a program has to end by itself, once its input or its output is closed.
const GRACE: Duration = Duration::from_millis(250);

pub(super) struct Program {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<Result<String>>,
    /// The last line on its standard error, and the thread that reads those.
    complaint: (Arc<Mutex<String>>, JoinHandle<()>),
    _keeper: Option<Keeper>,
}

impl Program {
    pub(super) fn start(words: &[String]) -> Result<Self> {
        let name = words[0].as_ref();
        // Running out of processes or files is our failure, and must not count against the player.
        let ours = |cause| Error::io("start", name, cause);
        let mut command = Command::new(name);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let keeper = Keeper::over(&mut command).map_err(ours)?;
        let child = command.spawn().map_err(|cause| match cause.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => ours(cause),
            _ if matches!(cause.raw_os_error(), Some(ENFILE | EMFILE)) => ours(cause),
            _ => Error::new(format!("{} cannot be started: {cause}", quote(&words[0]))),
        })?;
        Self::connect(child, keeper).map_err(ours)
    }

    /// A thread for each pipe, since any of them may block.
    fn connect(mut child: Child, keeper: Option<Keeper>) -> io::Result<Self> {
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three are piped");
        let ((input, questions), (answers, output)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(WAITING_LINES));
        let spawn = |work: Box<dyn FnOnce() + Send>| thread::Builder::new().spawn(work);
        spawn(Box::new(move || {
            let _ = questions.iter().try_for_each(|text| stdin.write_all(text.as_bytes()));
        }))?;
        spawn(Box::new(move || {
            lines(BufReader::new(stdout)).try_for_each(|(_, line)| answers.send(line).ok());
        }))?;
        let last = Arc::<Mutex<String>>::default();
        let complaints = lines(BufReader::new(stderr)).filter_map(|(_, line)| line.ok());
        let kept = last.clone();
        let listener = spawn(Box::new(move || {
            complaints.filter(|line| !line.trim().is_empty()).for_each(|line| *lock(&kept) = line)
        }))?;
        Ok(Self { child, input: Some(input), output, complaint: (last, listener), _keeper: keeper })
    }

    /// If the program has ended, the next [`Program::wait_for`] says so.
    pub(super) fn send(&self, line: &str) {
        let _ = self.input.as_ref().map(|input| input.send(format!("{line}\n")));
    }

    /// A line that it wrote without being asked.
    pub(super) fn unasked(&self) -> Option<String> {
        self.output.try_iter().take(WAITING_LINES).flatten().find(|line| !line.trim().is_empty())
    }

    /// Reads lines until `pick` finds the answer in one.
    pub(super) fn wait_for(
        &mut self,
        limit: Duration,
        job: &Job,
        pick: impl Fn(&str) -> Option<&str>,
    ) -> Result<String> {
        let (deadline, mut read) = (Instant::now() + limit, 0);
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            job.check_stop()?;
            let line = match self.output.recv_timeout(left.min(STOP_CHECK_GAP)) {
                Ok(line) => {
                    line.map_err(|error| Error::new(format!("its output is no answer: {error}")))?
                }
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(self.epitaph()),
            };
            read += 1;
            match pick(line.trim()) {
                Some(answer) => return Ok(answer.into()),
                None if read < MOST_LINES_TO_AN_ANSWER => {}
                None => refuse!("it flooded its output with {read} lines, and none was an answer"),
            }
        }
        Err(Error::limit(format!(
            "it gave no answer in {}; it must flush its output after each line, or be given a longer move limit",
            humantime::format_duration(limit)
        )))
    }

    fn epitaph(&mut self) -> Error {
        let ending = match self.ended() {
            Some(status) => format!("it ended without an answer ({status})"),
            None => "it closed its output without an answer".into(),
        };
        Error::new(match lock(&self.complaint.0).trim() {
            "" => ending,
            words => format!("{ending}, after writing {}", quote(words)),
        })
    }

    fn ended(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            let status = self.child.try_wait().ok().flatten();
            if status.is_some() && self.complaint.1.is_finished() || Instant::now() > deadline {
                return status;
            }
            thread::sleep(Duration::from_micros(200));
        }
    }

    /// Closes its input, and lets it end by itself. Dropping it just kills it.
    pub(super) fn dismiss(mut self) {
        self.input = None;
        self.ended();
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

const ENFILE: i32 = 23;
const EMFILE: i32 = 24;

/// Leads the program's process group, and kills the whole group when its pipe from us closes. The
/// system closes that however we end, so this holds after SIGKILL too, and for the program's own
/// children. Being in another group, they also miss the Ctrl-C that is meant for us.
struct Keeper(Child);

impl Keeper {
    #[cfg(unix)]
    fn over(program: &mut Command) -> io::Result<Option<Self>> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]).process_group(0);
        let keeper =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        program.process_group(keeper.id() as i32);
        Ok(Some(Self(keeper)))
    }

    #[cfg(not(unix))]
    fn over(_: &mut Command) -> io::Result<Option<Self>> {
        Ok(None)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Closing the pipe would not do if a fork of ours holds it too.
        let _ = self.0.stdin.as_mut().map(|pipe| pipe.write_all(b"\n"));
        let _ = self.0.wait();
    }
}
