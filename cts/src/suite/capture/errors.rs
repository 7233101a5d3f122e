//! Mistakes with captures: those that break one, and those that leave it good.

use super::{CAPTURE, new_graph};
use crate::harness::{commands::*, digits::Digits, prelude::*};

/// Ends a capture, which must fail with `expected`, give no graph and free the queue.
pub fn ends_without_a_graph(bench: &Bench, expected: Status) -> Outcome {
    let mut graph = ExpGraphHandle::NULL;
    let status = call!(urQueueEndGraphCaptureExp(*bench.queue, &mut graph));
    check_eq!((status, graph, bench.is_capturing()?), (expected, ExpGraphHandle::NULL, false));
    recovers(bench)
}

pub fn a_blocking_call_breaks_the_capture(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, buffer, mut word) = (Digits::new(&bench)?, bench.buffer(&[0_u32])?, [9; 4]);
    let (on, host, usm) = (On::new(&bench), target(&mut word), digits.number.at(0));
    let calls: [&dyn Fn() -> Outcome<Status>; 4] = [
        &|| on.read(*buffer, true, 0, 4, host),
        &|| on.write(*buffer, true, 0, 4, host),
        &|| on.memcpy(true, usm, host, 4),
        &|| on.map(*buffer, true, MapFlags::READ, 0, 4, &mut null_mut()),
    ];
    for blocking in calls {
        bench.begin_capture()?;
        digits.launch(&bench, 1, &[])?;
        statuses! {
            ERROR_GRAPH_CAPTURE_UNSUPPORTED: blocking();
            ERROR_GRAPH_CAPTURE_INVALIDATED: on.usm_fill(usm, 4, host, 4);
        }
        ends_without_a_graph(&bench, Status::ERROR_GRAPH_CAPTURE_INVALIDATED)?;
    }
    check_eq!((digits.read()?, bench.read::<u32>(*buffer)?, word), (0, vec![0], [9; 4]));
    Ok(())
}

pub fn an_unjoined_fork_ends_without_a_graph(env: &Env) -> Outcome {
    in_each_order(env, |bench| {
        let (digits, other) = (Digits::new(bench)?, bench.sibling(QueueFlags::EMPTY)?);
        for joined_before in [false, true] {
            bench.begin_capture()?;
            let forked = other.marker(&[*bench.marker(&[])?])?;
            if joined_before {
                bench.marker(&[*forked])?;
                digits.launch(&other, 1, &[])?;
            }
            ends_without_a_graph(bench, Status::ERROR_GRAPH_UNJOINED_FORKS)?;
            other.still_works()?;
        }
        check_computed_eq!(digits.read()?, 0);
        Ok(())
    })
}

pub fn two_captures_cannot_merge(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, other) = (Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    bench.begin_capture().and_then(|()| other.begin_capture())?;
    let event = digits.launch(&other, 1, &[])?;
    refused!(
        ERROR_GRAPH_CAPTURE_MERGE_ATTEMPT,
        urEnqueueEventsWait(*bench.queue, 1, &*event, null_mut())
    );
    ends_without_a_graph(&bench, Status::ERROR_GRAPH_CAPTURE_INVALIDATED)?;
    bench.run(&other.end_capture()?)?;
    check_computed_eq!(digits.read()?, 1);
    Ok(())
}

pub fn a_refused_command_leaves_the_capture_good(env: &Env) -> Outcome {
    let bench = env.bench()?;
    let (digits, on) = (Digits::new(&bench)?, On::new(&bench));
    let graph = bench.capture(|| {
        let (usm, pattern) = (digits.number.at(0), source(&[1; 4]));
        let (kernel, wrong, args) = (*digits.kernel, Grid::of(&[1; 4]), digits.args(9));
        digits.launch(&bench, 1, &[])?;
        statuses! {
            ERROR_INVALID_SIZE: on.usm_fill(usm, 4, pattern, 8);
            ERROR_INVALID_EVENT_WAIT_LIST: On { count: 1, ..on }.usm_fill(usm, 4, pattern, 4);
            ERROR_INVALID_WORK_DIMENSION: bench.try_launch(kernel, wrong, &args, &[], null_mut());
        }
        digits.launch(&bench, 2, &[]).map(drop)
    })?;
    bench.run(&graph)?;
    check_computed_eq!(digits.read()?, 12);
    Ok(())
}

