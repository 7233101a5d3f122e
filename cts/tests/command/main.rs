//! The `unirt-cts` command as people use it, on a mock loader and the planted tests.

mod discovery;
mod expectations;
mod fixture;
mod reports;
mod selection;
mod unchecked;
mod workers;
