//! The stable names of the passes and their rules.

use crate::util::string_enum;

string_enum! {
    /// A pass of selection, or a rule within a pass. Either can be skipped by its name.
    ///
    /// They are listed in the order in which they run, each pass before its rules.
    #[non_exhaustive]
    pub enum Method {
        /// Removes what the caller's CSS selectors exclude. It cannot be skipped.
        Selector = "selector",
        /// Keeps what the caller's protect selectors match, against every later pass.
        Protect = "protect",
        /// Keeps or removes what the caller's [functions](crate::Extractor::rule) decide.
        Custom = "custom",
        /// Removes navigation, asides, and the page's header and footer.
        Landmarks = "landmarks",
        /// Separates readers' comments from the content.
        Comments = "comments",
        /// Removes boxes of links beside the content, such as "Trending".
        LinkBoxes = "link-boxes",
        /// Removes what lies outside `main`.
        MainLandmark = "main-landmark",
        /// Removes what lies outside a dominant `article`.
        ArticleElement = "article-element",
        /// Removes what lies outside a declared body, such as `itemprop="articleBody"`.
        ArticleBody = "article-body",
        /// Removes further `article` elements that have a headline like the page's own.
        OtherArticles = "other-articles",
        /// Removes what a site repeats on its pages.
        SiteChrome = "site-chrome",
        /// Removes blocks that are mostly links. Off by default.
        LinkDensity = "link-density",
        /// Removes long blocks with too few sentences. Off by default.
        SentenceDensity = "sentence-density",
        /// Removes short labels. Off by default.
        ShortFragments = "short-fragments",

        /// Removes boilerplate at any position, by the rules that follow.
        Boilerplate = "boilerplate",
        /// Removes cookie notices outside the content's sections.
        CookieNotice = "cookie-notice",
        /// Removes links under a name such as `navbar` from a documentation page.
        DocumentationNavigation = "documentation-navigation",
        /// Removes small sidebars.
        Sidebar = "sidebar",
        /// Removes pop-ups, except on product pages.
        Popup = "popup",
        /// Removes disclaimers.
        Disclaimer = "disclaimer",
        /// Removes the signatures of forum posts.
        Signature = "signature",
        /// Removes short adverts.
        Advert = "advert",
        /// Removes the filter and sort controls of a list.
        FilterControls = "filter-controls",
        /// Removes a few links under a name such as `tags` or `share`.
        ActionLinks = "action-links",
        /// Removes buttons of a few words.
        Button = "button",
        /// Without a model, removes sharing widgets and related links.
        PostWidget = "post-widget",
        /// Without a model, removes elements named as a menu, footer or promotion.
        NamedMenu = "named-menu",
        /// Without a model, removes elements named as an author or a date.
        Byline = "byline",
        /// Removes an aside that only quotes a part of the content.
        PullQuote = "pull-quote",
        /// Removes a question such as "Was this helpful?" that precedes two or three buttons.
        FeedbackPrompt = "feedback-prompt",
        /// Removes a label such as "Read more:" with its link.
        TeaserLink = "teaser-link",
        /// Removes lines such as "Re: the subject" from a forum thread.
        RepeatedSubject = "repeated-subject",

        /// Removes a long block that repeats an earlier one in different markup.
        Duplicates = "duplicates",

        /// Finds the boundary of the content: by a model if there is one, else by text density.
        MainContent = "main-content",
        /// Scores the blocks with a model. The rules that follow adjust its probabilities.
        BlockModel = "block-model",
        /// Keeps the bodies of a forum's posts, and removes the uncertain text around the thread.
        ThreadPosts = "thread-posts",
        /// Keeps uncertain posts, cards or rows that have the markup of kept ones.
        SimilarItems = "similar-items",
        /// Keeps the heading, price and feature list of a service's plans.
        ServicePlans = "service-plans",
        /// Keeps the uncertain text and the trailing code of a documentation page.
        DocumentationText = "documentation-text",
        /// Keeps or removes the items of a plain list together.
        WholeList = "whole-list",
        /// Keeps code between the first and the last kept block.
        EnclosedCode = "enclosed-code",
        /// Keeps a table between two kept blocks.
        EnclosedTable = "enclosed-table",
        /// Keeps a list of external links that the author wrote in the body text.
        SourceList = "source-list",
        /// Keeps callouts, footnotes, ingredient boxes and other asides within the content.
        AuthorAside = "author-aside",
        /// Keeps the captions of the content's figures.
        FigureCaption = "figure-caption",
        /// Keeps or removes a line that ends in a colon with what it introduces.
        Introduction = "introduction",
        /// Keeps a term with its definition.
        DefinitionTerm = "definition-term",
        /// Keeps or removes a heading with its section.
        SectionHeading = "section-heading",
        /// In an article or documentation, removes a heading whose whole section is removed.
        OrphanHeading = "orphan-heading",
        /// Keeps a price with the heading above it.
        HeadingPrice = "heading-price",
        /// A rule of `duplicates`: restores a duplicate whose original is outside the boundary.
        LastCopy = "last-copy",

        /// Restores the current and the regular price of a product's buy box.
        ProductPrice = "product-price",
        /// Restores the ingredients and steps that a recipe declares in its structured data.
        Recipe = "recipe",
        /// Restores a removed title, with its lead paragraph.
        Title = "title",
    }
}

/// The passes and rules that are enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MethodSet(u64);

const _: () = assert!(Method::ALL.len() <= u64::BITS as usize);

impl Default for MethodSet {
    fn default() -> Self {
        let opt_in = [Method::LinkDensity, Method::SentenceDensity, Method::ShortFragments];
        opt_in.into_iter().fold(Self(u64::MAX), Self::without)
    }
}

impl MethodSet {
    pub fn contains(self, method: Method) -> bool {
        self.0 & 1 << method as u32 != 0
    }

    pub fn with(self, method: Method) -> Self {
        Self(self.0 | 1 << method as u32)
    }

    pub fn without(self, method: Method) -> Self {
        Self(self.0 & !(1 << method as u32))
    }
}
