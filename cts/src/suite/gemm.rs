//! Split-K matrix products: real work for several kernels in turn, with and without atomics.

use std::ffi::CStr;

use crate::harness::prelude::*;

pub const TESTS: &[Test] = tests![
    with_atomics_is_within_tolerance,
    without_atomics_is_bit_identical_between_runs,
    deep_with_atomics_is_within_tolerance: Nightly,
    deep_without_atomics_is_bit_identical_between_runs: Nightly,
];

const ALPHA: f32 = 1.0;
const BETA: f32 = 3.0;

/// Each row of A repeats after this many elements, so that the host has a short way to the result.
const PERIOD: usize = 251;

/// A is `m` by `k`, and B is `k` by `n`. A work-item adds up `slice` terms, or the rest.
#[derive(Clone, Copy)]
struct Shape {
    m: usize,
    n: usize,
    k: usize,
    slice: usize,
}

const SMALL: Shape = Shape { m: 33, n: 17, k: 10_007, slice: 100 };
const DEEP: Shape = Shape { m: 1024, n: 16, k: 500_000, slice: 768 };

/// A and B on the device, with the first C and the result on the host.
struct Product {
    shape: Shape,
    a: Owned<MemHandle>,
    b: Owned<MemHandle>,
    c: Vec<f32>,
    expected: Vec<f64>,
    program: Owned<ProgramHandle>,
    bench: Bench,
}

/// The result in double precision. Rows of B that meet the same element of A are added first.
fn reference(Shape { n, .. }: Shape, pattern: &[f32], b: &[f32], c: &[f32]) -> Vec<f64> {
    let mut folded = vec![0.0; PERIOD * n];
    for (at, &value) in b.iter().enumerate() {
        folded[at % (PERIOD * n)] += f64::from(value);
    }
    let element = |(at, &c): (usize, &f32)| {
        let term = |k| f64::from(pattern[at / n * PERIOD + k]) * folded[k * n + at % n];
        f64::from(ALPHA) * (0..PERIOD).map(term).sum::<f64>() + f64::from(BETA) * f64::from(c)
    };
    c.iter().enumerate().map(element).collect()
}

fn uninitialised(bench: &Bench, count: usize) -> Outcome<Owned<MemHandle>> {
    let size = count * size_of::<f32>();
    let most = query!(u64, urDeviceGetInfo(bench.device, DeviceInfo::MAX_MEM_ALLOC_SIZE));
    needs!(size as u64 <= most, format!("an allocation of {size} bytes"));
    Ok(create!(urMemBufferCreate(*bench.context, MemFlags::READ_WRITE, size, null())))
}

impl Product {
    /// All elements are positive and C is as large as A B, so that no lost term can hide.
    fn new(env: &Env, shape @ Shape { m, n, k, .. }: Shape) -> Outcome<Self> {
        let mut random = Random(3);
        let mut matrix = |count, most: usize| -> Vec<f32> {
            (0..count).map(|_| random.within(1..1000) as f32 / 1000.0 * most as f32).collect()
        };
        let (pattern, b, c) = (matrix(m * PERIOD, 1), matrix(k * n, 1), matrix(m * n, k / 8));
        let bench = env.bench()?;
        let product = Self {
            shape,
            a: uninitialised(&bench, m * k)?,
            b: bench.buffer(&b)?,
            expected: reference(shape, &pattern, &b, &c),
            c,
            program: bench.build(module!("gemm"))?,
            bench,
        };
        let pattern = product.bench.buffer(&pattern)?;
        let args = [Arg::Buffer(*product.a), Arg::Buffer(*pattern), Arg::value(PERIOD as u32)];
        product.launch(c"repeat", &[k, m], &args)?;
        Ok(product)
    }

    fn launch(&self, name: &CStr, global: &[usize], args: &[Arg]) -> Outcome {
        let kernel = create!(urKernelCreate(*self.program, name.as_ptr()));
        self.bench.launch(*kernel, Grid::of(global), args)
    }

    fn slices(&self) -> usize {
        self.shape.k.div_ceil(self.shape.slice)
    }

    /// A new C, multiplied by beta.
    fn scaled(&self) -> Outcome<Owned<MemHandle>> {
        let c = self.bench.buffer(&self.c)?;
        self.launch(c"scale", &[self.c.len()], &[Arg::Buffer(*c), Arg::value(BETA)])?;
        Ok(c)
    }

    fn multiply(&self, kernel: &CStr, into: MemHandle) -> Outcome {
        let Shape { m, n, k, slice } = self.shape;
        let matrices = [into, *self.a, *self.b].map(Arg::Buffer);
        let numbers = [Arg::value(k as u32), Arg::value(slice as u32), Arg::value(ALPHA)];
        self.launch(kernel, &[n, m, self.slices()], &[matrices, numbers].concat())
    }

    /// The bits of C, once it is known to be within tolerance.
    fn checked(&self, c: MemHandle) -> Outcome<Vec<u32>> {
        // In any order of addition, a term goes through no more roundings than this.
        let roundings = self.shape.slice + self.slices() + 2;
        let tolerance = roundings as f64 * f64::from(f32::EPSILON) / 2.0;
        let c = self.bench.read::<f32>(c)?;
        for (at, (&actual, expected)) in c.iter().zip(&self.expected).enumerate() {
            let error = (f64::from(actual) / expected - 1.0).abs();
            check!(computed(error <= tolerance), "element {at} is {actual}, not {expected}");
        }
        Ok(c.into_iter().map(f32::to_bits).collect())
    }

    fn check_with_atomics(&self) -> Outcome {
        let c = self.scaled()?;
        self.multiply(c"add_products", *c)?;
        self.checked(*c).map(drop)
    }

    fn in_two_passes(&self) -> Outcome<Vec<u32>> {
        let (c, parts) =
            (self.scaled()?, uninitialised(&self.bench, self.c.len() * self.slices())?);
        self.multiply(c"store_products", *parts)?;
        let args = [Arg::Buffer(*c), Arg::Buffer(*parts), Arg::value(self.slices() as u32)];
        self.launch(c"add_parts", &[self.c.len()], &args)?;
        self.checked(*c)
    }

    fn check_without_atomics(&self) -> Outcome {
        let (first, second) = (self.in_two_passes()?, self.in_two_passes()?);
        check_same!(second, first);
        Ok(())
    }
}

fn with_atomics_is_within_tolerance(env: &Env) -> Outcome {
    Product::new(env, SMALL)?.check_with_atomics()
}

fn without_atomics_is_bit_identical_between_runs(env: &Env) -> Outcome {
    Product::new(env, SMALL)?.check_without_atomics()
}

fn deep_with_atomics_is_within_tolerance(env: &Env) -> Outcome {
    Product::new(env, DEEP)?.check_with_atomics()
}

fn deep_without_atomics_is_bit_identical_between_runs(env: &Env) -> Outcome {
    Product::new(env, DEEP)?.check_without_atomics()
}
