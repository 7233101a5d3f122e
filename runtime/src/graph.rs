//! Queue capture.
