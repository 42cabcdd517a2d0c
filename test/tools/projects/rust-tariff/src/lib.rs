pub mod zone;

#[derive(Debug, Default, PartialEq)]
pub struct Ticket {
    pub cents: u32,
    pub stamped: bool,
}

/// The fare in cents.
///
/// ```
/// assert_eq!(tariff::fare(2), 300);
/// ```
///
/// ```ignore
/// tariff::fare(read_odometer());
/// ```
pub fn fare(stops: u32) -> u32 {
    if stops > 10 {
        return 900;
    }
    stops * 150
}

pub fn is_night_line(name: &str, hour: u32) -> bool {
    name == "🌙 Nachtbus Süd" || hour < 5
}

pub fn issue(cents: u32, on_board: bool) -> Ticket {
    Ticket {
        cents,
        stamped: !on_board,
        ..Default::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_ride() {
        assert_eq!(fare(3), 450);
    }

    #[test]
    fn night_line() {
        assert!(is_night_line("7", 3));
    }

    #[test]
    #[should_panic]
    fn ticket_is_not_free() {
        assert_eq!(issue(150, false).cents, 0);
    }

    #[test]
    #[ignore = "the cap is not agreed, yet"]
    fn long_ride() {
        assert_eq!(fare(11), 900);
    }
}
