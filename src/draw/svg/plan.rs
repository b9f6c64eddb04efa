use super::geometry::Rect;
use crate::{
    present::chart::{Chart, Panel},
    report::Extent,
};

/// One panel, and what it shares with the others.
pub struct Plan<'c> {
    pub chart: &'c Chart,
    pub panel: &'c Panel,
    /// A plot fills it. Bars and heat maps take the height that they need.
    pub area: Rect,
    /// The values of y that its scale must hold.
    pub y: Option<Extent>,
}
