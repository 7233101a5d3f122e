//! Compiled objects. Level Zero has none, so an object is SPIR-V that waits for the link, with its
//! constants and options.
//!
//! As a binary it is [`MAGIC`] and a list of fields, each a 64-bit little-endian length and that
//! many bytes. A source has three: options, SPIR-V, and a list of ids and values in turn.

use std::collections::BTreeSet;

use unirt_runtime::{
    il::{Code, Spirv, global_offset, module::Linkage, spirv::LinkageType},
    translated::{join, join_constants, split, split_constants, suit},
};

use crate::{output, prelude::*};

const MAGIC: &[u8] = b"unirt-ze-objects-1";

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// Checked SPIR-V.
    pub code: Arc<[u8]>,
    /// Each has the size that the code gives it, which is all that the driver goes by.
    pub constants: Constants,
    /// Without a NUL.
    pub options: Vec<u8>,
    /// The code calls `printf`.
    pub prints: bool,
}

impl Source {
    pub fn new(spirv: &Spirv, constants: Constants, options: &[u8]) -> Self {
        let prints = output::is_in_spirv(spirv);
        Self { code: spirv.bytes().into(), constants, options: options.into(), prints }
    }

    /// Its code, with kernels that take a global offset in at most `room` bytes of arguments.
    pub fn with_offset_variants(&self, room: usize) -> Arc<[u8]> {
        match Code::read(&self.code) {
            Ok(Code::Spirv(spirv)) => global_offset::add_variants(&spirv, room).into(),
            _ => self.code.clone(),
        }
    }

    pub fn encode(sources: &[Self]) -> Vec<u8> {
        let fields = sources.iter().flat_map(|Self { code, constants, options, .. }| {
            [options.clone(), code.to_vec(), join_constants(constants)]
        });
        [MAGIC, &join(fields)].concat()
    }

    /// The sources in a binary, or `None` for the driver's own format.
    pub fn decode(binary: &[u8]) -> Result<Option<Vec<Self>>> {
        let Some(fields) = binary.strip_prefix(MAGIC) else { return Ok(None) };
        let sources = split(fields).and_then(|all| all.chunks(3).map(Self::read).collect());
        let sources = sources.filter(|sources: &Vec<_>| !sources.is_empty());
        require!(sources.is_some(), ERROR_INVALID_BINARY, "the compiled object is damaged");
        Ok(sources)
    }

    /// A line of a log for each symbol that the sources import and none of them defines.
    pub fn unresolved(sources: &[Self]) -> String {
        let (mut imports, mut exports) = (BTreeSet::new(), BTreeSet::new());
        for source in sources {
            let Ok(Code::Spirv(spirv)) = Code::read(&source.code) else { continue };
            let module = spirv.module();
            let functions = module.functions().iter().map(|function| function.id);
            let symbols = functions.chain(module.globals().iter().map(|global| global.id));
            for Linkage { name, kind } in symbols.filter_map(|id| module.linkage(id)) {
                let is_import = kind == Some(LinkageType::Import);
                (if is_import { &mut imports } else { &mut exports }).insert(name);
            }
        }
        let missing = imports.difference(&exports).filter(|name| !name.contains("__spirv_"));
        missing.map(|name| format!("\n{name:?} is imported, and no module defines it")).collect()
    }

    fn read(fields: &[&[u8]]) -> Option<Self> {
        let &[options, code, constants] = fields else { return None };
        let Ok(Code::Spirv(spirv)) = Code::read(code) else { return None };
        let constants = split_constants(constants).filter(|all| suit(all, spirv.interface()))?;
        (!options.contains(&0)).then(|| Self::new(&spirv, constants, options))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A module with nothing but a 32-bit specialization constant, whose id is 7.
    fn source(value: &[u8]) -> Source {
        #[rustfmt::skip]
        let words: [u32; 26] = [
            0x0723_0203, 0x1_0000, 0, 3, 0,
            0x2_0011, 4, 0x2_0011, 5, 0x2_0011, 6, 0x3_000e, 2, 2,
            0x4_0047, 2, 1, 7, 0x4_0015, 1, 32, 0, 0x4_0032, 1, 2, 0,
        ];
        let code = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        Source { code, constants: [(7, value.into())].into(), options: b"-g".into(), prints: false }
    }

    #[test]
    fn objects_round_trip() {
        let sources = vec![source(&[1, 2, 3, 4]), source(&[5; 4])];
        assert_eq!(Source::decode(&Source::encode(&sources)).unwrap(), Some(sources));
    }

    #[test]
    fn an_object_that_is_cut_short_or_has_a_short_constant_is_refused() {
        let binary = Source::encode(&[source(&[0; 4])]);
        assert!((MAGIC.len()..binary.len()).all(|end| Source::decode(&binary[..end]).is_err()));
        assert!(Source::decode(&Source::encode(&[source(&[0; 2])])).is_err());
    }
}
