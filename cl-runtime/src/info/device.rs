//! The device queries of OpenCL 1.2 to 3.0.

use super::values::*;

queries! {
    crate::Device;

    /// The types that the device claims.
    Type: TypeFlags = "CL_DEVICE_TYPE" 0x1000;
    /// The device's name.
    Name: String = "CL_DEVICE_NAME" 0x102B;
    /// The vendor's name.
    Vendor: String = "CL_DEVICE_VENDOR" 0x102C;
    /// The vendor's PCI or Khronos id.
    VendorId: u32 = "CL_DEVICE_VENDOR_ID" 0x1001;
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    Profile: String = "CL_DEVICE_PROFILE" 0x102E;
    /// The OpenCL version, followed by the vendor's own text.
    Version: String = "CL_DEVICE_VERSION" 0x102F;
    /// The OpenCL version.
    NumericVersion: VersionNumber = "CL_DEVICE_NUMERIC_VERSION" 0x105E;
    /// The driver's version.
    DriverVersion: String = "CL_DRIVER_VERSION" 0x102D;
    /// The highest fully compatible version of OpenCL C.
    OpenClCVersion: String = "CL_DEVICE_OPENCL_C_VERSION" 0x103D;
    /// Every version of OpenCL C that the compiler takes.
    OpenClCAllVersions: Vec<NamedVersion> = "CL_DEVICE_OPENCL_C_ALL_VERSIONS" 0x1066;
    /// The optional features of OpenCL C.
    OpenClCFeatures: Vec<NamedVersion> = "CL_DEVICE_OPENCL_C_FEATURES" 0x106F;
    /// The extensions.
    Extensions: Vec<String> = "CL_DEVICE_EXTENSIONS" 0x1030;
    /// The extensions, with their versions.
    ExtensionsWithVersion: Vec<NamedVersion> = "CL_DEVICE_EXTENSIONS_WITH_VERSION" 0x1060;
    /// The intermediate languages that the driver takes.
    IlVersion: Vec<String> = "CL_DEVICE_IL_VERSION" 0x105B;
    /// The intermediate languages, with their versions.
    IlsWithVersion: Vec<NamedVersion> = "CL_DEVICE_ILS_WITH_VERSION" 0x1061;
    /// The built-in kernels.
    BuiltInKernels: Vec<String> = "CL_DEVICE_BUILT_IN_KERNELS" 0x103F;
    /// The built-in kernels, with their versions.
    BuiltInKernelsWithVersion: Vec<NamedVersion> = "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION" 0x1062;
    /// The newest conformance suite that the device passed.
    LatestConformanceVersionPassed: String = "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED" 0x1072;
    /// Whether the device takes commands.
    Available: bool = "CL_DEVICE_AVAILABLE" 0x1027;
    /// Whether the driver compiles source.
    CompilerAvailable: bool = "CL_DEVICE_COMPILER_AVAILABLE" 0x1028;
    /// Whether the driver links programs.
    LinkerAvailable: bool = "CL_DEVICE_LINKER_AVAILABLE" 0x103E;
    /// What the device can run.
    ExecutionCapabilities: ExecutionFlags = "CL_DEVICE_EXECUTION_CAPABILITIES" 0x1029;
    /// Whether the device is little-endian.
    EndianLittle: bool = "CL_DEVICE_ENDIAN_LITTLE" 0x1026;
    /// The width of an address.
    AddressBits: u32 = "CL_DEVICE_ADDRESS_BITS" 0x100D;
    /// The number of cores or multiprocessors.
    MaxComputeUnits: u32 = "CL_DEVICE_MAX_COMPUTE_UNITS" 0x1002;
    /// The highest clock rate, in MHz.
    MaxClockFrequency: u32 = "CL_DEVICE_MAX_CLOCK_FREQUENCY" 0x100C;
    /// The most dimensions that a range can have.
    MaxWorkItemDimensions: u32 = "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS" 0x1003;
    /// The most work-items along each dimension of a group.
    MaxWorkItemSizes: Vec<usize> = "CL_DEVICE_MAX_WORK_ITEM_SIZES" 0x1005;
    /// The most work-items in a group.
    MaxWorkGroupSize: usize = "CL_DEVICE_MAX_WORK_GROUP_SIZE" 0x1004;
    /// The number that group sizes should be a multiple of.
    PreferredWorkGroupSizeMultiple: usize = "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE" 0x1067;
    /// Whether the last group of a range may be smaller.
    NonUniformWorkGroupSupport: bool = "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT" 0x1065;
    /// Whether OpenCL C has the `work_group_*` functions.
    WorkGroupCollectiveFunctionsSupport: bool = "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT" 0x1068;
    /// The most sub-groups in a group, or zero without sub-groups.
    MaxNumSubGroups: u32 = "CL_DEVICE_MAX_NUM_SUB_GROUPS" 0x105C;
    /// Whether sub-groups make progress independently.
    SubGroupIndependentForwardProgress: bool = "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS" 0x105D;
    /// The preferred number of `i8` lanes in a vector.
    PreferredVectorWidthChar: u32 = "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR" 0x1006;
    /// The preferred number of `i16` lanes in a vector.
    PreferredVectorWidthShort: u32 = "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT" 0x1007;
    /// The preferred number of `i32` lanes in a vector.
    PreferredVectorWidthInt: u32 = "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT" 0x1008;
    /// The preferred number of `i64` lanes in a vector.
    PreferredVectorWidthLong: u32 = "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG" 0x1009;
    /// The preferred number of `half` lanes in a vector.
    PreferredVectorWidthHalf: u32 = "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF" 0x1034;
    /// The preferred number of `f32` lanes in a vector.
    PreferredVectorWidthFloat: u32 = "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT" 0x100A;
    /// The preferred number of `f64` lanes in a vector.
    PreferredVectorWidthDouble: u32 = "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE" 0x100B;
    /// The native number of `i8` lanes in a vector.
    NativeVectorWidthChar: u32 = "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR" 0x1036;
    /// The native number of `i16` lanes in a vector.
    NativeVectorWidthShort: u32 = "CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT" 0x1037;
    /// The native number of `i32` lanes in a vector.
    NativeVectorWidthInt: u32 = "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT" 0x1038;
    /// The native number of `i64` lanes in a vector.
    NativeVectorWidthLong: u32 = "CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG" 0x1039;
    /// The native number of `half` lanes in a vector.
    NativeVectorWidthHalf: u32 = "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF" 0x103C;
    /// The native number of `f32` lanes in a vector.
    NativeVectorWidthFloat: u32 = "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT" 0x103A;
    /// The native number of `f64` lanes in a vector.
    NativeVectorWidthDouble: u32 = "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE" 0x103B;
    /// What `half` arithmetic supports.
    HalfFpConfig: FloatFlags = "CL_DEVICE_HALF_FP_CONFIG" 0x1033;
    /// What `f32` arithmetic supports.
    SingleFpConfig: FloatFlags = "CL_DEVICE_SINGLE_FP_CONFIG" 0x101B;
    /// What `f64` arithmetic supports.
    DoubleFpConfig: FloatFlags = "CL_DEVICE_DOUBLE_FP_CONFIG" 0x1032;
    /// The bytes of global memory.
    GlobalMemSize: u64 = "CL_DEVICE_GLOBAL_MEM_SIZE" 0x101F;
    /// The most bytes in one buffer.
    MaxMemAllocSize: u64 = "CL_DEVICE_MAX_MEM_ALLOC_SIZE" 0x1010;
    /// The kind of cache in front of global memory.
    GlobalMemCacheType: CacheKind = "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE" 0x101C;
    /// The bytes in that cache.
    GlobalMemCacheSize: u64 = "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE" 0x101E;
    /// The bytes in one line of that cache.
    GlobalMemCachelineSize: u32 = "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE" 0x101D;
    /// Where local memory lives.
    LocalMemType: LocalMemoryKind = "CL_DEVICE_LOCAL_MEM_TYPE" 0x1022;
    /// The bytes of local memory for one group.
    LocalMemSize: u64 = "CL_DEVICE_LOCAL_MEM_SIZE" 0x1023;
    /// The most bytes in a constant buffer.
    MaxConstantBufferSize: u64 = "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE" 0x1020;
    /// The most constant buffers that a kernel can take.
    MaxConstantArgs: u32 = "CL_DEVICE_MAX_CONSTANT_ARGS" 0x1021;
    /// The most bytes in all the arguments of a kernel.
    MaxParameterSize: usize = "CL_DEVICE_MAX_PARAMETER_SIZE" 0x1017;
    /// The most bytes in a program-scope variable.
    MaxGlobalVariableSize: usize = "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE" 0x104D;
    /// The bytes of program-scope variables that are served fast.
    GlobalVariablePreferredTotalSize: usize = "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE" 0x1054;
    /// The alignment of a sub-buffer, in bits.
    MemBaseAddrAlign: u32 = "CL_DEVICE_MEM_BASE_ADDR_ALIGN" 0x1019;
    /// The alignment that suits every type, in bytes.
    MinDataTypeAlignSize: u32 = "CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE" 0x101A;
    /// Whether host and device share their memory.
    HostUnifiedMemory: bool = "CL_DEVICE_HOST_UNIFIED_MEMORY" 0x1035;
    /// Whether memory errors are corrected.
    ErrorCorrectionSupport: bool = "CL_DEVICE_ERROR_CORRECTION_SUPPORT" 0x1024;
    /// Whether OpenCL C has the generic address space.
    GenericAddressSpaceSupport: bool = "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT" 0x1069;
    /// The kinds of shared virtual memory.
    SvmCapabilities: SvmFlags = "CL_DEVICE_SVM_CAPABILITIES" 0x1053;
    /// The orderings and scopes of atomics.
    AtomicMemoryCapabilities: AtomicFlags = "CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES" 0x1063;
    /// The orderings and scopes of fences.
    AtomicFenceCapabilities: AtomicFlags = "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES" 0x1064;
    /// The best alignment for atomics shared with the host, in bytes.
    PreferredPlatformAtomicAlignment: u32 = "CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT" 0x1058;
    /// The best alignment for atomics in global memory, in bytes.
    PreferredGlobalAtomicAlignment: u32 = "CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT" 0x1059;
    /// The best alignment for atomics in local memory, in bytes.
    PreferredLocalAtomicAlignment: u32 = "CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT" 0x105A;
    /// Whether the device has images.
    ImageSupport: bool = "CL_DEVICE_IMAGE_SUPPORT" 0x1016;
    /// The most read-only images that a kernel can take.
    MaxReadImageArgs: u32 = "CL_DEVICE_MAX_READ_IMAGE_ARGS" 0x100E;
    /// The most write-only images that a kernel can take.
    MaxWriteImageArgs: u32 = "CL_DEVICE_MAX_WRITE_IMAGE_ARGS" 0x100F;
    /// The most writable images that a kernel can take.
    MaxReadWriteImageArgs: u32 = "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS" 0x104C;
    /// The most samplers that a kernel can use.
    MaxSamplers: u32 = "CL_DEVICE_MAX_SAMPLERS" 0x1018;
    /// The greatest width of a 2-D image.
    Image2DMaxWidth: usize = "CL_DEVICE_IMAGE2D_MAX_WIDTH" 0x1011;
    /// The greatest height of a 2-D image.
    Image2DMaxHeight: usize = "CL_DEVICE_IMAGE2D_MAX_HEIGHT" 0x1012;
    /// The greatest width of a 3-D image.
    Image3DMaxWidth: usize = "CL_DEVICE_IMAGE3D_MAX_WIDTH" 0x1013;
    /// The greatest height of a 3-D image.
    Image3DMaxHeight: usize = "CL_DEVICE_IMAGE3D_MAX_HEIGHT" 0x1014;
    /// The greatest depth of a 3-D image.
    Image3DMaxDepth: usize = "CL_DEVICE_IMAGE3D_MAX_DEPTH" 0x1015;
    /// The most pixels in a 1-D image made from a buffer.
    ImageMaxBufferSize: usize = "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE" 0x1040;
    /// The most images in an array.
    ImageMaxArraySize: usize = "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE" 0x1041;
    /// The alignment of a row of a 2-D image made from a buffer, in pixels.
    ImagePitchAlignment: u32 = "CL_DEVICE_IMAGE_PITCH_ALIGNMENT" 0x104A;
    /// The alignment of the start of such an image, in pixels.
    ImageBaseAddressAlignment: u32 = "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT" 0x104B;
    /// Whether the device has pipes.
    PipeSupport: bool = "CL_DEVICE_PIPE_SUPPORT" 0x1071;
    /// The most pipes that a kernel can take.
    MaxPipeArgs: u32 = "CL_DEVICE_MAX_PIPE_ARGS" 0x1055;
    /// The most reservations that a work-item can hold on a pipe.
    PipeMaxActiveReservations: u32 = "CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS" 0x1056;
    /// The most bytes in a packet.
    PipeMaxPacketSize: u32 = "CL_DEVICE_PIPE_MAX_PACKET_SIZE" 0x1057;
    /// The kinds of queue that the host can make.
    QueueOnHostProperties: QueueFlags = "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES" 0x102A;
    /// The kinds of queue that kernels can use.
    QueueOnDeviceProperties: QueueFlags = "CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES" 0x104E;
    /// The best size for a queue on the device, in bytes.
    QueueOnDevicePreferredSize: u32 = "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE" 0x104F;
    /// The greatest size of a queue on the device, in bytes.
    QueueOnDeviceMaxSize: u32 = "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE" 0x1050;
    /// The most queues on the device in one context.
    MaxOnDeviceQueues: u32 = "CL_DEVICE_MAX_ON_DEVICE_QUEUES" 0x1051;
    /// The most events that a queue on the device can have in use.
    MaxOnDeviceEvents: u32 = "CL_DEVICE_MAX_ON_DEVICE_EVENTS" 0x1052;
    /// How far kernels can launch kernels.
    DeviceEnqueueCapabilities: DeviceEnqueueFlags = "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES" 0x1070;
    /// The tick of the device's clock, in nanoseconds.
    ProfilingTimerResolution: usize = "CL_DEVICE_PROFILING_TIMER_RESOLUTION" 0x1025;
    /// The bytes that one launch can print with `printf`.
    PrintfBufferSize: usize = "CL_DEVICE_PRINTF_BUFFER_SIZE" 0x1049;
    /// Whether the driver would rather that you synchronise objects shared with graphics.
    PreferredInteropUserSync: bool = "CL_DEVICE_PREFERRED_INTEROP_USER_SYNC" 0x1048;
    /// The most sub-devices that the device can be split into.
    PartitionMaxSubDevices: u32 = "CL_DEVICE_PARTITION_MAX_SUB_DEVICES" 0x1043;
    /// The ways to split the device.
    PartitionProperties: Vec<Partition> = "CL_DEVICE_PARTITION_PROPERTIES" 0x1044;
    /// The parts of the memory hierarchy to split it along.
    PartitionAffinityDomain: AffinityFlags = "CL_DEVICE_PARTITION_AFFINITY_DOMAIN" 0x1045;
    /// The device's reference count, which is 1 for a whole device.
    ReferenceCount: u32 = "CL_DEVICE_REFERENCE_COUNT" 0x1047;
}
