//! The main entry points: from a page to its content.

mod entry_points;
mod extraction;
mod extractor;
mod record;
mod settings;

pub use self::extraction::Extraction;
pub use self::extractor::Extractor;
pub use self::record::{PageRecord, RemovalRecord, RestorationRecord, SelectionRecord};
use crate::Error;

/// Extracts a page's content with the default settings. For others, to give the page's URL or to
/// start from bytes, use an [`Extractor`].
///
/// ```
/// let html = "<nav>Home</nav><h1>Tides</h1><p>The tide comes in twice a day, a little later each time.</p>";
/// let markdown = pagepith::extract(html)?.markdown();
/// assert_eq!(markdown, "# Tides\n\nThe tide comes in twice a day, a little later each time.");
/// # Ok::<(), pagepith::Error>(())
/// ```
///
/// # Errors
///
/// If the page exceeds a [limit](crate::Limits), or is not HTML.
pub fn extract(html: &str) -> Result<Extraction, Error> {
    Extractor::new().extract(html, None)
}
