//! The wording of buy boxes in the main languages.

use std::sync::OnceLock;

use crate::document::text::is_cjk;

const BUCKET_COUNT: usize = 512;

/// Lower-case phrases that are separated by `|`. One that ends with `*` also matches as a prefix.
pub(super) struct Phrases {
    list: &'static str,
    /// The phrases by the hash of their first bytes.
    buckets: OnceLock<Vec<Vec<&'static str>>>,
}

impl Phrases {
    const fn new(list: &'static str) -> Self {
        Self { list, buckets: OnceLock::new() }
    }

    /// Returns the end offset of each phrase in the lower-case `text`, the longest at each start.
    pub fn find_ends(&self, text: &str) -> impl Iterator<Item = usize> {
        let buckets = self.buckets.get_or_init(|| {
            let mut buckets = vec![Vec::new(); BUCKET_COUNT];
            self.list.split('|').for_each(|it| buckets[hash_prefix(it.as_bytes())].push(it));
            buckets
        });
        let bytes = text.as_bytes();
        let may_start_word = move |&start: &usize| {
            let is_inside =
                start > 0 && bytes[start - 1..=start].iter().all(u8::is_ascii_lowercase);
            !is_inside && text.is_char_boundary(start)
        };
        (0..text.len().saturating_sub(1)).filter(may_start_word).filter_map(move |start| {
            let lengths = buckets[hash_prefix(&bytes[start..])].iter().filter_map(|phrase| {
                let stem = phrase.strip_suffix('*').unwrap_or(phrase);
                let after = text[start..].strip_prefix(stem)?;
                let is_prefix = are_joined(stem.chars().next_back(), after.chars().next());
                let is_suffix = are_joined(text[..start].chars().next_back(), stem.chars().next());
                (!is_suffix && (!is_prefix || stem.len() < phrase.len())).then_some(stem.len())
            });
            Some(start + lengths.max()?)
        })
    }

    /// Whether `text` is exactly one of the phrases.
    pub fn contains(&self, text: &str) -> bool {
        self.list.split('|').any(|phrase| phrase == text)
    }

    /// Whether the lower-case `text` contains a phrase.
    pub fn matches(&self, text: &str) -> bool {
        self.find_ends(text).next().is_some()
    }
}

/// Hashes the first two `bytes`.
fn hash_prefix(bytes: &[u8]) -> usize {
    (31 * usize::from(bytes[0]) + usize::from(bytes[1])) % BUCKET_COUNT
}

/// Whether `a` and `b` are letters of one word, in a script that separates its words.
fn are_joined(a: Option<char>, b: Option<char>) -> bool {
    let is_unspaced = |c| is_cjk(c) || matches!(c, '\u{E00}'..='\u{E7F}' | '가'..='힣');
    [a, b].into_iter().all(|c| c.is_some_and(|c| c.is_alphabetic() && !is_unspaced(c)))
}

/// Before an amount that is not the price: a saving, a fee, a threshold or an instalment.
pub(super) static OTHER_AMOUNT_PREFIXES: Phrases = Phrases::new(
    "save|saving*|you save|discount|coupon|voucher|shipping|delivery|postage|orders|order over|over|\
     above|under|spend|payments|payment|installment*|instalment*|pay in|as low as|deposit|fee|earn|\
     cashback|unit price|gift card|worth|estimate|total price|subtotal|gesamtpreis|\
     sparen|sparst|ersparnis|rabatt|versand*|\
     lieferung|gutschein|grundpreis|raten|économi*|remise|livraison|dont|éco-part*|ahorr*|\
     descuento|envío*|cuotas|risparmi*|sconto|spedizione|rate da|frete|portes|poupe|economize|\
     desconto|parcelas|bespaar|korting|verzend*|bezorg*|frakt|fragt|spara|dostaw*|oszczędz*|\
     taniej o|rata|raty|doprava|ušetří*|sleva|доставк*|скидк*|эконом*|выгода|кредит*|рассрочк*|\
     кэшбэк|знижк*|kargo|taksit|szállítás*|livrare|μεταφορικά|توصيل|شحن|وفر|خصم|送料|配送|运费|運費|\
     优惠券|배송|적립|쿠폰",
);

/// After such an amount.
pub(super) static OTHER_AMOUNT_SUFFIXES: Phrases = Phrases::new(
    "off|discount|shipping|delivery|postage|or more|cashback|credit|coupon|voucher|deposit|value|\
     per month|a month|monthly|/mo|/ mo|/month|/ month|per week|/week|/kg|/ kg|per kg|/100|/ 100|\
     per 100|/ 1 |/1 |/l|/ l|/oz|/ oz|/fl|/count|/ count|rabatt|versand*|gespart|sparen|mtl|\
     monatlich|/monat|/ monat|pro monat|/mois|/ mois|par mois|d'achat*|d’achat*|de remise|/mes|\
     / mes|al mes|/mese|al mese|/mês|sem juros|de desconto|de descuento|korting|per maand|/mnd|\
     /mån|/mies*|/мес*|/ мес*|в месяц|/ay|ve üzeri|以上|引き|/月|이상|할인",
);

