//! The conditions of scalar and vector comparisons.

/// The outcomes of a comparison that make it true.
#[derive(Clone, Copy)]
pub struct Condition {
    less: bool,
    equal: bool,
    greater: bool,
    /// Whether the answer is inverted, which also makes it true of NaNs.
    is_inverted: bool,
}

impl Condition {
    pub fn parse(name: &str) -> Option<Self> {
        let (name, is_inverted) = match name {
            "t" | "tru" => ("f", true),
            "u" => ("o", true),
            "ne" => ("eq", true),
            _ => name.strip_prefix('n').map_or((name, false), |name| (name, true)),
        };
        let outcomes = ["f", "lt", "eq", "le", "gt", "lg", "ge", "o"];
        let bits = outcomes.iter().position(|&it| it == name)?;
        Some(Self {
            less: bits & 1 != 0,
            equal: bits & 2 != 0,
            greater: bits & 4 != 0,
            is_inverted,
        })
    }

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        (self.less & (a < b) | self.equal & (a == b) | self.greater & (a > b)) != self.is_inverted
    }
}
