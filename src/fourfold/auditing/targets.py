"""Settles what each claim means for these data: which weights, which class, and on what scale."""

from dataclasses import replace
from fractions import Fraction

from fourfold.auditing.claims import Claim, Meaning, Printed, Printout
from fourfold.auditing.judge import Target
from fourfold.auditing.packages import PACKAGES
from fourfold.data.labels import Rules, label_key, resolve
from fourfold.model.catalogue import CATALOGUE
from fourfold.model.sample import Sample

NEGATIVE_CLASS = "\0negative"
_WEIGHTED = {"cohen_kappa": "weighted_kappa_{}", "gwet_ac1": "gwet_ac2_{}"}
_THOUSANDTH = Fraction(1, 1000)
_KINDS = ("linear", "quadratic")
_AS_PERCENT = ("f1", "balanced_accuracy", "expected_agreement", "auc", "_macro", "_micro", "_weighted")


def _names(meaning: Meaning, sample: Sample, has_weighted: bool) -> tuple[str, ...]:
    name, meant = meaning.statistic, sample.settings.weights
    if name.startswith("weighted_kappa_") and meaning.weights:  # a title's word on the weights is only what was used
        name = "cohen_kappa"
    if name in _WEIGHTED:
        if meaning.weights in (None, "none"):
            is_the_weighted_one = (
                meant and meaning.is_generic and not has_weighted and sample.table and name == "cohen_kappa"
            )
            return (_WEIGHTED[name].format(meant),) if is_the_weighted_one else (name,)
        kinds = (
            [meant]
            if meant and (meaning.weights == "any" or not meaning.is_generic)
            else [meaning.weights]
            if meaning.weights != "any"
            else list(_KINDS)
        )
        return tuple(weighted for kind in kinds if (weighted := _WEIGHTED[name].format(kind)) in CATALOGUE) or (name,)
    if name == "krippendorff_alpha_nominal" and meaning.is_generic and meant:
        return (name, "krippendorff_alpha_ordinal", "krippendorff_alpha_interval")
    if name in ("observed_agreement", "expected_agreement") and meant in _KINDS:
        return (name, f"{name}_{meant}")
    return (name,)


def _on_scale(claim: Claim) -> Printed:
    printed, entry = claim.printed, CATALOGUE[claim.meaning.statistic]
    if printed.value is None:
        return printed
    if entry.group == "Counts" or entry.name == "total_cost":
        is_grouped = printed.unit == Fraction(1, 1000) and "," in printed.text  # 4,642 is a count, not a decimal
        return replace(printed, value=printed.value * 1000, unit=Fraction(1)) if is_grouped else printed
    is_share = entry.counted or entry.name.endswith(_AS_PERCENT)
    if (
        is_share
        and claim.meaning.part in ("value", "lower", "upper")
        and printed.value > 1.5
        and "%" not in printed.text
    ):
        return replace(printed, value=printed.value / 100, unit=printed.unit / 100)
    # A bare 0 or 1 has had its zeros dropped; nobody rounds these figures to a whole number.
    return replace(printed, unit=Fraction(1, 100)) if printed.unit == 1 and abs(printed.value) <= 1 else printed


def _classes(printout: Printout, categories: tuple[str, ...], is_labelled: bool) -> dict[str, str]:
    """The category that each printed class name stands for."""
    known = {label_key(category): category for category in categories}
    printed = list(
        dict.fromkeys(c.meaning.category for c in printout.claims if c.meaning.category not in (None, NEGATIVE_CLASS))
    )
    names = [name for name in printed if name is not None]
    found = {name: known[label_key(name)] for name in names if label_key(name) in known}
    if not is_labelled and len(names) == len(categories) and len(found) < len(names):
        stated = resolve(dict.fromkeys(names, 1), Rules(), listed=len(names) > 2)
        order = (
            names
            if stated.positive_is_assumed or len(stated.categories) != len(names)
            else sorted(names, key=stated.index.__getitem__)
        )
        found = dict(zip(order, categories, strict=True))
    return found | {NEGATIVE_CLASS: categories[-1]}


def settle(printout: Printout, sample: Sample, is_labelled: bool) -> list[Target]:
    classes = _classes(printout, sample.categories, is_labelled)
    has_weighted = any(
        c.meaning.weights not in (None, "none") or c.meaning.statistic.startswith("weighted_kappa")
        for c in printout.claims
    )
    drops_zeros = bool(printout.package) and PACKAGES[printout.package].drops_zeros
    drops_zeros = drops_zeros and 2 * sum(claim.printed.unit <= _THOUSANDTH for claim in printout.claims) > len(
        printout.claims
    )
    targets = []
    for claim in printout.claims:
        meaning, doubt = claim.meaning, ""
        category = None if meaning.category is None else classes.get(meaning.category)
        if meaning.category is not None and category is None:
            doubt = f"the data have no class '{meaning.category}'"
        elif meaning.method == "bootstrap":
            doubt = "a bootstrap interval depends on its random draws"
        elif meaning.level is not None and not 0 < meaning.level < 1:
            claim = replace(claim, meaning=replace(meaning, level=None))
        names = _names(meaning, sample, has_weighted)
        target = Target(claim, names, _on_scale(claim), category, printout.methods, doubt)
        if drops_zeros and not target.is_count and meaning.part != "p" and abs(target.printed.value or 0) <= 1:
            target = replace(target, printed=replace(target.printed, unit=min(target.printed.unit, _THOUSANDTH)))
        targets.append(target)
    return targets