/// Next to a price without tax, which is the price only if no other is shown.
pub(super) static NET_PRICE_LABELS: Phrases = Phrases::new(
    "ex vat|ex. vat|excl|exc|ex tax|ex gst|excluding|netto|exkl|ohne mwst|ht|sin iva|sem iva|\
     iva esclusa|bez dph|brez ddv|\
     bez pdv|без ндс|ekskl|zonder btw|sem impostos|fără tva|nettó|χωρίς φπα|税抜|税別",
);

/// Before the price that applied before a reduction.
pub(super) static REGULAR_PRICE_LABELS: Phrases = Phrases::new(
    "was|rrp|msrp|mrp|m.r.p|list price|list|regular|reg|original*|retail|compare at|old price|\
     previous*|uvp|statt|vorher|bisher|ursprünglich*|normalpreis|unverb*|avant|au lieu de|\
     prix conseillé|prix habituel|prix initial|ancien prix|antes|pvp recomendado|pvpr|\
     precio habitual|anziché|invece di|listino|adviesprijs|normale prijs|ord. pris|førpris|\
     tidigare|původní|běžná|regularna|старая цена|стара ціна|原价|原價|定価|通常価格|参考価格|정가",
);

pub(super) static PRICE_LABELS: Phrases = Phrases::new(
    "price|now|sale|preis|jetzt|prix|precio|prezzo|preço|prijs|pris|hinta|cena|cijena|ár|preț|pret|\
     fiyat*|τιμή|цена|ціна|السعر|قیمت|מחיר|harga|giá|ราคา|価格|税込|价格|售价|售價|특가|판매가|가격",
);

pub(super) static BUY_LABELS: Phrases = Phrases::new(
    "add to cart|add to basket|add to bag|add to trolley|add to shopping|add to my|buy now|\
     buy it now|pre-order|preorder|place bid|in den warenkorb|in den einkaufswagen|zum warenkorb hinzu*|\
     jetzt kaufen|ajouter au panier|acheter|añadir al carrito|añadir a la cesta|agregar al carr*|\
     comprar|aggiungi al carrello|acquista|adicionar ao*|in winkelwagen|in winkelmand*|\
     aan winkelwagen|lägg i varukorg*|köp|læg i kurv|legg i handle*|kjøp|lisää ostoskoriin|\
     do koszyka|kup teraz|do košíku|do košíka|koupit|kosárba|adaugă în coș|adauga in cos|\
     v košarico|u košaricu|u korpu|lisa ostukorvi|į krepšelį|grozā|grozam|в корзину|купить|купити|\
     до кошика|в кошик|купи|στο καλάθι|sepete ekle|أضف إلى*|اضف الى*|إضافة إلى السلة|افزودن به سبد|\
     הוסף לסל|הוספה לסל|vào giỏ|mua ngay|keranjang|カートに入れる|カートに追加|加入购物车|加入購物車|\
     立即购买|立即購買|장바구니|구매하기",
);

pub(super) static SOLD_OUT_LABELS: Phrases = Phrases::new(
    "sold out|soldout|out of stock|out-of-stock|not in stock|no stock|currently unavailable|\
     temporarily unavailable|no longer available|currently not available|is unavailable|\
     discontinued|has been sold|listing has ended|listing was ended|ad has expired|ausverkauft|\
     vergriffen|nicht verfügbar|nicht mehr verfügbar|nicht lieferbar|nicht mehr lieferbar|\
     nicht auf lager|nicht vorrätig|nicht mehr erhältlich|épuisé*|rupture de stock|en rupture|\
     indisponible|plus disponible|agotad*|sin stock|sin existencias|no disponible|\
     no está disponible|fuera de stock|esaurit*|non disponibile|non è più disponibile|esgotad*|\
     indisponível|fora de estoque|sem estoque|sem stock|uitverkocht|niet op voorraad|\
     niet leverbaar|niet meer leverbaar|niet beschikbaar|slutsåld|slut i lager|ej i lager|\
     tillfälligt slut|udsolgt|utsolgt|ikke på lager|loppuunmyyty|ei varastossa|loppu varastosta|\
     niedostępn*|brak w magazynie|brak na stanie|wyprzedan*|vyprodáno|není skladem|nedostupn*|\
     vypredané|nie je skladom|elfogyott|nincs készleten|nincs raktáron|stoc epuizat|indisponibil|\
     ni na zalogi|razprodano|rasprodano|nema na zalihi|nema na stanju|läbi müüdud|laost otsas|\
     pole saadaval|ei ole saadaval|nav pieejam*|izpārdots|išparduota|neturime|нет в наличии|\
     нет в продаже|не в наличии|распродан*|товар закончился|снят с продажи|снят с производства|\
     немає в наявності|изчерпан*|няма наличност|εξαντλήθηκε|εξαντλημένο|μη διαθέσιμο|tükendi|\
     stokta yok|غير متوفر|نفدت الكمية|نفذت الكمية|ناموجود|אזל מהמלאי|אזל המלאי|hết hàng|stok habis|\
     สินค้าหมด|売り切れ|在庫切れ|在庫なし|品切れ|完売|販売終了|售罄|缺货|缺貨|无货|已售完|已下架|품절|판매종료",
);

