//! A path among fixed places.

use maud::html;

use super::{Chart, colour_class, polyline};
use crate::axis::{Axis, tenths};

const SIDE: f64 = 280.0;
const TOP: f64 = 26.0;

/// A place in [`Chart::scan_path`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Site {
    /// Across and up.
    pub place: (f64, f64),
    /// Groups 0, 1 and 2 are circles, triangles and squares.
    pub group: usize,
}

impl Chart {
    /// The `path` through `sites`, by index. A site's area grows with its share of the visits.
    pub fn scan_path(title: &str, sites: &[Site], path: &[usize]) -> Self {
        let both = || sites.iter().flat_map(|site| <[f64; 2]>::from(site.place));
        let across = Axis::spanning(both(), 18.0, SIDE - 18.0);
        let up = Axis::spanning(both(), TOP + SIDE - 18.0, TOP + 18.0);
        let place = |site: &Site| (across.place(site.place.0), up.place(site.place.1));
        let body = html! {
            rect.grid x="1" y=(TOP) width=(SIDE - 2.0) height=(SIDE) rx="4" {}
            polyline.thin opacity="0.6" points=(polyline(path.iter().filter_map(|at| sites.get(*at)).map(place))) {}
            @for (at, site) in sites.iter().enumerate() {
                @let (x, y) = place(site);
                @let visits = path.iter().filter(|visited| **visited == at).count();
                @let r = tenths(3.5 + 16.0 * (visits as f64 / path.len().max(1) as f64).sqrt());
                g class=(colour_class(site.group)) {
                    @let fill = if visits == 0 { "hollow" } else { "solid" };
                    @match site.group % 3 {
                        0 => circle class=(fill) cx=(x) cy=(y) r=(r) {},
                        1 => path class=(fill) d=(format!("M{x},{y}m0,-{r}l{r},{0}h-{0}z", 2.0 * r)) {},
                        _ => path class=(fill) d=(format!("M{x},{y}m-{r},-{r}h{0}v{0}h-{0}z", 2.0 * r)) {},
                    }
                }
            }
        };
        Self::new(title, SIDE, TOP + SIDE + 2.0, body)
    }
}
