//! What the driver's extensions tell about a device. It is asked for only when a query needs it.
//!
//! A driver passes over a structure that it does not know, so a field that stays 0 is unknown.

use unirt_runtime::ur_api::ExpDevice2dBlockArrayCapabilityFlags as Blocks;

use crate::prelude::*;

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

impl Gpu {
    /// Has the driver fill in an extension of the device's general properties.
    fn extended<T>(&self, mut extension: T) -> Result<T> {
        let mut general = tagged!(
            ze_device_properties_t: ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
            pNext: (&raw mut extension).cast(),
        );
        // SAFETY: the device is live, and both places are ours.
        unsafe { ze!(zeDeviceGetProperties(self.get(), &raw mut general)) }?;
        Ok(extension)
    }

    /// Intel's Xe-cores, which Level Zero calls sub-slices.
    pub fn cores(&self) -> u32 {
        self.general.numSlices * self.general.numSubslicesPerSlice
    }

    /// The execution units that it has if no core lacks any.
    pub fn nominal_units(&self) -> u32 {
        self.cores() * self.general.numEUsPerSubslice
    }

    /// The execution units that are not fused off.
    pub fn units(&self) -> Result<u32> {
        let count = self.extended(tagged!(ze_eu_count_ext_t: ZE_STRUCTURE_TYPE_EU_COUNT_EXT))?;
        Ok(if count.numTotalEUs == 0 { self.nominal_units() } else { count.numTotalEUs })
    }

    pub fn topology(&self) -> Result<Option<ze_intel_xe_device_exp_properties_t>> {
        let blank = tagged!(
            ze_intel_xe_device_exp_properties_t: ZE_STRUCTURE_TYPE_INTEL_XE_DEVICE_EXP_PROPERTIES
        );
        Ok(Some(self.extended(blank)?).filter(|told| told.numXeStacks != 0))
    }

    /// Whether it loads and stores two-dimensional blocks.
    pub fn block_accesses(&self) -> Result<Blocks> {
        let told = self.extended(tagged!(
            ze_intel_device_block_array_exp_properties_t: ZE_INTEL_DEVICE_BLOCK_ARRAY_EXP_PROPERTIES
        ))?;
        let pairs = [
            (ZE_INTEL_DEVICE_EXP_FLAG_2D_BLOCK_LOAD, Blocks::LOAD),
            (ZE_INTEL_DEVICE_EXP_FLAG_2D_BLOCK_STORE, Blocks::STORE),
        ];
        Ok(translate_flags(told.flags, &pairs))
    }

    /// That of its first cache, in bytes.
    pub fn cache_line(&self) -> Result<Option<u32>> {
        let mut line =
            tagged!(ze_device_cache_line_size_ext_t: ZE_STRUCTURE_TYPE_DEVICE_CACHELINE_SIZE_EXT);
        let mut cache = tagged!(
            ze_device_cache_properties_t: ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES,
            pNext: (&raw mut line).cast(),
        );
        // SAFETY: the device is live, and there is room for one cache.
        unsafe { ze!(zeDeviceGetCacheProperties(self.get(), &mut 1, &raw mut cache)) }?;
        Ok(Some(line.cacheLineSize as u32).filter(|&size| size != 0))
    }

    fn memory_details(&self) -> Result<Vec<ze_device_memory_ext_properties_t>> {
        let blank = tagged!(ze_device_memory_ext_properties_t: ZE_STRUCTURE_TYPE_DEVICE_MEMORY_EXT_PROPERTIES);
        let mut details = vec![blank; self.memories.len()];
        let mut memories = self.memories.clone();
        for (memory, detail) in memories.iter_mut().zip(&mut details) {
            memory.pNext = ptr::from_mut(detail).cast();
        }
        let mut count = memories.len() as u32;
        // SAFETY: the device is live, and there is room for that many memories with their details.
        unsafe { ze!(zeDeviceGetMemoryProperties(self.get(), &mut count, memories.as_mut_ptr())) }?;
        Ok(details)
    }

    /// The memory that is fitted, of which the driver keeps some for itself.
    pub fn physical_memory(&self) -> Result<u64> {
        let fitted = self.memory_details()?.iter().map(|memory| memory.physicalSize).sum();
        Ok(if fitted == 0 { usable_memory(&self.memories) } else { fitted })
    }

    /// What programs can still allocate. Only Sysman can tell on an older driver.
    pub fn free_memory(&self) -> Result<Option<u64>> {
        let told = self.extended(tagged!(
            ze_device_usablemem_size_ext_properties_t:
                ZE_STRUCTURE_TYPE_DEVICE_USABLEMEM_SIZE_EXT_PROPERTIES
        ))?;
        Ok(Some(told.currUsableMemSize).filter(|&free| free != 0))
    }

    /// Of its fastest memory, in bytes per second. It is 0 where the driver does not know.
    pub fn bandwidth(&self) -> Result<u64> {
        let details = self.memory_details()?.into_iter();
        let known = details.filter(|it| it.bandwidthUnit == ZE_BANDWIDTH_UNIT_BYTES_PER_NANOSEC);
        let fastest = known.map(|it| it.readBandwidth.max(it.writeBandwidth)).max();
        Ok(u64::from(fastest.unwrap_or(0)) * NANOSECONDS_PER_SECOND)
    }
}

/// What the driver lets programs allocate, in bytes.
pub fn usable_memory(memories: &[ze_device_memory_properties_t]) -> u64 {
    memories.iter().map(|memory| memory.totalSize).sum()
}
