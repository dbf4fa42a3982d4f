//! `localeCompare`.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::provider as collation;
use icu_collator::{Collator, CollatorPreferences};
use icu_normalizer::provider as normalizer;
use icu_provider::{DataError, DataErrorKind, DataProvider, DataRequest, DataResponse};

use super::receiver;
use crate::js::builtins::number::locale::Options;
use crate::js::{Args, Cx, Result, Value};

const MAX_COMPARED_BYTES: usize = 1 << 20;

pub fn locale_compare(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let (left, right) = (receiver(cx, this, "localeCompare")?, args.at(0).to_js_string(cx)?);
    let collator = collator(cx, &Options::new(cx, "String", "localeCompare", args.rest(1))?)?;
    if left.len().min(right.len()) > MAX_COMPARED_BYTES {
        return Err(cx.unsupported("String.prototype.localeCompare of two strings of more than 1 MiB"));
    }
    // It keeps a collation element for each character that it has compared.
    cx.work(2 * left.len().min(right.len()))?;
    left.scan(cx).and_then(|()| right.scan(cx))?;
    Ok((collator.as_borrowed().compare(&left.to_lossy(), &right.to_lossy()) as i32).into())
}

fn collator(cx: &Cx, given: &Options) -> Result<Collator> {
    let (mut preferences, mut options) = (CollatorPreferences::default(), CollatorOptions::default());
    given.expect("usage", "sort")?;
    given.refuse(&["collation"])?;
    if given.flag("numeric")? == Some(true) {
        preferences.numeric_ordering = Some(CollationNumericOrdering::True);
    }
    preferences.case_first = given.choice("caseFirst", &["upper", "lower", "false"])?.map(|first| match first {
        "upper" => CollationCaseFirst::Upper,
        "lower" => CollationCaseFirst::Lower,
        _ => CollationCaseFirst::False,
    });
    (options.strength, options.case_level) =
        match given.choice("sensitivity", &["base", "accent", "case", "variant"])? {
            Some("base") => (Some(Strength::Primary), None),
            Some("accent") => (Some(Strength::Secondary), None),
            Some("case") => (Some(Strength::Primary), Some(CaseLevel::On)),
            _ => (None, None),
        };
    if given.flag("ignorePunctuation")? == Some(true) {
        options.alternate_handling = Some(AlternateHandling::Shifted);
    }
    Collator::try_new_unstable(&RootOrder, preferences, options)
        .map_err(|error| cx.unsupported(format!("this collation ({error})")))
}

/// ICU's data for the root order, which is that of en-US. It keeps 0.9 MB for other locales out of the binary.
struct RootOrder;

impl DataProvider<collation::CollationTailoringV1> for RootOrder {
    fn load(&self, _: DataRequest) -> std::result::Result<DataResponse<collation::CollationTailoringV1>, DataError> {
        Err(DataErrorKind::IdentifierNotFound.into_error())
    }
}

macro_rules! take_from {
    ($source:ident: $($marker:ident),+) => {$(
        impl DataProvider<$source::$marker> for RootOrder {
            fn load(&self, request: DataRequest) -> std::result::Result<DataResponse<$source::$marker>, DataError> {
                $source::Baked.load(request)
            }
        }
    )+};
}

take_from!(collation: CollationRootV1, CollationSpecialPrimariesV1, CollationJamoV1);
take_from!(collation: CollationMetadataV1, CollationDiacriticsV1, CollationReorderingV1);
take_from!(normalizer: NormalizerNfdDataV1, NormalizerNfdTablesV1);
