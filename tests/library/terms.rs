use queencount::{Counter, Kernel};

use crate::brute_force;

/// N, the rows and the term, found by a separate program that places the queens one at a time.
#[rustfmt::skip]
const TERMS: &[(u32, u32, u128)] = &[
    (12, 0x879, 35), (12, 0x4c2, 7), (15, 0x76c, 720),
    (15, 0x5af4, 162), (20, 0x35a93, 818567), (20, 0x68919, 88190),
    (21, 0x17d298, 755566), (21, 0xc2e15, 867660), (21, 0x1c0a2f, 0),
    (22, 0x1658e8, 9283324), (22, 0xe4c5a, 9192523), (22, 0x333333, 17369719),
    (23, 0x52658b, 51773826), (23, 0x60b5fc, 14602094), (23, 0x7f81ff, 4408),
    (24, 0xe3e131, 157825771), (24, 0x83364c, 102070936), (24, 0x4394af, 111750344),
    (24, 0x333333, 446977386), (24, 0xfff, 13124), (24, 0x787c8, 115941378),
    (24, 0xb34ecd, 92175688), (24, 0xb7b166, 52507696), (24, 0x126609, 1178054),
    (24, 0xa7727f, 920698), (24, 0x16b000, 30), (24, 0xcffd9e, 0),
    (24, 0xed7248, 37724615), (25, 0x1a6dc1c, 942641304), (25, 0x790e49, 619893766),
    (26, 0x30b121f, 1990552543), (26, 0x2e558e6, 5435932564), (26, 0x694848, 1720841),
    (26, 0x26b0443, 105607631), (26, 0xf6393f, 441224941), (26, 0x243fe7f, 19783),
    (27, 0x431b2b5, 22872263214), (28, 0x2b21d6d, 118227820691), (28, 0xe872611, 25264687254),
    (28, 0x7010ee0, 1251569319), (28, 0xa118310, 193359),
];

fn check_terms(sizes: std::ops::RangeInclusive<u32>, kernels: &[Kernel]) {
    let terms = Vec::from_iter(TERMS.iter().filter(|(n, ..)| sizes.contains(n)));
    assert!(!terms.is_empty());
    for &(n, rows, expected) in terms {
        for (&kernel, threads) in kernels.iter().zip([2, 1, 3]) {
            let term = Counter::new().kernel(kernel).threads(threads).term(n, rows).unwrap();
            assert_eq!(term.total, expected, "term {n} {rows:#x} on {kernel}");
        }
    }
}

#[test]
fn every_term_of_small_boards_equals_brute_force() {
    for n in 0..=9 {
        let mut expected = vec![0; 1 << n];
        for columns in brute_force::solutions(n) {
            let on_even = (0..).zip(columns).filter(|(row, column)| (row + column) % 2 == 0);
            expected[on_even.map(|(row, _)| 1 << row).sum::<usize>()] += 1;
        }
        for kernel in Kernel::usable() {
            let term = |rows| Counter::new().kernel(kernel).threads(1).term(n, rows).unwrap().total;
            assert_eq!(Vec::from_iter((0..1 << n).map(term)), expected, "N={n} on {kernel}");
        }
    }
}

#[test]
fn reference_terms_are_right_on_every_kernel() {
    check_terms(0..=23, &Kernel::usable());
}

#[test]
fn large_reference_terms_are_right() {
    check_terms(24..=25, &[Kernel::Auto]);
}

#[test]
#[ignore = "slow tier"]
fn the_largest_reference_terms_are_right() {
    check_terms(24..=25, &Kernel::usable());
    check_terms(26..=28, &[Kernel::Auto]);
}
