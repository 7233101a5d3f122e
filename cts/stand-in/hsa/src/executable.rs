//! Executables: a code object that is loaded on a GPU, and its symbols.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::slice;
use std::sync::{Arc, Mutex, OnceLock};

use unirt_gfx::Code;

use crate::abi::{Answer, Array, Error, Out, Status, Text, UserData, unknown_attribute};
use crate::agent::Agent;
use crate::code_object::{CodeObject, Symbol};
use crate::{lock, memory};

const INFO_TYPE: u32 = 0;
const INFO_VARIABLE_SIZE: u32 = 9;
const INFO_VARIABLE_IS_CONST: u32 = 10;
const INFO_KERNEL_DYNAMIC_CALLSTACK: u32 = 15;
const INFO_VARIABLE_ADDRESS: u32 = 21;
const INFO_KERNEL_OBJECT: u32 = 22;

const KIND_VARIABLE: u32 = 0;
const KIND_KERNEL: u32 = 1;

const DESCRIPTOR_SIZE: u64 = 64;
/// Where `kernel_code_properties` is in a kernel's descriptor, and one of its flags.
const PROPERTIES_OFFSET: u64 = 56;
const USES_DYNAMIC_STACK: u16 = 1 << 11;

/// A loaded code object.
pub struct Image {
    pub code: Code,
    gpu: Agent,
    base: u64,
    symbols: Vec<Symbol>,
}

/// The images of all live executables, by their base.
static IMAGES: Mutex<BTreeMap<u64, Arc<Image>>> = Mutex::new(BTreeMap::new());

impl Image {
    fn load(gpu: Agent, file: &[u8]) -> Result<Self, Error> {
        let model = gpu.model()?;
        let object = CodeObject::read(file)?;
        Error::INCOMPATIBLE_ARGUMENTS.unless(object.machine == model.machine)?;
        let size = object.size();
        let base = memory::allocate_on(gpu, size)?;
        let code = Code::new(model.arch, base..base + size);
        // From here on a failure frees the memory.
        let mut image = Self { code, gpu, base, symbols: Vec::new() };
        // SAFETY: the allocation is new, and has that size.
        object.load(unsafe { slice::from_raw_parts_mut(base as *mut u8, size as usize) })?;
        image.symbols = object.symbols(base)?;
        Ok(image)
    }

    /// The image on `gpu` that has a symbol at `address`.
    pub fn at(gpu: Agent, address: u64) -> Option<Arc<Self>> {
        let images = lock(&IMAGES);
        let (_, image) = images.range(..=address).next_back()?;
        (image.gpu == gpu && image.symbol_at(address).is_some()).then(|| image.clone())
    }

    pub fn name_at(&self, address: u64) -> Cow<'_, str> {
        self.symbol_at(address).map(|symbol| symbol.name.to_string_lossy()).unwrap_or_default()
    }

    fn symbol_at(&self, address: u64) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.address == address)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let _ = memory::free(self.base);
    }
}

/// HIP loads one code object into each.
#[derive(Default)]
struct Executable(OnceLock<Arc<Image>>);

impl Executable {
    fn symbols(&self) -> &[Symbol] {
        self.0.get().map_or(&[], |image| &image.symbols)
    }
}

struct Reader(Vec<u8>);

#[unsafe(no_mangle)]
extern "C" fn hsa_code_object_reader_create_from_memory(
    file: Array<u8>,
    size: usize,
    reader: Out<Box<Reader>>,
) -> Status {
    Error::INVALID_ARGUMENT.unless(size > 0)?;
    reader.put(Box::new(Reader(file.first(size).into())))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_code_object_reader_destroy(reader: Option<Box<Reader>>) -> Status {
    reader.map(drop).ok_or(Error::INVALID_ARGUMENT)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_create_alt(
    _profile: u32,
    _rounding_mode: u32,
    _options: Text,
    executable: Out<Box<Executable>>,
) -> Status {
    executable.put(Box::default())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_load_agent_code_object(
    executable: &Executable,
    gpu: Agent,
    reader: &Reader,
) -> Status {
    let image = Arc::new(Image::load(gpu, &reader.0)?);
    executable.0.set(image).map_err(|_| Error::OUT_OF_RESOURCES)
}

/// Only now can its kernels be dispatched.
#[unsafe(no_mangle)]
extern "C" fn hsa_executable_freeze(executable: &Executable) -> Status {
    lock(&IMAGES).extend(executable.0.get().map(|image| (image.base, image.clone())));
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_destroy(executable: Option<Box<Executable>>) -> Status {
    if let Some(image) = executable.ok_or(Error::INVALID_ARGUMENT)?.0.get() {
        lock(&IMAGES).remove(&image.base);
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_get_symbol_by_name<'a>(
    executable: &'a Executable,
    name: Text,
    _gpu: Option<&Agent>,
    symbol: Out<&'a Symbol>,
) -> Status {
    let name = name.get()?;
    let found = executable.symbols().iter().find(|symbol| *symbol.name == *name);
    symbol.put(found.ok_or(Error::INVALID_SYMBOL_NAME)?)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_iterate_symbols(
    executable: &Executable,
    visit: extern "C" fn(&Executable, &Symbol, UserData) -> Status,
    data: UserData,
) -> Status {
    executable.symbols().iter().try_for_each(|symbol| visit(executable, symbol, data))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_symbol_get_info(
    symbol: &Symbol,
    attribute: u32,
    answer: Answer,
) -> Status {
    let is_kernel = symbol.name.as_bytes().ends_with(b".kd") && symbol.size == DESCRIPTOR_SIZE;
    match attribute {
        INFO_TYPE => answer.put(if is_kernel { KIND_KERNEL } else { KIND_VARIABLE }),
        INFO_KERNEL_OBJECT | INFO_VARIABLE_ADDRESS => answer.put(symbol.address),
        INFO_VARIABLE_SIZE => answer.put(symbol.size as u32),
        INFO_VARIABLE_IS_CONST => answer.put(false),
        INFO_KERNEL_DYNAMIC_CALLSTACK if is_kernel => {
            let properties = (symbol.address + PROPERTIES_OFFSET) as *const u16;
            // SAFETY: the descriptor lies in the image, which lives as long as the symbol.
            answer.put(unsafe { properties.read_unaligned() } & USES_DYNAMIC_STACK != 0)
        }
        _ => unknown_attribute("a symbol", attribute),
    }
}
