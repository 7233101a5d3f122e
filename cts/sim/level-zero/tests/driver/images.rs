//! Images and samplers, in copies and in kernels.

use super::*;

const IN_ORDER: u32 = ZE_COMMAND_QUEUE_FLAG_IN_ORDER;

impl Bench {
    /// An image of two by two texels, each one float.
    fn image(&self, flags: u32) -> usize {
        let (layout, type_) = (ZE_IMAGE_FORMAT_LAYOUT_32, ZE_IMAGE_FORMAT_TYPE_FLOAT);
        let format = ze_image_format_t { layout, type_, x: 0, y: 1, z: 2, w: 3 };
        let type_ = ZE_IMAGE_TYPE_2D;
        let desc = ze_image_desc_t { flags, type_, format, width: 2, height: 2, ..zero() };
        make!(zeImageCreate(self.context, self.devices[0], &desc))
    }
}

unsafe fn write(list: usize, image: usize, from: &[f32], part: *const ze_image_region_t) -> u32 {
    let from = from.as_ptr().cast();
    unsafe { zeCommandListAppendImageCopyFromMemory(list, image, from, part, 0, 0, null_mut()) }
}

#[test]
fn a_region_must_lie_in_its_image_and_apart_from_its_source() {
    check(&[LAZY, UNTIDY], &["overrun an image", "is empty", "overlap", "uses the image"], || {
        let bench = Bench::new();
        let (list, image) =
            (bench.list(ze_command_queue_desc_t { flags: IN_ORDER, ..zero() }), bench.image(0));
        let column =
            |x, depth| ze_image_region_t { originX: x, width: 1, height: 2, depth, ..zero() };
        let texels = [1.0, 2.0, 3.0, 4.0];
        gives!(ZE_RESULT_ERROR_INVALID_ARGUMENT, write(list, image, &texels, &column(2, 1)));
        gives!(ZE_RESULT_ERROR_INVALID_SIZE, write(list, image, &texels, &column(0, 0)));
        ok!(write(list, image, &texels, null()));
        let from_the_left = |x| unsafe {
            let (to, from) = (column(x, 1), column(0, 1));
            zeCommandListAppendImageCopyRegion(list, image, image, &to, &from, 0, 0, null_mut())
        };
        assert_eq!([0, 1].map(from_the_left), [ZE_RESULT_ERROR_OVERLAPPING_REGIONS, 0]);
        let mut read = [0_f32; 4];
        let to = read.as_mut_ptr().cast();
        ok!(zeCommandListAppendImageCopyToMemory(list, to, image, null(), 0, 0, null_mut()));
        gives!(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, zeImageDestroy(image));
        ok!(zeCommandListHostSynchronize(list, FOR_EVER), zeImageDestroy(image));
        assert_eq!(read, [1.0, 1.0, 3.0, 3.0]);
    });
}

#[test]
fn a_kernel_blends_texels_with_the_border() {
    check(&[LAZY, UNTIDY], &["uses the sampler"], || {
        let bench = Bench::new();
        let (list, image) =
            (bench.list(ze_command_queue_desc_t { flags: IN_ORDER, ..zero() }), bench.image(0));
        let desc = ze_sampler_desc_t {
            addressMode: ZE_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            filterMode: ZE_SAMPLER_FILTER_MODE_LINEAR,
            ..zero()
        };
        let sampler: usize = make!(zeSamplerCreate(bench.context, bench.devices[0], &desc));
        let places: *mut _ = make!(zeMemAllocHost(bench.context, &zero(), 32, 0));
        let places = places.cast::<[[f32; 4]; 2]>();
        unsafe { places.write([[1.0, 1.0, 0.0, 0.0], [2.25, 0.5, 0.0, 0.0]]) };
        let ((_, kernel), texels) = (bench.kernel("images", c"sample"), [1.0, 2.0, 3.0, 4.0]);
        ok!(set(kernel, 0, image), set(kernel, 1, sampler), set(kernel, 2, places));
        ok!(write(list, image, &texels, null()));
        ok!(zeKernelSetGroupSize(kernel, 2, 1, 1), launch(list, kernel));
        gives!(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, zeSamplerDestroy(sampler));
        ok!(zeCommandListHostSynchronize(list, FOR_EVER), zeSamplerDestroy(sampler));
        assert_eq!(unsafe { *places }, [[2.5, 0.0, 0.0, 1.0], [0.5, 0.0, 0.0, 1.0]]);
    });
}

#[test]
fn a_write_to_an_image_that_was_not_made_for_that_is_reported() {
    check(&[UNTIDY], &["not a live image", "kernels may only read"], || {
        let bench = Bench::new();
        let (list, (_, kernel)) = (bench.list(zero()), bench.kernel("images", c"convert"));
        ok!(zeKernelSetGroupSize(kernel, 2, 2, 1), set(kernel, 0, bench.image(0)));
        ok!(set(kernel, 1, bench.event()));
        gives!(ZE_RESULT_ERROR_INVALID_NULL_HANDLE, launch(list, kernel));
        for flags in [ZE_IMAGE_FLAG_KERNEL_WRITE, 0] {
            ok!(set(kernel, 1, bench.image(flags)), launch(list, kernel));
            ok!(zeCommandListHostSynchronize(list, FOR_EVER));
        }
    });
}
