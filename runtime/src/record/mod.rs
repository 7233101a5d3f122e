//! Recorded commands.
