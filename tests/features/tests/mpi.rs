//! Jobs of one to three ranks on this machine.

use cl_runtime::distributed::{self, Job};
use cl_runtime::prelude::*;
use cl_runtime::reduce::{Max, Min, Product, Sum};
use cl_test_features::Child;
use std::error::Error;

type Outcome = Result<(), Box<dyn Error>>;

const CASE: &str = "CASE";

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Padded(u8, f64);

#[kernel]
fn fill_checked(it: Item, value: u32, out: &mut [u32]) {
    assert!(value != 13, "{value} is unlucky");
    out[it.global_id(0)] = value;
}

fn queue(job: &Job) -> cl_runtime::Result<Queue> {
    Queue::builder().device(&job.device()?).build()
}

fn pass_round_a_ring(job: &Job) -> Outcome {
    let (queue, rank, size) = (queue(job)?, job.rank(), job.size());
    let (next, previous) = ((rank + 1) % size, (rank + size - 1) % size);
    // The long ones fill one piece exactly, and spill into a second.
    for len in [0, 3, 1 << 20, (1 << 20) + 5] {
        let values = |rank: usize| Vec::from_iter((0..len).map(|index| Padded(rank as u8, index as f64)));
        let mut buffer = queue.buffer(&values(rank))?;
        job.send(&buffer, next)?;
        job.receive(&mut buffer, previous)?;
        assert!(buffer.to_vec()? == values(previous));
    }
    let mut buffer = queue.zeroed(4)?;
    queue.parallel_for(2, fill_checked(rank as u32 + 1, &mut buffer.slice_mut(..2)?))?;
    job.send(&*buffer.slice(1..3)?, next)?;
    job.receive(&mut *buffer.slice_mut(2..)?, previous)?;
    assert_eq!(buffer.to_vec()?, [rank as u32 + 1, rank as u32 + 1, previous as u32 + 1, 0]);
    assert_eq!(job.send(&buffer, size).unwrap_err().to_string(), format!("there is no rank {size} in a job of {size}"));
    assert!(job.receive(&mut buffer, usize::MAX).is_err());
    Ok(())
}

fn reduce(job: &Job) -> Outcome {
    let (queue, rank, size) = (queue(job)?, job.rank(), job.size());
    let mut sums = queue.buffer(&[rank as i32 + 1, i32::MAX])?;
    job.all_reduce::<Sum>(&mut sums)?;
    assert_eq!(sums.to_vec()?, [(1..=size as i32).sum(), i32::MAX.wrapping_mul(size as i32)]);
    let mut products = queue.filled((1 << 21) + 1, 2.0f64)?;
    job.all_reduce::<Product>(&mut products)?;
    assert!(products.to_vec()?.iter().all(|&product| product == f64::from(1 << size)));
    let mut greatest = queue.buffer(&[if rank == 0 { u64::MAX } else { 1 }])?;
    job.all_reduce::<Max>(&mut greatest)?;
    assert_eq!(greatest.get(0)?, u64::MAX);
    let mut least = queue.buffer(&[if rank == size - 1 { -1.5 } else { f32::NAN }])?;
    job.all_reduce::<Min>(&mut least)?;
    assert_eq!(least.get(0)?, -1.5);
    Ok(job.all_reduce::<Sum>(&mut queue.zeroed::<u32>(0)?)?)
}

/// Rank 0 has no queue if there are others, rank 1 has one, and rank 2 has two.
fn exchange_halos(job: &Job) -> Outcome {
    let queues = vec![queue(job)?; if job.size() == 1 { 1 } else { job.rank() }];
    for (rows, width, halo) in [(10, 3, 1), (7, 2, 4), (2, 1, 1), (0, 1, 1), (5, 20_000, 2)] {
        let partition = job.partition(queues.clone(), rows)?;
        let mut grid = partition.filled(width, halo, -1)?;
        let padded =
            [vec![-1; halo * width], Vec::from_iter(0..(rows * width) as i32), vec![-1; halo * width]].concat();
        let between = |start: usize, end: usize| &padded[start * width..end * width];
        for part in partition.parts() {
            grid.part_mut(&part)?.write(between(part.rows().start + halo, part.rows().end + halo))?;
        }
        grid.exchange()?;
        for part in partition.parts() {
            assert!(grid.with_halos(&part)?.to_vec()? == between(part.rows().start, part.rows().end + 2 * halo));
        }
        assert!(grid.gather()?.as_deref() == (job.rank() == 0).then(|| between(halo, rows + halo)));
    }
    Ok(())
}

