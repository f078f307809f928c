//! Code that compiles, and that a macro could take to mean something else than rustc does.

use cl_runtime::prelude::*;
use marked::*;

mod marked {
    #[cl_runtime::device]
    pub fn offset() -> u32 {
        1
    }

    #[cl_runtime::device]
    pub fn scale() -> u32 {
        3
    }
}

fn offset() -> u32 {
    2
}

#[test]
fn an_unmarked_function_that_hides_a_marked_one_is_an_error() {
    #[kernel]
    fn fill(_: Item, out: &mut [u32]) {
        out[0] = scale() * offset();
    }

    assert_ne!(offset(), marked::offset());
    let error = fill::source().unwrap_err().to_string();
    assert!(error.contains("offset` is not a `#[device]` function"), "{error}");
}

#[test]
fn an_unmarked_method_that_hides_a_trait_method_is_an_error_when_called_by_path() {
    #[derive(Clone, Copy, DeviceType)]
    struct Square;

    #[device]
    trait Shape {
        fn sides(self) -> u32;
    }

    #[device]
    impl Shape for Square {
        fn sides(self) -> u32 {
            4
        }
    }

    impl Square {
        fn sides(self) -> u32 {
            5
        }
    }

    #[kernel]
    fn fill(_: Item, out: &mut [u32]) {
        out[0] = Square::sides(Square);
    }

    assert_ne!(Square.sides(), Shape::sides(Square));
    let error = fill::source().unwrap_err().to_string();
    assert!(error.contains("sides` is not a `#[device]` function"), "{error}");
}

#[test]
fn variables_of_one_name_from_two_macros_stay_apart() {
    macro_rules! difference {
        ($outer:ident) => {
            #[kernel]
            fn difference(_: Item, out: &mut [u32]) {
                let $outer = 10;
                let x = 3;
                out[0] = $outer - x;
            }
        };
    }
    difference!(x);

    assert_eq!(result_of(difference), 7);
}

#[test]
fn a_marked_into_iterator_is_the_one_that_runs() {
    #[derive(Clone, Copy, DeviceType)]
    struct UpTo(u32);

    #[device]
    impl IntoIterator for UpTo {
        type Item = u32;
        type IntoIter = std::ops::Range<u32>;

        fn into_iter(self) -> Self::IntoIter {
            1..self.0 + 1
        }
    }

    #[kernel]
    fn total(_: Item, out: &mut [u32]) {
        for n in UpTo(4) {
            out[0] += n;
        }
    }

    assert_eq!(result_of(total), 10);
}

#[test]
fn a_written_default_and_clone_are_the_ones_that_run() {
    #[derive(Clone, Copy, DeviceType)]
    struct Seed(u32);

    #[device]
    impl Default for Seed {
        fn default() -> Self {
            Self(40)
        }
    }

    #[device]
    struct Generation(u32);

    #[device]
    impl Clone for Generation {
        fn clone(&self) -> Self {
            Self(self.0 + 1)
        }
    }

    #[kernel]
    fn breed(_: Item, out: &mut [u32]) {
        let first = Generation(Seed::default().0);
        out[0] = first.clone().0 + first.0;
    }

    assert_eq!(result_of(breed), 81);
}

#[test]
fn a_ref_mut_pattern_goes_through_index_mut() {
    #[device]
    struct Counted {
        value: (u32,),
        writes: u32,
    }

    #[device]
    impl std::ops::Index<usize> for Counted {
        type Output = (u32,);

        fn index(&self, _: usize) -> &(u32,) {
            &self.value
        }
    }

    #[device]
    impl std::ops::IndexMut<usize> for Counted {
        fn index_mut(&mut self, _: usize) -> &mut (u32,) {
            self.writes += 1;
            &mut self.value
        }
    }

    #[kernel]
    fn count(_: Item, out: &mut [u32]) {
        let mut counted = Counted { value: (0,), writes: 0 };
        let (ref mut value,) = counted[0];
        *value += 10;
        if let (ref mut value @ 10,) = counted[0] {
            *value += 10;
        }
        match counted[0] {
            (0,) => {}
            (ref mut value,) => *value += 10,
        }
        out[0] = counted.value.0 + counted.writes;
    }

    assert_eq!(result_of(count), 33);
}

#[test]
fn operators_take_the_fields_of_a_packed_struct() {
    #[derive(Clone, Copy, DeviceType)]
    #[repr(C, packed)]
    struct Packed(u8, u32);

    #[kernel]
    fn compute(_: Item, out: &mut [u32]) {
        let mut packed = [Packed(2, 5)];
        packed[0].1 += 1;
        out[0] = packed[0].1 * u32::from(packed[0].0);
    }

    assert_eq!(result_of(compute), 12);
}

/// What one work-item leaves in a buffer of one zero, on which the default device and the host must agree.
fn result_of(kernel: impl Fn(&mut Slice<u32>) -> cl_runtime::Launch<Item>) -> u32 {
    let [device, host] = [Queue::new().unwrap(), Queue::host()].map(|queue| {
        let mut out = queue.buffer(&[0]).unwrap();
        queue.parallel_for(1, kernel(&mut out)).unwrap();
        out.to_vec().unwrap()[0]
    });
    assert_eq!(device, host);
    device
}
