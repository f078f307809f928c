//! Copies between a slice and a private array, as one vector.

use super::Emitter;
use crate::ir::{Address, Direction, MemoryId, Operand, WIDE_BYTES};

impl Emitter<'_> {
    pub(super) fn wide_copy(&mut self, direction: Direction, address: &Address, lanes: MemoryId) -> String {
        let scalar = self.symbols.type_at(&Address::element(lanes, Operand::usize(0)));
        let count = WIDE_BYTES / scalar.size();
        let array = self.names.memory(self.symbols, lanes);
        let vector = format!("{}{count}", self.types.scalar(scalar));
        let element = self.address(address);
        match direction {
            Direction::Load => {
                let parts: String = (0..count).map(|lane| format!(" {array}[{lane}] = wide.s{lane:x};")).collect();
                format!("{{ {vector} wide = *(global const {vector}*)&{element};{parts} }}")
            }
            Direction::Store => {
                let parts: Vec<_> = (0..count).map(|lane| format!("{array}[{lane}]")).collect();
                format!("*(global {vector}*)&{element} = ({vector})({});", parts.join(", "))
            }
        }
    }
}
