use crate::support::{lengths, queues, random, refused};
use cl_algorithms::{gather, map, scatter, zip};
use cl_runtime::prelude::*;

#[test]
fn map_and_zip_match_std() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let (a, b) = (random(len, || Complex::new(fastrand::f32(), fastrand::f32())), random(len, || fastrand::u8(..)));
        let (device_a, device_b, limit) = (queue.buffer(&a).unwrap(), queue.buffer(&b).unwrap(), fastrand::f32());

        let mut mapped = queue.scratch(len).unwrap();
        let f = closure!(|z: Complex<f32>| (z.re < limit).then_some(z.im));
        map(queue, &device_a, &mut mapped, f).unwrap();
        assert_eq!(mapped.to_vec().unwrap(), Vec::from_iter(a.iter().copied().map(f.to_host())));

        let mut zipped = queue.scratch(len).unwrap();
        zip(queue, &device_a, &device_b, &mut zipped, closure!(|z: Complex<f32>, k: u8| z * f32::from(k))).unwrap();
        assert_eq!(zipped.to_vec().unwrap(), Vec::from_iter(a.iter().zip(&b).map(|(z, k)| z * f32::from(*k))));
    }
}

#[test]
fn scatter_undoes_gather() {
    for (queue, len) in queues().iter().flat_map(|queue| lengths().map(move |len| (queue, len))) {
        let (values, mut order) =
            (random(len, || (fastrand::u64(..), fastrand::bool())), Vec::from_iter(0..len as i32));
        fastrand::shuffle(&mut order);
        order.truncate(len - len / 3);
        let (source, indices) = (queue.buffer(&values).unwrap(), queue.buffer(&order).unwrap());
        let (mut picked, mut back) = (queue.scratch(order.len()).unwrap(), queue.filled(len, (0, false)).unwrap());
        gather(queue, &source, &indices, &mut picked).unwrap();
        scatter(queue, &picked, &indices, &mut back).unwrap();

        assert_eq!(picked.to_vec().unwrap(), Vec::from_iter(order.iter().map(|&at| values[at as usize])));
        let mut expected = vec![(0, false); len];
        order.iter().for_each(|&at| expected[at as usize] = values[at as usize]);
        assert_eq!(back.to_vec().unwrap(), expected);
    }
}

#[test]
fn a_bad_index_is_a_fault_that_names_it() {
    for queue in queues() {
        let source = queue.buffer(&[(1u64, true); 3]).unwrap();
        for (index, message) in [(3, "the len is 3 but the index is 3"), (-1, "the index -1 is negative")] {
            let indices = queue.buffer(&[0, index, 2]).unwrap();
            let (mut gathered, mut scattered) = (queue.scratch(3).unwrap(), queue.scratch(3).unwrap());
            gather(&queue, &source, &indices, &mut gathered).unwrap();
            scatter(&queue, &source, &indices, &mut scattered).unwrap();
            refused(gathered.to_vec(), &[message]);
            refused(scattered.to_vec(), &[message]);
        }
    }
}

#[test]
fn mismatched_lengths_are_named() {
    let queue = Queue::host();
    let [two, three, mut five] = [2, 3, 5].map(|len| queue.zeroed::<i32>(len).unwrap());
    let add = closure!(|a: i32, b: i32| a + b);
    refused(map(&queue, &two, &mut five, closure!(|x: i32| x)), &["map: `input` has 2 elements, but `output` has 5"]);
    refused(zip(&queue, &two, &three, &mut five, add), &["`a` has 2", "`b` has 3"]);
    refused(zip(&queue, &two, &two, &mut five, add), &["`a` has 2", "`output` has 5"]);
    refused(gather(&queue, &two, &three, &mut five), &["`indices` has 3", "`output` has 5"]);
    refused(scatter(&queue, &two, &three, &mut five), &["`input` has 2", "`indices` has 3"]);
    refused(cl_algorithms::dot(&queue, &two, &three), &["dot", "has 2", "has 3"]);
    refused(cl_algorithms::zip_reduce(&queue, &two, &three, add, 0, add), &["zip_reduce", "has 2", "has 3"]);
    refused(cl_algorithms::inclusive_scan(&queue, &two, &mut five, add), &["inclusive_scan", "has 2", "has 5"]);
    refused(cl_algorithms::exclusive_scan(&queue, &two, &mut five, 0, add), &["exclusive_scan", "has 2", "has 5"]);
    refused(cl_algorithms::filter(&queue, &two, &mut five, closure!(|x: i32| x > 0)), &["filter", "has 2", "has 5"]);
}
