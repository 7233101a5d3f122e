//! Files and folders that no other user can write. What is read from them runs as our code.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "absent.rs")]
mod own;

use std::{
    fs::{self, File, Metadata, OpenOptions},
    io,
    path::Path,
};

pub use self::own::*;

/// Fails if another user can write `folder`.
pub fn check(folder: &Path) -> io::Result<()> {
    require_private(&fs::metadata(folder)?, folder)
}

/// Makes `folder` and its parents where they are missing, and checks it.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    // Under sudo, a folder of root's in someone's home would take their cache from them.
    let nearest = folder.ancestors().find_map(|path| fs::metadata(path).ok());
    if nearest.is_some_and(|nearest| !has_trusted_owner(&nearest)) {
        return Err(io::Error::other(format!("{} is another user's", folder.display())));
    }
    create_closed(folder)?;
    check(folder)
}

/// Opens a plain file. It is checked once it is open, since its folder may have been swapped.
pub fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let file = private_file(options).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other(format!("{} is not a plain file", path.display())));
    }
    require_private(&metadata, path).map(|()| file)
}

fn require_private(metadata: &Metadata, path: &Path) -> io::Result<()> {
    if has_trusted_owner(metadata) && !others_can_write(metadata) {
        return Ok(());
    }
    Err(not_private(path))
}

fn not_private(path: &Path) -> io::Error {
    io::Error::other(format!("another user can write {}", path.display()))
}
