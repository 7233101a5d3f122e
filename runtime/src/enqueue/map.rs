//! Mapping buffers. For a buffer that is made of USM, a map is a read and an unmap is a write.

use std::ops::Range;

use ur_api::{Command as Kind, MapFlags, c_void};

use super::Order;
use crate::{
    Api, Error, Result,
    boundary::{Out, Pointer},
    buffer::{Access, Buffer, Copies, Store},
    driver::{Command, Driver, Place, Queue as _},
    handle::Object,
    queue::Queue,
};

fn not_open(address: Pointer) -> Error {
    error!(ERROR_INVALID_VALUE, "{address:?} is not an open mapping of the buffer")
}

impl<'a, D: Driver> Order<'a, D> {
    fn map_copies(
        mut self,
        queue: &Object<Queue<D>>,
        (copies, size): (&'a Copies<D>, usize),
        flags: MapFlags,
        bytes: Range<usize>,
    ) -> Result<Pointer> {
        let (discards, reads) = (MapFlags::WRITE_INVALIDATE_REGION, MapFlags::READ);
        let mut mappings = copies.view.lock();
        let mapping = mappings.place(&queue.context, size, bytes.clone(), flags != reads)?;
        let is_blank = flags.contains(discards) && !flags.contains(reads);
        let parts = if is_blank { Vec::new() } else { mappings.unwritten(&mapping) };
        let mut commands = Vec::new();
        for part in parts {
            let to = Place::Address(mapping.address.as_ptr()).after(part.start - bytes.start);
            let from = self.place_in(queue, copies, part.clone(), Access::Read)?;
            commands.push(Command::Copy { to, from, size: part.len() });
        }
        let (address, last) = (mapping.address, commands.pop().unwrap_or(Command::Marker));
        self.run(queue, Kind::MEM_BUFFER_MAP, move |steps| {
            // SAFETY: each part lies in the mapping, whose memory is freed after submitted work.
            unsafe {
                commands.iter().try_for_each(|command| steps.add(command, false))?;
                steps.last(&last)?;
            }
            mappings.add(mapping);
            Ok(())
        })?;
        Ok(address)
    }

    fn unmap_copies(
        mut self,
        queue: &Object<Queue<D>>,
        copies: &'a Copies<D>,
        address: Pointer,
    ) -> Result {
        let mut mappings = copies.view.lock();
        let (index, written) = mappings.find(address).ok_or_else(|| not_open(address))?;
        let command = match written {
            Some(bytes) => Command::Copy {
                size: bytes.len(),
                to: self.place_in(queue, copies, bytes, Access::Replace)?,
                from: Place::Address(address.as_ptr()),
            },
            None => Command::Marker,
        };
        // SAFETY: the mapping is open, and its memory is freed after submitted work.
        unsafe { self.submit(queue, Kind::MEM_UNMAP, &command) }?;
        mappings.close(index);
        Ok(())
    }
}

impl<D: Driver> Api<D> {
    pub fn urEnqueueMemBufferMap<'a>(
        queue: &Object<Queue<D>>,
        buffer: &'a Object<Buffer<D>>,
        blocking: bool,
        flags: MapFlags,
        offset: usize,
        size: usize,
        order: Order<'a, D>,
        out: Out<*mut c_void>,
    ) -> Result {
        order.refuse_capture(queue, "a map")?;
        let (whole, Range { start, end }) = buffer.locate(queue, offset, size)?;
        // Drivers refuse an empty mapping, so that one reads a byte nearby.
        let (flags, bytes) = match size {
            0 => (MapFlags::READ, start.saturating_sub(1)..start.max(1)),
            _ => (flags, start..end),
        };
        let order = order.blocking(blocking);
        match &whole.store {
            Store::Driver(raw) => order.run(queue, Kind::MEM_BUFFER_MAP, |steps| {
                steps.call(|queue, wait, want_event| {
                    let (address, event) = queue.map(raw, flags, bytes, wait)?;
                    buffer.mappings.lock().push(address.addr().get());
                    out.write(address.as_ptr().cast());
                    Ok(want_event.then_some(event))
                })
            }),
            Store::Usm(copies) => out
                .give(order.map_copies(queue, (copies, whole.size), flags, bytes)?.as_ptr().cast()),
        }
    }

    pub fn urEnqueueMemUnmap<'a>(
        queue: &Object<Queue<D>>,
        buffer: &'a Object<Buffer<D>>,
        address: Pointer,
        order: Order<'a, D>,
    ) -> Result {
        order.refuse_capture(queue, "an unmap")?;
        match &buffer.locate(queue, 0, 0)?.0.store {
            Store::Driver(whole) => order.run(queue, Kind::MEM_UNMAP, |steps| {
                let mut mappings = buffer.mappings.lock();
                let index = mappings.iter().position(|&open| open == address.addr().get());
                let index = index.ok_or_else(|| not_open(address))?;
                // SAFETY: the mapping is open, and stays so until this command.
                unsafe { steps.last(&Command::Unmap { buffer: whole, address }) }?;
                mappings.swap_remove(index);
                Ok(())
            }),
            Store::Usm(copies) => order.unmap_copies(queue, copies, address),
        }
    }
}
