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
/// The numbers of the VRSQ's four oculomotor items, and then of its five for disorientation.
pub const IN_THE_VRSQ: [usize; 9] = [1, 2, 4, 5, 3, 10, 11, 13, 14];
pub const SCORES: [&str; 7] = [
    "ssq_nausea",
    "ssq_oculomotor",
    "ssq_disorientation",
    "ssq_total",
    "vrsq_oculomotor",
    "vrsq_disorientation",
    "vrsq_total",
];

/// To each item that was asked.
pub type Answers = [Option<u8>; 16];

/// The column of the item with this index.
pub fn column(index: usize) -> String {
    format!("q{}", index + 1)
}

/// In the order of [`SCORES`]. A score that lacks one of its items is `None`.
pub fn score(answers: &Answers) -> [Option<f64>; 7] {
    let sum = |items: &[usize]| {
        items
            .iter()
            .map(|item| answers[item - 1].map(f64::from))
            .sum::<Option<f64>>()
    };
    let of_the_ssq = || {
        let nausea = sum(&[1, 6, 7, 8, 9, 15, 16])?;
        let oculomotor = sum(&[1, 2, 3, 4, 5, 9, 11])?;
        let disorientation = sum(&[5, 8, 10, 11, 12, 13, 14])?;
        Some([
            nausea * 9.54,
            oculomotor * 7.58,
            disorientation * 13.92,
            (nausea + oculomotor + disorientation) * 3.74,
        ])
    };
    let of_the_vrsq = || {
        let oculomotor = sum(&IN_THE_VRSQ[..4])? / 12.0 * 100.0;
        let disorientation = sum(&IN_THE_VRSQ[4..])? / 15.0 * 100.0;
        Some([
            oculomotor,
            disorientation,
            (oculomotor + disorientation) / 2.0,
        ])
    };
    let (ssq, vrsq) = (of_the_ssq(), of_the_vrsq());
    std::array::from_fn(|index| match index {
        ..4 => Some(ssq?[index]),
        _ => Some(vrsq?[index - 4]),
    })
}
