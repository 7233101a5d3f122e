//! Graphs of commands, and events that processes share.
