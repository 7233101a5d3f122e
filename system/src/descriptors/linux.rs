//! Descriptors pass over a socket in the abstract namespace, which ends with its process. Taking
//! them by `pidfd_getfd` would need the right to trace the lender, which few systems grant.

use std::{
    collections::BTreeMap,
    ffi::c_int,
    fs::File,
    io::{Error, ErrorKind, Read, Result, Write},
    mem::zeroed,
    os::{
        fd::{AsRawFd, FromRawFd},
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixListener, UnixStream},
    },
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use super::Lock;

/// How long one end of the socket waits for the other, whose process may be stopped.
const PATIENCE: Duration = Duration::from_secs(10);

/// The bytes of a descriptor in a message.
const DESCRIPTOR: u32 = size_of::<c_int>() as u32;

/// Makes a system call, and again if a signal interrupts it.
fn call(mut call: impl FnMut() -> isize) -> Result<isize> {
    loop {
        match (call(), Error::last_os_error()) {
            (-1, error) if error.kind() == ErrorKind::Interrupted => {}
            (-1, error) => return Err(error),
            (result, _) => return Ok(result),
        }
    }
}

pub fn memory_file() -> Result<File> {
    // SAFETY: the name is a C string, and the descriptor is new.
    unsafe { adopt(call(|| libc::memfd_create(c"unirt".as_ptr(), libc::MFD_CLOEXEC) as _)? as _) }
}

pub fn reopen(file: &File) -> Result<File> {
    File::options().read(true).write(true).open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

/// Asks for or about a lock, and gives the kind that is in the way.
fn request(file: &File, command: c_int, byte: u64, kind: c_int) -> Result<c_int> {
    let l_start = byte.try_into().map_err(|_| ErrorKind::InvalidInput)?;
    let l_whence = libc::SEEK_SET as _;
    let mut lock = libc::flock { l_type: kind as _, l_whence, l_start, l_len: 1, l_pid: 0 };
    // SAFETY: both commands take this structure.
    call(|| unsafe { libc::fcntl(file.as_raw_fd(), command, &raw mut lock) } as _)?;
    Ok(lock.l_type.into())
}

pub fn lock(file: &File, byte: u64, lock: Lock) -> Result<()> {
    let kind = match lock {
        Lock::None => libc::F_UNLCK,
        Lock::Shared => libc::F_RDLCK,
        Lock::Exclusive => libc::F_WRLCK,
    };
    request(file, libc::F_OFD_SETLKW, byte, kind).map(drop)
}

pub fn is_locked(file: &File, byte: u64) -> Result<bool> {
    Ok(request(file, libc::F_OFD_GETLK, byte, libc::F_RDLCK)? != libc::F_UNLCK)
}

pub fn number(file: &File) -> Result<c_int> {
    Ok(file.as_raw_fd())
}

pub unsafe fn adopt(descriptor: c_int) -> Result<File> {
    // SAFETY: the caller's promise. A program that this one starts must not keep the file alive.
    unsafe {
        call(|| libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) as _)?;
        Ok(File::from_raw_fd(descriptor))
    }
}

/// A name that nobody can guess.
type Key = [u8; 16];

fn new_key() -> Result<Key> {
    let mut key = Key::default();
    File::open("/dev/urandom")?.read_exact(&mut key).map(|()| key)
}

fn address(lender: Key) -> Result<SocketAddr> {
    SocketAddr::from_abstract_name(format!("unirt-{:032x}", u128::from_le_bytes(lender)))
}

/// What this process lends.
struct Lender {
    /// The name of its socket, from the first loan on.
    name: Option<Key>,
    files: BTreeMap<Key, File>,
}

fn lender() -> MutexGuard<'static, Lender> {
    static LENDER: Mutex<Lender> = Mutex::new(Lender { name: None, files: BTreeMap::new() });
    LENDER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the thread that answers borrowers, and gives the name of its socket.
