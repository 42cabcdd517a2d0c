pub fn surcharge(zone: u8, weekend: bool) -> u32 {
    match zone {
        1 => 0,
        2 if weekend => 20,
        3 => {
            let airport = 250;
            airport
        }
        _ => 50,
    }
}
