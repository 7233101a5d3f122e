//! The work-groups that a kernel can have, and the choice of one where a launch leaves it open.

use unirt_runtime::{Result, driver::Limits, il::shader::Side};

/// A work-group that the adapter chooses has at most this many work-items.
const ROOM: u32 = 256;

/// A kernel's work-groups on one device.
pub struct Groups {
    sides: [Side; 3],
    max_sides: [u32; 3],
    /// The most work-items in a work-group that is chosen here.
    room: u32,
    /// The work-group for a range that it divides.
    pub preferred: [u32; 3],
}

fn volume(group: [u32; 3]) -> u32 {
    group.into_iter().fold(1, u32::saturating_mul)
}

impl Groups {
    /// `fits` tells whether the device has the memory that a work-group needs.
    pub fn new(sides: [Side; 3], limits: &Limits, fits: impl Fn([u32; 3]) -> bool) -> Result<Self> {
        let (max_sides, most) =
            (limits.max_group_sides.map(|it| it as u32), limits.max_group as u32);
        let allowed = |group: [u32; 3]| {
            (0..3).all(|axis| (1..=max_sides[axis]).contains(&group[axis])) && volume(group) <= most
        };
        let least = sides.map(|side| if let Side::Fixed(length) = side { length } else { 1 });
        require!(
            allowed(least),
            ERROR_INVALID_WORK_GROUP_SIZE,
            "its work-group {least:?} is beyond {max_sides:?}, or has over {most} work-items"
        );
        let preferred = sides.map(|(Side::Fixed(it) | Side::Chosen { default: it, .. })| it);
        let mut groups = Self { sides, max_sides, room: ROOM.min(most), preferred };
        // A compiler writes 1 for a side that the source gives no default.
        if preferred != least && allowed(preferred) && fits(preferred) {
            groups.room = volume(preferred);
            return Ok(groups);
        }
        loop {
            groups.preferred = groups.largest([groups.room as usize, 1, 1]);
            if groups.room <= 1 || fits(groups.preferred) {
                return Ok(groups);
            }
            groups.room /= 2;
        }
    }

    /// A work-group for a range. It divides the range unless a fixed side does not.
    pub fn choose(&self, global: [usize; 3]) -> [u32; 3] {
        if divides(self.preferred, global) { self.preferred } else { self.largest(global) }
    }

    fn largest(&self, global: [usize; 3]) -> [u32; 3] {
        let mut group =
            self.sides.map(|side| if let Side::Fixed(length) = side { length } else { 1 });
        for axis in (0..3).filter(|&axis| matches!(self.sides[axis], Side::Chosen { .. })) {
            let with = |length| {
                std::array::from_fn(|it| if self.are_tied(axis, it) { length } else { group[it] })
            };
            let suits = |group: &[u32; 3]| {
                let tied = |it: usize| {
                    group[it] <= self.max_sides[it] && global[it].is_multiple_of(group[it] as usize)
                };
                volume(*group) <= self.room && (0..3).all(|it| !self.are_tied(axis, it) || tied(it))
            };
            let most = global[axis].min(self.room as usize) as u32;
            group = (1..=most).rev().map(with).find(suits).unwrap_or(group);
        }
        group
    }

    /// Whether one constant sets both sides.
    fn are_tied(&self, a: usize, b: usize) -> bool {
        matches!(
            (self.sides[a], self.sides[b]),
            (Side::Chosen { id: a, .. }, Side::Chosen { id: b, .. }) if a == b
        )
    }

    /// The work-group of a launch. The runtime has checked a given one against the device's limits.
    pub fn of_launch(&self, global: [usize; 3], local: Option<[usize; 3]>) -> Result<[u32; 3]> {
        let group = local.map_or_else(|| self.choose(global), |it| it.map(|side| side as u32));
        let refuse = |why: std::fmt::Arguments| {
            fail!(ERROR_INVALID_WORK_GROUP_SIZE, "the work-group {group:?} {why}")
        };
        for (axis, side) in self.sides.into_iter().enumerate() {
            match side {
                Side::Fixed(length) if length != group[axis] => {
                    return refuse(format_args!(
                        "must have {length} on axis {axis}, as the shader has"
                    ));
                }
                _ if (0..axis).any(|it| self.are_tied(axis, it) && group[it] != group[axis]) => {
                    return refuse(format_args!("differs in sides that one constant sets"));
                }
                _ => {}
            }
        }
        match divides(group, global) {
            true => Ok(group),
            false => refuse(format_args!("does not divide the range {global:?}")),
        }
    }
}

fn divides(group: [u32; 3], global: [usize; 3]) -> bool {
    (0..3).all(|axis| global[axis].is_multiple_of(group[axis] as usize))
}
