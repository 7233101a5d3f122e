//! The inside of a worker process: it opens the loader, and answers the runner's requests.
//!
//! Requests and answers are lines of JSON on a socket, apart from whatever drivers and kernels
//! print.

use std::{
    any::Any,
    ffi::CString,
    io::{self, BufRead, BufReader, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr::null_mut,
};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Options, device};
use crate::harness::{
    Env, Outcome, Stop, stand_in,
    start::{LAYERS, PLACE, Place},
    ur,
};
use crate::{suite::side, system::Socket};

/// What the runner asks. The answer is an [`Outcome`].
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Give the adapters' names.
    Adapters,
    /// Describe the devices of the adapter at this index.
    Devices(usize),
    /// Test this device from now on. For an isolated test, do not start the loader.
    Prepare { place: Place, isolated: bool },
    /// Run the test of this name.
    Run(String),
    /// Be a test's [`Partner`](super::Partner): all further requests are steps.
    Partner,
}

/// Answers requests until the runner has no more. The process then exits as any program does.
pub fn serve(options: &Options) -> Result<()> {
    let socket = crate::system::line_to_runner().context("cannot reach the runner")?;
    let layers = options.layer.iter().map(|layer| CString::new(layer.as_str()));
    let layers = layers.collect::<Result<_, _>>()?;
    LAYERS.get_or_init(|| layers);
    let opened = ur::open(&options.loader()?);

    let mut env = Env::UNSTARTED;
    let mut lines = BufReader::new(&socket).lines();
    while let Some(line) = lines.next() {
        let request = serde_json::from_str(&line?)?;
        if let Request::Partner = request {
            let served = side::serve(&env, |answer| {
                send(&socket, &answer).ok()?;
                serde_json::from_str(&lines.next()?.ok()?).ok()
            });
            return served.map_err(|stop| anyhow!("{stop:?}"));
        }
        let answer = catch_unwind(AssertUnwindSafe(|| {
            opened.clone().map_err(Stop::Failed)?;
            answer(options, request, &mut env)
        }));
        let answer = answer.unwrap_or_else(|panic| Err(panicked(&*panic)));
        send(&socket, &answer)?;
    }
    Ok(())
}

fn send(mut socket: &Socket, answer: &impl Serialize) -> Result<()> {
    // Buffered output belongs to this request, and not to a later one.
    io::stdout().flush()?;
    // SAFETY: null stands for every stream.
    unsafe { libc::fflush(null_mut()) };
    Ok(socket.write_all((serde_json::to_string(answer)? + "\n").as_bytes())?)
}

fn answer(options: &Options, request: Request, env: &mut Env) -> Outcome<Value> {
    match request {
        Request::Adapters => return Ok(json!(device::adapter_names()?)),
        Request::Devices(adapter) => return Ok(json!(device::describe_all(adapter)?)),
        Request::Prepare { place, isolated } => {
            PLACE.get_or_init(|| place);
            if !isolated {
                *env = Env::start()?;
            }
        }
        Request::Partner => fail!("a partner has no single answer"),
        Request::Run(name) => match options.all_tests().iter().find(|test| test.name() == name) {
            Some(test) => ur::forget_error().and_then(|()| stand_in::watch(|| (test.run)(env)))?,
            None => fail!("the worker has no test {name}"),
        },
    }
    Ok(Value::Null)
}

fn panicked(panic: &(dyn Any + Send)) -> Stop {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied());
    Stop::Failed(format!("panicked: {}", text.unwrap_or("no message")))
}
