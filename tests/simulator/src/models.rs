//! The devices that can be simulated.

use crate::opencl::*;
use std::sync::LazyLock;

const FP64: &str = "cl_khr_fp64";
const ATOMIC64: &str = "cl_khr_int64_base_atomics";

pub struct Model {
    name: &'static str,
    version: &'static str,
    extensions: &'static [&'static str],
    pub local_bytes: u64,
    /// What the standard query gives.
    device_group: usize,
    /// What any one kernel can have.
    kernel_group: usize,
    /// What a kernel can have if it names the size of its groups.
    required_group: usize,
    /// Of a kernel that requires groups of one, it runs only the first group.
    pub mishandles_groups_of_one: bool,
}

/// A GPU with no optional feature and no fault. Each model says how it differs.
const BASIC: Model = Model {
    name: "basic",
    version: "1.2",
    extensions: &[],
    local_bytes: 32 << 10,
    device_group: 256,
    kernel_group: 256,
    required_group: 256,
    mishandles_groups_of_one: false,
};

const MODELS: [Model; 5] = [
    Model { name: "apple", ..BASIC },
    Model {
        name: "amd",
        version: "2.0",
        extensions: &[FP64, ATOMIC64, "cl_khr_int64_extended_atomics", "cl_amd_device_attribute_query"],
        local_bytes: 64 << 10,
        required_group: 1024,
        ..BASIC
    },
    Model {
        name: "mali",
        extensions: &[ATOMIC64],
        local_bytes: 4 << 10,
        kernel_group: 32,
        required_group: 32,
        ..BASIC
    },
    Model { name: "clover", version: "1.1", extensions: &[FP64], ..BASIC },
    Model { name: "faulty", mishandles_groups_of_one: true, ..BASIC },
];

pub static MODEL: LazyLock<&Model> = LazyLock::new(|| {
    let name = std::env::var("CL_SIMULATE").unwrap_or_default();
    let model = MODELS.iter().find(|model| model.name == name);
    model.unwrap_or_else(|| panic!("set CL_SIMULATE to one of {:?}", MODELS.map(|model| model.name)))
});

impl Model {
    /// The answer to a query about the device, unless the real one will do.
    pub fn answer(&self, code: u32) -> Option<Vec<u8>> {
        let text = |text: String| (text + "\0").into_bytes();
        Some(match code {
            DEVICE_TYPE => DEVICE_TYPE_GPU.to_ne_bytes().into(),
            DEVICE_NAME => text(format!("simulated {}", self.name)),
            DEVICE_VERSION => text(format!("OpenCL {} simulated", self.version)),
            DEVICE_OPENCL_C_VERSION => text(format!("OpenCL C {} simulated", self.version)),
            DEVICE_EXTENSIONS => text(self.extensions.join(" ")),
            DEVICE_LOCAL_MEM_SIZE => self.local_bytes.to_ne_bytes().into(),
            DEVICE_MAX_CONSTANT_BUFFER_SIZE => (64u64 << 10).to_ne_bytes().into(),
            DEVICE_MAX_WORK_GROUP_SIZE => self.device_group.to_ne_bytes().into(),
            DEVICE_MAX_WORK_GROUP_SIZE_AMD => self.required_group.to_ne_bytes().into(),
            _ => return None,
        })
    }

    /// `required` is 0 if the kernel does not name the size of its groups.
    pub fn kernel_group_limit(&self, required: usize) -> usize {
        self.kernel_group.max(required.min(self.required_group))
    }

    pub fn can_build(&self, source: &str) -> bool {
        let mut words = source.split(|character: char| !character.is_alphanumeric() && character != '_');
        let is_lacking = |word: &str| match word {
            "double" => !self.extensions.contains(&FP64),
            _ => word.starts_with("cl_khr_") && !self.extensions.contains(&word),
        };
        self.version != "1.1" && !words.any(is_lacking)
    }
}
