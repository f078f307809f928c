mod blur {
    #[cl_runtime::device]
    pub fn blur(x: f32) -> f32 {
        x
    }
}

pub use blur::blur;

fn main() {}
