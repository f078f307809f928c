//! A job of one rank, with the feature `mpi-0_8`.

use super::support::Child;
use cl_runtime::distributed::Job;
use cl_runtime::prelude::*;
use cl_runtime::reduce::Sum;

#[test]
fn a_rank_talks_to_itself() {
    let child = Child::new(|| {
        Job::run(|job| {
            assert_eq!((job.rank(), job.local_rank(), job.size()), (0, 0, 1));
            let queue = Queue::builder().device(&job.device()?).build()?;
            let mut values = queue.zeroed::<u32>(2)?;
            job.send(&queue.buffer(&[3u32, 4])?, 0)?;
            job.receive(&mut values, 0)?;
            job.all_reduce::<Sum>(&mut values)?;
            assert_eq!(values.to_vec()?, [3, 4]);
            assert_eq!(job.partition([queue], 3)?.filled(2, 1, 0.5f32)?.gather()?, Some(vec![0.5; 6]));
            Ok(())
        })
    });
    // Shared memory alone, so that MPI stays off the network.
    child.run(|command| command.env("UCX_TLS", "self,sm"));
}
