//! Estimates with their intervals, one to a row.

use maud::html;

use super::{CHARACTER, Chart, colour_class};
use crate::axis::Axis;
use crate::text::{number, shortened};

const WIDTH: f64 = 880.0;
const ROW: f64 = 22.0;
const TOP: f64 = 28.0;
const LONGEST_LABEL: usize = 48;

/// One row of [`Chart::ranges`].
#[derive(Debug, Clone, PartialEq)]
pub struct Range {
    pub label: String,
    pub value: f64,
    /// Its interval. Without one the mark is hollow, or a bar if there is no remark either.
    pub ends: Option<(f64, f64)>,
    /// A word after the number, such as why there is no interval.
    pub remark: String,
    /// Rows of one group share a colour.
    pub group: usize,
}

impl Chart {
    /// Rows on one axis, with a dashed line at `reference`.
    pub fn ranges(title: &str, axis_label: &str, reference: f64, rows: &[Range]) -> Self {
        let note = |row: &Range| match &*row.remark {
            "" => number(row.value),
            remark => format!("{} ({})", number(row.value), shortened(remark, 24)),
        };
        let room = |texts: Vec<String>| {
            let longest = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
            (CHARACTER * longest as f64).round() + 16.0
        };
        let left = room(rows.iter().map(|row| shortened(&row.label, LONGEST_LABEL)).collect());
        let right = WIDTH - room(rows.iter().map(note).collect()).max(130.0);
        let ends = rows.iter().filter_map(|row| row.ends).flat_map(<[f64; 2]>::from);
        let values = rows.iter().map(|row| row.value).chain(ends).chain([reference]);
        let axis = Axis::spanning(values, left, right);
        let bottom = TOP + ROW * rows.len() as f64;
        let body = html! {
            @for (x, label) in axis.ticks() {
                line.grid x1=(x) x2=(x) y1=(TOP) y2=(bottom) {}
                text.faint.middle x=(x) y=(bottom + 10.0) { (label) }
            }
            line.guide x1=(axis.place(reference)) x2=(axis.place(reference)) y1=(TOP) y2=(bottom) {}
            text.faint.middle x=(left.midpoint(right)) y=(bottom + 28.0) { (shortened(axis_label, 90)) }
            @for (at, row) in rows.iter().enumerate() {
                @let y = TOP + ROW * (at as f64 + 0.5);
                g class=(colour_class(row.group)) {
                    text.end x=(left - 10.0) y=(y) { (shortened(&row.label, LONGEST_LABEL)) }
                    @if let Some((low, high)) = row.ends {
                        @let (low, high) = (axis.place(low), axis.place(high));
                        path.stroke d=(format!("M{low},{y}H{high}m0,-4v8M{low},{y}m0,-4v8")) {}
                    }
                    @let x = axis.place(row.value);
                    @if row.ends.is_none() && row.remark.is_empty() {
                        path.solid d=(format!("M{},{y}m0,-6H{x}v12H{0}z", axis.place(reference))) {}
                    } @else {
                        circle class=(if row.ends.is_some() { "solid" } else { "hollow" }) cx=(x) cy=(y) r="3.5" {}
                    }
                    text.faint x=(right + 10.0) y=(y) { (note(row)) }
                }
            }
        };
        Self::new(title, WIDTH, bottom + 42.0, body)
    }
}
