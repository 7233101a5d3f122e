//! Ratios to Intel's runtime as a bar chart, in SVG.

use super::row::Row;

/// In pixels: where the bars start, the length of a ratio of 1, and the height of a row.
const LEFT: f64 = 240.0;
const UNIT: f64 = 400.0;
const STEP: usize = 24;

/// Longer bars are cut off here.
const LONGEST: f64 = 1.25;

/// A bar for each row's median ratio, with a line over its quartiles and a mark at its target.
pub fn draw(rows: &[Row]) -> String {
    let x = |ratio: f64| (LEFT + ratio.min(LONGEST) * UNIT).round();
    let (width, bottom, intel) = (x(LONGEST) + 50.0, (rows.len() + 2) * STEP, x(1.0));
    let (height, right) = (bottom + STEP, width - 10.0);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="10" y="22" font-weight="bold">unirt's time as a share of Intel's (shorter is better; triangles mark the targets)</text>
<path d="M{intel} 36V{bottom}" stroke="#666" stroke-dasharray="4"/>
<text x="{intel}" y="{bottom}" dy="14" text-anchor="middle">Intel's runtime</text>
"##
    );
    for (place, row) in rows.iter().enumerate() {
        let (y, [low, end, high], target) = ((place + 2) * STEP, row.ratios.map(x), x(row.target));
        let (name, ratio) = (&row.name, row.ratios[1]);
        svg += &format!(
            r##"<text x="{LEFT}" y="{y}" dx="-8" dy="4" text-anchor="end">{name}</text>
<path d="M{LEFT} {y}H{end}" stroke="#4c8dc9" stroke-width="14"/>
<path d="M{low} {y}H{high}" stroke="black"/>
<path d="M{target} {y}m0 -4l-4 -7h8z" fill="#c2510f"/>
<text x="{right}" y="{y}" dy="4" text-anchor="end">{ratio:.2}</text>
"##
        );
    }
    svg + "</svg>\n"
}
