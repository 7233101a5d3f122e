//! The Vulkan rig catches what it is there to catch.

use std::env;
use std::io::Cursor;
use std::process::{Command, Output};

use ash::{Entry, khr::push_descriptor, vk};
use unirt_kits::{Rig, check_vulkan_layer};

/// Tells [`client`] that it runs in a rig, and what to get wrong.
const MISTAKE: &str = "UNIRT_TEST_MISTAKE";

/// It changes the first word of its one storage buffer.
const SHADER: &[u8] = include_bytes!("../../../cts/kernels/shaders/caller.spv");

fn client_in(rig: Rig, mistake: &str) -> (Output, String) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "client", "--ignored", "--nocapture"]).env(MISTAKE, mistake);
    // Every rig gets the loader, as on a machine that has Vulkan.
    Rig::VulkanLavapipe.apply(&mut command).unwrap();
    rig.apply(&mut command).unwrap();
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into();
    (output, printed)
}

#[test]
fn a_correct_client_passes_and_sees_two_devices() {
    let (output, printed) = client_in(Rig::VulkanLavapipe, "none");
    assert!(output.status.success() && printed.contains("2 devices"), "{printed}");
    check_vulkan_layer(&printed).unwrap();
}

#[test]
fn a_hazard_or_a_leak_kills_the_client() {
    for (mistake, message) in [
        ("no barrier", "SYNC-HAZARD-WRITE-AFTER-WRITE"),
        ("no barrier between submissions", "SYNC-HAZARD-WRITE-AFTER-"),
        ("no barrier before a shader", "SYNC-HAZARD-"),
        ("leak", "VUID-vkDestroyDevice-device-05137"),
    ] {
        let (output, printed) = client_in(Rig::VulkanLavapipe, mistake);
        assert_eq!(output.status.code(), None, "{mistake}: {printed}");
        let error = check_vulkan_layer(&printed).unwrap_err().to_string();
        assert!(error.contains(message), "{mistake}: {error}");
    }
}

#[test]
fn another_rig_hides_the_driver() {
    let (_, printed) = client_in(Rig::NativeCpu, "none");
    assert!(printed.contains("ERROR_INCOMPATIBLE_DRIVER"), "{printed}");
}

#[test]
#[ignore = "the other tests run it, in a rig"]
fn client() {
    if let Ok(mistake) = env::var(MISTAKE) {
        // SAFETY: the layer ends the process at the mistake, before the driver acts on it.
        unsafe { write_in_turn(&mistake) }.unwrap();
    }
}

/// Submits, twice, two fills of one buffer and a shader that changes it.
///
/// # Safety
/// With a mistake, the validation layer must be on.
unsafe fn write_in_turn(mistake: &str) -> Result<(), vk::Result> {
    // SAFETY: each handle is used between its making and its end, and mistakes are the caller's.
    unsafe {
        let entry = Entry::load().unwrap();
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = entry.create_instance(&info, None)?;
        let devices = instance.enumerate_physical_devices()?;
        println!("{} devices", devices.len());
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [push_descriptor::NAME.as_ptr()];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let info = info.enabled_extension_names(&extensions);
        let device = instance.create_device(devices[1], &info, None)?;
        let queue = device.get_device_queue(0, 0);

        let usage = vk::BufferUsageFlags::TRANSFER_DST | vk::BufferUsageFlags::STORAGE_BUFFER;
        let buffer =
            device.create_buffer(&vk::BufferCreateInfo::default().usage(usage).size(256), None)?;
        let size = device.get_buffer_memory_requirements(buffer).size;
        let info = vk::MemoryAllocateInfo::default().allocation_size(size);
        let memory = device.allocate_memory(&info, None)?;
        device.bind_buffer_memory(buffer, memory, 0)?;

        let (kind, compute) = (vk::DescriptorType::STORAGE_BUFFER, vk::ShaderStageFlags::COMPUTE);
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(kind);
        let bindings = [binding.descriptor_count(1).stage_flags(compute)];
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let info = info.flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR);
        let sets = [device.create_descriptor_set_layout(&info, None)?];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        let layout = device.create_pipeline_layout(&info, None)?;
        let code = ash::util::read_spv(&mut Cursor::new(SHADER)).unwrap();
        let module = device
            .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module);
        let info =
            vk::ComputePipelineCreateInfo::default().stage(stage.name(c"call")).layout(layout);
        let pipeline =
            device.create_compute_pipelines(Default::default(), &[info], None).unwrap()[0];
        let whole = [vk::DescriptorBufferInfo::default().buffer(buffer).range(256)];
        let writes = [vk::WriteDescriptorSet::default().descriptor_type(kind).buffer_info(&whole)];

        let pool = device.create_command_pool(&Default::default(), None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
        for commands in device.allocate_command_buffers(&info.command_buffer_count(2))? {
            let barrier_unless = |left_out: &str| {
                let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, Default::default());
                let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
                let barrier = vk::MemoryBarrier::default().src_access_mask(access);
                let barriers = [barrier.dst_access_mask(access)];
                if mistake != left_out {
                    device.cmd_pipeline_barrier(commands, all, all, flags, &barriers, &[], &[]);
                }
            };
            device.begin_command_buffer(commands, &Default::default())?;
            for left_out in ["no barrier between submissions", "no barrier"] {
                barrier_unless(left_out);
                device.cmd_fill_buffer(commands, buffer, 0, 256, 7);
            }
            barrier_unless("no barrier before a shader");
            let (point, push) =
                (vk::PipelineBindPoint::COMPUTE, push_descriptor::Device::new(&instance, &device));
            device.cmd_bind_pipeline(commands, point, pipeline);
            push.cmd_push_descriptor_set(commands, point, layout, 0, &writes);
            device.cmd_dispatch(commands, 1, 1, 1);
            device.end_command_buffer(commands)?;
            let commands = [commands];
            let submission = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(queue, &[submission], vk::Fence::null())?;
        }
        device.queue_wait_idle(queue)?;

        device.destroy_command_pool(pool, None);
        device.destroy_pipeline(pipeline, None);
        device.destroy_shader_module(module, None);
        device.destroy_pipeline_layout(layout, None);
        device.destroy_descriptor_set_layout(sets[0], None);
        device.destroy_buffer(buffer, None);
        if mistake != "leak" {
            device.free_memory(memory, None);
        }
        device.destroy_device(None);
        instance.destroy_instance(None);
    }
    Ok(())
}
