//! Owners and modes.

use std::{
    fs::{self, DirBuilder, Metadata, OpenOptions},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

const OTHERS_WRITE: u32 = 0o022;
const STICKY: u32 = 0o1000;

/// The number of the user that this process runs as.
pub fn user() -> u32 {
    // SAFETY: it has no preconditions.
    unsafe { libc::geteuid() }
}

/// Whether it is this user's, and nobody else can write it.
pub fn is_ours(metadata: &Metadata) -> bool {
    metadata.uid() == user() && !others_can_write(metadata)
}

/// Makes `place` if it is missing, and returns its real path. Fails if another user could swap
/// something of ours in it, or any folder on the way. That matters to what is opened by its path.
pub fn guarded(place: &Path) -> io::Result<PathBuf> {
    // In a user namespace, root goes by another number.
    let root = fs::metadata("/")?.uid();
    let resolve = |path: &Path| {
        let path = path.canonicalize()?;
        for folder in path.ancestors() {
            let metadata = fs::symlink_metadata(folder)?;
            let is_open = others_can_write(&metadata) && metadata.mode() & STICKY == 0;
            if is_open || !(has_trusted_owner(&metadata) || metadata.uid() == root) {
                return Err(super::not_private(folder));
            }
        }
        Ok(path)
    };
    // Checking first keeps root, under sudo, from making a folder in someone's home.
    place.ancestors().find(|folder| folder.exists()).map(resolve).transpose()?;
    create_closed(place)?;
    resolve(place)
}

/// Makes a folder under a [`guarded`] one, if it is missing. Fails unless it is ours, and no link.
pub fn own_folder(folder: PathBuf) -> io::Result<PathBuf> {
    create_closed(&folder)?;
    let metadata = fs::symlink_metadata(&folder)?;
    if metadata.is_dir() && is_ours(&metadata) {
        return Ok(folder);
    }
    Err(io::Error::other(format!("{} is not private", folder.display())))
}

/// The most bytes that this process may write to a file, by `ulimit -f`. More would kill it.
pub fn largest_file() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: the place is ours.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &raw mut limit) };
    limit.rlim_cur
}

pub(super) fn has_trusted_owner(metadata: &Metadata) -> bool {
    [0, user()].contains(&metadata.uid())
}

pub(super) fn others_can_write(metadata: &Metadata) -> bool {
    metadata.mode() & OTHERS_WRITE != 0
}

pub(super) fn create_closed(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// A link is not followed, and a pipe is not waited for.
pub(super) fn private_file(options: &mut OpenOptions) -> &mut OpenOptions {
    options.mode(0o600).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
}
