"""The sections on the regression and the tests of difference."""

from collections.abc import Iterator

from chartmine.evaluation.report.forms.cells import UNDEFINED, Cell, Section, Table, number, p_text
from chartmine.literacy.analysis.forms import words
from chartmine.literacy.analysis.records import ALPHA, Coefficient, Differences, PaperTest, Regression, Report
from chartmine.literacy.analysis.tuning import FOLDS
from chartmine.wording import counted

_HYPOTHESES = {
    "H1": "H1: one model is better than another",
    "H2": "H2: line, bar, pie, scatter and area charts are easier",
    "H3": "H3: values, extremes and comparisons are easier",
    "H4": "H4: the chart helps",
}
_TESTS = {"t": "t", "wilcoxon": "Wilcoxon", "beta_difference": "beta difference"}
_LARGEST = 10
_SCOPE = (
    "These verdicts hold for these very items, while the intervals above allow for other items too. Fewer options "
    "make an item easier, which bears on H2 and H3."
)
_PAPERS_TESTS = (
    "The paper's t and Wilcoxon tests take resamples for observations, so they call nearly anything significant. "
    "No verdict here rests on them."
)


def _paper(test: PaperTest) -> str:
    return f"{_TESTS[test.name]}, {p_text(test.p)}"


def _hypotheses(report: Report, fitted: Regression) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for name, heading in _HYPOTHESES.items():
        rows.append((heading,))
        found = [one for one in fitted.hypotheses if one.name == name]
        for one in found:
            whose = words.who(report, one.model, f"less {words.who(report, one.other)}" if one.other else "")
            side = ("supported" if one.estimate.value > 0 else "the reverse") if name != "H1" else "clear"
            verdict = f"{side if one.estimate.clear else 'not clear'}, {p_text(one.estimate.p)}"
            rows.append((whose, words.estimate(one.estimate), verdict))
        rows += [] if found else [(UNDEFINED, "", "")]
    return Table(("Hypothesis", "Log-odds", "Verdict"), rows, denominators=False)


def _largest(fitted: Regression) -> list[Coefficient]:
    """A factor with two levels has each coefficient twice, with opposite signs. The first stands for both."""
    distinct: dict[tuple[object, ...], Coefficient] = {}
    for one in fitted.coefficients:
        if one.estimate.clear:
            distinct.setdefault((words.subject(one.term), round(abs(one.estimate.value), 9)), one)
    return sorted(distinct.values(), key=lambda one: -abs(one.estimate.value))[:_LARGEST]


def coefficients(fitted: Regression, *, largest: bool) -> Table:
    """All of them, or the largest of those that are clear."""
    rows: list[tuple[Cell, ...]] = [
        (
            words.variable(one.term),
            words.estimate(one.estimate),
            words.verdict(one.estimate),
            _paper(one.paper),
        )
        for one in (_largest(fitted) if largest else fitted.coefficients)
    ]
    first = "The largest clear coefficients" if largest else "Variable"
    return Table((first, "Log-odds", "Verdict", "The paper's test"), rows, denominators=False)


def _fit(report: Report, fitted: Regression) -> Section:
    every = fitted.coefficients
    lead = (
        f"A logistic regression of {counted(fitted.trials, 'trial')} of experiments 1 and 2, with "
        f"{counted(len(every), 'variable')} and {fitted.resamples:,} resamples. Clear coefficients: "
        f"{sum(one.estimate.clear for one in every):,}. Significant by the paper's tests: "
        f"{sum(one.paper.p < ALPHA for one in every):,}."
    )
    tables = [_hypotheses(report, fitted), coefficients(fitted, largest=True)]
    return Section(
        "regression", "Regression", lead, [one for one in tables if one.rows], (_SCOPE, _PAPERS_TESTS)
    )


def against(report: Report, one: Differences) -> str:
    return str(words.who(report, one.other)) if one.other else "itself without the chart"


def cells(one: Differences) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            words.subject(cell),
            *map(number, (cell.first, cell.second)),
            words.estimate(cell.estimate, 100),
            words.verdict(cell.estimate),
            _paper(cell.paper),
        )
        for cell in one.cells
    ]
    head = ("Pair", "Right, %", "Against, %", "Difference", "Verdict", "The paper's test")
    return Table(head, rows, denominators=False)


def _differences(report: Report, fitted: Regression) -> Section:
    def tally(one: Differences, signs: list[float]) -> str:
        better, worse = sum(sign > 0 for sign in signs), sum(sign < 0 for sign in signs)
        return f"{better} better, {worse} worse" if one.other else f"{better} better"

    rows: list[tuple[Cell, ...]] = [
        (
            words.who(report, one.model),
            against(report, one),
            str(len(one.cells)),
            tally(one, [cell.estimate.value for cell in one.cells if cell.estimate.clear]),
            str(sum(cell.paper.p < ALPHA for cell in one.cells)),
        )
        for one in fitted.differences
    ]
    head = ("With the chart", "Against", "Pairs", "Clear", "Significant by the paper's tests")
    lead = "For each pair of chart type and task. Whether the chart helps is a one-sided test."
    return Section("differences", "Tests of difference", lead, [Table(head, rows, False, labels=2)])


def _tuning(fitted: Regression) -> Section:
    best = {one.penalty: one for one in reversed(fitted.tuning)}
    rows: list[tuple[Cell, ...]] = [
        (
            words.name(one.penalty),
            "" if one.c is None else f"{one.c:g}",
            *(
                f"{value:.3f}"
                for value in (one.average_precision, one.auprc, one.auroc, one.f1, one.accuracy)
            ),
        )
        for one in fitted.tuning
        if best[one.penalty] is one
    ]
    head = ("Penalty", "C", "Average precision", "AUPRC", "AUROC", "F1", "Accuracy")
    lead = f"Each penalty at its best C, in a {FOLDS}-fold cross-validation. The regression above has none."
    return Section("penalties", "Penalties", lead, [Table(head, rows, denominators=False)])


def sections(report: Report) -> Iterator[Section]:
    if not (fitted := report.regression):
        yield Section("regression", "Regression", "It is undefined without experiment 1 or 2.", [])
        return
    yield _fit(report, fitted)
    if fitted.tuning:
        yield _tuning(fitted)
    if fitted.differences:
        yield _differences(report, fitted)
