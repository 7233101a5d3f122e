//! Open files that processes share, with no name in the file system. Only Linux has them here, and
//! elsewhere each call fails.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "absent.rs")]
#[allow(missing_docs, clippy::missing_safety_doc, reason = "each item is documented once, below")]
mod own;

/// Whether this system has them.
pub const ARE_SHARED: bool = cfg!(target_os = "linux");

/// What an open file has of one byte. A process that ends gives all of it up.
#[derive(Clone, Copy)]
pub enum Lock {
    /// Nothing.
    None,
    /// A share, of which there may be many.
    Shared,
    /// All of it.
    Exclusive,
}

/// An empty file in memory.
pub use own::memory_file;

/// The same file, opened again so that it has locks of its own.
pub use own::reopen;

/// Changes what an open file has of a byte, which may be past its end. Waits for others' locks.
pub use own::lock;

/// Whether another open file has all of a byte.
pub use own::is_locked;

/// A file's descriptor.
pub use own::number;

/// The file of a descriptor, which must be open and nobody else's.
pub use own::adopt;

/// While it lasts, any process of this user that has its `ticket` can [`borrow`] the file.
pub use own::Loan;

/// A copy of the descriptor that a ticket is for. The ticket may be any bytes.
pub use own::borrow;

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::{io::ErrorKind, os::unix::fs::FileExt};

    use super::*;

    #[test]
    fn a_file_is_lent_only_for_its_ticket_and_while_the_loan_lasts() {
        let file = memory_file().unwrap();
        file.write_all_at(b"lent", 0).unwrap();
        let loan = Loan::new(file).unwrap();
        let (ticket, mut read) = (loan.ticket(), [0; 4]);
        borrow(&ticket).unwrap().read_exact_at(&mut read, 0).unwrap();
        assert_eq!(&read, b"lent");

        let mut other = ticket.clone();
        *other.last_mut().unwrap() ^= 1;
        assert_eq!(borrow(&other).unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(borrow(&ticket[1..]).unwrap_err().kind(), ErrorKind::InvalidInput);
        drop(loan);
        assert_eq!(borrow(&ticket).unwrap_err().kind(), ErrorKind::NotFound);
    }

    #[test]
    fn a_lock_ends_with_its_open_file() {
        let file = memory_file().unwrap();
        let holder = reopen(&file).unwrap();
        lock(&holder, 7, Lock::Exclusive).unwrap();
        assert!(is_locked(&file, 7).unwrap() && !is_locked(&file, 8).unwrap());
        drop(holder);
        assert!(!is_locked(&file, 7).unwrap());
    }
}