pub fn calls_out_of_turn_are_refused(env: &Env) -> Outcome {
    let (bench, stranger) = (env.bench()?, env.bench()?);
    let (graph, digits, other) =
        (new_graph(&bench)?, Digits::new(&bench)?, bench.sibling(QueueFlags::EMPTY)?);
    let (queue, mut given) = (*bench.queue, *graph);
    caught!(ERROR_INVALID_OPERATION, urQueueGetGraphExp(queue, &mut given));
    check_eq!(given, ExpGraphHandle::NULL);
    ends_without_a_graph(&bench, Status::ERROR_COMMAND_LIST_NOT_CAPTURING)?;
    caught!(
        ERROR_INVALID_CONTEXT | ERROR_INVALID_QUEUE | ERROR_INVALID_GRAPH,
        urQueueBeginCaptureIntoGraphExp(*stranger.queue, *graph)
    );

    ok!(urQueueBeginCaptureIntoGraphExp(queue, *graph));
    caught!(ERROR_INVALID_OPERATION, urQueueBeginGraphCaptureExp(queue));
    caught!(
        ERROR_INVALID_OPERATION | ERROR_INVALID_ARGUMENT,
        urQueueBeginCaptureIntoGraphExp(*other.queue, *graph)
    );
    caught!(ERROR_INVALID_OPERATION, urGraphInstantiateGraphExp(*graph, &mut Default::default()));
    let forked = digits.launch(&other, 1, &[*bench.marker(&[])?])?;
    caught!(ERROR_INVALID_OPERATION, urQueueEndGraphCaptureExp(*other.queue, &mut given));
    bench.marker(&[*forked])?;
    ok!(urQueueEndGraphCaptureExp(queue, &mut given));

    caught!(ERROR_INVALID_ARGUMENT, urQueueBeginCaptureIntoGraphExp(queue, *graph));
    let instance = create!(urGraphInstantiateGraphExp(*graph));
    caught!(
        ERROR_INVALID_QUEUE,
        urEnqueueGraphExp(*stranger.queue, *instance, 0, null(), null_mut())
    );
    ok!(urEnqueueGraphExp(queue, *instance, 0, null(), null_mut()));
    check_computed_eq!(digits.read()?, 1);
    Ok(())
}

pub fn null_pointers_and_bad_lists_are_refused(env: &Env) -> Outcome {
    let bench = env.bench()?;
    bench.needs(CAPTURE)?;
    macro_rules! need_a_pointer {
        ($($function:ident $arguments:tt)+) => {
            $(refused!(ERROR_INVALID_NULL_POINTER, $function $arguments);)+
        };
    }
    let captured = bench.capture(|| {
        need_a_pointer! {
            urQueueEndGraphCaptureExp(*bench.queue, null_mut())
            urQueueIsGraphCaptureEnabledExp(*bench.queue, null_mut())
            urQueueGetGraphExp(*bench.queue, null_mut())
        }
        Ok(())
    })?;
    let (graph, instance) = (*captured.graph, *captured.executable);
    need_a_pointer! {
        urGraphCreateExp(*bench.context, null_mut())
        urGraphInstantiateGraphExp(graph, null_mut())
        urGraphIsEmptyExp(graph, null_mut())
        urGraphGetIdExp(graph, null_mut())
        urGraphSetDestructionCallbackExp(graph, None, null_mut())
        urGraphDumpContentsExp(graph, null())
        urGraphGetNativeHandleExp(graph, null_mut())
        urGraphExecutableGraphGetNativeHandleExp(instance, null_mut())
    }
    refuses_bad_orders(&bench, |on| {
        Ok(call!(urEnqueueGraphExp(on.queue, instance, on.count, on.wait, on.event)))
    })
}
