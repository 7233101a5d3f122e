//! The GPUs that the stand-in can be, and the cards that a process sees.

use std::env;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;

const MIB: u64 = 1 << 20;
const MOST_TILES: usize = 2;

/// What the kernel driver says about a GPU. Counts and sizes are those of one tile.
pub struct Model {
    pub name: &'static str,
    pub device_id: u16,
    pub revision: u16,
    /// The graphics IP's major and minor version, which GPUs before Xe2 do not report.
    pub ip_version: [u16; 2],
    pub tiles: u16,
    pub slices: u32,
    pub xe_cores: u32,
    pub eus_per_core: u32,
    pub local_memory_kib: u32,
    pub render_engines: u16,
    pub copy_engines: u16,
    pub compute_engines: u16,
    pub address_bits: u32,
    pub vram: u64,
    pub has_hbm: bool,
    pub has_page_faults: bool,
}

impl Model {
    pub fn is_xe2(&self) -> bool {
        self.ip_version[0] >= 20
    }
}

pub static MODELS: [Model; 3] = [
    Model {
        name: "b580",
        device_id: 0xe20b,
        revision: 0,
        ip_version: [20, 1],
        tiles: 1,
        slices: 5,
        xe_cores: 20,
        eus_per_core: 8,
        local_memory_kib: 128,
        render_engines: 1,
        copy_engines: 1,
        compute_engines: 1,
        address_bits: 48,
        vram: 12216 * MIB,
        has_hbm: false,
        has_page_faults: true,
    },
    Model {
        name: "max1550",
        device_id: 0x0bd5,
        revision: 0x2f,
        ip_version: [0, 0],
        tiles: 2,
        slices: 8,
        xe_cores: 64,
        eus_per_core: 8,
        local_memory_kib: 128,
        render_engines: 0,
        copy_engines: 9,
        compute_engines: 4,
        address_bits: 57,
        vram: 65536 * MIB,
        has_hbm: true,
        has_page_faults: true,
    },
    Model {
        name: "a770",
        device_id: 0x56a0,
        revision: 8,
        ip_version: [0, 0],
        tiles: 1,
        slices: 8,
        xe_cores: 32,
        eus_per_core: 16,
        local_memory_kib: 64,
        render_engines: 1,
        copy_engines: 1,
        compute_engines: 1,
        address_bits: 48,
        vram: 16288 * MIB,
        has_hbm: false,
        has_page_faults: false,
    },
];

/// One GPU.
pub struct Card {
    pub model: &'static Model,
    /// How many bytes of each tile's memory this process has taken.
    pub used: [AtomicU64; MOST_TILES],
}

/// The cards that `UNIRT_XE_GPUS` lists.
pub static CARDS: LazyLock<Vec<Card>> = LazyLock::new(|| {
    let names = env::var("UNIRT_XE_GPUS").unwrap_or_else(|_| "b580,b580".into());
    names.split_terminator(',').filter_map(Card::named).collect()
});

impl Card {
    fn named(name: &str) -> Option<Self> {
        let Some(model) = MODELS.iter().find(|model| model.name == name) else {
            let known = Vec::from_iter(MODELS.iter().map(|model| model.name)).join(", ");
            eprintln!("unirt-xe: UNIRT_XE_GPUS names {name:?}, which is not one of {known}");
            return None;
        };
        Some(Self { model, used: Default::default() })
    }
}
