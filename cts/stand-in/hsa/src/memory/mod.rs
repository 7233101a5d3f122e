//! Memory. A GPU's addresses are those of this process, and a table says which GPU may use which.

mod allocation;
mod host;
mod ipc;
mod page_table;
mod pages;
mod pool;
mod virtual_memory;

pub use self::allocation::{allocate_for_all, allocate_on, free};
pub use self::page_table::page_table;
pub use self::pool::available;
