//! Provides the frame and style that all HTML pages share. A page needs no other file, and runs no script.

use quick_xml::escape::escape;
use throng_core::draw::{Color, theme};

pub(super) fn css(Color([red, green, blue, _]): Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Returns a whole page. `name` is a user's text and is escaped, while `body` is markup.
pub(super) fn document(name: &str, subject: &str, body: &str) -> String {
    let [background, panel, text, faint, border, wall] =
        [theme::BACKGROUND, theme::PANEL, theme::TEXT, theme::FAINT_TEXT, theme::HOVERED, theme::WALL_EDGE].map(css);
    let name = escape(name);
    format!(
        "<!doctype html>
<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">
<title>{name}: {subject}</title><style>
body{{background:{background};color:{text};font:15px/1.5 system-ui,sans-serif;margin:2em auto;max-width:80em;padding:0 1em}}
h1,h2{{font-weight:500;overflow-wrap:anywhere}} p,dd,thead,small{{color:{faint}}} .scroll{{overflow-x:auto}}
table{{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums;white-space:nowrap}}
th,td{{padding:.3em .7em;text-align:right;border-bottom:1px solid {border};font-weight:400}} th:first-child{{text-align:left}}
.pictures{{display:grid;grid-template-columns:repeat(auto-fill,minmax(18em,1fr));gap:1em}} .wide{{grid-column:span 2}}
figure{{margin:0;padding:.7em;background:{panel};border-radius:6px;overflow-wrap:anywhere}} svg{{width:100%;max-height:26em}}
path{{fill:none;stroke-width:.8px;vector-effect:non-scaling-stroke;opacity:.6}} #walls{{stroke:{wall};stroke-width:1.5px;opacity:1}}
.chart path{{stroke-width:1.6px;opacity:1}} .chart line{{stroke:{border}}} .chart text{{fill:{faint};font-size:11px}}
dl{{display:grid;grid-template-columns:max-content 1fr;gap:.2em 1em}} dd{{margin:0}}
.plan{{max-height:none}} .plan path{{opacity:1;stroke:currentColor}} .plan text{{fill:currentColor}} h3{{font-weight:500;overflow-wrap:anywhere}}
.maps{{display:grid;grid-template-columns:1fr 1fr;gap:1em;margin:1em 0}} .facts td{{text-align:left;white-space:normal;overflow-wrap:anywhere}}
@media print{{body{{background:#fff;color:#000;font-size:9pt;margin:0}} p,dd,thead,small{{color:#333}} .scroll{{overflow:visible}} table{{white-space:normal}}
th,td{{border-color:#bbb}} figure{{background:#fff;border:1px solid #bbb}} figure,tr{{break-inside:avoid}} h2,h3{{break-after:avoid}}
.chart text{{fill:#333}} .chart line{{stroke:#ccc}} #walls{{stroke:#000}}}}</style>
<h1>{name}</h1>
{body}</html>
"
    )
}
