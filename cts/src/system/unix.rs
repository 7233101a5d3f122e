//! Linux and macOS.

use std::{
    fs::File,
    io::{self, PipeReader, PipeWriter},
    net::Shutdown,
    os::{
        fd::{AsFd, AsRawFd, OwnedFd},
        unix::process::{CommandExt, ExitStatusExt},
    },
    process::{self, Child, Command, ExitStatus},
    time::Duration,
};

/// One end of the line between the runner and a worker.
pub use std::os::unix::net::UnixStream as Socket;

/// A command that runs this program as a worker, which prints to `printer`, and the runner's end
/// of its line.
pub fn worker(printer: PipeWriter) -> io::Result<(Command, Socket)> {
    let (socket, theirs) = Socket::pair()?;
    // On Linux it is this very program, even if its file has been replaced since it started.
    let is_linux = cfg!(target_os = "linux");
    let program = if is_linux { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg0("unirt-cts").stdin(OwnedFd::from(theirs));
    command.stdout(printer.try_clone()?).stderr(printer);
    let runner = process::id();
    // SAFETY: the closure only makes system calls.
    unsafe {
        command.process_group(0).pre_exec(move || {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            let orphaned = libc::getppid().cast_unsigned() != runner;
            if orphaned { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
        })
    };
    Ok((command, socket))
}

/// The worker's end of the line. It moves to a descriptor that no driver reads, and no program
/// that a driver starts inherits.
pub fn line_to_runner() -> io::Result<Socket> {
    let socket = io::stdin().as_fd().try_clone_to_owned()?;
    let nothing = File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and nothing has read the standard input.
    match unsafe { libc::dup2(nothing.as_raw_fd(), libc::STDIN_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(socket.into()),
    }
}

/// Tells the other end that nothing more will be written.
pub fn end_writing(socket: &mut Socket) {
    let _ = socket.shutdown(Shutdown::Write);
}

/// Whether the socket and the pipe can be read without blocking, after waiting for either.
pub fn poll(socket: &Socket, pipe: &PipeReader, milliseconds: u16) -> [bool; 2] {
    let watch = |fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
    let mut watched = [socket.as_raw_fd(), pipe.as_raw_fd()].map(watch);
    // SAFETY: the array has two entries.
    unsafe { libc::poll(watched.as_mut_ptr(), 2, milliseconds.into()) };
    watched.map(|entry| entry.revents != 0)
}

/// Kills a worker, and any process that it started.
pub fn kill(worker: &mut Child) {
    // SAFETY: the worker leads a process group of its own.
    unsafe { libc::kill(-worker.id().cast_signed(), libc::SIGKILL) };
}

/// Runs `child` in a fork, which then goes through an ordinary `exit`. Gives a way to wait for it.
pub fn fork(child: impl FnOnce()) -> io::Result<impl FnOnce() -> io::Result<ExitStatus>> {
    // SAFETY: what a child may do after this is what is being tested.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => {
            // SAFETY: it only sets a timer, so that a child that hangs does not outlast the suite.
            unsafe { libc::alarm(50) };
            child();
            process::exit(0)
        }
        id => Ok(move || {
            let mut status = 0;
            // SAFETY: the place for the status is ours.
            let ended = unsafe { libc::waitpid(id, &raw mut status, 0) } == id;
            if ended { Ok(ExitStatus::from_raw(status)) } else { Err(io::Error::last_os_error()) }
        }),
    }
}

/// The processor time that this thread has used.
pub fn thread_time() -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the place for the time is ours.
    let is_read = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) } == 0;
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Lets the process have no more than this many bytes of addresses. Says whether it could.
pub fn limit_address_space(bytes: usize) -> bool {
    let limit = libc::rlimit { rlim_cur: bytes as libc::rlim_t, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only reads the limit.
    unsafe { libc::setrlimit(libc::RLIMIT_AS, &raw const limit) == 0 }
}

/// Ends the process as a bad address would.
pub extern "C" fn crash() {
    // SAFETY: the process ends here, without leaving a core file.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::raise(libc::SIGSEGV);
    }
}

/// The program with the libraries that it started with, to look for symbols in.
pub fn this_process() -> Option<libloading::Library> {
    Some(libloading::os::unix::Library::this().into())
}

/// Runs `work` with the process's standard output going to a file. C's buffers are emptied at both
/// ends.
pub fn with_output_to<T>(file: &File, work: impl FnOnce() -> T) -> io::Result<T> {
    let redirect = |to| {
        // SAFETY: both descriptors are open, and a null stream stands for all.
        let result = unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::dup2(to, libc::STDOUT_FILENO)
        };
        if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    redirect(file.as_raw_fd())?;
    let value = work();
    redirect(original.as_raw_fd()).map(|()| value)
}
