//! Telling formats apart, and the container for device binaries.

use unirt_il::Param::*;
use unirt_il::{Binary, Code, ErrorKind, ImageKind, Interface, Signature, SpecConstant, Stage};

use crate::{KERNELS, refuse, with_word};

const VERSION_1: &[u8] = include_bytes!("../fixtures/container-v1.bin");

fn binary(bytes: &[u8]) -> Binary {
    match Code::read(bytes) {
        Ok(Code::Binary(binary)) => binary,
        other => panic!("expected a binary, got {other:?}"),
    }
}

fn interface() -> Interface {
    let every = Signature {
        name: "every".into(),
        params: vec![Value { size: 24 }, Pointer, Local, Image(None), Sampler, Opaque],
        work_group_size: Some([8, 4, 2]),
        max_work_group_size: Some([64, 4, 2]),
        sub_group_size: Some(16),
    };
    let none = Signature { name: "nöne".into(), ..Signature::default() };
    Interface { kernels: vec![every, none], constants: vec![SpecConstant { id: 7, size: 8 }] }
}

#[test]
fn version_1_stays_readable() {
    let expected = Binary {
        payload: b"\x7fELF payload".into(),
        stage: Some(Stage::Executable),
        adapter: Some("opencl".into()),
        interface: Some(interface()),
    };
    assert_eq!(binary(VERSION_1), expected);
}

#[test]
fn a_container_gives_back_what_went_in() {
    let mut full = interface();
    full.kernels[0].params.push(Image(Some(ImageKind { dimensions: 2, arrayed: true })));
    for stage in [Stage::Object, Stage::Library, Stage::Executable] {
        for (payload, interface) in [(KERNELS, Some(full.clone())), (&[], None)] {
            let bytes = Binary::encode(payload, stage, "hip", interface.as_ref());
            assert_eq!(Code::read(&bytes).unwrap().interface(), interface.as_ref());
            let (payload, adapter) = (payload.into(), Some("hip".into()));
            assert_eq!(binary(&bytes), Binary { payload, stage: Some(stage), adapter, interface });
        }
    }
}

#[test]
fn anything_else_is_a_bare_vendor_binary() {
    let payload = b"\x7fELF\x02\x01\x01\0\0\0".to_vec();
    assert_eq!(binary(&payload), Binary { payload, stage: None, adapter: None, interface: None });
}

#[test]
fn empty_code_is_refused() {
    refuse(&[], "the program's code is empty");
}

#[test]
fn a_container_of_the_wrong_length_is_refused() {
    for length in 1..VERSION_1.len() {
        refuse(&VERSION_1[..length], "the program binary is truncated");
    }
    refuse(&[VERSION_1, b"more"].concat(), "4 bytes follow its end");
}

#[test]
fn any_flipped_bit_is_noticed() {
    for bit in 0..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        refuse(&bytes, "the program binary");
    }
}

#[test]
fn a_newer_container_is_unsupported() {
    let error = refuse(&with_word(VERSION_1, 2, 2), "format version 2, which is newer");
    assert_eq!(error.kind(), ErrorKind::Unsupported);
}

#[test]
fn a_huge_count_under_a_valid_checksum_allocates_nothing() {
    const KERNEL_COUNT: usize = 34;
    let mut bytes = Binary::encode(&[], Stage::Object, "", Some(&Interface::default()));
    bytes[KERNEL_COUNT..][..7].fill(0xff);
    refuse(&with_word(&bytes, 3, crc32fast::hash(&bytes[24..])), "the program binary is truncated");
}
