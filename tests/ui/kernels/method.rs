use cl_runtime::prelude::*;

struct Filter;

impl Filter {
    #[kernel]
    fn apply(&self, _it: Item) {}
}

fn main() {}
