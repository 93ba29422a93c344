//! Parses Chinese, Japanese and Korean bylines, in which neither spaces nor case delimit a name.

use crate::document::text::collapse_whitespace;

/// Labels that precede the author and need a separator, such as a colon, after them.
const AUTHOR_LABELS: &[&str] = &[
    "作者",
    "撰文",
    "撰稿",
    "撰稿人",
    "執筆者",
    "執筆",
    "执笔",
    "著者",
    "筆者",
    "投稿者",
    "ライター",
    "書いた人",
    "文",
    "작성자",
    "글쓴이",
    "저자",
    "필자",
    "글",
];
/// Job titles that precede a Chinese reporter's name, or follow a Japanese or Korean one.
const REPORTER_LABELS: &[&str] = &["记者", "記者", "特派員", "评论员", "기자", "특파원"];
/// Labels of other fields and roles, and UI words. Each ends a name.
const STOP_WORDS: &[&str] = &[
    "来源",
    "來源",
    "责任",
    "責任",
    "责编",
    "编辑",
    "編輯",
    "編集",
    "时间",
    "時間",
    "日期",
    "发布",
    "發布",
    "发表",
    "發表",
    "更新",
    "阅读",
    "浏览",
    "点击",
    "评论",
    "分享",
    "字号",
    "字体",
    "摄影",
    "攝影",
    "供图",
    "通讯员",
    "实习",
    "报道",
    "報道",
    "報導",
    "记者",
    "記者",
    "审核",
    "校对",
    "简介",
    "单位",
    "登录",
    "注册",
    "关注",
    "登録",
    "ログイン",
    "写真",
    "撮影",
    "公開",
    "投稿",
    "一覧",
    "原创",
    "转载",
    "未知",
    "不详",
    "기자",
    "사진",
    "입력",
    "수정",
    "조회",
    "등록",
    "작성",
    "로그인",
    "구독",
];
/// The common Chinese family names, simplified and traditional.
const CHINESE_SURNAMES: &str = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許邓鄧韩韓冯馮曹彭曾肖萧蕭田董潘袁蔡蒋蔣余于杜叶葉程魏苏蘇吕呂丁任卢盧姚沈钟鍾姜崔谭譚陆陸范汪廖石金韦贾賈夏付傅方邹鄒熊白孟秦邱侯江尹薛闫阎段雷龙龍黎史陶贺賀毛郝顾顧龚邵万萬覃武钱錢戴严嚴欧歐莫孔向常汤湯康易乔喬赖賴文施洪辛柯庄莊温溫牛樊葛邢安齐伍庞颜顏倪聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮纪紀梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝藍路游靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳穆农司卓古吉缪简簡车项连連芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥班储原栗燕楚鄢劳奚皮粟冼蔺楼盘满闻厉伊仝郜海阚花权强帅屠朴盖练廉禹井祖漆巴丰卿狄计索宣晋初容敬扈晁芮浦戈伏鹿薄邸雍辜羊乌裘亓修邰赫杭况宿鲜印逯茹诸慕危嵇哈湛戎揭尉居";
/// The first characters of the common Japanese family names that are not also Chinese ones.
const JAPANESE_SURNAME_INITIALS: &str = "佐鈴渡山中小加松木斎斉清森橋阿前藤後岡長村近坂遠青福太西三竹大宮上野川内酒工横菅杉増丸今河久菊岩桜和平千矢秋";
const KOREAN_SURNAMES: &str = "김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민진지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용예경봉사부나라";

const MAX_NAME_CHARS: usize = 16;
const MAX_NAMES: usize = 8;
/// The maximum number of occurrences of one label that are read in a text.
const MAX_LABEL_MATCHES: usize = 3;

fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '々')
}

fn is_hangul(c: char) -> bool {
    matches!(c, '가'..='힣')
}

fn is_cjk_letter(c: char) -> bool {
    is_han(c) || is_hangul(c) || matches!(c, 'ぁ'..='ヿ')
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '·' | '_' | '.')
}

/// Whether `text` has a Han, kana or Hangul letter.
pub(super) fn has_cjk(text: &str) -> bool {
    !text.is_ascii()
        && text.bytes().any(|byte| matches!(byte, 0xE3..=0xED))
        && text.contains(is_cjk_letter)
}

pub(super) fn has_stop_word(text: &str) -> bool {
    find_stop_word(text).is_some()
}

fn find_stop_word(text: &str) -> Option<usize> {
    let mut offsets =
        text.char_indices().filter(|(_, c)| is_cjk_letter(*c)).map(|(offset, _)| offset);
    offsets.find(|offset| {
        let rest = &text.as_bytes()[*offset..];
        // Every word starts with a letter of 3 bytes, of which the last varies most.
        STOP_WORDS
            .iter()
            .any(|word| word.as_bytes()[2] == rest[2] && rest.starts_with(word.as_bytes()))
    })
}

