//! Command buffers: making, finalising and replaying one.

pub mod append;
pub mod update;

use crate::api::prelude::*;

impl<D: Driver> Api<D> {
    pub fn urCommandBufferCreateExp(
        context: &Object<Context<D>>,
        device: &Object<Device<D>>,
        description: &ExpCommandBufferDesc,
        out: Out<ExpCommandBufferHandle>,
    ) -> Result {
        let (replay, nodes, open, handles) = Default::default();
        out.give(Shared::publish(CommandBuffer {
            queue: Queue::internal(context, context.place_of(device.raw.native())?)?,
            contents: Arc::new(Contents { replay, nodes, open, handles }.into()),
            is_updatable: description.isUpdatable != 0,
            is_in_order: description.isInOrder != 0,
            profiles: description.enableProfiling != 0,
        }))
    }

    /// The last release waits for the replays, since libsycl then frees the memory that they use.
    pub fn urCommandBufferReleaseExp(buffer: Shared<CommandBuffer<D>>) -> Result {
        if !buffer.release()? || fork::in_child() {
            return Ok(());
        }
        buffer.contents.lock().replay.as_ref().map_or(Ok(()), Replay::finish)
    }

    pub fn urCommandBufferFinalizeExp(buffer: &Object<CommandBuffer<D>>) -> Result {
        let mut contents = buffer.contents.lock();
        contents.require_open()?;
        if let Some(open) = contents.open.take() {
            // The application has the handle, and may have added work with no native command.
            let after = (0..contents.nodes.len()).collect();
            contents.nodes.push(Node::new(native(open), after, Vec::new()));
        }
        contents.replay = Some(Replay::new(buffer.queue.clone(), contents.nodes.clone())?);
        contents.nodes = Vec::new();
        Ok(())
    }

    pub fn urEnqueueCommandBufferExp(
        queue: &Object<Queue<D>>,
        buffer: &Object<CommandBuffer<D>>,
        order: Order<D>,
    ) -> Result {
        buffer.contents.lock().replay()?.enqueue(queue, Kind::ENQUEUE_COMMAND_BUFFER_EXP, order)
    }

    pub fn urCommandBufferGetInfoExp(
        buffer: &Object<CommandBuffer<D>>,
        name: ExpCommandBufferInfo,
        out: Info,
    ) -> Result {
        out.give(match name {
            ExpCommandBufferInfo::REFERENCE_COUNT => Property::of(buffer.public_count()),
            ExpCommandBufferInfo::DESCRIPTOR => Property::of(ExpCommandBufferDesc {
                isUpdatable: buffer.is_updatable.into(),
                isInOrder: buffer.is_in_order.into(),
                enableProfiling: buffer.profiles.into(),
                ..Default::default()
            }),
            _ => return unanswered(name),
        })
    }

    /// Until the buffer is finalised, this is the graph that the next native command fills.
    pub fn urCommandBufferGetNativeHandleExp(
        buffer: &Object<CommandBuffer<D>>,
        out: Out<NativeHandle>,
    ) -> Result {
        personality::require_native::<D>()?;
        let mut contents = buffer.contents.lock();
        if let Some(replay) = &mut contents.replay {
            return out.give(replay.native(|graph| graph.native())?);
        }
        let open = contents.open.take().map_or_else(|| buffer.queue.raw.open_graph(), Ok)?;
        out.give(contents.open.insert(open).native())
    }
}
