//! Currency symbols and codes.

/// The ISO 4217 codes that are recognised in visible text. Codes that are English words, such as
/// `ALL` and `TOP`, are left out.
const CODES: &str = "AED AMD ARS AUD AZN BAM BDT BGN BHD BOB BRL BYN CAD CHF CLP CNY COP CRC CZK \
    DKK DOP DZD EGP EUR GBP GEL GHS GTQ HKD HRK HUF IDR ILS INR IQD IRR ISK JOD JPY KES KGS KRW KWD KZT \
    LBP LKR MAD MDL MKD MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN PYG QAR RON RSD RUB SAR SEK SGD \
    THB TND TRY TWD TZS UAH UGX USD UYU UZS VND XAF XOF ZAR";

/// The side of the amount on which a symbol is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Before,
    After,
}

/// A currency as a page writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    /// The space-separated ISO 4217 codes that it can denote, the most common first.
    codes: &'static str,
}

impl Symbol {
    /// Looks up `text`, which is written on `side` of an amount.
    pub(super) fn parse(text: &str, side: Side) -> Option<Self> {
        let codes = match text {
            "$" | "＄" => "USD CAD AUD NZD MXN ARS CLP COP SGD HKD TWD UYU",
            "¥" | "￥" => "JPY CNY",
            "kr" | "Kr" | "KR" => "SEK NOK DKK ISK",
            "Rs" | "rs" | "RS" | "₨" => "INR PKR LKR NPR",
            "元" => "CNY TWD HKD",
            "ريال" => "SAR QAR OMR IRR",
            "درهم" => "AED MAD",
            "руб" | "Руб" | "рублей" | "рубля" => "RUB BYN",
            "lei" | "Lei" | "LEI" => "RON MDL",
            "€" | "Euro" | "EURO" | "euro" | "euros" | "Euros" | "Eur" | "eur" => "EUR",
            "£" | "￡" => "GBP",
            "US$" | "U$S" | "$US" | "usd" => "USD",
            "C$" | "CA$" | "CAD$" | "CDN$" | "Can$" | "$CA" => "CAD",
            "A$" | "AU$" | "AUD$" => "AUD",
            "NZ$" => "NZD",
            "HK$" => "HKD",
            "S$" | "SG$" => "SGD",
            "NT$" => "TWD",
            "MX$" | "Mex$" => "MXN",
            "R$" => "BRL",
            "RD$" => "DOP",
            "₹" => "INR",
            "₽" => "RUB",
            "₴" | "грн" => "UAH",
            "₸" | "тг" | "тенге" => "KZT",
            "₺" | "TL" => "TRY",
            "₩" | "￦" | "원" => "KRW",
            "円" => "JPY",
            "RMB" => "CNY",
            "₪" => "ILS",
            "₫" | "đ" | "VNĐ" | "vnđ" => "VND",
            "฿" | "บาท" => "THB",
            "₱" | "Php" => "PHP",
            "₦" => "NGN",
            "৳" | "Tk" => "BDT",
            "₾" => "GEL",
            "₼" => "AZN",
            "֏" => "AMD",
            "₡" => "CRC",
            "zł" | "Zł" | "ZŁ" => "PLN",
            "Kč" | "kč" => "CZK",
            "лв" => "BGN",
            "б.р" => "BYN",
            "KSh" | "Ksh" => "KES",
            "SFr" => "CHF",
            "ر.س" => "SAR",
            "د.إ" => "AED",
            "ر.ق" => "QAR",
            "د.ك" => "KWD",
            "ج.م" | "جنيه" => "EGP",
            // The toman has no code.
            "تومان" => "",
            _ => match (text, side) {
                ("Fr", Side::Before) => "CHF",
                ("R", Side::Before) => "ZAR",
                ("RM", Side::Before) => "MYR",
                ("Rp", Side::Before) => "IDR",
                ("S/", Side::Before) => "PEN",
                ("KD", Side::Before) => "KWD",
                ("Ft", Side::After) => "HUF",
                ("kn" | "Kn", Side::After) => "HRK",
                ("р", Side::After) => "RUB BYN",
                ("din" | "дин", Side::After) => "RSD",
                ("DH" | "Dhs", Side::After) => "MAD AED",
                // `AMD 7600` is a processor.
                ("AMD", Side::Before) => return None,
                _ => return Self::from_code(text),
            },
        };
        Some(Self { codes })
    }

    /// Looks up an upper-case ISO 4217 `code`.
    pub(super) fn from_code(code: &str) -> Option<Self> {
        let is_code = code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
        let offset = is_code.then(|| CODES.find(code))??;
        Some(Self { codes: &CODES[offset..offset + 3] })
    }

    /// The ISO 4217 code, if the symbol denotes one currency only.
    pub fn code(self) -> Option<&'static str> {
        Some(self.codes).filter(|codes| codes.len() == 3)
    }

    /// Parses a declared currency: a code in either case, or a symbol.
    pub(super) fn parse_declared(text: &str) -> Option<Self> {
        // `RUR` is the former code of the rouble, which many shops still declare.
        let code = text.to_ascii_uppercase().replace("RUR", "RUB");
        Self::from_code(&code).or_else(|| Self::parse(text.trim_end_matches('.'), Side::After))
    }

    /// Whether both symbols can denote one currency.
    pub(super) fn is_compatible(self, other: Self) -> bool {
        self == other
            || self.codes.split(' ').any(|code| code.len() == 3 && other.codes.contains(code))
    }

    /// Returns the ISO 4217 code that the symbol denotes on a page with this `host` and `language` tag.
    pub(super) fn resolve_code(
        self,
        host: Option<&str>,
        language: Option<&str>,
    ) -> Option<&'static str> {
        let domain = host.and_then(|host| host.rsplit('.').next()).filter(|it| it.len() == 2);
        let mut subtags = language.unwrap_or("en").split('-');
        let default_country = match subtags.next() {
            Some("en") => "US",
            Some("ja") => "JP",
            Some("zh") => "CN",
            Some("sv") => "SE",
            Some("da") => "DK",
            Some("nb" | "nn" | "no") => "NO",
            Some("hi") => "IN",
            language => language.filter(|it| matches!(*it, "ru" | "ro" | "is")).unwrap_or("--"),
        };
        // A code starts with that of its country. `.co` is mostly used as a generic domain.
        let countries =
            [domain.filter(|it| *it != "co"), subtags.next_back(), Some(default_country)];
        self.code().or_else(|| {
            countries.into_iter().flatten().find_map(|country| {
                self.codes
                    .split(' ')
                    .find(|code| code.get(..2).is_some_and(|it| it.eq_ignore_ascii_case(country)))
            })
        })
    }

    /// Whether amounts in this currency have three decimals.
    pub(super) fn has_three_decimals(self) -> bool {
        matches!(self.codes, "KWD" | "BHD" | "OMR" | "JOD" | "TND")
    }
}
