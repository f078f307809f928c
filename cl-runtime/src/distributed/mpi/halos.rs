//! The share of a split buffer's work that crosses ranks.

use super::link::{Collective, Link};
use crate::distributed::SplitBuffer;
use crate::distributed::layout::Route;
use crate::{Plain, Result};

impl<T: Plain> SplitBuffer<T> {
    /// All ranks list their routes in one order, and MPI keeps the order of messages, so one tag serves them all.
    pub(in crate::distributed) fn send_edges(&self) -> Result<()> {
        let Some(link) = &self.partition.0.link else { return Ok(()) };
        link.with(|session| {
            for Route { from, to, rows } in self.routes.iter().filter(|route| self.pieces[route.to].is_none()) {
                session.send(self.rows(*from, rows)?.to_vec()?, self.partition.0.shares[*to].rank, self.tag);
            }
            Ok(())
        })
    }

    pub(in crate::distributed) fn receive_halos(&mut self) -> Result<()> {
        let partition = self.partition.clone();
        let Some(link) = &partition.0.link else { return Ok(()) };
        let inward: Vec<_> = self.routes.iter().filter(|route| self.pieces[route.from].is_none()).cloned().collect();
        link.with(|session| {
            for Route { from, to, rows } in inward {
                let values = session.receive(rows.len() * self.width, partition.0.shares[from].rank, self.tag)?;
                self.rows_mut(to, &rows)?.write(&values)?;
            }
            session.complete_sends(self.tag);
            Ok(())
        })
    }

    pub(in crate::distributed) fn gather_through(&self, link: &Link) -> Result<Option<Vec<T>>> {
        link.with(|session| {
            session.agree(Collective::Gather, [self.tag as usize, 0, 0])?;
            let mut all = (link.rank == 0).then(|| self.room_for_all()).transpose()?;
            for (index, share) in self.partition.0.shares.iter().enumerate() {
                let own = || self.rows(index, &share.rows)?.to_vec();
                match (&mut all, share.rank == link.rank) {
                    (Some(all), true) => all.append(&mut own()?),
                    (Some(all), false) => {
                        all.append(&mut session.receive(share.rows.len() * self.width, share.rank, self.tag)?);
                    }
                    (None, true) => session.send(own()?, 0, self.tag),
                    (None, false) => {}
                }
            }
            session.complete_sends(self.tag);
            Ok(all)
        })
    }
}
