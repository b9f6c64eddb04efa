//! What kind of work a kernel does, from one table of name rules.

use super::keyed_enum;

keyed_enum!(Category {
    MatrixMultiply = "matmul", "Matrix multiply";
    Attention = "attention", "Attention";
    Convolution = "convolution", "Convolution";
    Communication = "communication", "Communication";
    ElementWise = "elementwise", "Element-wise";
    Reduction = "reduction", "Reduction";
    Copy = "copy", "Copy";
    Memset = "memset", "Memset";
    #[default]
    Other = "other", "Other";
});

/// The first row with a match wins: an all-reduce is not a reduction, and an implicit GEMM is a convolution.
const RULES: &[(Category, &[&str])] = &[
    (
        Category::Communication,
        &[
            "nccl",
            "rccl",
            "nvshmem",
            "allreduce",
            "all_reduce",
            "cross_device_reduce",
            "all_gather",
            "allgather",
            "alltoall",
            "deep_ep",
        ],
    ),
    (
        Category::Attention,
        &[
            "attention",
            "attn",
            "fmha",
            "flash_fwd",
            "flash_bwd",
            "sdpa",
            "flashinfer::batch",
        ],
    ),
    (
        Category::Convolution,
        &[
            "conv1d", "conv2d", "conv3d", "convol", "conv_", "fprop", "dgrad", "wgrad", "winograd", "im2col", "col2im",
            "scudnn", "cudnn_1", "cudnn_2",
        ],
    ),
    (
        Category::MatrixMultiply,
        &[
            "gemm",
            "gemv",
            "matmul",
            "matrixmul",
            "mat_mul",
            "mul_mat",
            "matvec",
            "nvjet",
            "cutlass",
            "xmma",
            "marlin",
            "fused_moe",
            "triton_tem",
        ],
    ),
    (
        Category::Reduction,
        &[
            "reduc",
            "softmax",
            "norm",
            "bn_fw",
            "bn_bw",
            "pool",
            "argmax",
            "topk",
            "scan",
            "triton_red",
            "triton_per",
            "dot_kernel",
        ],
    ),
    (
        Category::ElementWise,
        &[
            "elementwise",
            "pointwise",
            "triton_poi",
            "relu",
            "gelu",
            "silu",
            "act_and_mul",
            "dropout",
            "axpy",
            "axpby",
            "vecadd",
            "vectoradd",
            "vector_add",
            "tensor_apply",
        ],
    ),
];

impl Category {
    pub fn of(name: &str) -> Self {
        if name.starts_with("[CUDA memset") {
            return Self::Memset;
        }
        if name.starts_with("[CUDA ") && name.contains("memcpy") {
            return Self::Copy;
        }
        let by_rule = |text: &str| {
            let lower = text.to_ascii_lowercase();
            RULES
                .iter()
                .find(|(_, marks)| marks.iter().any(|mark| lower.contains(mark)))
                .map(|rule| rule.0)
        };
        // Template arguments name types as well as work, so they only speak when the function's name does not.
        let base = super::kernel_name::base(name);
        let generic = base.starts_with("cutlass::");
        by_rule(&base)
            .filter(|_| !generic)
            .or_else(|| by_rule(super::kernel_name::without_parameters(name)))
            .unwrap_or_default()
    }

    pub fn is_kernel(self) -> bool {
        !matches!(self, Self::Copy | Self::Memset)
    }
}
