//! Windows. The line is the worker's standard input and output, and all that it prints goes to its
//! standard error.

use std::{
    env,
    io::{self, PipeReader, PipeWriter, Read, Write},
    os::windows::io::{AsHandle, AsRawHandle},
    process::{self, Child, Command, ExitStatus},
    ptr::null_mut,
    thread,
    time::{Duration, Instant},
};

use windows_sys::Win32::System::Pipes::PeekNamedPipe;

pub struct Socket {
    incoming: PipeReader,
    outgoing: Option<PipeWriter>,
}

impl Read for &Socket {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&self.incoming).read(bytes)
    }
}

impl Write for &Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn worker(printer: PipeWriter) -> io::Result<(Command, Socket)> {
    let ((requests, outgoing), (incoming, answers)) = (io::pipe()?, io::pipe()?);
    let mut command = Command::new(env::current_exe()?);
    command.stdin(requests).stdout(answers).stderr(printer);
    Ok((command, Socket { incoming, outgoing: Some(outgoing) }))
}

pub fn line_to_runner() -> io::Result<Socket> {
    let incoming = io::stdin().as_handle().try_clone_to_owned()?.into();
    let outgoing = Some(io::stdout().as_handle().try_clone_to_owned()?.into());
    // SAFETY: both descriptors are open. The C library moves the standard handle along.
    match unsafe { libc::dup2(2, 1) } {
        0 => Ok(Socket { incoming, outgoing }),
        _ => Err(io::Error::other("the standard output cannot be redirected")),
    }
}

pub fn end_writing(socket: &mut Socket) {
    socket.outgoing = None;
}

/// Pipes cannot be waited for, so they are asked every millisecond.
pub fn poll(socket: &Socket, pipe: &PipeReader, milliseconds: u16) -> [bool; 2] {
    let start = Instant::now();
    loop {
        let ready = [&socket.incoming, pipe].map(is_ready);
        if ready.contains(&true) || start.elapsed().as_millis() >= milliseconds.into() {
            return ready;
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// Whether the pipe has bytes, or is closed.
fn is_ready(pipe: &PipeReader) -> bool {
    let (pipe, mut count) = (pipe.as_raw_handle(), 0);
    // SAFETY: the handle is open, and the one place that is given is ours.
    let is_open =
        unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &raw mut count, null_mut()) } != 0;
    !is_open || count != 0
}

/// Processes that the worker started live on.
pub fn kill(worker: &mut Child) {
    let _ = worker.kill();
}

pub fn fork(_: impl FnOnce()) -> io::Result<fn() -> io::Result<ExitStatus>> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "Windows has no fork"))
}

pub fn thread_time() -> Option<Duration> {
    None
}

pub fn limit_address_space(_: usize) -> bool {
    false
}

pub extern "C" fn crash() {
    process::abort()
}

pub fn this_process() -> Option<libloading::Library> {
    None
}

pub fn with_output_to<T>(_: &std::fs::File, _: impl FnOnce() -> T) -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}
