//! What class names, URLs and labels say about the parts of a post.

use std::cell::Cell;
use std::sync::LazyLock;

use foldhash::HashSet;

use crate::document::{AttributeKind, Container, Hints, Store, Symbol, Tag, strip_origin};

bitflags::bitflags! {
    /// The parts of a post that an element's names may denote.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Roles: u16 {
        /// The author's name, or the panel around it.
        const USER = 1 << 0;
        /// The author's name itself.
        const NAME = 1 << 1;
        /// A detail of a profile, such as a rank or a location.
        const DETAIL = 1 << 2;
        const DATE = 1 << 3;
        const BODY = 1 << 4;
        const QUOTE = 1 << 5;
        /// A signature, an edit notice, the reactions to a post or the reply form.
        const APPENDIX = 1 << 6;
        /// A list of nested replies.
        const REPLIES = 1 << 7;
    }
}

/// The analysis of one attribute value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Names {
    pub roles: Roles,
    /// Hashes of the letters of the first name and of all names. Digits are ignored, because they
    /// number posts and alternate their colors.
    pub first_hash: u32,
    pub full_hash: u32,
}

/// Analyzes each attribute value of a store on first use.
pub(crate) struct NameCache<'a> {
    store: &'a Store,
    entries: Vec<Cell<Option<Names>>>,
}

impl<'a> NameCache<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, entries: vec![Cell::new(None); store.attributes.len()] }
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> Names {
        let entry = &self.entries[symbol.0 as usize];
        entry.get().unwrap_or_else(|| {
            let attributes = &self.store.attributes;
            let names = parse_names(attributes.text(symbol), attributes.hints(symbol));
            entry.set(Some(names));
            names
        })
    }

    /// The attribute that best identifies the markup of `container`.
    pub fn get_primary(&self, container: &Container) -> Names {
        use AttributeKind::{Class, CustomTag, Id, Itemprop, TestId};
        let symbols =
            [Class, TestId, Itemprop, CustomTag, Id].map(|kind| container.attribute(kind));
        self.get(symbols.into_iter().find(|symbol| *symbol != Symbol::NONE).unwrap_or_default())
    }

    pub fn get_roles(&self, container: &Container) -> Roles {
        let roles = self.get_primary(container).roles
            | self.get(container.attribute(AttributeKind::Itemprop)).roles;
        match container.tag {
            Tag::Form if container.hints.contains(Hints::COMMENTS) => roles | Roles::APPENDIX,
            // Some forums use a `blockquote` for the body.
            Tag::Blockquote if !roles.contains(Roles::BODY) => roles | Roles::QUOTE,
            _ => roles,
        }
    }
}

fn parse_names(value: &str, hints: Hints) -> Names {
    let mut names = Names::default();
    names.roles.set(Roles::USER, hints.intersects(Hints::AUTHOR));
    names.roles.set(Roles::DATE, hints.intersects(Hints::DATE));
    names.roles.set(Roles::APPENDIX, hints.intersects(Hints::SIGNATURE));
    for (index, name) in value.split_ascii_whitespace().enumerate() {
        let (mut roles, mut word_count) = (Roles::empty(), 0);
        for_each_word(name, |word, _| {
            roles |= get_word_roles(word);
            word_count += 1;
            names.full_hash = word.iter().fold(names.full_hash, |hash, byte| {
                (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193)
            });
        });
        // `SelectQuoteContainer` and `js-selectToQuote` mark a body.
        if roles.contains(Roles::QUOTE) && index > 0 && word_count > 2 {
            roles.remove(Roles::QUOTE);
        }
        names.roles |= roles;
        if index == 0 {
            names.first_hash = names.full_hash;
        }
    }
    names
}