/// Whether `name` has the length and the family name of a Chinese, Japanese or Korean person.
pub(super) fn is_person_name(name: &str) -> bool {
    let Some(first) = name.chars().next().filter(|c| is_cjk_letter(*c)) else { return false };
    let letters = || name.chars().filter(|c| !c.is_whitespace());
    let is_organization =
        name.ends_with([
            '网', '網', '报', '報', '社', '部', '局', '台', '县', '市', '省', '聞', '站', '图',
            '圖', '摄', '等',
        ]) || ["日报", "新闻", "通信", "뉴스", "일보", "신문"].iter().any(|it| name.contains(it));
    !is_organization
        && !has_stop_word(name)
        && match letters().count() {
            2..=4 if letters().all(is_hangul) => KOREAN_SURNAMES.contains(first),
            2..=3 if CHINESE_SURNAMES.contains(first) => letters().all(is_han),
            count => {
                let is_japanese = |c| is_han(c) || matches!(c, 'ぁ'..='ゖ');
                (3..=6).contains(&count)
                    && letters().take(2).all(is_han)
                    && letters().all(is_japanese)
                    && (JAPANESE_SURNAME_INITIALS.contains(first)
                        || "田高石林金原伊井池吉武安古谷欧歐司".contains(first))
            }
        }
}

/// Finds the names that a label credits in the short `line`.
pub(super) fn find_credited_names(line: &str) -> Option<String> {
    find_labelled_author(line)
        .or_else(|| find_reporter(line))
        .or_else(|| find_name_before_label(line))
}

/// Finds a credit in the brackets at the start or end of `paragraph`: `新华社北京电（记者 林晓舟）`.
pub(super) fn find_paragraph_credit(paragraph: &str) -> Option<String> {
    let (opening, closing) = (['（', '(', '【', '〔', '['], ['）', ')', '】', '〕', ']']);
    let clause = paragraph.char_indices().take(48).take_while(|(_, c)| !matches!(c, '。' | '，'));
    let prefix = &paragraph[..clause.last().map_or(0, |(offset, c)| offset + c.len_utf8())];
    let leading = prefix.split_once(closing).and_then(|(before, after)| {
        // Korean agencies put the name after the brackets: `(서울=연합뉴스) 홍길동 기자 =`.
        let korean = after.split_once('=').map(|it| it.0);
        find_credited_names(before.rsplit(opening).next()?).or_else(|| find_reporter(korean?))
    });
    leading.or_else(|| {
        let (before, credit) = paragraph.strip_suffix(closing)?.rsplit_once(opening)?;
        let is_signature = (before.is_empty()
            || before.trim_end().ends_with(['。', '」', '”', '）']))
            && credit.len() <= 120;
        let are_names =
            || credit.split(['、', '，']).all(is_person_name).then(|| credit.to_owned());
        is_signature.then(|| find_credited_names(credit).or_else(are_names))?
    })
}

/// Iterates over the texts before and after each of `labels` in `line`.
fn split_at_labels<'a>(
    line: &'a str,
    labels: &'static [&str],
) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
    // Setting up a substring search costs more than this test, which rejects most labels.
    let line_mask = compute_byte_mask(line);
    let candidates = labels.iter().filter(move |label| compute_byte_mask(label) & !line_mask == 0);
    candidates.flat_map(move |label| {
        let matches = line.match_indices(label).take(MAX_LABEL_MATCHES);
        matches.map(|(offset, label)| (&line[..offset], label, &line[offset + label.len()..]))
    })
}

/// Returns a bit for the low 6 bits of each byte, which distinguish UTF-8 continuation bytes.
fn compute_byte_mask(text: &str) -> u64 {
    text.bytes().fold(0, |mask, byte| mask | 1 << (byte % 64))
}

/// Reads `作者：林晓舟`, `文／山田太郎` or `글 홍길동`.
fn find_labelled_author(line: &str) -> Option<String> {
    split_at_labels(line, AUTHOR_LABELS).find_map(|(before, label, after)| {
        let is_single_char = label.chars().count() == 1;
        // `文` and `글` also end other words, and these prefixes make `作者` something else.
        let is_word_suffix =
            is_single_char && before.ends_with(|c| is_cjk_letter(c) && !"・图圖".contains(c));
        if is_word_suffix || before.ends_with(['工', '合', '制', '製', '创', '讯', '訊']) {
            return None;
        }
        let after = ["・写真", "・撮影", "/图", "、图", "·사진"]
            .iter()
            .find_map(|it| after.strip_prefix(it))
            .unwrap_or(after);
        let value = after
            .trim_start_matches(|c: char| c.is_whitespace() || ":：/／|｜丨=＝】]".contains(c));
        let separator = after[..after.len() - value.len()].trim();
        // "Label: value" accepts a username. Otherwise the value may be the rest of a phrase.
        let is_explicit =
            separator.starts_with([':', '：']) || !separator.is_empty() && is_single_char;
        let is_reporter = REPORTER_LABELS
            .iter()
            .any(|it| value.chars().take(10).collect::<String>().contains(it));
        if value.len() == after.len() {
            None
        } else {
            is_reporter
                .then(|| find_reporter(value))
                .flatten()
                .or_else(|| read_names(value, is_explicit))
        }
    })
}

