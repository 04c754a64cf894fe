//! The Simulator Sickness Questionnaire (Kennedy, Lane, Berbaum and Lilienthal, 1993), and the
//! VRSQ (Kim, Park, Choi and Choe, 2018), which is nine of its items.

pub const ITEMS: [&str; 16] = [
    "General discomfort",
    "Fatigue",
    "Headache",
    "Eyestrain",
    "Difficulty focusing",
    "Increased salivation",
    "Sweating",
    "Nausea",
    "Difficulty concentrating",
    "Fullness of head",
    "Blurred vision",
    "Dizzy (eyes open)",
    "Dizzy (eyes closed)",
    "Vertigo",
    "Stomach awareness",
    "Burping",
];
/// From 0 to 3.
pub const SCALE: [&str; 4] = ["None", "Slight", "Moderate", "Severe"];
pub const SCORES: [&str; 7] = [
    "ssq_nausea",
    "ssq_oculomotor",
    "ssq_disorientation",
    "ssq_total",
    "vrsq_oculomotor",
    "vrsq_disorientation",
    "vrsq_total",
];

/// The column of the item with this index.
pub fn column(index: usize) -> String {
    format!("q{}", index + 1)
}

/// In the order of [`SCORES`].
pub fn score(answers: &[u8; 16]) -> [f64; 7] {
    let sum = |items: &[usize]| {
        items
            .iter()
            .map(|item| f64::from(answers[item - 1]))
            .sum::<f64>()
    };
    let nausea = sum(&[1, 6, 7, 8, 9, 15, 16]);
    let oculomotor = sum(&[1, 2, 3, 4, 5, 9, 11]);
    let disorientation = sum(&[5, 8, 10, 11, 12, 13, 14]);
    let vr_oculomotor = sum(&[1, 2, 4, 5]) / 12.0 * 100.0;
    let vr_disorientation = sum(&[3, 10, 11, 13, 14]) / 15.0 * 100.0;
    [
        nausea * 9.54,
        oculomotor * 7.58,
        disorientation * 13.92,
        (nausea + oculomotor + disorientation) * 3.74,
        vr_oculomotor,
        vr_disorientation,
        (vr_oculomotor + vr_disorientation) / 2.0,
    ]
}
