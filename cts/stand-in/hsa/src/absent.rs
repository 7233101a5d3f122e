//! What HIP links to and unirt never needs: images, graphics interop and a few queries.

use crate::abi::{Error, Status};
use crate::report;

macro_rules! absent {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> Status {
            report(concat!(stringify!($name), " is not implemented"));
            Err(Error::INVALID_ARGUMENT)
        }
    )*};
}

absent! {
    hsa_amd_image_create hsa_ext_image_create hsa_ext_image_create_with_layout
    hsa_ext_image_data_get_info hsa_ext_image_destroy hsa_ext_image_export hsa_ext_image_import
    hsa_ext_sampler_create hsa_ext_sampler_destroy
    hsa_amd_interop_map_buffer hsa_amd_interop_unmap_buffer
    hsa_amd_queue_cu_set_mask hsa_amd_svm_attributes_get
    hsa_amd_enable_logging hsa_executable_agent_global_variable_define
}