#[test]
fn buffers_are_sent_reduced_and_split() {
    let child = Child::new(|| {
        let kept = Job::run(|job| {
            pass_round_a_ring(job)?;
            reduce(job)?;
            exchange_halos(job)?;
            Ok(job.partition([Queue::host()], 3)?.filled(1, 1, 0)?)
        });
        assert_eq!(kept.unwrap().exchange().unwrap_err().to_string(), "the MPI job is over");
        assert!(Job::run(|_| Ok(())).unwrap_err().to_string().contains("only once"));
    });
    for ranks in 1..=3 {
        let ending = child.as_ranks(ranks, |command| command);
        assert!(ending.success, "{ending}");
    }
}

#[test]
fn ranks_take_the_devices_in_turn_in_a_program_that_starts_mpi_itself() {
    let child = Child::new(|| {
        let _universe = rsmpi::initialize().unwrap();
        let devices: Vec<_> = distributed::queues().unwrap().iter().map(|queue| queue.device().clone()).collect();
        assert!(devices.len() == 2 && devices[0] != devices[1]);
        for _ in 0..2 {
            let (rank, local_rank, device) = Job::run(|job| Ok((job.rank(), job.local_rank(), job.device()?))).unwrap();
            assert_eq!((local_rank, &device), (rank, &devices[rank % 2]));
        }
        let on_another_thread = std::thread::spawn(|| Job::run(|_| Ok(()))).join().unwrap();
        assert!(on_another_thread.unwrap_err().to_string().contains("started for one thread"));
    });
    let two_devices = [("POCL_DEVICES", "pthread pthread"), ("CL_RUNTIME_DEVICE", "Portable Computing")];
    let ending = child.as_ranks(3, |command| command.envs(two_devices));
    assert!(ending.success, "{ending}");
}

/// Rank 1 goes wrong while rank 0 waits for it.
fn go_wrong(job: &Job, case: &str) -> Outcome {
    let queue = queue(job)?;
    let mut buffer = queue.zeroed::<u32>(2)?;
    match (case, job.rank()) {
        ("fault in a halo", rank) => {
            let partition = job.partition([queue.clone()], 8)?;
            let mut grid = partition.filled(2, 1, 0)?;
            for part in partition.parts() {
                queue.parallel_for(2, fill_checked(12 + rank as u32, &mut grid.part_mut(&part)?))?;
            }
            grid.exchange()?;
        }
        ("ignored fault", 1) => {
            queue.parallel_for(2, fill_checked(13, &mut buffer))?;
            assert!(job.send(&buffer, 0).is_err());
        }
        ("error", 1) => return Err("the input is missing".into()),
        ("panic", 1) => panic!("the host code is wrong"),
        ("short message", 1) => job.send(&*buffer.slice(..1)?, 0)?,
        ("extra message", 1) => (0..2).try_for_each(|_| job.send(&buffer, 0))?,
        ("other operation", 0) => job.all_reduce::<Sum>(&mut buffer)?,
        ("other operation", _) => job.all_reduce::<Max>(&mut buffer)?,
        ("other rows", rank) => drop(job.partition([queue], 8 + rank)?),
        _ => job.receive(&mut buffer, 1)?,
    }
    Ok(())
}

#[test]
fn a_failure_on_one_rank_ends_the_job_with_its_message() {
    let child = Child::new(|| Job::run(|job| go_wrong(job, &std::env::var(CASE)?)).unwrap());
    let fault = ["rank 1 ends the job: kernel `fill_checked` panicked at", "13 is unlucky"];
    let cases = [
        ("fault in a halo", fault),
        ("ignored fault", fault),
        ("error", ["rank 1 ends the job", "the input is missing"]),
        ("panic", ["rank 1 ends the job: it panicked", "the host code is wrong"]),
        ("short message", ["rank 0 ends the job", "rank 1 sent 4 bytes, but the 2 elements here take 8"]),
        ("extra message", ["ends the job", "1 of their messages were not received"]),
        ("other operation", ["reduces 2 elements", "another does something else"]),
        ("other rows", ["makes a partition of", "another does something else"]),
    ];
    for (case, parts) in cases {
        let ending = child.as_ranks(2, |command| command.env(CASE, case));
        assert!(!ending.success && parts.iter().all(|part| ending.stderr.contains(part)), "{case}: {ending}");
    }
}
