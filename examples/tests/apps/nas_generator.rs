//! The NAS generator against its definition, in 128-bit integers.

use cl_examples::nas::generator::Generator;

#[test]
fn stepping_and_skipping_follow_the_definition() {
    let seed = 314_159_265;
    let (mut x, mut stepped) = (u128::from(seed), Generator::new(seed));
    for count in 0..1000 {
        let mut skipped = Generator::new(seed);
        skipped.skip(count);
        assert_eq!(skipped, stepped);
        x = x * 5u128.pow(13) % (1 << 46);
        assert_eq!(stepped.next_f64(), x as f64 / 2f64.powi(46));
    }
}

#[test]
fn the_period_is_two_to_the_44th() {
    let after = |count| {
        let mut generator = Generator::new(271_828_183);
        generator.skip(count);
        generator
    };
    assert_eq!(after(1 << 44), after(0));
    assert_ne!(after(1 << 43), after(0));
}
