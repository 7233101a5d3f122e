//! Checks. Each returns from the test when it fails, with the place and the reason.

/// Fails the test.
macro_rules! fail {
    ($($reason:tt)+) => {
        return Err($crate::harness::Stop::Failed(
            format!("{}:{}: {}", file!(), line!(), format_args!($($reason)+)),
        ))
    };
}

/// Fails the test unless the condition holds.
macro_rules! check {
    ($condition:expr $(,)?) => { check!($condition, "{} is false", stringify!($condition)) };
    ($condition:expr, $($reason:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fail!($($reason)+);
        }
    };
}

/// Fails the test unless two values are equal.
macro_rules! check_eq {
    ($actual:expr, $expected:expr $(,)?) => { check_eq!($actual, $expected, if true) };
    ($actual:expr, $expected:expr, if $compares:expr) => {
        match (&$actual, &$expected) {
            (actual, expected) if !$compares || actual == expected => {}
            (actual, expected) => fail!("{} is {actual:?}, not {expected:?}", stringify!($actual)),
        }
    };
}

/// Fails the test unless two slices are equal, and names the first difference.
macro_rules! check_same {
    ($actual:expr, $expected:expr $(,)?) => { check_same!($actual, $expected, if true) };
    ($actual:expr, $expected:expr, if $compares:expr) => {
        match (&$actual[..], &$expected[..]) {
            (actual, expected) => {
                check_eq!(actual.len(), expected.len());
                if $compares && let Some(at) = actual.iter().zip(expected).position(|(a, b)| a != b)
                {
                    fail!(
                        "{}[{at}] is {:?}, not {:?}",
                        stringify!($actual),
                        actual[at],
                        expected[at]
                    );
                }
            }
        }
    };
}

/// As `check_same!`, for what kernels have computed. [`stand_in`](super::stand_in) says why.
macro_rules! check_computed {
    ($actual:expr, $expected:expr $(,)?) => {
        check_same!($actual, $expected, if $crate::harness::stand_in::can_compare())
    };
}

/// As `check_eq!`, for what kernels have computed.
macro_rules! check_computed_eq {
    ($actual:expr, $expected:expr $(,)?) => {
        check_eq!($actual, $expected, if $crate::harness::stand_in::can_compare())
    };
}

/// Ends the test as unsupported unless the condition holds. The condition must come from the
/// device's queries and never from a call's failure, so that a claimed feature is always tested.
macro_rules! needs {
    ($claimed:expr, $feature:expr) => {
        if !$claimed {
            return Err($crate::harness::Stop::Unsupported($feature.to_string()));
        }
    };
}
