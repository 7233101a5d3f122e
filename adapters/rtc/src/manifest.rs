//! A manifest as two fields of a binary: its kernels and its globals. Each of those is a field of
//! three: a name, a symbol, and little-endian `u64`s. A kernel's atomic targets, if any, are a fourth.

use unirt_runtime::translated::{join, split};
use unirt_translate::gpu::{Global, Kernel, Launch, MAX_ATOMIC_TARGETS, MAX_BLOCK, Manifest};

fn write_numbers(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn read_numbers(bytes: &[u8]) -> Option<Vec<u64>> {
    let (numbers, []) = bytes.as_chunks() else { return None };
    Some(numbers.iter().copied().map(u64::from_le_bytes).collect())
}

fn read_text(bytes: &[u8]) -> Option<String> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).map(String::from)
}

/// What a kernel does not require is written as 0. A legacy kernel lacks the last number.
fn write_kernel(kernel: &Kernel) -> Vec<u8> {
    let Kernel {
        name,
        symbol,
        parameters,
        block_size,
        dynamic_local,
        packed_local,
        required_group,
        required_sub_group,
        atomic_targets,
        is_legacy,
    } = kernel;
    let [x, y, z] = required_group.unwrap_or_default().map(u64::from);
    let fixed = [*block_size, *dynamic_local, x, y, z, required_sub_group.unwrap_or(0).into()];
    let last = if *is_legacy { &[][..] } else { &[*packed_local] };
    let numbers = write_numbers(&[&fixed, parameters.as_flattened(), last].concat());
    let targets = (!atomic_targets.is_empty()).then(|| write_numbers(atomic_targets));
    join([name.as_bytes(), symbol.as_bytes(), &numbers].into_iter().chain(targets.as_deref()))
}

/// Arguments are copied to where a kernel says, so that must be within its block.
fn read_kernel(bytes: &[u8]) -> Option<Kernel> {
    let (name, symbol, numbers, targets) = match split(bytes)?[..] {
        [name, symbol, numbers] => (name, symbol, numbers, &[][..]),
        [name, symbol, numbers, targets] => (name, symbol, numbers, targets),
        _ => return None,
    };
    let numbers = read_numbers(numbers)?;
    let atomic_targets = read_numbers(targets)?;
    let (&[block_size, dynamic_local, x, y, z, sub_group], rest) = numbers.split_first_chunk()?;
    let (parameters, last) = rest.as_chunks();
    let fits = |&[offset, size]: &[u64; 2]| offset.saturating_add(size) <= block_size;
    let sound = (size_of::<Launch>() as u64..=MAX_BLOCK).contains(&block_size)
        && atomic_targets.len() <= MAX_ATOMIC_TARGETS
        && atomic_targets.iter().all(|&offset| fits(&[offset, size_of::<u64>() as u64]));
    let [x, y, z, sub_group] = [x, y, z, sub_group].map(|it| u32::try_from(it).ok());
    (sound && parameters.iter().all(fits)).then_some(Kernel {
        name: read_text(name)?,
        symbol: read_text(symbol)?,
        parameters: parameters.into(),
        atomic_targets,
        block_size,
        dynamic_local,
        packed_local: last.first().map_or(dynamic_local, |&bytes| bytes),
        is_legacy: last.is_empty(),
        required_group: Some([x?, y?, z?]).filter(|&group| group != [0; 3]),
        required_sub_group: Some(sub_group?).filter(|&size| size != 0),
    })
}

fn read_global(bytes: &[u8]) -> Option<Global> {
    let [name, symbol, numbers] = split(bytes)?[..] else { return None };
    let [size] = read_numbers(numbers)?[..] else { return None };
    Some(Global { name: read_text(name)?, symbol: read_text(symbol)?, size })
}

fn write_global(Global { name, symbol, size }: &Global) -> Vec<u8> {
    join([name.as_bytes(), symbol.as_bytes(), &size.to_le_bytes()])
}

pub fn write(Manifest { kernels, globals }: &Manifest) -> [Vec<u8>; 2] {
    [join(kernels.iter().map(write_kernel)), join(globals.iter().map(write_global))]
}

pub fn read(fields: &[&[u8]]) -> Option<Manifest> {
    let &[kernels, globals] = fields else { return None };
    Some(Manifest {
        kernels: split(kernels)?.into_iter().map(read_kernel).collect::<Option<_>>()?,
        globals: split(globals)?.into_iter().map(read_global).collect::<Option<_>>()?,
    })
}
