//! The EP benchmark against its published sums.

use cl_examples::nas::ep::{Class, Options, Sums, sums};
use cl_runtime::Queue;
use clap::Parser;

const CLASS_S: Sums = Sums { sx: -3247.83465203474, sy: -6958.407078382297 };

#[test]
fn class_s_gives_the_published_sums() {
    let found = sums(&Queue::new().unwrap(), Class::S).unwrap();
    assert!((found.sx - CLASS_S.sx).abs() < 1e-7 && (found.sy - CLASS_S.sy).abs() < 1e-7, "{found}");
    Class::S.verify(found).unwrap();
}

#[test]
fn wrong_sums_do_not_verify() {
    let off = 1.0 + 2e-8;
    let wrong = [
        Sums { sx: CLASS_S.sx * off, ..CLASS_S },
        Sums { sy: CLASS_S.sy / off, ..CLASS_S },
        Sums { sx: f64::NAN, ..CLASS_S },
    ];
    for sums in wrong {
        let error = Class::S.verify(sums).unwrap_err().to_string();
        assert!(error.contains("class S does not verify") && error.contains("-3247.8346520347"), "{error}");
    }
    assert!(Class::W.verify(CLASS_S).is_err());
}

#[test]
fn sums_print_on_one_line_to_ten_places() {
    assert_eq!(CLASS_S.to_string(), "sx = -3247.8346520347  sy = -6958.4070783823");
}

#[test]
fn the_class_is_a_letter() {
    let parse = |letter| Options::try_parse_from(["nas_ep", letter]).map(|options| options.class);
    assert_eq!(["S", "w", "A"].map(|letter| parse(letter).unwrap()), [Class::S, Class::W, Class::A]);
    assert!(parse("Q").unwrap_err().to_string().contains("S, W, A"));
}