pub(super) static IN_STOCK_LABELS: Phrases = Phrases::new(
    "in stock|auf lager|sofort lieferbar|vorrätig|en stock|en existencia|em estoque|em stock|\
     disponibilità immediata|op voorraad|i lager|på lager|varastossa|w magazynie|skladem|skladom|\
     raktáron|készleten|în stoc|in stoc|na zalogi|na zalihi|na stanju|в наличии|в наявності|\
     в наличност|stokta|còn hàng|在庫あり|有货|现货|現貨",
);

/// In a line that has a sold-out phrase but does not say that the product is sold out.
pub(super) static CONDITIONS: Phrases = Phrases::new(
    "if|when|before|almost|nearly|or|sale|size|sizes|some|store|stores|pickup|wenn|falls|fast|\
     oder|größe|filiale|si|ou|presque|bientôt|taille|magasin|casi|talla|tienda|quasi|bijna|если",
);

/// Before the seller's identifier of a product.
pub(super) static SKU_LABELS: Phrases = Phrases::new(
    "sku|item no|item number|item code|item id|item #|item#|product code|product id|product no|\
     product number|product #|article no|article number|article code|art no|art. no|art.no|\
     stock code|stock no|stock number|stock #|catalog number|catalogue number|cat no|cat. no|\
     order code|ad id|listing id|web id|web code|asin|ref|reference|code|artikelnummer|artikelnr|\
     artikel-nr|artikel nr|art.-nr|art.nr|art. nr|art-nr|art nr|artnr|bestellnummer|bestell-nr|\
     best.-nr|produktnummer|réf|référence|code article|code produit|referencia|referência|código|\
     codigo|cód|cod|código del producto|código do produto|código de producto|id produto|codice|\
     codice articolo|codice prodotto|numero oggetto|riferimento|artikelcode|productcode|varenummer|\
     varenr|tuotenumero|tuotekoodi|kod|kod produktu|nr katalogowy|numer katalogowy|indeks|kód|\
     kód produktu|kód zboží|katalogové číslo|cikkszám|cod produs|šifra|šifra artikla|\
     šifra proizvoda|šifra izdelka|tootekood|kods|kodas|артикул|арт|код|код товара|код товару|\
     κωδικός|κωδικός προϊόντος|ürün kodu|stok kodu|رمز المنتج|كود المنتج|کد کالا|کد محصول|מק\"ט|מק״ט|\
     mã sản phẩm|mã sp|kode produk|รหัสสินค้า|商品番号|商品コード|品番|商品编号|商品編號|货号|貨號|상품번호|상품코드",
);

/// In the label of a code that is not the seller's identifier.
pub(super) static OTHER_CODE_LABELS: Phrases = Phrases::new(
    "use|with|promo*|coupon|discount|voucher|zip|postal|post|area|color|colour|hs|hsn|tariff|bar|\
     manufacturer*|mfr|mfg|supplier|vendor|hersteller*|fabricant*|fournisseur|produttore|\
     producenta|výrobce|производителя|ean|upc|avec|con|com|mit|fiscale|fiscal",
);

pub(super) static GTIN_LABELS: Phrases = Phrases::new(
    "ean|ean13|ean-13|ean code|ean-code|gtin|gtin13|gtin-13|upc|upc code|isbn|isbn13|isbn-13|jan|\
     janコード|barcode|bar code|code-barres|código de barras|kod kreskowy|штрихкод|штрих-код|barkod|条形码",
);

pub(super) static BRAND_LABELS: Phrases = Phrases::new(
    "brand|brand name|manufacturer|marke|hersteller|marque|fabricant|marca|fabricante|merk|\
     varumärke|mærke|merke|tuotemerkki|marka|producent|značka|výrobce|márka|gyártó|producător|\
     znamka|proizvajalec|proizvođač|kaubamärk|bränd|tootja|zīmols|ražotājs|gamintojas|бренд|\
     производитель|торговая марка|виробник|марка|κατασκευαστής|العلامة التجارية|الماركة|برند|מותג|\
     thương hiệu|merek|แบรนด์|ブランド|メーカー|品牌|브랜드",
);