/// Calls `visit` with each word of ASCII letters in lower case, truncated to 16 bytes, and with its
/// byte range. A capital letter after a small one starts a word.
fn for_each_word(text: &str, mut visit: impl FnMut(&[u8], std::ops::Range<usize>)) {
    let (bytes, mut end) = (text.as_bytes(), 0);
    while let Some(skipped) = bytes[end..].iter().position(u8::is_ascii_alphabetic) {
        let start = end + skipped;
        end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        end += bytes[end..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let mut word = [0; 16];
        word.iter_mut().zip(&bytes[start..end]).for_each(|(lower, byte)| *lower = byte | 0x20);
        visit(&word[..(end - start).min(16)], start..end);
    }
}

fn get_word_roles(word: &[u8]) -> Roles {
    match word {
        b"username" | b"nick" | b"nickname" | b"pseudo" | b"fn" | b"bigusername" | b"hnuser"
        | b"commenter" | b"authorname" | b"postername" | b"displayname" | b"uname" => {
            Roles::USER | Roles::NAME
        }
        b"name" => Roles::NAME,
        b"user" | b"poster" | b"member" | b"profile" | b"postprofile" | b"userinfo" | b"authi"
        | b"postauthor" | b"from" | b"sender" => Roles::USER,
        b"usertitle" | b"rank" | b"title" | b"badge" | b"location" | b"joined" | b"join"
        | b"registered" | b"reputation" | b"group" | b"membergroup" | b"postgroup" | b"role"
        | b"flair" | b"status" | b"extras" | b"extra" | b"stats" | b"statistics" | b"avatar"
        | b"banner" | b"subject" => Roles::DETAIL,
        b"age" | b"ago" | b"timeago" | b"datetime" | b"posttime" => Roles::DATE,
        b"body" | b"content" | b"text" | b"message" | b"postcontent" | b"postbody" => Roles::BODY,
        b"quote" | b"quoteheader" | b"quotetitle" | b"quotecontent" | b"quotebox" | b"onebox"
        | b"zitat" => Roles::QUOTE,
        b"sig" | b"sign" | b"signatur" | b"postsignature" | b"lastedited" | b"edited"
        | b"editedby" | b"pstatus" | b"reactions" | b"likes" | b"liked" | b"thanks"
        | b"respond" | b"commentform" | b"postedit" => Roles::APPENDIX,
        b"children" | b"child" | b"replies" | b"nested" | b"sub" | b"indent" | b"responses" => {
            Roles::REPLIES
        }
        _ => Roles::empty(),
    }
}

/// Whether `url` has the path or the query of a user's profile.
pub(crate) fn is_profile_url(url: &str) -> bool {
    let path = strip_origin(url);
    let (mut is_profile, mut is_action) = (path.contains("/@") || path.contains("/~"), false);
    for_each_word(path, |word, range| {
        let (before, after) = (&path.as_bytes()[..range.start], &path.as_bytes()[range.end..]);
        // In the slug of a title, the word is between hyphens and other words.
        let is_delimited = !matches!(after, [b'-', b'a'..=b'z', ..])
            && (!before.ends_with(b"-") || after.starts_with(b"/") && word == b"profile");
        match word {
            b"member" | b"members" | b"memberlist" | b"user" | b"users" | b"profile"
            | b"profiles" | b"profil" | b"perfil" | b"people" | b"author" | b"showuser"
            | b"viewprofile" | b"userinfo" | b"userid" | b"mitglied" | b"mitglieder"
            | b"benutzer" | b"membre" | b"membres" | b"usuario" | b"utente" | b"participant" => {
                is_profile |= is_delimited;
            }
            b"u" => is_profile |= is_delimited && matches!(after, [b'/' | b'=' | b'0'..=b'9', ..]),
            b"uid" => is_profile = true,
            b"search" | b"finduser" | b"login" | b"register" | b"spacecp" | b"reputation"
            | b"ucp" | b"group" | b"usergroup" | b"private" | b"logout" | b"signup" => {
                is_action |= is_delimited
            }
            _ => {}
        }
    });
    is_profile && !is_action
}

/// Words that say that a date or a name is not that of the post, in lower case. `*` ends a stem.
const OTHER_EVENT_WORDS: &str = "join joined regist* since seit dabei inscri* iscritto ingreso edit \
    edited edita* bearbeitet geändert modif* updated last letzte* zuletzt derni* últim* ultim* \
    founded birthday to регистр* зарегистр* редакт* отредакт* измен* dołączył* rejestracja sinds";

/// The same in scripts without spaces.
const OTHER_EVENT_SUBSTRINGS: [&str; 8] =
    ["注册", "註冊", "编辑", "編輯", "最后", "最後", "登録", "가입"];

/// Whether `label` introduces a registration, an edit, a last visit or the addressee of a reply.
pub(super) fn is_other_event_label(label: &str) -> bool {
    static WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::new(OTHER_EVENT_WORDS));
    label.split(|c: char| !c.is_alphabetic()).any(|word| WORDS.contains(word))
        || !label.is_ascii() && OTHER_EVENT_SUBSTRINGS.iter().any(|word| label.contains(word))
}

/// Words and stems that match in any case.
pub(super) struct WordList {
    words: HashSet<&'static str>,
    stems: Vec<&'static str>,
}

impl WordList {
    /// `words` are in lower case and separated by spaces. `*` ends a stem.
    pub fn new(words: &'static str) -> Self {
        let stems = words.split(' ').filter_map(|word| word.strip_suffix('*')).collect();
        Self { words: words.split(' ').collect(), stems }
    }

    pub fn contains(&self, word: &str) -> bool {
        let is_listed = |word: &str| {
            self.words.contains(word) || self.stems.iter().any(|stem| word.starts_with(stem))
        };
        !word.is_empty() && with_lowercase(word, is_listed)
    }
}

/// Calls `read` with `word` in lower case. It does not allocate for a short ASCII word.
pub(super) fn with_lowercase<T>(word: &str, read: impl FnOnce(&str) -> T) -> T {
    let mut buffer = [0; 24];
    match buffer.get_mut(..word.len()) {
        Some(buffer) if word.is_ascii() => {
            buffer.copy_from_slice(word.as_bytes());
            buffer.make_ascii_lowercase();
            read(str::from_utf8(buffer).unwrap_or_default())
        }
        _ => read(&word.to_lowercase()),
    }
}
