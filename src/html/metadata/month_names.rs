//! The names of the Gregorian months.

use std::sync::LazyLock;

use foldhash::HashMap;

/// The minimum length of an abbreviation.
const MIN_PREFIX_CHARS: usize = 3;
const MAX_NAME_BYTES: usize = 40;

/// The names of each month, English first. `_` stands for the space in a name of two words.
const MONTH_NAMES: [&str; 12] = [
    "january januar januari janvier jänner enero gennaio janeiro gener stycznia styczeń ledna \
     leden tammikuuta ianuarie január января январь січня ιανουαρίου ocak जनवरी जानेवारी \
     জানুয়ারি জানুয়ারি يناير جانفي كانون_الثاني ژانویه جنوری ינואר มกราคม січень",
    "february februar februari février fevrier febrero febbraio fevereiro lutego luty února \
     helmikuuta februarie február февраля февраль лютого φεβρουαρίου şubat फरवरी फ़रवरी \
     फेब्रुवारी ফেব্রুয়ারি ফেব্রুয়ারি فبراير فيفري شباط فوریه فروری פברואר กุมภาพันธ์ лютий \
     फ़रवरी",
    "march märz maerz mrz mars marzo março maart mrt marts marca marzec března březen \
     maaliskuuta martie március марта березня μαρτίου मार्च মার্চ مارس آذار اذار مارچ מרץ \
     มีนาคม maret березень",
    "april avril abril aprile kwietnia kwiecień dubna duben huhtikuuta aprilie április апреля \
     апрель квітня απριλίου nisan अप्रैल अप्रेल एप्रिल এপ্রিল أبريل إبريل ابريل أفريل نيسان \
     آوریل اپریل אפריל เมษายน квітень",
    "may mai mayo maggio maio maig mei maja května květen toukokuuta május мая май травня \
     μαΐου mayıs मई मे মে مايو ماي أيار ايار مه مئی מאי พฤษภาคม травень",
    "june juni juin junio giugno junho juny czerwca czerwiec června červen kesäkuuta iunie \
     június июня июнь червня ιουνίου haziran जून জুন يونيو يونيه جوان حزيران ژوئن جون יוני \
     มิถุนายน червень",
    "july juli juillet julio luglio julho juliol lipca lipiec července červenec heinäkuuta \
     iulie július июля июль липня ιουλίου temmuz जुलाई जुलै জুলাই يوليو يوليه يوليوز جويلية \
     تموز ژوئیه جولائی יולי กรกฎาคม липень",
    "august août aout agosto augustus augusti sierpnia sierpień srpna srpen elokuuta \
     augusztus августа серпня αυγούστου ağustos अगस्त ऑगस्ट আগস্ট أغسطس اغسطس غشت أوت آب اوت \
     اگست אוגוסט สิงหาคม agustus серпень",
    "september septembre septiembre setiembre settembre setembro setembre września wrzesień \
     září syyskuuta septembrie szeptember сентября сентябрь вересня σεπτεμβρίου eylül सितंबर \
     सितम्बर सप्टेंबर সেপ্টেম্বর سبتمبر شتنبر أيلول ايلول سپتامبر ستمبر ספטמבר กันยายน \
     вересень",
    "october oktober octobre octubre ottobre outubro października října říjen lokakuuta \
     octombrie október октября октябрь жовтня οκτωβρίου ekim अक्टूबर अक्तूबर ऑक्टोबर অক্টোবর \
     أكتوبر اكتوبر تشرين_الأول تشرين_الاول اکتبر اکتوبر אוקטובר ตุลาคม жовтень",
    "november novembre noviembre novembro listopada listopadu marraskuuta noiembrie ноября \
     ноябрь листопада νοεμβρίου kasım नवंबर नवम्बर नोव्हेंबर নভেম্বর نوفمبر نونبر \
     تشرين_الثاني نوامبر نومبر נובמבר พฤศจิกายน",
    "december dezember décembre decembre diciembre dicembre dezembro desember desembre \
     grudnia grudzień prosince prosinec joulukuuta decembrie декабря декабрь грудня \
     δεκεμβρίου aralık दिसंबर दिसम्बर डिसेंबर ডিসেম্বর ديسمبر دجنبر كانون_الأول كانون_الاول \
     دسامبر دسمبر דצמבר ธันวาคม грудень",
];

/// Each name and abbreviation. A full name has priority, and then the earlier month.
static MONTHS: LazyLock<HashMap<&str, i16>> = LazyLock::new(|| {
    let names = || {
        (1..)
            .zip(MONTH_NAMES)
            .flat_map(|(month, names)| names.split(' ').map(move |it| (it, month)))
    };
    let mut months: HashMap<_, _> = names().collect();
    for (name, month) in names().filter(|(name, _)| !name.contains('_')) {
        for (length, _) in name.char_indices().skip(MIN_PREFIX_CHARS) {
            months.entry(&name[..length]).or_insert(month);
        }
    }
    months
});

/// Returns the number of the month that `name` names or abbreviates, in any case.
pub(crate) fn parse_month(name: &str) -> Option<i16> {
    if !(MIN_PREFIX_CHARS..=MAX_NAME_BYTES).contains(&name.len()) {
        return None;
    }
    let mut key = name.to_lowercase();
    if !key.is_ascii() {
        key = key.replace(' ', "_");
    }
    // Hebrew writes "in" as a prefix.
    MONTHS.get(&*key).or_else(|| MONTHS.get(key.strip_prefix('ב')?)).copied()
}
