//! Vulkan's validation layer, with its checks of synchronisation, which every headset test runs under.

/// The messages that are not Skerry's to mend, each with its reason.
const DEPENDENCIES_OWN: [&str; 1] = [
    // The layer's own fault (Vulkan-ValidationLayers 9276 and 9537). It takes a small image to be as large as the
    // padded rows that are copied to it, and so to overlap its neighbour in memory.
    "VUID-vkCmdCopyBufferToImage-pRegions-00173",
];

/// Bevy's, and only in the window that waits for a headset. Its 2D camera presents a first image before the pipeline that
/// would draw to it is ready, and that image's semaphore is then never waited on.
const WHILE_WAITING: [&str; 2] = [
    "VUID-VkPresentInfoKHR-pImageIndices-01430",
    "VUID-vkAcquireNextImageKHR-semaphore-01286",
];

const LAYERS: &str = "VK_INSTANCE_LAYERS";

pub fn environment() -> [(&'static str, String); 3] {
    [
        (LAYERS, "VK_LAYER_KHRONOS_validation"),
        ("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true"),
        // It says which checks are on at this level.
        ("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn,info"),
    ]
    .map(|(variable, value)| (variable, value.into()))
}

/// Of what a run has printed, if the layer is in its environment.
#[track_caller]
pub fn assert_quiet(environment: &[(&str, String)], output: &str) {
    if environment.iter().any(|&(variable, _)| variable == LAYERS) && output.contains("INFO GPU:") {
        assert!(
            output.contains("ENABLE_SYNCHRONIZATION_VALIDATION"),
            "the layer is not on:\n{output}"
        );
    }
    let complaints = output
        .lines()
        .filter(|line| line.contains("Validation Error") || line.contains("Validation Warning"));
    let while_waiting = WHILE_WAITING
        .iter()
        .filter(|_| output.contains("waiting for the headset"));
    let known = Vec::from_iter(DEPENDENCIES_OWN.iter().chain(while_waiting));
    for complaint in complaints {
        assert!(
            known.iter().any(|&known| complaint.contains(known)),
            "{complaint}\n\n{output}"
        );
    }
}
