//! The CUDA adapter: NVIDIA's driver API, under the model of `unirt-stream`.

mod addresses;
mod api;
mod describe;
mod graphs;
mod library;

unirt_stream::stream_adapter! {
    /// NVIDIA's GPUs.
    Cuda: library::Library, c"cuda", CUDA, NVPTX64
}
