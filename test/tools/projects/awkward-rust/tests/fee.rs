#[test]
fn large_orders_are_free() {
    assert!(awkward::free(90));
    assert!(!awkward::free(10));
}
