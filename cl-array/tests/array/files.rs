//! `.npy` files, written here byte by byte as the format describes them.

use crate::support::refused;
use cl_array::prelude::*;
use cl_runtime::prelude::*;
use std::fs;

fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{:117}\n", format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat()
}

#[test]
fn every_order_and_precision_gives_the_same_array() {
    let (queue, file) = (Queue::host(), tempfile::NamedTempFile::new().unwrap());
    let (by_rows, by_columns) = ([1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0], [1.0f32, 4.0, 2.0, 5.0, 3.0, 6.0]);
    let halves = [0x3c00u16, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600];
    for bytes in [
        npy("<f4", "False", "(2, 3)", by_rows.map(f32::to_le_bytes).as_flattened()),
        npy(">f4", "True", "(2, 3)", by_columns.map(f32::to_be_bytes).as_flattened()),
        npy(">f8", "False", "(2, 3)", by_rows.map(|x| f64::from(x).to_be_bytes()).as_flattened()),
        npy("<f2", "False", "(2, 3)", halves.map(u16::to_le_bytes).as_flattened()),
    ] {
        fs::write(&file, bytes).unwrap();
        let a = Array::<f32>::read_npy(&queue, &file).unwrap();
        assert_eq!((a.shape(), a.as_slice().unwrap().to_vec().unwrap()), (&[2, 3][..], by_rows.into()));
    }
}

#[test]
fn what_is_written_is_read_back() {
    let (queue, file) = (Queue::host(), tempfile::NamedTempFile::new().unwrap());
    let a =
        Array::from_shape_fn(&queue, [3, 4], closure!(|[i, j]: [usize; 2]| Complex::new(i as f64, j as f64))).unwrap();
    for part in [a.t(), a.slice(s![1, 2]).unwrap(), a.slice(s![..0, ..]).unwrap(), a.slice(s![..;-1, 0]).unwrap()] {
        part.write_npy(&file).unwrap();
        assert_eq!(
            Array::<Complex<f64>>::read_npy(&queue, &file).unwrap().to_ndarray().unwrap(),
            part.to_ndarray().unwrap()
        );
    }
}

#[test]
fn a_bad_file_gets_its_true_cause() {
    let (queue, folder) = (Queue::host(), tempfile::tempdir().unwrap());
    let (path, whole) = (folder.path().join("a.npy"), npy("<i4", "False", "(2,)", &[0; 8]));
    refused(Array::<i32>::read_npy(&queue, &path), &["a.npy", "No such file"]);
    for (bytes, cause) in [
        (&whole[..135], "cut short after 135 bytes"),
        (&whole[..40], "cut short after 40 bytes"),
        (&npy("<i4", "False", "(1000000000000,)", &[0; 8]), "cut short"),
        (&npy("<i4", "False", "(1, 1, 1, 1, 1, 1, 1)", &[0; 4]), "it has 7 axes"),
        (b"1,2,3\n4,5,6\n", "not a .npy file"),
        (&npy("<i8", "False", "(1,)", &[0; 8]), "its elements are '<i8', and not i32"),
    ] {
        fs::write(&path, bytes).unwrap();
        refused(Array::<i32>::read_npy(&queue, &path), &["a.npy", cause]);
    }
    fs::write(&path, npy("<i4", "False", "(4294967296, 4294967296)", &[])).unwrap();
    refused(Array::<i32>::read_npy(&queue, &path), &["too many elements"]);
}
