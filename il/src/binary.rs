//! Device binaries, and the container that keeps one together with what is known about it.
//! Users store containers, so the layout (il/README.md) changes only with a new version.

use crate::error::{Result, Subject, bail, ensure};
use crate::{Error, ImageKind, Interface, Param, Signature, SpecConstant};

const MAGIC: [u8; 8] = *b"\x89UNIRT\r\n";
const VERSION: u32 = 1;

/// Code that only a driver understands. For a bare vendor binary, only the payload is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    /// The bytes that the driver takes.
    pub payload: Vec<u8>,
    /// How far the code has been built.
    pub stage: Option<Stage>,
    /// The name of the adapter that made it.
    pub adapter: Option<String>,
    /// Its kernels and specialization constants.
    pub interface: Option<Interface>,
}

/// How far a binary has been built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Compiled, and not yet linked.
    Object = 0,
    /// Linked into a library, for further links.
    Library = 1,
    /// Ready to run.
    Executable = 2,
}

/// Whether `bytes` begin as a container does. One wrong byte or an early end still counts, so
/// that such damage is reported here instead of reaching a driver as a vendor binary.
pub(crate) fn is_container(bytes: &[u8]) -> bool {
    match bytes.first_chunk::<8>() {
        Some(start) => start.iter().zip(&MAGIC).filter(|(a, b)| a != b).count() <= 1,
        None => MAGIC.starts_with(bytes),
    }
}

impl Binary {
    /// Wraps a driver's binary in a container that [`Code::read`](crate::Code::read) takes back.
    pub fn encode(
        payload: &[u8],
        stage: Stage,
        adapter: &str,
        interface: Option<&Interface>,
    ) -> Vec<u8> {
        let mut body = Writer::default();
        body.u8(stage as u8);
        body.bytes(adapter.as_bytes());
        body.option(interface, Writer::interface);
        body.bytes(payload);

        let mut container = Writer(MAGIC.to_vec());
        container.u32(VERSION);
        container.u32(crc32fast::hash(&body.0));
        container.bytes(&body.0);
        container.0
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Binary> {
        let binary = Reader(bytes).all(Reader::body).and_then(|b| Reader(b).all(Reader::binary));
        binary.map_err(|error| error.about(Subject::Container))
    }
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn u8(&mut self, value: u8) {
        self.0.push(value);
    }

    fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    fn size(&mut self, value: usize) {
        self.0.extend((value as u64).to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.size(bytes.len());
        self.0.extend(bytes);
    }

    fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.u8(value.is_some().into());
        if let Some(value) = value {
            write(self, value);
        }
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.size(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn interface(&mut self, interface: &Interface) {
        self.list(&interface.kernels, Self::signature);
        self.list(&interface.constants, |out, constant| {
            out.u32(constant.id);
            out.size(constant.size);
        });
    }

    fn signature(&mut self, kernel: &Signature) {
        self.bytes(kernel.name.as_bytes());
        self.list(&kernel.params, Self::param);
        for size in [kernel.work_group_size, kernel.max_work_group_size] {
            self.option(size, |out, size| size.into_iter().for_each(|extent| out.u32(extent)));
        }
        self.option(kernel.sub_group_size, Self::u32);
    }

    fn param(&mut self, param: &Param) {
        match *param {
            Param::Value { size } => {
                self.u8(0);
                self.size(size);
            }
            Param::Pointer => self.u8(1),
            Param::Local => self.u8(2),
            Param::Image(None) => self.u8(3),
            Param::Sampler => self.u8(4),
            Param::Opaque => self.u8(5),
            Param::Image(Some(ImageKind { dimensions, arrayed })) => {
                [6, dimensions, arrayed.into()].into_iter().for_each(|byte| self.u8(byte));
            }
        }
    }
}

struct Reader<'a>(&'a [u8]);

fn truncated() -> Error {
    Error::malformed("is truncated")
}

impl<'a> Reader<'a> {
    fn all<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = read(&mut self)?;
        ensure!(self.0.is_empty(), "is damaged: {} bytes follow its end", self.0.len());
        Ok(value)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (array, rest) = self.0.split_first_chunk().ok_or_else(truncated)?;
        self.0 = rest;
        Ok(*array)
    }

    fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn size(&mut self) -> Result<usize> {
        u64::from_le_bytes(self.array()?).try_into().map_err(|_| truncated())
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.size()?;
        self.0.split_off(..length).ok_or_else(truncated)
    }

    fn string(&mut self) -> Result<String> {
        let Ok(text) = str::from_utf8(self.bytes()?) else {
            bail!("is damaged: a name is not UTF-8")
        };
        Ok(text.to_owned())
    }

    fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match self.u8()? {
            0 => Ok(None),
            1 => read(self).map(Some),
            flag => bail!("is damaged: a flag is {flag}"),
        }
    }

    /// Grows with the items that are really there, whatever count is claimed.
    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.size()?).map(|_| read(self)).collect()
    }

    fn body(&mut self) -> Result<&'a [u8]> {
        ensure!(self.array()? == MAGIC, "is damaged: its magic number is wrong");
        let version = self.u32()?;
        ensure!(version != 0, "is damaged: its format version is 0");
        ensure!(
            version <= VERSION,
            Unsupported,
            "has format version {version}, which is newer than this release's {VERSION}; \
             build the program again, or upgrade unirt"
        );
        let (checksum, body) = (self.u32()?, self.bytes()?);
        ensure!(crc32fast::hash(body) == checksum, "is damaged: its checksum does not match");
        Ok(body)
    }

    fn binary(&mut self) -> Result<Binary> {
        let stage = match self.u8()? {
            0 => Stage::Object,
            1 => Stage::Library,
            2 => Stage::Executable,
            stage => bail!("is damaged: its stage is {stage}"),
        };
        Ok(Binary {
            stage: Some(stage),
            adapter: Some(self.string()?),
            interface: self.option(Self::interface)?,
            payload: self.bytes()?.to_vec(),
        })
    }

    fn interface(&mut self) -> Result<Interface> {
        Ok(Interface {
            kernels: self.list(Self::signature)?,
            constants: self
                .list(|from| Ok(SpecConstant { id: from.u32()?, size: from.size()? }))?,
        })
    }

    fn signature(&mut self) -> Result<Signature> {
        let extents = |from: &mut Self| Ok([from.u32()?, from.u32()?, from.u32()?]);
        Ok(Signature {
            name: self.string()?,
            params: self.list(Self::param)?,
            work_group_size: self.option(extents)?,
            max_work_group_size: self.option(extents)?,
            sub_group_size: self.option(Self::u32)?,
        })
    }

    fn param(&mut self) -> Result<Param> {
        Ok(match self.u8()? {
            0 => Param::Value { size: self.size()? },
            1 => Param::Pointer,
            2 => Param::Local,
            3 => Param::Image(None),
            4 => Param::Sampler,
            5 => Param::Opaque,
            6 => Param::Image(Some(ImageKind { dimensions: self.u8()?, arrayed: self.u8()? != 0 })),
            kind => bail!("is damaged: a parameter's kind is {kind}"),
        })
    }
}
