//! What kind of work a kernel does, from one table of name rules.

use super::{kernel_name, keyed::keyed_enum};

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

struct Rule {
    category: Category,
    /// Parts of a name, in lower case, with spaces between them.
    marks: &'static str,
}

/// The first rule with a match wins: an all-reduce is not a reduction, and an implicit GEMM is a convolution.
const RULES: &[Rule] = &[
    Rule {
        category: Category::Communication,
        marks: "nccl rccl nvshmem allreduce all_reduce cross_device_reduce all_gather allgather alltoall deep_ep",
    },
    Rule {
        category: Category::Attention,
        marks: "attention attn fmha flash_fwd flash_bwd sdpa flashinfer::batch",
    },
    Rule {
        category: Category::Convolution,
        marks: "conv1d conv2d conv3d convol conv_ fprop dgrad wgrad winograd im2col col2im scudnn cudnn_1 cudnn_2",
    },
    Rule {
        category: Category::MatrixMultiply,
        marks: "gemm gemv matmul matrixmul mat_mul mul_mat matvec nvjet cutlass xmma marlin fused_moe triton_tem \
            cijk_",
    },
    Rule {
        category: Category::Reduction,
        marks: "reduc softmax norm bn_fw bn_bw pool argmax topk scan triton_red triton_per dot_kernel",
    },
    Rule {
        category: Category::ElementWise,
        marks: "elementwise pointwise triton_poi relu gelu silu act_and_mul dropout axpy axpby vecadd vectoradd \
            vector_add tensor_apply",
    },
];

impl Category {
    pub fn of(name: &str) -> Self {
        if name.starts_with("[CUDA memset") {
            return Self::Memset;
        }
        if name.starts_with("[CUDA ") && name.contains("memcpy") {
            return Self::Copy;
        }
        // Template arguments name types as well as work, so they only speak when the function's name does not.
        let base = kernel_name::base(name);
        let is_generic = base.starts_with("cutlass::");
        Self::by_rule(&base)
            .filter(|_| !is_generic)
            .or_else(|| Self::by_rule(kernel_name::without_parameters(name)))
            .unwrap_or_default()
    }

    fn by_rule(text: &str) -> Option<Self> {
        let lower = text.to_ascii_lowercase();
        let fits = |rule: &&Rule| rule.marks.split(' ').any(|mark| lower.contains(mark));
        RULES.iter().find(fits).map(|rule| rule.category)
    }

    /// A word that gives a kernel's name this category.
    pub fn mark(self) -> &'static str {
        let rule = RULES.iter().find(|rule| rule.category == self);
        rule.and_then(|rule| rule.marks.split(' ').next()).unwrap_or_default()
    }

    pub fn is_kernel(self) -> bool {
        !matches!(self, Self::Copy | Self::Memset)
    }
}
