//! The grammar and meaning of `ONEAPI_DEVICE_SELECTOR`: `opencl:cpu;level_zero:0.*;!*:2`.

use std::env;

use ur_api::{Backend, DeviceType};

const BACKENDS: [(&str, Backend); 7] = [
    ("opencl", Backend::OPENCL),
    ("level_zero", Backend::LEVEL_ZERO),
    ("cuda", Backend::CUDA),
    ("hip", Backend::HIP),
    ("native_cpu", Backend::NATIVE_CPU),
    ("offload", Backend::OFFLOAD),
    // UR has no value for it.
    ("vulkan", Backend::UNKNOWN),
];

/// A root device, a sub-device and a sub-sub-device.
const MAX_DEPTH: usize = 3;

/// Picks among a platform's devices, or among a device's sub-devices.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Any,
    Index(usize),
    Type(DeviceType),
}

/// One `backend:device[.sub[.sub]]`.
#[derive(Debug)]
struct Filter {
    discard: bool,
    /// `None` stands for `*`.
    backend: Option<Backend>,
    steps: Vec<Step>,
}

/// A parsed selector.
#[derive(Debug)]
pub(crate) struct Selector(Vec<Filter>);

impl Selector {
    pub(crate) fn from_env() -> Result<Self, String> {
        let text = env::var_os("ONEAPI_DEVICE_SELECTOR").unwrap_or_default();
        Self::parse(&text.to_string_lossy())
            .map_err(|reason| format!("ONEAPI_DEVICE_SELECTOR={text:?} is malformed: {reason}"))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut filters = Vec::new();
        for term in text.to_lowercase().split(';').map(str::trim).filter(|term| !term.is_empty()) {
            let Some((backend, devices)) = term.split_once(':') else {
                return Err(format!("{term:?} is not BACKEND:DEVICES"));
            };
            let discard = backend.starts_with('!');
            let backend = parse_backend(backend[usize::from(discard)..].trim())?;
            for device in devices.split(',') {
                filters.push(Filter { discard, backend, steps: parse_steps(device.trim())? });
            }
        }
        if filters.iter().all(|filter| filter.discard) {
            filters.push(Filter { discard: false, backend: None, steps: vec![Step::Any] });
        }
        Ok(Self(filters))
    }

    fn filters(&self, backend: Backend, discard: bool) -> impl Iterator<Item = &[Step]> {
        let applies = move |filter: &&Filter| {
            filter.discard == discard && filter.backend.is_none_or(|named| named == backend)
        };
        self.0.iter().filter(applies).map(|filter| &filter.steps[..])
    }

    /// Whether nothing of this backend is selected, whichever devices it turns out to have.
    pub(crate) fn rules_out(&self, backend: Backend) -> bool {
        self.filters(backend, false).all(|accept| {
            self.filters(backend, true).any(|discard| {
                let covers = |(discard, accept)| discard == &Step::Any || discard == accept;
                discard.len() == accept.len() && discard.iter().zip(accept).all(covers)
            })
        })
    }

    /// The selected devices of one platform, in the order of the terms, each with its root's type.
    /// `children` gives a device's sub-devices, the same ones each time.
    pub(crate) fn select<D: Copy + PartialEq>(
        &self,
        backend: Backend,
        roots: &[(D, DeviceType)],
        children: impl Fn(D) -> Vec<D>,
    ) -> Vec<(D, DeviceType)> {
        let matches = |steps: &[Step]| {
            let mut devices = steps[0].pick(roots.iter().copied());
            for step in &steps[1..] {
                let parts = |(parent, kind)| {
                    step.pick(children(parent).into_iter().map(|child| (child, kind)))
                };
                devices = devices.into_iter().flat_map(parts).collect();
            }
            devices
        };
        let discarded: Vec<_> = self.filters(backend, true).flat_map(matches).collect();
        let mut selected = Vec::new();
        for device in self.filters(backend, false).flat_map(matches) {
            if !discarded.contains(&device) && !selected.contains(&device) {
                selected.push(device);
            }
        }
        selected
    }
}

impl Step {
    fn pick<D>(self, devices: impl Iterator<Item = (D, DeviceType)>) -> Vec<(D, DeviceType)> {
        let picked = devices.enumerate().filter(|&(index, (_, kind))| match self {
            Self::Any => true,
            Self::Index(wanted) => index == wanted,
            Self::Type(wanted) => kind == wanted,
        });
        picked.map(|(_, device)| device).collect()
    }
}

fn parse_backend(name: &str) -> Result<Option<Backend>, String> {
    match BACKENDS.iter().find(|backend| backend.0 == name) {
        None if name != "*" => {
            let names = BACKENDS.map(|backend| backend.0).join(", ");
            Err(format!("the backend {name:?} is not one of {names} or *"))
        }
        found => Ok(found.map(|backend| backend.1)),
    }
}

