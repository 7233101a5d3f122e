//! Running a test on both simulated drivers, and the objects that it starts from.

use std::{env, ffi::CStr, process, ptr::NonNull, thread};

use unirt_kits::{Rig, SimReport};
use unirt_rtc::{Arch, Compiler, Executable};
use unirt_runtime::{
    Result,
    driver::{self, Command, Goal, Input, Job, Memory, UsmRequest},
    ur_api::{QueueFlags, UsmType},
};
use unirt_stream::{Context, Device, Event, Kernel, Queue, Vendor};

/// Set in the process that runs under a rig, to the rig's adapter.
const UNDER_RIG: &str = "UNIRT_TEST_ADAPTER";

/// Declares a test that runs a function of the same name on each vendor's [`Bench`].
macro_rules! on_both {
    ($($name:ident),* $(,)?) => {
        mod on_both {$(
            #[test]
            fn $name() {
                crate::rig::run(super::$name::<unirt_cuda::Cuda>, super::$name::<unirt_hip::Hip>);
            }
        )*}
    };
}

/// Runs the current test again under each rig, which must report no leak and no forbidden use.
pub fn run<C: Vendor, H: Vendor>(cuda: fn(&Bench<C>) -> Result, hip: fn(&Bench<H>) -> Result) {
    match env::var(UNDER_RIG).as_deref() {
        Ok("cuda") => return cuda(&Bench::new("sm_90")).unwrap(),
        Ok(_) => return hip(&Bench::new("gfx90a")).unwrap(),
        Err(_) => {}
    }
    run_again(Rig::CudaSim, &[]);
    run_again(Rig::HipSim, &[]);
}

/// Likewise for HIP alone, with more settings for the driver.
pub fn run_on_hip(settings: &[(&str, &str)], test: fn(&Bench<unirt_hip::Hip>) -> Result) {
    match env::var_os(UNDER_RIG) {
        Some(_) => test(&Bench::new("gfx90a")).unwrap(),
        None => run_again(Rig::HipSim, settings),
    }
}

fn run_again(rig: Rig, settings: &[(&str, &str)]) {
    let mut test = process::Command::new(env::current_exe().unwrap());
    test.args(["--exact", thread::current().name().unwrap()]).env(UNDER_RIG, rig.adapter());
    let report = tempfile::NamedTempFile::new().unwrap();
    rig.apply(&mut test).unwrap();
    SimReport::request(&mut test, report.path()).unwrap();
    let output = test.envs(settings.iter().copied()).output().unwrap();
    let [out, log] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "on {rig}: {out}{log}");
    SimReport::read(report.path()).unwrap().check().unwrap();
}

/// A context of both devices. Memory and kernels are the first one's.
pub struct Bench<D: Vendor> {
    pub context: D::Context,
    pub devices: Vec<Device>,
    pub arch: &'static str,
}

impl<D: Vendor> Bench<D> {
    fn new(arch: &'static str) -> Self {
        let (platform, devices) = D::discover().platforms.remove(0);
        let context = <Context as driver::Context<D>>::new(&platform, &Vec::from_iter(&devices));
        Self { context: context.unwrap(), devices, arch }
    }

    pub fn queue(&self, device: usize, flags: QueueFlags) -> Result<Queue> {
        driver::Context::<D>::create_queue(&self.context, &self.devices[device], flags)
    }

    pub fn allocate(&self, kind: UsmType, size: usize) -> Result<NonNull<u8>> {
        let (device, (host_hints, device_hints)) = (Some(&self.devices[0]), Default::default());
        let request = UsmRequest::<D> { kind, device, size, align: 0, host_hints, device_hints };
        self.context.allocate(&request)
    }

    pub fn free_memory(&self) -> Result<usize> {
        let api = D::api().unwrap();
        // SAFETY: the device has just started.
        unsafe { api.make_current(api.start_device(0)?) }?;
        api.free_memory()
    }

    pub fn free(&self, base: NonNull<u8>) -> Result {
        // SAFETY: the tests free what they have allocated, once.
        unsafe { Memory::<D>::free(&self.context, base) }
    }

    /// A kernel of a native image, which the vendor's compiler makes from `source`.
    pub fn kernel(&self, source: &str, name: &CStr) -> Result<Kernel> {
        // A simulated image is no cubin or code object, so it travels in a binary of ours.
        let image = self.compile(source);
        self.load(&Executable { arch: self.arch.into(), manifest: None, image }.to_bytes(), name)
    }

    pub fn compile(&self, source: &str) -> Vec<u8> {
        let arch = Arch::parse(self.arch).unwrap();
        Compiler::get(arch).unwrap().compile(source, arch).unwrap()
    }

    /// A kernel of a binary.
    pub fn load(&self, binary: &[u8], name: &CStr) -> Result<Kernel> {
        let (input, devices) = (Input::Binaries(&[binary]), &[&self.devices[0]]);
        let job =
            Job::<D> { input, goal: Goal::Build, devices, options: c"", allow_unresolved: false };
        let module = driver::Compiler::run(&self.context, &job).map_err(|it| it.error)?;
        driver::Module::<D>::kernel(&module, name)
    }

    pub fn submit(&self, queue: &Queue, command: Command<D>, wait: &[&Event]) -> Result<Event> {
        // SAFETY: the tests keep their memory until its commands have completed.
        Ok(unsafe { driver::Queue::submit(queue, &command, wait, true) }?.unwrap())
    }
}
