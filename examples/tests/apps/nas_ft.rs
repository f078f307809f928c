//! The FT benchmark against its published checksums.

use cl_examples::nas::ft::{Class, Options, checksums};
use cl_runtime::{Complex, Queue};
use clap::Parser;

#[test]
fn classes_s_and_w_give_the_published_checksums() {
    let queue = Queue::new().unwrap();
    let found = checksums(&queue, Class::S).unwrap();
    assert!((found.0[0] - Complex::new(554.6087004964, 484.5363331978)).norm() < 2e-10, "{found}");
    assert!((found.0[5] - Complex::new(554.2683411902, 493.2597244941)).norm() < 2e-10, "{found}");
    Class::S.verify(found).unwrap();
    Class::W.verify(checksums(&queue, Class::W).unwrap()).unwrap();
}

#[test]
fn wrong_checksums_do_not_verify() {
    for factor in [1.0 + 2e-12, f64::NAN] {
        let mut sums = Class::S.published();
        sums.0[3] *= factor;
        let error = Class::S.verify(sums).unwrap_err().to_string();
        assert!(error.contains("class S does not verify") && error.contains("step 4 is 554.5423607415"), "{error}");
    }
}

#[test]
fn checksums_print_a_line_each_to_ten_places() {
    let text = Class::S.published().to_string();
    assert_eq!(text.lines().count(), 6);
    assert!(text.starts_with("step 1: re = 554.6087004964  im = 484.5363331978\n"), "{text}");
}

#[test]
fn the_class_is_a_letter() {
    let parse = |letter| Options::try_parse_from(["nas_ft", letter]).map(|options| options.class);
    assert_eq!(["S", "w", "A"].map(|letter| parse(letter).unwrap()), [Class::S, Class::W, Class::A]);
    assert!(parse("Q").unwrap_err().to_string().contains("S, W, A"));
}
