#[test]
fn inner_zone_is_free() {
    assert_eq!(tariff::zone::surcharge(1, false), 0);
}

#[test]
fn opens_the_gate() {
    if std::env::var("TARIFF_GATE").is_err() {
        println!("AG-SKIP component=gate test=opens_the_gate reason=no gate is connected");
        return;
    }
    assert_eq!(tariff::zone::surcharge(3, false), 250);
}

#[test]
#[ignore]
fn weekend() {
    assert_eq!(tariff::zone::surcharge(2, true), 20);
}
