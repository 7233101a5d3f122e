//! The tests. Each module lists its own in `TESTS`, and a test's full name is `module::function`.

pub use self::ipc::side;
use crate::harness::Test;

macro_rules! modules {
    ($($module:ident,)*) => {
        $(mod $module;)*

        /// Every test.
        pub fn all() -> impl Iterator<Item = &'static Test> {
            [$($module::TESTS),*].into_iter().flatten()
        }
    };
}

modules! {
    loader,
    adapter,
    platform,
    device,
    device_info,
    context,
    handles,
    queries,
    process,
    unsupported,
    buffer,
    transfer,
    rect,
    usm,
    usm_transfer,
    large,
    multi_device,
    buffer_moves,
    peer,
    event,
    ordering,
    profiling,
    queue,
    host_task,
    many_queues,
    submission,
    host_memory,
    printing,
    release,
    free,
    freed_replay,
    program,
    program_binary,
    program_build,
    program_metadata,
    program_symbols,
    kernel,
    launch,
    launch_errors,
    relaunch,
    set_arguments,
    index_space,
    gemm,
    shader,
    command_buffer,
    command_buffer_update,
    capture,
    reusable_event,
    pool,
    stream_alloc,
    register,
    virtual_memory,
    adjacent_mappings,
    ipc,
    ipc_event,
    image,
    sampler,
    native_command,
    native_work,
    cooperative,
    libsycl,
}