fn parse_steps(device: &str) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    for part in device.split('.') {
        let root = steps.is_empty();
        let step = match part {
            "*" => Step::Any,
            "cpu" if root => Step::Type(DeviceType::CPU),
            "gpu" if root => Step::Type(DeviceType::GPU),
            "fpga" if root => Step::Type(DeviceType::FPGA),
            _ if !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()) => {
                // A number too large to hold names no device, like any other that is too large.
                Step::Index(part.parse().unwrap_or(usize::MAX))
            }
            _ if root => return Err(format!("{part:?} is not a number, cpu, gpu, fpga or *")),
            _ => return Err(format!("the sub-device {part:?} in {device:?} is not a number or *")),
        };
        if steps.len() == MAX_DEPTH {
            return Err(format!("{device:?} goes deeper than a sub-sub-device"));
        }
        if steps.last() == Some(&Step::Any) && step != Step::Any {
            return Err(format!("in {device:?}, only * may follow *"));
        }
        steps.push(step);
    }
    Ok(steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Devices 1 (a CPU), 2 and 3 (GPUs). Each splits in two, twice: 2 into 20 and 21, and so on.
    fn select(selector: &Selector, backend: Backend) -> Vec<u32> {
        let roots = [(1, DeviceType::CPU), (2, DeviceType::GPU), (3, DeviceType::GPU)];
        let selected = selector.select(backend, &roots, |id| vec![id * 10, id * 10 + 1]);
        selected.into_iter().map(|(id, _)| id).collect()
    }

    #[test]
    fn terms_select_in_order_and_discards_win() {
        let table: [(&str, &[u32]); 19] = [
            ("", &[1, 2, 3]),
            ("*:*", &[1, 2, 3]),
            ("OpenCL:GPU;", &[2, 3]),
            ("opencl:2,*", &[3, 1, 2]),
            ("opencl:1; opencl: 0", &[2, 1]),
            ("opencl:fpga", &[]),
            ("cuda:*", &[]),
            ("!cuda:*", &[1, 2, 3]),
            ("!*:cpu", &[2, 3]),
            ("!*:*", &[]),
            ("!*:1;*:gpu", &[3]),
            ("cuda:0;!opencl:1", &[]),
            ("*:1.*", &[20, 21]),
            ("*:gpu.1", &[21, 31]),
            ("*:*.*;!*:gpu.0", &[10, 11, 21, 31]),
            ("*:0,0.1,0.1.0", &[1, 11, 110]),
            ("*:2.*.*;!*:2", &[300, 301, 310, 311]),
            ("*:0.2", &[]),
            ("*:99999999999999999999999", &[]),
        ];
        for (text, expected) in table {
            assert_eq!(
                select(&Selector::parse(text).unwrap(), Backend::OPENCL),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn a_malformed_selector_names_the_faulty_part() {
        for (text, reason) in [
            ("*", "\"*\" is not BACKEND:DEVICES"),
            (":0", "the backend \"\""),
            ("!!hip:0", "the backend \"!hip\""),
            ("metal:0", "the backend \"metal\""),
            ("*:", "\"\" is not a number"),
            ("*:0,,2", "\"\" is not a number"),
            ("*:0:1", "\"0:1\" is not a number"),
            ("*:+1", "\"+1\" is not a number"),
            ("cuda:npu", "\"npu\" is not a number"),
            ("*:*.", "the sub-device \"\""),
            ("*:0.gpu", "the sub-device \"gpu\""),
            ("*:*.0", "only * may follow *"),
            ("*:0.*.1", "only * may follow *"),
            ("*:0.1.2.3", "deeper"),
        ] {
            let error = Selector::parse(text).unwrap_err();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }

    #[test]
    fn a_backend_that_is_ruled_out_never_has_a_selected_device() {
        let mut seed = 1_u64;
        let mut pick = |choices: &[&'static str]| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            choices[(seed >> 33) as usize % choices.len()]
        };
        let (mut ruled_out, mut selecting, mut malformed) = (0, 0, 0);
        for _ in 0..5000 {
            let mut text = String::new();
            for _ in 0..3 {
                text += pick(&["", "!"]);
                text += pick(&["*:", "opencl:", "hip:"]);
                text += pick(&["*", "*", "0", "2", "gpu", "cpu"]);
                text += pick(&["", "", "", "", ".*", ".1", ".*.*", ",1", "İ"]);
                text += ";";
            }
            let Ok(selector) = Selector::parse(&text) else {
                malformed += 1;
                continue;
            };
            let devices = select(&selector, Backend::HIP);
            if selector.rules_out(Backend::HIP) {
                assert_eq!(devices, [], "{text}");
                ruled_out += 1;
            }
            assert!(devices.iter().enumerate().all(|(at, id)| !devices[..at].contains(id)));
            selecting += usize::from(!devices.is_empty());
        }
        assert!(ruled_out.min(selecting).min(malformed) > 100, "the samples are one-sided");
    }
}
