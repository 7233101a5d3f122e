//! Copies and fills on a copy engine.

use super::{Command, Result, Streamer};
use crate::control;

const XY_BLOCK_COPY: u32 = 0x41;
const XY_FAST_COLOR: u32 = 0x44;
const MEM_COPY: u32 = 0x5a;
const MEM_SET: u32 = 0x5b;

/// The rows of one side of a blit.
struct Rows {
    start: u64,
    pitch: u64,
}

impl Rows {
    /// From the dwords of a command that have its address, and its pitch less one.
    fn of(command: &Command, address: usize, pitch: usize) -> Self {
        Self { start: command.qword(address), pitch: u64::from(command.field(pitch, 0..=17)) + 1 }
    }

    fn at(&self, row: u32) -> u64 {
        self.start + u64::from(row) * self.pitch
    }
}

impl Streamer {
    pub(super) fn blit(&self, opcode: u32, command: &Command) -> Result {
        control::BLITS.add_one();
        match opcode {
            MEM_COPY => self.copy(command),
            MEM_SET => self.set_bytes(command),
            XY_FAST_COLOR => self.set_pixels(command),
            XY_BLOCK_COPY => {
                // It is for images, whose tiled layouts the stand-in does not know.
                control::SKIPPED.add_one();
                Ok(())
            }
            _ => Err(command.unknown()),
        }
    }

    fn copy(&self, command: &Command) -> Result {
        let (width, height) = extent(command);
        let source = Rows::of(command, 5, 3);
        let target = Rows::of(command, 7, 4);
        let mut bytes = vec![0; width];
        for row in 0..height {
            self.vm.read(source.at(row), &mut bytes)?;
            self.vm.write(target.at(row), &bytes)?;
        }
        Ok(())
    }

    fn set_bytes(&self, command: &Command) -> Result {
        let (width, height) = extent(command);
        let bytes = vec![command.field(6, 24..=31) as u8; width];
        self.fill(&Rows::of(command, 4, 3), height, &bytes)
    }

    /// The driver starts every rectangle at the origin.
    fn set_pixels(&self, command: &Command) -> Result {
        const PIXEL_SIZES: [usize; 6] = [1, 2, 4, 8, 12, 16];
        let size = PIXEL_SIZES.get(command.field(0, 19..=21) as usize);
        let size = *size.ok_or_else(|| command.unknown())?;
        let colour = [7, 8, 9, 10].map(|index| command.dword(index).to_le_bytes());
        let bytes = colour.as_flattened()[..size].repeat(command.field(3, 0..=15) as usize);
        self.fill(&Rows::of(command, 4, 1), command.field(3, 16..=31), &bytes)
    }

    fn fill(&self, target: &Rows, height: u32, bytes: &[u8]) -> Result {
        (0..height).try_for_each(|row| Ok(self.vm.write(target.at(row), bytes)?))
    }
}

/// The bytes in a row of `MEM_COPY` or `MEM_SET`, and the number of rows.
fn extent(command: &Command) -> (usize, u32) {
    const IS_MATRIX: u32 = 17;
    let width = command.field(1, 0..=23) as usize + 1;
    let height = if command.has(IS_MATRIX) { command.field(2, 0..=17) + 1 } else { 1 };
    (width, height)
}
