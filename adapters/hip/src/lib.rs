//! The HIP adapter: AMD's runtime, under the model of `unirt-stream`.

mod addresses;
mod api;
mod describe;
mod exit;
mod graphs;
mod library;
mod transfer;
mod variables;

unirt_stream::stream_adapter! {
    /// AMD's GPUs.
    Hip: library::Library, c"hip", HIP, AMDGCN
}