/// Reads `本报记者 林晓舟`, `記者王小明／台北報導`, `山田太郎記者` or `홍길동 기자`.
fn find_reporter(line: &str) -> Option<String> {
    split_at_labels(line, REPORTER_LABELS).find_map(|(before, label, after)| {
        let is_photographer = after.trim_end_matches([' ', '）', ')']).ends_with(['摄', '攝'])
            && !after.contains('文')
            && after.len() <= 18
            || ["摄影", "攝影", "사진"].iter().any(|it| before.trim_end().ends_with(it));
        if is_photographer || before.trim_start().starts_with("사진") {
            return None;
        }
        let value =
            after.trim_start_matches(|c: char| c.is_whitespace() || ":：/／|｜".contains(c));
        let following = || read_names(value, false).filter(|_| !label.starts_with(is_hangul));
        let before = ["선임", "인턴", "객원", "수습", "전문"]
            .iter()
            .find_map(|it| before.trim_end().strip_suffix(it))
            .unwrap_or(before);
        let ends_word = !after.starts_with(is_cjk_letter);
        following().or_else(|| {
            read_trailing_names(before).filter(|_| ends_word && !matches!(label, "记者" | "评论员"))
        })
    })
}

/// Reads `林晓舟/文` or `tidewatcher 发表于 2024-3-18`.
fn find_name_before_label(line: &str) -> Option<String> {
    let writer = split_at_labels(line, &["/文", "／文"])
        .filter(|(_, _, after)| !after.starts_with(is_han))
        .find_map(|(before, ..)| read_trailing_names(before));
    writer.or_else(|| {
        let name = split_at_labels(line, &[" 发表于"])
            .next()?
            .0
            .trim_end()
            .rsplit(char::is_whitespace)
            .next()?;
        let is_username = name.chars().all(is_name_char) && name.starts_with(char::is_alphabetic);
        (is_username && name.chars().count() <= MAX_NAME_CHARS && !has_stop_word(name))
            .then(|| name.to_owned())
    })
}

/// Reads the names that `text` ends with.
fn read_trailing_names(text: &str) -> Option<String> {
    let text = text.trim_end();
    let mut start = None;
    let mut rest = text;
    for _ in 0..MAX_NAMES {
        let before = rest.trim_end_matches(|c| is_han(c) || is_hangul(c));
        let name = &rest[before.len()..];
        if !is_person_name(name) {
            break;
        }
        start = Some(before.len());
        let Some(before) = before.trim_end().strip_suffix(['·', ',', '、', 'ㆍ']) else { break };
        rest = before.trim_end();
    }
    Some(collapse_whitespace(&text[start?..]))
}

/// Reads the names that `text` starts with, keeping the original separators. The first may be any
/// word if `accepts_username`.
fn read_names(text: &str, accepts_username: bool) -> Option<String> {
    let (mut end, mut offset) = (0, 0);
    for _ in 0..MAX_NAMES {
        let rest = &text[offset..];
        let length = measure_name(rest);
        let (name, after) = rest.split_at(length);
        let is_first = end == 0;
        let is_label = after.trim_start().starts_with([':', '：']);
        let is_location = !is_first
            && ["报道", "報道", "報導"].iter().any(|it| after.starts_with(it))
            && name.chars().count() != 3;
        let is_username = is_first
            && accepts_username
            && name.starts_with(char::is_alphabetic)
            && name.chars().count() <= 2 * MAX_NAME_CHARS;
        let is_photographer =
            !is_first && after.trim_start_matches([' ', '/']).starts_with(['摄', '攝', '图']);
        if is_label || is_location || is_photographer || !(is_username || is_person_name(name)) {
            break;
        }
        end = offset + length;
        let next = after.trim_start_matches(|c: char| c.is_whitespace() || "、,，".contains(c));
        if next.len() == after.len() {
            break;
        }
        offset = text.len() - next.len();
    }
    (end > 0).then(|| collapse_whitespace(&text[..end]))
}

/// Returns the length of the name that `text` starts with, which may contain one space.
fn measure_name(text: &str) -> usize {
    let measure_word = |text: &str| {
        let word = text.split(|c| !is_name_char(c)).next().unwrap_or_default();
        let word = &word[..find_stop_word(word).unwrap_or(word.len())];
        // Markup often concatenates a name with a date.
        let has_date_suffix = word.starts_with(is_cjk_letter) && word.contains("20");
        if has_date_suffix { word.find("20").unwrap_or_default() } else { word.len() }
    };
    let (first, after) = text.split_at(measure_word(text));
    let Some(rest) = after.strip_prefix([' ', '\u{3000}']) else { return first.len() };
    let second = &rest[..measure_word(rest)];
    let joined = &text[..text.len() - rest.len() + second.len()];
    let is_latin = |word: &str| word.starts_with(|c: char| c.is_ascii_uppercase());
    // `方 敏` is padded to three characters, and `山田 太郎` is a family name and a given name.
    let is_one_name = is_latin(first) && is_latin(second)
        || !(second.is_empty() || is_person_name(first) && is_person_name(second))
            && first.chars().count() <= 2
            && is_person_name(joined);
    if is_one_name && !rest[second.len()..].starts_with([':', '：']) {
        joined.len()
    } else {
        first.len()
    }
}