fn listen() -> Result<Key> {
    let name = new_key()?;
    let listener = UnixListener::bind_addr(&address(name)?)?;
    thread::Builder::new().name("unirt-sharing".into()).spawn(move || {
        for borrower in listener.incoming() {
            match borrower {
                // A borrower that gets nothing reports it.
                Ok(borrower) => drop(answer(borrower)),
                // The process is out of descriptors, for now.
                Err(_) => thread::sleep(Duration::from_millis(10)),
            }
        }
    })?;
    Ok(name)
}

fn answer(mut borrower: UnixStream) -> Result<()> {
    let mut key = Key::default();
    admit(&borrower)?;
    borrower.read_exact(&mut key)?;
    let file = lender().files.get(&key).ok_or(ErrorKind::NotFound)?.try_clone()?;
    // SAFETY: the message has room for a header and one descriptor.
    with_message(|message| unsafe {
        let header = libc::CMSG_FIRSTHDR(message);
        ((*header).cmsg_level, (*header).cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
        (*header).cmsg_len = libc::CMSG_LEN(DESCRIPTOR) as _;
        libc::CMSG_DATA(header).cast::<c_int>().write(file.as_raw_fd());
        call(|| libc::sendmsg(borrower.as_raw_fd(), message, libc::MSG_NOSIGNAL)).map(drop)
    })
}

/// Makes sure that the other end is this user's, and can't hold this one up for long.
fn admit(socket: &UnixStream) -> Result<()> {
    let (mut peer, mut size) =
        (libc::ucred { pid: 0, uid: 0, gid: 0 }, size_of::<libc::ucred>() as _);
    let (number, place) = (socket.as_raw_fd(), (&raw mut peer).cast());
    // SAFETY: the place has that size.
    let user = unsafe {
        call(|| {
            libc::getsockopt(number, libc::SOL_SOCKET, libc::SO_PEERCRED, place, &mut size) as _
        })?;
        libc::geteuid()
    };
    if peer.uid != user {
        return Err(Error::new(ErrorKind::PermissionDenied, "its process is another user's"));
    }
    socket.set_read_timeout(Some(PATIENCE))
}

/// Lends `work` a message of one byte, with room for one descriptor.
fn with_message<T>(work: impl FnOnce(&mut libc::msghdr) -> T) -> T {
    let (mut byte, mut room) = (0_u8, [0_u64; 4]);
    let mut data = libc::iovec { iov_base: (&raw mut byte).cast(), iov_len: 1 };
    // SAFETY: zeros are an empty message, and the second call only computes.
    let (mut message, size) = unsafe { (zeroed::<libc::msghdr>(), libc::CMSG_SPACE(DESCRIPTOR)) };
    (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
    (message.msg_control, message.msg_controllen) = (room.as_mut_ptr().cast(), size as _);
    work(&mut message)
}

pub struct Loan {
    lender: Key,
    key: Key,
}

impl Loan {
    pub fn new(file: File) -> Result<Self> {
        let (key, mut lender) = (new_key()?, lender());
        let name = lender.name.map_or_else(listen, Ok)?;
        lender.name = Some(name);
        lender.files.insert(key, file);
        Ok(Self { lender: name, key })
    }

    pub fn ticket(&self) -> Vec<u8> {
        [self.lender, self.key].concat()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        lender().files.remove(&self.key);
    }
}

pub fn borrow(ticket: &[u8]) -> Result<File> {
    let (&[lender, key], []) = ticket.as_chunks() else {
        return Err(Error::new(ErrorKind::InvalidInput, "its handle is damaged"));
    };
    let unreachable =
        |why| Error::other(format!("its process has ended or is out of reach: {why}"));
    let mut socket = UnixStream::connect_addr(&address(lender)?).map_err(unreachable)?;
    admit(&socket)?;
    socket.write_all(&key)?;
    // SAFETY: the kernel writes within the message, and a descriptor in it is new.
    with_message(|message| unsafe {
        call(|| libc::recvmsg(socket.as_raw_fd(), message, libc::MSG_CMSG_CLOEXEC))?;
        let header = libc::CMSG_FIRSTHDR(message);
        if header.is_null() || (*header).cmsg_type != libc::SCM_RIGHTS {
            return Err(Error::new(ErrorKind::NotFound, "its process has released it"));
        }
        adopt(libc::CMSG_DATA(header).cast::<c_int>().read())
    })
}
