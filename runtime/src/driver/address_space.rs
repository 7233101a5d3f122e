//! Virtual memory, and memory that processes share.
