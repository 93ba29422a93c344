//! Declared authors and visible bylines.

use super::{extract_article, extract_metadata, wrap_json_ld};

#[test]
fn declared_authors_are_extracted() {
    let graph = r##"{"@graph":[{"@type":"NewsArticle","author":[{"@id":"#a"},{"name":"Per Holm"}]},
        {"@type":"Person","@id":"#a","givenName":"Ada","familyName":"Voss"}]}"##;
    for (head, author) in [
        (wrap_json_ld(graph), Some("Ada Voss, Per Holm")),
        (wrap_json_ld(r#"[{"@type":["BlogPosting"],"author":"By Ada Voss"}]"#), Some("Ada Voss")),
        (r#"<meta name="author" content="Ada Voss, Senior Editor">"#.into(), Some("Ada Voss")),
        (r#"<meta name="citation_author" content="Voss, Ada">"#.into(), Some("Ada Voss")),
        (r#"<meta property="article:author" content="https://social.example/ada">"#.into(), None),
    ] {
        assert_eq!(extract_article(&head, "", "").author.as_deref(), author, "{head}");
    }
}

#[test]
fn visible_bylines_are_extracted() {
    for (byline, author) in [
        ("<p>By Ada Voss</p>", "Ada Voss"),
        ("<p>By Ada E. Voss, PhD and Per Post</p>", "Ada E. Voss, PhD and Per Post"),
        ("<p>Written by Ada Voss and Per Holm on March 18, 2024</p>", "Ada Voss and Per Holm"),
        ("<p>By Ada Voss, Senior Editor | 4 min read</p>", "Ada Voss"),
        ("<p>Veröffentlicht am 18. März 2024 von Ada von Voss</p>", "Ada von Voss"),
        ("<p>Par Ada de la Voss, le 18 mars 2024</p>", "Ada de la Voss"),
        ("<p>Posted by <a href='/x'>tidewatcher</a> in <a href='/y'>Boats</a></p>", "tidewatcher"),
        ("<dl><dt>Author</dt><dd>Ada Voss</dd></dl>", "Ada Voss"),
        ("<p><a href='/author/av/'>Ada Voss</a></p>", "Ada Voss"),
        ("<div class='byline'><b>Ada Voss</b><i>Harbour Desk</i></div>", "Ada Voss"),
        ("<p itemprop='author'><meta itemprop='name' content='Ada Voss'>AV</p>", "Ada Voss"),
        ("<p>Ada Voss · 18 March 2024</p>", "Ada Voss"),
    ] {
        assert_eq!(extract_article("", byline, "").author.as_deref(), Some(author), "{byline}");
    }
}

#[test]
fn unrelated_credits_are_ignored() {
    for line in [
        "<p>Photo by Ada Voss</p>",
        "<p>Reviewed by Ada Voss</p>",
        "<p>Sort by Price</p>",
        "<p>By the end of the winter</p>",
        "<figure><figcaption>By Ada Voss</figcaption></figure>",
        "<p><a href='/topic/it'>Island Transport</a> · 18 March 2024</p>",
    ] {
        assert_eq!(extract_article("", line, "").author, None, "{line}");
    }
}

#[test]
fn byline_overrides_declared_username_or_publisher() {
    for declared in ["admin7", "Harbour Post", "Web Team"] {
        let head = format!(r#"<meta name="author" content="{declared}">"#);
        assert_eq!(
            extract_article(&head, "<p>By Ada Voss</p>", "").author.as_deref(),
            Some("Ada Voss")
        );
    }
}

#[test]
fn non_latin_bylines_are_extracted() {
    for (byline, author) in [
        ("2023年5月17日 09:12　来源：海港日报　作者：林晓舟　责任编辑：陈远", "林晓舟"),
        ("<span>来源:海港网</span><span>作者:林晓舟</span><span>编辑:陈远</span>", "林晓舟"),
        ("作者：林晓舟、陈远 来源：海港日报", "林晓舟、陈远"),
        ("作者：海边的猫 发布时间：2023-05-17", "海边的猫"),
        ("本报记者 林晓舟 青岛报道", "林晓舟"),
        ("记者 林晓舟 通讯员 陈远", "林晓舟"),
        ("文/林晓舟 图/陈远", "林晓舟"),
        ("林晓舟/文", "林晓舟"),
        ("〔記者林曉舟／台北報導〕", "林曉舟"),
        ("文：山田 太郎　写真：佐藤花子", "山田 太郎"),
        ("取材・文／山田太郎", "山田太郎"),
        ("著者：山田太郎", "山田太郎"),
        ("김하늘 기자 입력 2023.05.17 09:12", "김하늘"),
        ("김하늘·박서준 기자", "김하늘·박서준"),
        ("작성자: 바다사랑", "바다사랑"),
        ("लेखक: निराली वर्धन | प्रकाशित: 14 अगस्त 2024", "निराली वर्धन"),
        ("निराली वर्धन द्वारा", "निराली वर्धन"),
        ("Written by निराली वर्धन", "निराली वर्धन"),
        ("بقلم: سلمى الحداد", "سلمى الحداد"),
        ("كتبت - سلمى الحداد", "سلمى الحداد"),
        ("Автор: Анна Волкова", "Анна Волкова"),
        ("Автор статьи: Анна Волкова", "Анна Волкова"),
        ("Текст: Анна Волкова, фото: Пётр Холмов", "Анна Волкова"),
    ] {
        let metadata = extract_article("", &format!("<p>{byline}</p>"), "");
        assert_eq!(metadata.author.as_deref(), Some(author), "{byline}");
    }
}

#[test]
fn non_latin_editors_and_photographers_are_ignored() {
    for line in [
        "来源：海港日报　责任编辑：陈远",
        "作者：　来源：海港日报",
        "摄影记者 陈远",
        "记者 陈远 摄",
        "记者了解到渡轮已经复航",
        "相关论文：潮汐研究",
        "사진=박서준 기자",
        "फोटो: निराली वर्धन",
        "تصوير: سلمى الحداد",
        "Автор фото: Пётр Холмов",
    ] {
        assert_eq!(extract_article("", &format!("<p>{line}</p>"), "").author, None, "{line}");
    }
}

#[test]
fn cjk_credit_is_extracted_from_first_or_last_paragraph() {
    let text =
        "渡轮经过十一周的检修，于周一恢复通航，岛上居民不必再绕行整个海湾，往返时间缩短了一半。";
    for (first, last, author) in [
        ("海港社青岛5月17日电（记者林晓舟）", "", Some("林晓舟")),
        ("(부산=항구뉴스) 김하늘 기자 = ", "", Some("김하늘")),
        ("", "（记者 林晓舟）", Some("林晓舟")),
        ("", "【山田太郎】", Some("山田太郎")),
        ("", "（海港网）", None),
        ("记者从港务局获悉，", "（完）", None),
    ] {
        let metadata =
            extract_metadata(&format!("<h1>渡轮复航</h1><p>{first}{text}</p><p>{text}{last}</p>"));
        assert_eq!(metadata.author.as_deref(), author, "{first}{last}");
    }
}

#[test]
fn api_identifiers_are_not_authors() {
    for item in [
        "<dl><dt id='csv.writer'>csv.writer</dt><dd>Returns a writer.</dd></dl>",
        "<section id='method.author'><h4>Author</h4></section><p><code>get_name</code></p>",
        "<section id='writer-objects'><h2>Writer Objects</h2></section>",
        "<p class='creator'><code>NewReader</code></p>",
        "<p><a href='/docs/user/find'><code>findUser</code></a></p>",
        "<p>by makeWriter()</p>",
    ] {
        assert_eq!(extract_article("", item, "<p>Updated 2 April 2024</p>").author, None, "{item}");
    }
}

#[test]
fn scholarly_authors_have_given_name_first() {
    for (tags, author) in [
        (
            &[("citation_author", "García Voss, Ada"), ("citation_author", "Holm, Per, Jr.")][..],
            "Ada García Voss, Per Holm Jr.",
        ),
        (&[("citation_authors", "Voss A;Holm P;")], "Ada Voss, Per Holm"),
        (&[("citation_author", "Voss, A.")], "Ada Voss"),
        (&[("author", "Web Team"), ("bepress_citation_author", "Voss, Ada")], "Ada Voss"),
        (&[("DC.creator", "Voss, Ada, 1970-")], "Ada Voss"),
        (&[("DC.creator", "Ada Voss, Per Holm")], "Ada Voss, Per Holm"),
    ] {
        let head: String = tags
            .iter()
            .map(|(name, value)| format!("<meta name='{name}' content='{value}'>"))
            .collect();
        let metadata =
            extract_article(&head, "<p>Ada Voss<sup>1</sup>, Per Holm<sup>2</sup></p>", "");
        assert_eq!(metadata.author.as_deref(), Some(author), "{head}");
    }
}

#[test]
fn customer_reviews_give_no_author_or_date() {
    let credit = "<span itemprop='author'>Per Holm</span> <time itemprop='datePublished' datetime='2024-04-02'>April</time>";
    let microdata = format!(
        "<h1>Anchor</h1><div itemscope itemtype='https://schema.org/Review'>{credit}</div>"
    );
    let product = format!(
        "<meta property='og:type' content='product'><h1>Anchor</h1>{}<p>By Per Holm, 2 April 2024</p>",
        "<p>In stock</p>".repeat(9)
    );
    for html in [microdata, product] {
        let metadata = extract_metadata(&html);
        assert_eq!((metadata.author, metadata.date), (None, None), "{html}");
    }
    let critic = extract_metadata(&format!(
        "<div itemscope itemtype='https://schema.org/Review'><h1>Anchor</h1>{credit}</div>"
    ));
    assert_eq!(critic.author.as_deref(), Some("Per Holm"));
}

#[test]
fn listing_does_not_use_its_first_entry() {
    let entries = ["Ferry", "Bridge", "Tides"].map(|title| {
        format!("<h2><a href='/{title}'>{title}</a></h2><p>By Ada Voss, 18 March 2024</p>")
    });
    let metadata = extract_metadata(&format!("<h1>News</h1>{}", entries.concat()));
    assert_eq!((metadata.author, metadata.date), (None, None));
}
