//! `println!` and `dbg!` write what the host's would.

use crate::support::queue;
use cl_runtime::prelude::*;
use std::process::Command;

const AS_CHILD: &str = "CL_TESTS_PRINTING_CHILD";

#[device]
fn talk(n: i32) -> i32 {
    println!("<100% \"quoted\" %s %d %n */ /* \\ {{}} ??/ λ {n}");
    for turn in 0..n {
        print!("<{turn:02} {:.1} ", turn as f32 / 4.0);
        println!("{:?}", (turn == 1).then_some([turn, -1]));
    }
    eprintln!("<{} {:?}", u64::MAX - n as u64, 0.1f64 * n as f64);
    n
}

#[kernel]
fn chatter(_: Item, n: &mut i32) {
    let turns = talk(*n);
    *n = dbg!(turns % 7) + 1;
}

/// What the kernel writes to the two streams, when it runs on a device.
fn output_on(device: Option<&str>) -> [Vec<String>; 2] {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["printing::the_text_is_the_hosts", "--exact", "--nocapture"]).env(AS_CHILD, device.unwrap_or(""));
    let output = child.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    [output.stdout, output.stderr].map(|bytes| {
        let text = String::from_utf8(bytes).unwrap();
        text.lines().filter_map(|line| line.find(['<', '[']).map(|start| line[start..].to_owned())).collect()
    })
}

/// The test runs itself in a child process, which alone lets it read the output.
#[test]
fn the_text_is_the_hosts() {
    if let Ok(device) = std::env::var(AS_CHILD) {
        let queue = if device == "host" { Queue::host() } else { queue() };
        let mut n = queue.buffer(&[3]).unwrap();
        queue.parallel_for(1, chatter(&mut n)).unwrap().wait().unwrap();
        return assert_eq!(n.to_vec().unwrap(), [4]);
    }
    let expected = output_on(Some("host"));
    assert_eq!(expected.each_ref().map(Vec::len), [4, 2]);
    // The device's `dbg!` has no column.
    assert_eq!(
        output_on(None),
        expected.map(|lines| Vec::from_iter(lines.iter().map(|line| line.replace(":10]", "]"))))
    );
}
