//! The crate's error type.

/// The reason why a page, a setting or a stored file was rejected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The page is larger than [`Limits::max_bytes`](crate::Limits::max_bytes).
    #[error("size limit of {limit} bytes exceeded")]
    TooLarge {
        /// The effective limit, in bytes.
        limit: usize,
    },
    /// Elements nest deeper than [`Limits::max_depth`](crate::Limits::max_depth).
    #[error("nesting limit of {limit} exceeded")]
    TooDeep {
        /// The effective limit, in elements.
        limit: usize,
    },
    /// The page has more nodes or blocks than [`Limits::max_nodes`](crate::Limits::max_nodes).
    #[error("node limit of {limit} exceeded")]
    TooManyNodes {
        /// The effective limit, in nodes.
        limit: usize,
    },
    /// Repairing the page's markup takes more than
    /// [`Limits::max_parser_steps`](crate::Limits::max_parser_steps).
    #[error("parser step limit of {limit} exceeded")]
    TooComplex {
        /// The effective limit, in steps.
        limit: usize,
    },
    /// The input has another file format.
    #[error("the input is {found}, not HTML")]
    NotHtml {
        /// The detected format, such as "a PDF".
        found: &'static str,
    },
    /// The page is not in one of the [languages](crate::ExtractOptions::language) to keep.
    #[error("the page's language is {}, which the option `language` excludes", found.as_deref().unwrap_or("unknown"))]
    OtherLanguage {
        /// The detected language, or else the declared one.
        found: Option<String>,
    },
    /// The page has no content of its own, and [`only_content`](crate::ExtractOptions::only_content) is on.
    #[error("the page's content status is {status}, which the option `only_content` excludes")]
    NoContent {
        /// Why it has none.
        status: crate::ContentStatus,
    },
    /// One of the [`ExtractOptions`](crate::ExtractOptions) is unknown or has an invalid value.
    #[error("{name}: {problem}")]
    InvalidOption {
        /// The option's name.
        name: String,
        /// The category of the error.
        kind: OptionErrorKind,
        /// A description of the error, after the keys that lead to it inside the option.
        problem: String,
    },
    /// A CSS selector does not parse, or needs markup that a parsed document does not retain.
    #[error("invalid CSS selector `{selector}`: {problem}")]
    Selector {
        /// The selector as given.
        selector: String,
        /// A description of the error.
        problem: String,
    },
    /// An MHTML file, stored document, site profile or model is corrupt or has an unsupported
    /// version.
    #[error("invalid {what}: {problem}")]
    Invalid {
        /// The kind of input, such as "block model".
        what: &'static str,
        /// A description of the error.
        problem: String,
    },
    /// A name, such as that of a page type or a pass, is not one of the known ones.
    #[error("unknown name `{name}`; expected one of: {expected}")]
    UnknownName {
        /// The name as given.
        name: String,
        /// The known names, separated by commas.
        expected: String,
    },
    /// A corpus file is unreadable or invalid.
    #[cfg(feature = "eval")]
    #[error("{}: {problem}", path.display())]
    Corpus {
        /// The file or directory.
        path: std::path::PathBuf,
        /// A description of the error.
        problem: String,
    },
}

/// The category of an [`Error::InvalidOption`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionErrorKind {
    /// There is no option with this name.
    UnknownKey,
    /// The value has another type.
    WrongType,
    /// The value is out of range, or is otherwise not accepted.
    InvalidValue,
    /// A CSS selector does not parse.
    InvalidSelector,
}
