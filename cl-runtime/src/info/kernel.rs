//! Queries for [`Kernel::info`](crate::Kernel::info).

queries! {
    crate::Kernel;

    /// The kernel's name in OpenCL C.
    FunctionName: String = "CL_KERNEL_FUNCTION_NAME" 0x1190;
    /// The number of its parameters in OpenCL C.
    NumArgs: u32 = "CL_KERNEL_NUM_ARGS" 0x1191;
    /// Its attributes, as the source gives them.
    Attributes: String = "CL_KERNEL_ATTRIBUTES" 0x1195;
    /// The driver's reference count.
    ReferenceCount: u32 = "CL_KERNEL_REFERENCE_COUNT" 0x1192;
    /// The most work-items in a group of this kernel.
    WorkGroupSize: usize = "CL_KERNEL_WORK_GROUP_SIZE" 0x11B0;
    /// The group shape that the source requires, or zeros.
    CompileWorkGroupSize: [usize; 3] = "CL_KERNEL_COMPILE_WORK_GROUP_SIZE" 0x11B1;
    /// The number that group sizes should be a multiple of.
    PreferredWorkGroupSizeMultiple: usize = "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE" 0x11B3;
    /// The bytes of local memory that a group uses.
    LocalMemSize: u64 = "CL_KERNEL_LOCAL_MEM_SIZE" 0x11B2;
    /// The least bytes of private memory that a work-item uses.
    PrivateMemSize: u64 = "CL_KERNEL_PRIVATE_MEM_SIZE" 0x11B4;
}
